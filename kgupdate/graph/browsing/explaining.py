"""Why a fact is there, and why it was judged new."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from rapidfuzz import fuzz

from kgupdate.graph.browsing.quoting import Quote
from kgupdate.graph.browsing.reader import Card, Reader, card_of
from kgupdate.graph.looking.views import DecisionView, decisions_about, find_fact, periods_of
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import Period
from kgupdate.graph.stored.vocabulary import KG, PROV, RDF
from kgupdate.novelty.claims import Claim, compare_claims, qualifiers_differ
from kgupdate.novelty.features import Wording
from kgupdate.novelty.likeness import likeness
from kgupdate.novelty.values import Match

Difference = Literal["first", "value", "qualifier", "conflict", "unsure", "theirs", "alike"]
"""How a fact differs from the nearest one before it. The template fact.html words each."""

_MENTIONS = 20
_OTHER_FACTS = 20


@dataclass(frozen=True, slots=True)
class Story:
    card: Card
    recorded: str
    sources: int
    """The independent ones that count towards its confidence."""
    periods: list[Period]
    evidence: list[Quote]
    more_evidence: bool
    decisions: list[DecisionView]
    nearest: Card | None
    """Of the facts that were known before it."""
    difference: Difference


def story(reader: Reader, fact: str) -> Story:
    store = reader.memory.store
    iri, record = find_fact(fact, reader.memory.minter, reader.records)
    card, some = card_of(iri, record), reader.some_pointing_at(KG.supports, iri, _MENTIONS + 1)
    mentions = dict.fromkeys([*record.all(KG.keyMention), *some[:_MENTIONS]])
    evidence = sorted(reader.quotes(mentions, {iri: record}).values(), key=lambda quote: quote.arrival)
    resembled = lookup.all_values(reader.records(mentions).values(), KG.resembles)
    nearest, difference = _nearest(reader, card, resembled)
    return Story(
        card=card,
        recorded=record[PROV.generatedAtTime],
        sources=len(record.all(PROV.wasDerivedFrom)),
        periods=periods_of(store, record),
        evidence=evidence,
        more_evidence=not mentions.keys() >= set(some),
        decisions=[] if reader.public else decisions_about(store, iri),
        nearest=nearest and reader.with_evidence([nearest]).get(nearest, nearest),
        difference=difference,
    )


class _Nearness(NamedTuple):
    same_value: bool
    likeness: float
    shared_words: float


def _nearest(reader: Reader, card: Card, resembled: list[str]) -> tuple[Card | None, Difference]:
    for iri, record in reader.facts(resembled).items():
        return card_of(iri, record), "unsure"
    claim, nearness = card.claim, partial(_nearness, card.claim)
    rivals = [rival for rival in reader.rivals([card])[card] if rival.arrival < card.arrival]
    if not rivals:
        others = reader.facts(reader.some_pointing_at(RDF.subject, claim.subject.iri or "", _OTHER_FACTS))
        earlier = (card_of(iri, record) for iri, record in others.items() if int(record[KG.arrival]) < card.arrival)
        return max(earlier, key=nearness, default=None), "first"
    nearest = max(rivals, key=nearness)
    if compare_claims(claim, nearest.claim) is not Match.DIFFERENT:
        return nearest, "alike" if nearest.fact.iri else "theirs"
    if nearness(nearest).same_value and qualifiers_differ(claim.qualifier, nearest.claim.qualifier):
        return nearest, "qualifier"
    return nearest, "conflict" if claim.relation.functional else "value"


def _nearness(claim: Claim, other: Card) -> _Nearness:
    return _Nearness(
        same_value=compare_claims(claim._replace(qualifier=None), other.claim) is not Match.DIFFERENT,
        likeness=likeness(Wording(claim), [Wording(other.claim)]) if other.claim.relation == claim.relation else 0,
        shared_words=fuzz.token_set_ratio(claim.value.text, other.claim.value.text),
    )
