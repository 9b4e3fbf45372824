"""What a search asks for, and how that is put to the catalogue's full-text index."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from kgupdate.entities.text import fold
from kgupdate.graph.browsing.calendar import covering, periods_of
from kgupdate.records import digest

Doubt = Literal["conflict", "name", "repeat", "date", "confidence"]
"""Why a fact is only proposed."""

MATCH_NOTHING = '""'
_DOUBT_BY_REASON: dict[str, Doubt] = {
    "it conflicts": "conflict",
    "it may repeat": "repeat",
    "the date": "date",
    "its confidence": "confidence",
}
_MAX_WORDS = 12
_UNSPACED = "\u2e80"
"""From this character on come the scripts that put no spaces between words."""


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


def doubt_of(reason: str | None) -> Doubt | None:
    """The kind of a proposal's reason. Any other fact has none."""
    if reason is None:
        return None
    return next((doubt for start, doubt in _DOUBT_BY_REASON.items() if reason.startswith(start)), "name")


@lru_cache(maxsize=10_000)
def words_of(text: str) -> tuple[str, ...]:
    """Text without spaces is cut into pairs of characters, so that any part of it can be found."""
    words: list[str] = []
    for word in filter(str.isalnum, fold(text)):
        words += [word] if max(word) < _UNSPACED else [a + b for a, b in pairwise([*word, ""])]
    return tuple(words)


@lru_cache(maxsize=10_000)
def tag(facet: str, value: str | None) -> str:
    """The term under which the facts with this status, relation and so on are filed. No word has its underscore."""
    return f"_{digest(facet, value)}"


def period_tags(day: str) -> list[str]:
    return [tag("period", period) for period in periods_of(day)]


def expression(filters: Filters, span: tuple[str, str], *, by_prefix: bool) -> str:
    """A query for SQLite's FTS5. `span` is the first and last day of a match."""
    words = words_of(filters.words)[:_MAX_WORDS]
    if filters.words and not words:
        return MATCH_NOTHING
    wanted = [_word(word, by_prefix) for word in words]
    facets = ("status", "news", "relation", "entity", "site")
    wanted += [tag(facet, value) for facet in facets if (value := getattr(filters, facet))]
    if filters.since or filters.until:
        wanted.append(_any_of("period", covering(*span)))
    unwanted = [] if filters.status else [tag("status", "rejected")]
    if filters.other_than:
        unwanted.append(tag("entity", filters.other_than))
    all_wanted = " AND ".join(wanted) or _any_of("status", ("accepted", "proposed"))
    return " NOT ".join([f"({all_wanted})", *unwanted])


def _word(word: str, by_prefix: bool) -> str:
    """A lone unspaced character is the start of a pair. A lone letter would be the start of too much."""
    is_start = word >= _UNSPACED if len(word) == 1 else by_prefix
    return f'"{word}"*' if is_start else f'"{word}"'


def _any_of(facet: str, values: Iterable[str]) -> str:
    return f"({' OR '.join(tag(facet, value) for value in values)})"
