"""Resolve a phrase in a text, such as "last Tuesday", against the date of its document."""

import re
from datetime import date, timedelta

from kgupdate.dates.parts import calendar_parts, to_iso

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

_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})\b")
_AROUND_WEEKDAY = frozenset(
    "on last this past early earlier late morning afternoon evening night week of the local time".split()
)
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


def resolve(phrase: str, document_date: str | None, *, recent_only: bool = False) -> str | None:
    """The past date that a phrase in a document means, or None where that can't be told.

    A day or month without a year is the last such. With `recent_only` it must lie just before the document,
    since "born on March 3" doesn't mean this year.
    """
    text = " ".join(phrase.lower().replace("\u2019", "'").split())
    text = _HOLIDAYS.get(text, text)
    if _VAGUE.search(text.replace("over the weekend", "")):
        return None
    year, month, day = calendar_parts(text)
    if year is not None:
        return to_iso(year, month, day)
    # The bounds leave room to count back and forth within the calendar.
    if document_date is None or len(document_date) < len("YYYY-MM-DD") or not "1000" <= document_date < "9999":
        return None
    today = date.fromisoformat(document_date)
    if month is None:
        return _relative(text, today)
    if _OTHER_YEAR.search(text):
        return None
    if stated := re.search(r"\b(this|last) year\b", text):
        return to_iso(today.year - (stated[1] == "last"), month, day)
    # A day's grace, because the writer may be in an earlier time zone than the event.
    latest = today + timedelta(days=1)
    passed = (month, day or 0) <= (latest.month, latest.day) and not (text.startswith("last") and month == today.month)
    iso = to_iso(latest.year if passed else latest.year - 1, month, day)
    return None if recent_only and iso and iso < (today - _RECENT).isoformat()[: len(iso)] else iso


def _relative(text: str, today: date) -> str | None:
    if ago := _AGO.search(text):
        is_whole_number = text[: ago.start()].strip() in ("", "just", "only", "exactly")
        return _before(today, _count(ago[1]), ago[2]) if is_whole_number else None
    if _YESTERDAY.search(text):
        return _before(today, 1, "day")
    if _TODAY.search(text):
        return today.isoformat()
    if weekday := _WEEKDAY.search(text):
        return _last_weekday(text, weekday[1], today)
    period = _THIS_OR_LAST.search(text)
    if period is None or (period[1] == "the" and period[2] != "weekend"):
        return None
    back = int(period[1] == "last")
    if period[2] == "weekend":
        since_sunday = today.isoweekday() % 7
        return _between(today, since_sunday + 1, since_sunday)
    if period[2] == "week":
        return _between(today, today.weekday() + 7 * back, today.isoweekday() * back)
    return _before(today, back, period[2])


def _count(written: str) -> int:
    if written.isdigit():
        return int(written)
    return _NUMBERS.index(written) + 1 if written in _NUMBERS else 1


def _before(today: date, count: int, unit: str) -> str | None:
    """No more precise than the unit: "two weeks ago" may be some days more or less."""
    if unit == "year":
        return f"{today.year - count:04}"
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        return f"{year:04}-{month + 1:02}"
    days, leeway = count * {"day": 1, "week": 7, "fortnight": 14}[unit], 0 if unit == "day" else 3
    return _between(today, days + leeway, days - leeway)


def _between(today: date, most_days_ago: int, fewest_days_ago: int) -> str | None:
    """The day, month or year that the whole span lies in."""
    first, last = ((today - timedelta(days=days)).isoformat() for days in (most_days_ago, fewest_days_ago))
    return next((first[:length] for length in (10, 7, 4) if first[:length] == last[:length]), None)


def _last_weekday(text: str, weekday: str, today: date) -> str | None:
    others = set(re.findall(r"[a-z]+", text)) - {weekday}
    if others - _AROUND_WEEKDAY:  # "Good Friday", "a Sunday in spring"
        return None
    apart = today.weekday() - _WEEKDAYS.index(weekday)
    if {"last", "week"} <= others:
        return _before(today, apart + 7, "day")
    return _before(today, apart % 7 or (7 if "last" in others else 0), "day")
