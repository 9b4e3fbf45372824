"""Fetch facts for showing. This is the one place that keeps from the public what is not accepted."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, product
from typing import TypeVar

from pyoxigraph import Literal, NamedNode

from kgupdate.graph.browsing.catalogue import Catalogue
from kgupdate.graph.browsing.filters import Doubt, doubt_of
from kgupdate.graph.browsing.quoting import Quote, quotes
from kgupdate.graph.looking.views import FactView, held_view, state_view, turned, users_statements
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.vocabulary import KG, PUBLISHED, RDF, UNPUBLISHED
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.stores.sparql import Fragment, fill

K = TypeVar("K")

_QUERIES_AT_ONCE = 20
_RIVALS = 40


@dataclass(frozen=True, slots=True)
class Card:
    """A fact, or one of the user's own triples, with all that a page shows of it."""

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


def _slot(card: Card) -> tuple[str, str]:
    return card.claim.subject.iri or "", card.claim.relation.iri


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads the store for one visitor."""

    memory: Memory
    public: bool

    def records(self, iris: Iterable[str]) -> dict[str, Record]:
        """In the order given."""
        wanted = list(iris)
        found = self._published(wanted) if self.public else lookup.fetch_records(self.memory.store, wanted)
        return {iri: found[iri] for iri in wanted if iri in found}

    def facts(self, iris: Iterable[str]) -> dict[str, Record]:
        return {iri: record for iri, record in self.records(iris).items() if record.term(KG.status)}

    def some_pointing_at(self, predicate: NamedNode, iri: str, limit: int) -> list[str]:
        return self.some_pointing_at_each(predicate, [iri], limit)[iri]

    def some_pointing_at_each(self, predicate: NamedNode, iris: Iterable[str], limit: int) -> dict[str, list[str]]:
        asked = {iri: {"property": predicate, "object": NamedNode(iri)} for iri in iris}
        return self._some("some-pointing-at", asked, limit)

    def rivals(self, cards: Collection[Card]) -> dict[Card, list[Card]]:
        """Of each, the user's own triples and the other facts with its subject and relation."""
        slots = set(map(_slot, cards))
        asked = {slot: {"subject": NamedNode(slot[0]), "relation": NamedNode(slot[1])} for slot in sorted(slots)}
        facts = self.facts(chain.from_iterable(self._some("some-facts-of", asked, _RIVALS).values()))
        others = self.users_cards({subject for subject, _ in slots})
        others += (card_of(iri, record) for iri, record in facts.items())
        return {
            card: [other for other in others if _slot(other) == _slot(card) and other.fact.iri != card.fact.iri]
            for card in cards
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
        stored, minter = {card: card.fact.iri for card in cards if card.fact.iri}, self.memory.minter
        rows = lookup.select_for(self.memory.store, "arrived", "arrivals", (Literal(card.arrival) for card in stored))
        mentions = {int(row["arrival"].value): row["s"].value for row in rows if minter.is_a("mention", row["s"].value)}
        quoted = self.cards({iri: mentions.get(card.arrival) for card, iri in stored.items()})
        by_iri = {card.fact.iri: card for card in quoted}
        return {card: by_iri[iri] for card, iri in stored.items() if iri in by_iri}

    def _some(self, query: str, asked: Mapping[K, Mapping[str, NamedNode]], limit: int) -> dict[K, list[str]]:
        """Run a query with each of these placeholders, and a limit for each. Accepted facts come first."""
        branches = list(product(asked, [PUBLISHED] if self.public else [PUBLISHED, UNPUBLISHED]))
        queries = [
            f"{{ {fill(query, key=Literal(number), records=graph, limit=Fragment(limit), **asked[key])} }}"
            for number, (key, graph) in enumerate(branches)
        ]
        found: dict[K, list[str]] = {key: [] for key in asked}
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            union = Fragment(" UNION ".join(queries[start : start + _QUERIES_AT_ONCE]))
            rows = self.memory.store.select(fill("union", queries=union))
            for number, iri in sorted((int(row["key"].value), row["s"].value) for row in rows):
                key, _ = branches[number]
                found[key].append(iri)
        return {key: iris[:limit] for key, iris in found.items()}

    def _published(self, iris: Iterable[str]) -> dict[str, Record]:
        records: dict[str, Record] = {}
        for subject, predicate, value, graph in lookup.fetch_quads(self.memory.store, iris):
            if graph == PUBLISHED:
                records.setdefault(subject.value, Record()).values.setdefault(predicate, []).append(value)
        return records


@dataclass(frozen=True, slots=True)
class Searcher(Reader):
    """One that can search, too."""

    catalogue: Catalogue
