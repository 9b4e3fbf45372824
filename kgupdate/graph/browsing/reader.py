"""Fetch facts for showing. This is the one place that keeps from the public what is not accepted."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import TypeVar

from pyoxigraph import Literal, NamedNode

from kgupdate.graph import lookup
from kgupdate.graph.browsing.catalogue import Catalogue
from kgupdate.graph.browsing.filters import Doubt, doubt_of
from kgupdate.graph.browsing.quoting import Quote, quotes
from kgupdate.graph.lookup import Record
from kgupdate.graph.memory import Memory
from kgupdate.graph.views import FactView, held_view, state_view, turned, users_statements
from kgupdate.graph.vocabulary import KG, PUBLISHED, RDF, UNPUBLISHED
from kgupdate.novelty.claims import Claim
from kgupdate.stores.sparql import Fragment, fill

K = TypeVar("K")

_QUERIES_AT_ONCE = 20
_FACTS_SCANNED = 300
_RIVALS = 40


@dataclass(frozen=True, slots=True)
class Card:
    """A fact, or one of the user's own triples."""

    fact: FactView
    claim: Claim
    doubt: Doubt | None = None
    arrival: int = 0
    resembles: str | None = None
    quote: Quote | None = None


def card_of(iri: str, record: Record, seen_from: str | None = None) -> Card:
    state = lookup.state_of(record)
    view, claim = state_view(iri, state, seen_from), turned(state.claim, seen_from)
    return Card(view, claim, doubt_of(state.reason), state.arrival, state.resembles)


@dataclass(frozen=True, slots=True)
class Reader:
    memory: Memory
    public: bool

    @property
    def graphs(self) -> list[NamedNode]:
        return [PUBLISHED] if self.public else [PUBLISHED, UNPUBLISHED]

    def records(self, iris: Iterable[str]) -> dict[str, Record]:
        """In the order given."""
        wanted = list(iris)
        found = lookup.fetch_records(self.memory.store, wanted) if not self.public else self._published(wanted)
        return {iri: found[iri] for iri in wanted if iri in found}

    def facts(self, iris: Iterable[str]) -> dict[str, Record]:
        return {iri: record for iri, record in self.records(iris).items() if record.term(KG.status)}

    def some_pointing_at(
        self, predicate: NamedNode, iri: str, limit: int, graphs: Sequence[NamedNode] = ()
    ) -> list[str]:
        return self.some_pointing_at_each(predicate, [iri], limit, graphs)[iri]

    def some_pointing_at_each(
        self, predicate: NamedNode, iris: Iterable[str], limit: int, graphs: Sequence[NamedNode] = ()
    ) -> dict[str, list[str]]:
        asked = {iri: {"property": predicate, "object": NamedNode(iri)} for iri in iris}
        return self._some("some-pointing-at", asked, limit, graphs or self.graphs)

    def rivals(self, cards: Collection[Card]) -> dict[Card, list[Card]]:
        """Of each, the user's own triples and the other facts with its subject and relation."""
        slots = {card: (card.claim.subject.iri or "", card.claim.relation.iri) for card in cards}
        asked: dict[Card, dict[str, NamedNode | Fragment]] = {
            card: {"subject": NamedNode(subject), "relation": NamedNode(relation), "scanned": Fragment(_FACTS_SCANNED)}
            for card, (subject, relation) in slots.items()
        }
        facts = self.facts(chain.from_iterable(self._some("some-facts-of", asked, _RIVALS, self.graphs).values()))
        others = self.users_cards({subject for subject, _ in slots.values()})
        others += (card_of(iri, record) for iri, record in facts.items())
        return {
            card: [
                o for o in others if (o.claim.subject.iri, o.claim.relation.iri) == slot and o.fact.iri != card.fact.iri
            ]
            for card, slot in slots.items()
        }

    def users_cards(
        self, entities: Collection[str], values: Collection[str] = (), seen_from: str | None = None
    ) -> list[Card]:
        stated = users_statements(self.memory, entities, values) if entities and not self.public else []
        return [Card(held_view(held, seen_from), turned(held.claim, seen_from)) for held in stated]

    def quotes(self, mentions: Iterable[str], facts: Mapping[str, Record]) -> dict[str, Quote]:
        """Of those that still support one of these facts."""
        found = {iri: record for iri, record in self.records(mentions).items() if record.get(KG.supports) in facts}
        subjects = {iri: record[RDF.subject] for iri, record in facts.items()}
        return quotes(self.memory.store, found, subjects, public=self.public)

    def cards(self, cited: Mapping[str, str | None]) -> list[Card]:
        """Each of these facts, with the mention that is given for it."""
        facts = self.facts(cited)
        quoted = self.quotes(filter(None, cited.values()), facts)
        return [replace(card_of(iri, record), quote=quoted.get(cited[iri] or "")) for iri, record in facts.items()]

    def with_evidence(self, cards: Iterable[Card]) -> dict[Card, Card]:
        """Each with its first mention, which shares its number of arrival."""
        stored, memory = {card: card.fact.iri for card in cards if card.fact.iri}, self.memory
        rows = lookup.select_for(memory.store, "arrived", "arrivals", (Literal(card.arrival) for card in stored))
        first = {
            int(row["arrival"].value): row["s"].value for row in rows if memory.minter.is_a("mention", row["s"].value)
        }
        found = {card.fact.iri: card for card in self.cards({iri: first.get(c.arrival) for c, iri in stored.items()})}
        return {card: found[iri] for card, iri in stored.items() if iri in found}

    def _some(
        self, query: str, asked: Mapping[K, Mapping[str, NamedNode | Fragment]], limit: int, graphs: Sequence[NamedNode]
    ) -> dict[K, list[str]]:
        """Run a query with each of these values in each graph. What the first graph gives comes first."""
        branches, found = list(product(asked, graphs)), {key: list[str]() for key in asked}
        queries = [
            f"{{ {fill(query, key=Literal(number), records=graph, limit=Fragment(limit), **asked[key])} }}"
            for number, (key, graph) in enumerate(branches)
        ]
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            union = Fragment(" UNION ".join(queries[start : start + _QUERIES_AT_ONCE]))
            rows = self.memory.store.select(fill("union", queries=union))
            for number, iri in sorted((int(row["key"].value), row["s"].value) for row in rows):
                found[branches[number][0]].append(iri)
        return {key: iris[:limit] for key, iris in found.items()}

    def _published(self, iris: Iterable[str]) -> dict[str, Record]:
        records: dict[str, Record] = {}
        for subject, predicate, value, graph in lookup.fetch_quads(self.memory.store, iris):
            if graph == PUBLISHED:
                records.setdefault(subject.value, Record()).values.setdefault(predicate, []).append(value)
        return records


@dataclass(frozen=True, slots=True)
class Searcher(Reader):
    catalogue: Catalogue
