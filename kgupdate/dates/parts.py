"""A date's year, month and day: found in English text, and written as ISO 8601 or in words."""

import re
from calendar import monthrange
from datetime import date

MONTHS = "january february march april may june july august september october november december".split()
YEAR_IN_PROSE = re.compile(r"\b((?:1[89]|20)\d\d)\b")
"""With nothing else to go by, a number outside these centuries is more likely an amount."""

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|{'|'.join(month[:3] for month in MONTHS)}|sept)\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>[12]\d{3})\b"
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


def calendar_parts(text: str) -> tuple[int | None, int | None, int | None]:
    """The year, month and day in lower-case text, as far as it has them."""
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
    """None where either could be the month. With dots, the day comes first."""
    first, second = int(digits[1]), int(digits[3])
    if first > len(MONTHS) or first == second or digits[2] == ".":
        return first, second
    return (second, first) if second > len(MONTHS) else None


def to_iso(year: int, month: int | None, day: int | None) -> str | None:
    """None for a date that the calendar lacks."""
    try:
        whole = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return whole[: 4 if month is None else 7 if day is None else 10]


def last_day(iso: str) -> str:
    """The last day of the year, month or day that `iso` names."""
    year, month, day = _from_iso(iso)
    return date(year, month or 12, day or monthrange(year, month or 12)[1]).isoformat()


def in_words(iso: str) -> str:
    """As "14 March 2026", as far as it is known."""
    year, month, day = _from_iso(iso)
    return " ".join(filter(None, [str(day or ""), MONTHS[month - 1].title() if month else "", str(year)]))


def _from_iso(iso: str) -> list[int]:
    """A month or day that is not known is 0."""
    return [*map(int, iso.split("-")), 0, 0][:3]
