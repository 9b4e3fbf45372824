"""What a search asks for, and the terms under which the catalogue files a fact."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal

from kgupdate.dates import last_day
from kgupdate.entities.text import fold
from kgupdate.graph.model import State
from kgupdate.records import digest

Doubt = Literal["conflict", "name", "repeat", "date", "confidence"]
"""Why a fact is only proposed."""

NOTHING = '""'
"""The query that matches nothing."""
_MAX_WORDS = 12
_WIDE = "\u2e80"
"""From here on come the scripts that put no spaces between words."""


@dataclass(frozen=True, slots=True)
class Filters:
    """All that is given must hold. `since` and `until` are a year, month or day, and go by the source's date."""

    words: str = ""
    status: str | None = None
    """By default, any but rejected."""
    news: str | None = None
    """The verdict on the mention that last told something new of the fact."""
    relation: str | None = None
    entity: str | None = None
    other_than: str | None = None
    """An entity that the fact must not be about."""
    site: str | None = None
    since: str | None = None
    until: str | None = None

    @property
    def is_counted(self) -> bool:
        """Whether the catalogue's running counts can tell how many facts match."""
        return not (self.words or self.news or self.entity or self.other_than or self.site)


def doubt_of(state: State) -> Doubt | None:
    if state.status != "proposed":
        return None
    clues: dict[str, Doubt] = {"it conflicts": "conflict", "it may repeat": "repeat", "the date": "date"}
    clues["its confidence"] = "confidence"
    return next((doubt for start, doubt in clues.items() if (state.reason or "").startswith(start)), "name")


def first_day(iso: str) -> str:
    return f"{iso}-01-01"[:10]


def periods_of(day: str) -> tuple[str, str, str]:
    return day[:4], day[:7], day


def words_of(text: str) -> list[str]:
    """Text without spaces is cut into pairs of characters, so that any part of it can be found."""
    words: list[str] = []
    for word in filter(str.isalnum, fold(text)):
        words += [word] if max(word) < _WIDE else [a + b for a, b in pairwise([*word, ""])]
    return words


def terms_of(state: State, news: str, day: str, site: str | None) -> str:
    subject, relation, value, qualifier = state.claim
    ends = [end for end in (subject, value, qualifier) if end]
    terms = words_of(" ".join([relation.label, *(end.text for end in ends)]))
    terms += [_tag("status", state.status), _tag("news", news), _tag("relation", relation.name), _tag("site", site)]
    terms += [_tag("entity", end.iri) for end in ends if end.iri]
    return " ".join([*terms, *map(_period_tag, periods_of(day))])


def expression(filters: Filters, span: tuple[str, str], *, by_prefix: bool = False) -> str:
    """A query for SQLite's FTS5. `span` is the first and last day of a match."""
    words = words_of(filters.words)[:_MAX_WORDS]
    if filters.words and not words:
        return NOTHING
    parts = [f'"{w}"{"*" if (by_prefix and len(w) > 1) or (len(w) == 1 and w >= _WIDE) else ""}' for w in words]
    facets = ("status", "news", "relation", "entity", "site")
    parts += [_tag(facet, value) for facet in facets if (value := getattr(filters, facet))]
    if filters.since or filters.until:
        parts.append(_any(map(_period_tag, covering(*span))))
    unwanted = [] if filters.status else [_tag("status", "rejected")]
    unwanted += [_tag("entity", filters.other_than)] if filters.other_than else []
    wanted = " AND ".join(parts) or _any(_tag("status", status) for status in ("accepted", "proposed"))
    return " NOT ".join([f"({wanted})", *unwanted])


def covering(first: str, last: str, grain: int = 4) -> Iterator[str]:
    """The fewest years, months and days that make up this range, each written in `grain` characters or more."""
    while first <= last:
        fitting = (one for one in periods_of(first) if first_day(one) == first and last_day(one) <= last)
        period = next(one for one in fitting if len(one) >= grain)
        yield period
        if last_day(period) == last:
            return
        first = day_after(period)


def day_after(period: str) -> str:
    return (date.fromisoformat(last_day(period)) + timedelta(1)).isoformat()


def _any(terms: Iterable[str]) -> str:
    return f"({' OR '.join(terms)})"


def _tag(facet: str, value: str | None) -> str:
    """No word has an underscore, so none is taken for a tag."""
    return f"_{digest(facet, value)}"


def _period_tag(period: str) -> str:
    return f"_{period.replace('-', '_')}"
