"""When a fact ended, as far as its reports tell. A period has only the dates of the reports themselves."""

import re
from datetime import date

from kgupdate.export.facts import Report
from kgupdate.graph.timing.departures import is_news

_AT_ANOTHER_TIME = re.compile(
    r"\b(\d{4}|ago|after being|before|earlier|effective|ex|former(ly)?|had|if|last|later|next|since|until|when|"
    r"who|will|is to|in (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*)\b",
    re.IGNORECASE,
)
_DAYS_AS_NEWS = 14
"""A report from early January may tell of December."""


def year_of_end(reports: list[Report]) -> str | None:
    """Only where the departure is the news, and the sentence speaks of no other time."""
    told = (
        date.fromisoformat(report.date)
        for report in reports
        if report.ended and report.quote and report.date and len(report.date) == len("YYYY-MM-DD")
        if is_news(report.quote, report.date) and not _AT_ANOTHER_TIME.search(report.quote)
    )
    day = max(told, default=None)
    return f"{day.year:04}" if day and day.timetuple().tm_yday > _DAYS_AS_NEWS else None
