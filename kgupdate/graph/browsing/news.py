"""What is new, what matches a search, and how many facts there are over time."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from pyoxigraph import Literal

from kgupdate.graph.browsing.calendar import DAY, MONTH, YEAR, touching
from kgupdate.graph.browsing.catalogue import SAMPLE, Catalogue
from kgupdate.graph.browsing.filters import Filters, words_of
from kgupdate.graph.browsing.reader import Card, Searcher
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.vocabulary import PUBLISHED, RDFS
from kgupdate.graph.users.spellings import spellings
from kgupdate.novelty.values import Value

_MAX_BARS = 100
_MAX_ENTITIES = 8


class Bar(NamedTuple):
    period: str
    """A year, month or day."""
    accepted: int
    proposed: int
    rejected: int

    @property
    def total(self) -> int:
        return self.accepted + self.proposed + self.rejected


@dataclass(frozen=True, slots=True)
class Page:
    cards: list[Card]
    older: int | None
    """What `before` takes for the next page."""


@dataclass(frozen=True, slots=True)
class Overview:
    bars: list[Bar]
    matches: int
    more: bool
    """There are more matches than were counted."""
    relations: Counter[str]


def latest(reader: Searcher, filters: Filters, limit: int, before: int | None = None) -> Page:
    entries = reader.catalogue.latest(_allowed(reader, filters), limit + 1, before)
    cards = reader.cards({entry.iri: entry.mention for entry in entries[:limit]})
    return Page(cards, entries[limit - 1].position if len(entries) > limit else None)


def overview(reader: Searcher, filters: Filters) -> Overview:
    catalogue, filters = reader.catalogue, _allowed(reader, filters)
    periods, counts = (_counted if filters.is_counted else _sampled)(catalogue, filters)
    bars = [Bar(one, counts[one, "accepted"], counts[one, "proposed"], counts[one, "rejected"]) for one in periods]
    more = not filters.is_counted and counts.total() == SAMPLE
    relations = catalogue.totals("relation", "accepted" if reader.public else None)
    return Overview(bars[-_MAX_BARS:], counts.total(), more, relations)


def _counted(catalogue: Catalogue, filters: Filters) -> tuple[list[str], Counter[tuple[str, str]]]:
    """The periods of the chart, and the number of facts by period and status."""
    if (span := catalogue.span(filters)) is None:
        return [], Counter()
    periods = _periods(*span)
    return periods, catalogue.counts(filters, len(periods[0]), span)


def _sampled(catalogue: Catalogue, filters: Filters) -> tuple[list[str], Counter[tuple[str, str]]]:
    """The same, of the latest matches."""
    by_day, counts = catalogue.sample(filters), Counter[tuple[str, str]]()
    days = sorted(day for day, _ in by_day)
    periods = _periods(days[0], days[-1]) if days else []
    for (day, status), facts in by_day.items():
        counts[day[: len(periods[0])], status] += facts
    return periods, counts


def entities_named(reader: Searcher, words: str, cards: list[Card]) -> list[Value]:
    """Those that these facts are about, those with such an alias, and those of the user's own data."""
    if not (wanted := words_of(words)):
        return []

    def is_named(end: Value) -> bool:
        own = words_of(end.text)
        return all(any(word.startswith(start) for word in own) for start in wanted)

    ends = (end for card in cards for end in (card.claim.subject, card.claim.value, card.claim.qualifier) if end)
    named = [end for end, _ in Counter(end for end in ends if end.iri and is_named(end)).most_common()]
    aliases = map(Literal, [*spellings(words, None), words.title(), words.upper()])
    rows = lookup.select_for(reader.memory.store, "entities-by-alias", "aliases", aliases)
    rows = [row for row in rows if not reader.public or row["records"] == PUBLISHED]
    known = reader.records(row["s"].value for row in rows[:_MAX_ENTITIES])
    named += (Value(label, iri) for iri, record in known.items() for label in record.all(RDFS.label))
    if not reader.public:
        named += (Value(*found) for found in reader.memory.users.labelled(spellings(words, None)))
    return list({end.iri: end for end in named}.values())[:_MAX_ENTITIES]


def _allowed(reader: Searcher, filters: Filters) -> Filters:
    return replace(filters, status="accepted") if reader.public else filters


def _periods(first: str, last: str) -> list[str]:
    """Days if those are few enough, or else months, or else years."""
    for grain in (DAY, MONTH):
        if len(periods := list(islice(touching(first, last, grain), _MAX_BARS + 1))) <= _MAX_BARS:
            return periods
    return list(touching(first, last, YEAR))
