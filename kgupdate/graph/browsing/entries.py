"""What the catalogue holds of a fact, and how that is read from the store."""

from collections.abc import Collection
from typing import NamedTuple

from pyoxigraph import NamedNode

from kgupdate.graph.browsing.calendar import first_day
from kgupdate.graph.browsing.filters import Doubt, doubt_of, period_tags, tag, words_of
from kgupdate.graph.browsing.quoting import site_name
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.vocabulary import DCT, SCHEMA
from kgupdate.ontology import relation_at
from kgupdate.stores.base import Row, Store

_POSITIONS_PER_ARRIVAL = 16
"""For a moment two facts may claim one mention, and the second then takes the next position."""


class Entry(NamedTuple):
    position: int
    """Grows with the arrival of the fact's latest news."""
    iri: str
    mention: str | None
    """The one that last told something new."""
    status: str
    doubt: Doubt | None
    relation: str
    day: str
    priority: float
    terms: str
    """The words and tags that a search finds it by."""


class _News(NamedTuple):
    """The mention that last told something new of a fact."""

    arrival: int
    mention: str | None = None
    verdict: str = "new"
    date: str | None = None
    site: str | None = None


def entries_of(store: Store, facts: Collection[str]) -> list[Entry]:
    """Of those that the store still has."""
    news = _latest_news(store, facts)
    rows = lookup.select_for(store, "facts-in-brief", "facts", lookup.nodes(facts))
    return [_entry(row, news.get(row["fact"].value) or _News(int(row["arrival"].value))) for row in rows]


def _latest_news(store: Store, facts: Collection[str]) -> dict[str, _News]:
    def rank(mention: Row) -> int:
        """The latest that was news ranks highest, and failing that the first."""
        return int(mention["arrival"].value) * (-1 if mention["verdict"].value == "known" else 1)

    mentions = lookup.select_for(store, "mentions-in-brief", "facts", lookup.nodes(facts))
    best = {row["fact"].value: row for row in sorted(mentions, key=rank)}
    documents = lookup.fetch_records(store, {row["document"].value for row in best.values()})
    sources = {iri: (record.get(DCT.issued), site_name(record.get(SCHEMA.url))) for iri, record in documents.items()}
    return {
        fact: _News(
            int(row["arrival"].value), row["mention"].value, row["verdict"].value, *sources[row["document"].value]
        )
        for fact, row in best.items()
    }


def _entry(fact: Row, news: _News) -> Entry:
    status, relation = fact["status"].value, relation_at(fact["relation"].value)
    doubt = doubt_of(fact["reason"].value if "reason" in fact else None)
    day = first_day(news.date or fact["recorded"].value)
    terms = [*words_of(relation.label), *period_tags(day)]
    terms += tag("status", status), tag("news", news.verdict), tag("relation", relation.name), tag("site", news.site)
    for end in ("subject", "value", "qualifier"):
        if end in fact:
            terms += words_of(fact[f"{end}Label"].value)
        if isinstance(fact.get(end), NamedNode):
            terms.append(tag("entity", fact[end].value))
    return Entry(
        position=news.arrival * _POSITIONS_PER_ARRIVAL,
        iri=fact["fact"].value,
        mention=news.mention,
        status=status,
        doubt=doubt,
        relation=relation.name,
        day=day,
        priority=float(fact["confidence"].value) + (doubt == "conflict"),
        terms=" ".join(terms),
    )
