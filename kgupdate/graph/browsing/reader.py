"""Fetch facts for showing. This is the one place that keeps from the public what is not accepted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice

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

_FACTS_SCANNED = 300
_RIVALS = 40


@dataclass(frozen=True, slots=True)
class Card:
    """A fact, or one of the user's own triples."""

    fact: FactView
    claim: Claim
    doubt: Doubt | None = None
    arrival: int = 0
    quote: Quote | None = None


def card_of(iri: str, record: Record, seen_from: str | None = None) -> Card:
    state = lookup.state_of(record)
    return Card(state_view(iri, state, seen_from), turned(state.claim, seen_from), doubt_of(state), state.arrival)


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
        self, predicate: NamedNode, iri: str, limit: int, graphs: Iterable[NamedNode] = ()
    ) -> list[str]:
        """Published records first."""
        values = {"property": predicate, "object": NamedNode(iri)}
        queries = (fill("some-pointing-at", records=g, limit=Fragment(limit), **values) for g in graphs or self.graphs)
        return list(islice(chain.from_iterable(map(self._subjects, queries)), limit))

    def rivals(self, card: Card) -> list[Card]:
        """The other facts of its subject and relation, and the user's own triples."""
        subject, relation = card.claim.subject.iri or "", card.claim.relation
        values = {"subject": NamedNode(subject), "relation": NamedNode(relation.iri)}
        limits = {"scanned": Fragment(_FACTS_SCANNED), "limit": Fragment(_RIVALS)}
        queries = (fill("some-facts-of", records=graph, **values, **limits) for graph in self.graphs)
        iris = [iri for query in queries for iri in self._subjects(query) if iri != card.fact.iri]
        theirs = (other for other in self.users_cards(subject) if other.claim.relation == relation)
        return [*theirs, *(card_of(iri, record) for iri, record in self.facts(iris).items())]

    def users_cards(self, entity: str, of_others: int = 0) -> list[Card]:
        stated = [] if self.public else users_statements(self.memory, entity, of_others)
        return [Card(held_view(held, entity), turned(held.claim, entity)) for held in stated]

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

    def _subjects(self, query: str) -> list[str]:
        return [row["s"].value for row in self.memory.store.select(query)]

    def _published(self, iris: Iterable[str]) -> dict[str, Record]:
        records: dict[str, Record] = {}
        for subject, predicate, value, graph in lookup.fetch_quads(self.memory.store, iris):
            if graph == PUBLISHED:
                records.setdefault(subject.value, Record()).values.setdefault(predicate, []).append(value)
        return records


@dataclass(frozen=True, slots=True)
class Searcher(Reader):
    catalogue: Catalogue
