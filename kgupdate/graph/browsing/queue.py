"""The proposals with all that a reviewer needs to decide on them, and the decisions that were made."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from kgupdate.graph.browsing.filters import Doubt, Filters
from kgupdate.graph.browsing.reader import Card, Searcher, card_of
from kgupdate.graph.browsing.sketching import DoubtfulName, doubtful_names
from kgupdate.graph.looking.views import DecisionView, decision_view, decisions_numbered
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Decision
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.novelty.claims import compare_claims
from kgupdate.novelty.values import Match

_RIVALS = 3


@dataclass(frozen=True, slots=True)
class Case:
    card: Card
    rivals: list[Card]
    """The values that it conflicts with, or the fact that it may repeat."""
    names: list[DoubtfulName]


class Receipt(NamedTuple):
    decisions: list[DecisionView]
    overruled: list[DecisionView]
    """Earlier decisions to the contrary on the same facts."""


def doubts(reader: Searcher, filters: Filters) -> Counter[str]:
    """How many proposals wait, by the kind of doubt."""
    return reader.catalogue.doubts(replace(filters, status="proposed"))


def waiting(reader: Searcher, filters: Filters, doubt: Doubt | None, limit: int, skip: int = 0) -> list[Case]:
    entries = reader.catalogue.waiting(replace(filters, status="proposed"), doubt, limit, skip)
    cards = [card for card in reader.cards({entry.iri: entry.mention for entry in entries}) if card.doubt]
    rivals = _resembled(reader, cards) | _conflicting(reader, cards)
    quoted = reader.with_evidence(rival for found in rivals.values() for rival in found)
    names = doubtful_names(reader, (card.fact.iri or "" for card in cards if card.doubt == "name"))
    return [
        Case(card, [quoted.get(rival, rival) for rival in rivals.get(card, ())], names.get(card.fact.iri or "", []))
        for card in cards
    ]


def _conflicting(reader: Searcher, cards: list[Card]) -> dict[Card, list[Card]]:
    def clashes(card: Card, rival: Card) -> bool:
        return rival.fact.status != "rejected" and compare_claims(card.claim, rival.claim) is Match.DIFFERENT

    def standing(rival: Card) -> tuple[bool, int]:
        return rival.fact.status != "accepted", rival.arrival

    return {
        card: sorted((rival for rival in rivals if clashes(card, rival)), key=standing)[:_RIVALS]
        for card, rivals in reader.rivals([card for card in cards if card.doubt == "conflict"]).items()
    }


def _resembled(reader: Searcher, cards: list[Card]) -> dict[Card, list[Card]]:
    facts = reader.facts(filter(None, (card.resembles for card in cards)))
    return {card: [card_of(iri, facts[iri])] for card in cards if (iri := card.resembles or "") in facts}


def history(reader: Searcher, limit: int, before: int | None = None) -> list[DecisionView]:
    """The latest first."""
    made = decisions_numbered(reader.memory.store, reader.catalogue.decisions(limit, before))
    return list(map(decision_view, reversed(made)))


def receipt(reader: Searcher, numbers: Iterable[int]) -> Receipt:
    """Of two reviewers who decide on one fact, the later prevails, and must learn of the other."""
    store = reader.memory.store
    made = decisions_numbered(store, set(numbers))
    rulings = {one.about: one for one in made if one.about and one.action in ("accepted", "rejected", "corrected")}
    last_before: dict[str, Decision] = {}
    for other in lookup.fetch_decisions(store, lookup.pointing_at(store, KG.decides, rulings)):
        if other.about and not other.undone_at and other.arrival < rulings[other.about].arrival:
            last_before[other.about] = other
    overruled = [other for fact, other in last_before.items() if other.action != rulings[fact].action]
    return Receipt(list(map(decision_view, made)), list(map(decision_view, overruled)))
