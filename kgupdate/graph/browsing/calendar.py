"""Years, months and days, each written in ISO form and called a period. Its length in characters is its grain."""

from collections.abc import Iterator
from datetime import date, timedelta

from kgupdate.dates import last_day

YEAR, MONTH, DAY = 4, 7, 10


def first_day(period: str) -> str:
    return f"{period}-01-01"[:DAY]


def day_after(period: str) -> str:
    return (date.fromisoformat(last_day(period)) + timedelta(1)).isoformat()


def periods_of(day: str) -> tuple[str, str, str]:
    return day[:YEAR], day[:MONTH], day


def covering(first: str, last: str, grain: int = YEAR) -> Iterator[str]:
    """The fewest periods that make up this range of days, none of them coarser than the grain."""
    while first <= last:
        fitting = (one for one in periods_of(first) if first_day(one) == first and last_day(one) <= last)
        period = next(one for one in fitting if len(one) >= grain)
        yield period
        if last_day(period) == last:
            return
        first = day_after(period)


def touching(first: str, last: str, grain: int) -> Iterator[str]:
    """Every period of this grain that has a day in the range."""
    yield (period := first[:grain])
    while period != last[:grain]:
        yield (period := day_after(period)[:grain])
