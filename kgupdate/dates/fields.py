"""Read a field that holds nothing but a date, as any program or spreadsheet may have written it."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from kgupdate.dates.parts import MONTHS, calendar_parts, to_iso
from kgupdate.errors import AmbiguousDateError, InputError

DateOrder = Literal["dmy", "mdy"]

_DIGITS_FIELD = re.compile(r"(?:[a-z]{3,9},? )?(\d{1,2})([-/.]|\. )(\d{1,2})\2(\d{4}|\d\d)(?!\d)")
_WEEK_DATE = re.compile(r"\d{4}-?w\d\d-?[1-7]")
_UNIX_TIME = re.compile(r"1\d{9}(\d{3}|\.\d+)?")
"""In seconds or milliseconds."""
_SERIAL_DAY = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LANGUAGES = "en de fr es pt it nl sv da pl cs ru tr".split()
_LONGEST_DATE = 60


@lru_cache(maxsize=10_000)
def parse_date(written: str, order: DateOrder | None = None) -> str:
    """Raises `InputError` rather than guess."""
    text = " ".join(written.lower().split()).removeprefix("'")
    if digits := _DIGITS_FIELD.match(text):
        iso = _from_digits(digits, written, order)
    elif _WEEK_DATE.fullmatch(text):
        iso = _week_date(text)
    elif _UNIX_TIME.fullmatch(text):
        iso = datetime.fromtimestamp(int(text[:10]), UTC).date().isoformat()
    elif _SERIAL_DAY.fullmatch(text):
        iso = (_SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))).isoformat()
    else:
        year, month, day = calendar_parts(text)
        whole = month is not None or text == str(year)
        iso = to_iso(year, month, day) if year is not None and whole else _in_another_language(text)
    if iso is None:
        raise InputError(f"{written[:60]!r} is not a date; write it as YYYY-MM-DD")
    return iso


def order_among(dates: Iterable[str]) -> DateOrder | None:
    """The order of day and month in a file's dates, if some show it and none contradicts them."""
    shown = set(map(_order_shown, dates)) - {None}
    return shown.pop() if len(shown) == 1 else None


def _order_shown(written: str) -> DateOrder | None:
    """Whether a date in digits can only have the day first, or only the month."""
    if digits := _DIGITS_FIELD.match(written.strip().lower()):
        return "dmy" if int(digits[1]) > len(MONTHS) else "mdy" if int(digits[3]) > len(MONTHS) else None
    return None


def _from_digits(digits: re.Match[str], written: str, order: DateOrder | None) -> str | None:
    first, second = int(digits[1]), int(digits[3])
    order = _order_shown(written) or order or ("dmy" if first == second or "." in digits[2] else None)
    if order is None:
        raise AmbiguousDateError(f"the date {written!r} could have the day or the month first; write it as YYYY-MM-DD")
    year = int(digits[4]) if len(digits[4]) > 2 else datetime.strptime(digits[4], "%y").year
    return to_iso(year, second, first) if order == "dmy" else to_iso(year, first, second)


def _week_date(text: str) -> str | None:
    try:
        return date.fromisoformat(text.upper()).isoformat()
    except ValueError:
        return None


def _in_another_language(text: str) -> str | None:
    """Also "3-Apr-21". A weekday is cut off, since one language's is another's month."""
    if len(text) > _LONGEST_DATE or not re.search(r"\d.*[^\W\d].*\d", text):
        return None
    import dateparser

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "DATE_ORDER": "DMY"}
    found = dateparser.parse(re.sub(r"^[^\W\d]+\.?, ", "", text), languages=_LANGUAGES, settings=settings)
    return found.date().isoformat() if found else None
