"""Turn dates as people write them into ISO 8601, as precise as is known. Today's date plays no part."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from kgupdate.errors import AmbiguousDateError, InputError

DateOrder = Literal["dmy", "mdy"]

MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
).split()
_HOLIDAYS = {
    "christmas eve": "december 24",
    "christmas day": "december 25",
    "boxing day": "december 26",
    "new year's eve": "december 31",
    "new year's day": "january 1",
}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|{'|'.join(month[:3] for month in MONTHS)}|sept)\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>[12]\d{3})\b"
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})\b")
_CALENDAR_FORMS = [
    re.compile(form)
    for form in (
        r"^(?P<year>\d{4})[-/.年](?P<month>\d{1,2})(?:[-/.月](?P<day>\d{1,2})(?!\d)|月?$)",
        rf"^{_YEAR},?[ -]{_MONTH}[ -]{_DAY}",
        r"^(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)(?:$|t|\d{6}$)",
        r"^(?P<month>\d\d?)[/.](?P<year>[12]\d{3})$",
        rf"\b{_DAY}(?:\.? |[-/])(?:of )?{_MONTH}(?:,?[ /-]{_YEAR})?",
        rf"\b{_MONTH} ?(?:the )?{_DAY}(?!:)(?:,? ?{_YEAR})?",
        rf"\b{_MONTH}(?:,? (?:of )?|-){_YEAR}",
        rf"\b{_YEAR}",
        rf"\b{_MONTH}",
    )
]
_DIGITS_ONLY = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})\b")
_DIGITS_FIELD = re.compile(r"(?:[a-z]{3,9},? )?(\d{1,2})([-/.]|\. )(\d{1,2})\2(\d{4}|\d\d)(?!\d)")
_WEEK_DATE = re.compile(r"\d{4}-?w\d\d-?[1-7]")
_UNIX_TIME = re.compile(r"1\d{9}(\d{3}|\.\d+)?")
"""In seconds or milliseconds."""
_SERIAL_DAY = re.compile(r"[3-6]\d{4}([.,]\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LANGUAGES = "en de fr es pt it nl sv da pl cs ru tr".split()
_LONGEST_DATE = 60
_VAGUE = re.compile(
    r"\b(before|after|later|next|following|previous|that|same|between|or|about|around|circa|almost|nearly|over|than"
    r"|half|bce?)\b"
)
_OTHER_YEAR = re.compile(r"'\d\d\b|\b\d{3}\b|\b\d\d?(?:st|nd|rd|th)?,? (?:[a-z]+\.?,? )?\d\d\b(?![:.]\d)")
"""A year of two or three digits, whose century can't be told."""
_AGO = re.compile(rf"(an?|\d{{1,3}}|{'|'.join(_NUMBERS)}) (day|week|fortnight|month|year)s? ago")
_THIS_OR_LAST = re.compile(r"\b(this|last|the) (week|weekend|month|year)\b")
_TODAY = re.compile(r"\b(today|tonight|this (morning|afternoon|evening))\b")
_YESTERDAY = re.compile(r"\b(yesterday|last (night|evening))\b")
_RECENT = timedelta(days=31)


@lru_cache(maxsize=10_000)
def parse_date(written: str, order: DateOrder | None = None) -> str:
    """Read a date field, such as a document's. Raises `InputError` rather than guess."""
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
        year, month, day = _calendar_parts(text)
        whole = month is not None or text == str(year)
        iso = _iso(year, month, day) if year is not None and whole else _in_another_language(text)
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
    return _iso(year, second, first) if order == "dmy" else _iso(year, first, second)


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


def resolve(phrase: str, document_date: str | None, *, recent_only: bool = False) -> str | None:
    """The past date that a phrase in a document means, or None where that can't be told.

    A day or month without a year is the last such. With `recent_only` it must lie just before the document,
    since "born on March 3" doesn't mean this year.
    """
    text = " ".join(phrase.lower().replace("\u2019", "'").split())
    text = _HOLIDAYS.get(text, text)
    if _VAGUE.search(text.replace("over the weekend", "")):
        return None
    year, month, day = _calendar_parts(text)
    if year is not None:
        return _iso(year, month, day)
    # The bounds leave room to count back and forth within the calendar.
    if document_date is None or len(document_date) < len("YYYY-MM-DD") or not "1000" <= document_date < "9999":
        return None
    today = date.fromisoformat(document_date)
    if month is None:
        return _relative(text, today)
    if _OTHER_YEAR.search(text):
        return None
    if stated := re.search(r"\b(this|last) year\b", text):
        return _iso(today.year - (stated[1] == "last"), month, day)
    # A day's grace, because the writer may be in an earlier time zone than the event.
    latest = today + timedelta(days=1)
    passed = (month, day or 0) <= (latest.month, latest.day) and not (text.startswith("last") and month == today.month)
    iso = _iso(latest.year - (not passed), month, day)
    return None if recent_only and iso and iso < (today - _RECENT).isoformat()[: len(iso)] else iso


