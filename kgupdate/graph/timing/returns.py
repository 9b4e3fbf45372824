"""Whether a report that has an ended fact in force tells of a return, or only looks back."""

import re
from datetime import date

from kgupdate.dates import YEAR_IN_PROSE, last_day
from kgupdate.graph.stored.model import Evidence

_GRACE_DAYS = 3
"""Reports just after an ending often still use the old title."""

_BACK_THEN = re.compile(r"\b(?:then[- ]|at the time|the late |former|had \w+ed\b|served |tenure)", re.IGNORECASE)
_PLAINLY_OVER = re.compile(r"\b(?:former|ex-|then-|from \d{4} (?:to|until))", re.IGNORECASE)
_OPENS_THE_STORY = re.compile(
    r"(?!(?:Under|As|With|And|Was|Did|Like|Unlike|She|He)\b)(?:[A-Z][\w.'\u2019-]*,? ){0,5}(?:the |of )?"
)
_SPEAKS = re.compile(r"(?: (?:of|[A-Z][\w.'\u2019-]*))*,? (?:said|says|told|announced|has|is|will)\b")
_RETURNING = re.compile(
    r"\b(?:return|again\b|back (?:as|to|at|in)\b|sworn in|re-?(?:join|elect|appoint|instat|hir))", re.IGNORECASE
)


def shows_return(item: Evidence) -> bool:
    """A story about the past gives people the titles that they had then."""
    quote = item.quote or ""
    years = YEAR_IN_PROSE.findall(quote) if item.document_date else []
    looks_back = bool(years and max(years) < (item.document_date or "")[:4]) or _BACK_THEN.search(quote)
    return item.is_strong and (not looks_back or _RETURNING.search(quote) is not None)


def reopens(item: Evidence, ending: Evidence) -> bool:
    """Those who are known as former keep their titles in passing, so it takes news of what they now do."""
    if not (shows_return(item) and comes_well_after(item, ending)):
        return False
    if not (item.quote and _PLAINLY_OVER.search(ending.quote or "")) or _RETURNING.search(item.quote):
        return True
    before, _, after = item.quote.partition(item.written)
    return bool(_OPENS_THE_STORY.fullmatch(before) or _SPEAKS.match(after))


def comes_well_after(item: Evidence, ending: Evidence) -> bool:
    if item.document_date is None or ending.document_date is None:
        return item.document != ending.document
    later, earlier = (date.fromisoformat(last_day(day)) for day in (item.document_date, ending.document_date))
    return (later - earlier).days > _GRACE_DAYS