def _calendar_parts(text: str) -> tuple[int | None, int | None, int | None]:
    if digits := _DIGITS_ONLY.match(text):
        day, month = _day_and_month(digits) or (None, None)
        return int(digits[4]), month, day
    for form in _CALENDAR_FORMS:
        if match := form.search(text):
            year, month_written, day_written = map(match.groupdict().get, ("year", "month", "day"))
            # Forms like "Thu Jan 14 10:00:00 2016" have the year apart.
            year = year or next(iter(re.findall(rf"\b{_YEAR}", text)), None)
            return (
                int(year) if year else None,
                _month_number(month_written) if month_written else None,
                int(day_written) if day_written else None,
            )
    return None, None, None


def _month_number(written: str) -> int:
    return int(written) if written.isdigit() else [month[:3] for month in MONTHS].index(written[:3]) + 1


def _day_and_month(digits: re.Match[str]) -> tuple[int, int] | None:
    first, second = int(digits[1]), int(digits[3])
    if first > len(MONTHS) or first == second or digits[2] == ".":
        return first, second
    return (second, first) if second > len(MONTHS) else None


def _iso(year: int, month: int | None, day: int | None) -> str | None:
    try:
        whole = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return whole[: 4 if month is None else 7 if day is None else 10]


def _relative(text: str, today: date) -> str | None:
    def days_ago(count: int) -> str:
        return (today - timedelta(days=count)).isoformat()

    def between(earliest: int, latest: int) -> str | None:
        first, last = days_ago(earliest), days_ago(latest)
        return next((first[:length] for length in (10, 7, 4) if first[:length] == last[:length]), None)

    def months_ago(count: int) -> str:
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        return f"{year:04}-{month + 1:02}"

    units: dict[str, Callable[[int], str | None]] = {
        "day": days_ago,
        "week": lambda count: between(7 * count + 3, 7 * count - 3),
        "fortnight": lambda count: between(14 * count + 3, 14 * count - 3),
        "month": months_ago,
        "year": lambda count: f"{today.year - count:04}",
    }
    if ago := _AGO.search(text):
        if text[: ago.start()].strip() not in ("", "just", "only", "exactly"):  # the end of a longer number
            return None
        return units[ago[2]](
            int(ago[1]) if ago[1].isdigit() else _NUMBERS.index(ago[1]) + 1 if ago[1] in _NUMBERS else 1
        )
    if _YESTERDAY.search(text):
        return days_ago(1)
    if _TODAY.search(text):
        return days_ago(0)
    period = _THIS_OR_LAST.search(text)
    if weekday := _WEEKDAY.search(text):
        return _last_weekday(text, weekday, today)
    if period is None or (period[1] == "the" and period[2] != "weekend"):
        return None
    back = int(period[1] == "last")
    if period[2] == "weekend":
        sunday = (today.weekday() + 1) % 7
        return between(sunday + 1, sunday)
    if period[2] == "week":
        return between(today.weekday() + 7 * back, (today.weekday() + 1) * back)
    return units[period[2]](back)


_AROUND_WEEKDAY = frozenset(
    "on last this past early earlier late morning afternoon evening night week of the local time".split()
)


def _last_weekday(text: str, weekday: re.Match[str], today: date) -> str | None:
    others = set(re.findall(r"[a-z]+", text)) - {weekday[1]}
    if others - _AROUND_WEEKDAY:  # "Good Friday", "a Sunday in spring"
        return None
    apart = today.weekday() - _WEEKDAYS.index(weekday[1])
    back = apart + 7 if {"last", "week"} <= others else apart % 7 or 7 * ("last" in others)
    return (today - timedelta(days=back)).isoformat()


def last_day(iso: str) -> str:
    """The last day of the year, month or day that `iso` names."""
    year, month, day = (*map(int, iso.split("-")), 0, 0)[:3]
    return date(year, month or 12, day or monthrange(year, month or 12)[1]).isoformat()


def in_words(iso: str) -> str:
    """As "14 March 2026", as far as it is known."""
    year, month, day = (*map(int, iso.split("-")), 0, 0)[:3]
    return " ".join(filter(None, [str(day or ""), MONTHS[month - 1].title() if month else "", str(year)]))
