"""All that an entity's page shows, and what it takes to tell one entity from another."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pyoxigraph import NamedNode

from kgupdate.errors import NotFoundError
from kgupdate.graph.browsing import news
from kgupdate.graph.browsing.filters import Filters
from kgupdate.graph.browsing.quoting import site_name
from kgupdate.graph.browsing.reader import Card, Reader, Searcher, card_of
from kgupdate.graph.browsing.sketching import Sketch, sketches
from kgupdate.graph.looking.views import gist, period_of
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.lookup import Record
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.stored.vocabulary import DCT, KG, PROV, RDF, RDFS, SCHEMA, SKOS, as_iri
from kgupdate.ontology import local_name, target_relations
from kgupdate.stores.sparql import Fragment, fill

_OWN_FACTS = 200
_FACTS_OF_OTHERS = 50
_DOCUMENTS = 200
_FACTS_SEARCHED = 100


class Event(NamedTuple):
    date: str
    kind: str
    """Either "began" or "ended", as reported on that date; or "happened", where the date is the fact's value."""
    card: Card


@dataclass(frozen=True, slots=True)
class Dossier:
    entity: KnownEntity
    cards: list[Card]
    """Seen from the entity's end."""
    more: bool
    timeline: list[Event]


class Appearance(NamedTuple):
    """A document that speaks of an entity."""

    document: str
    title: str | None
    date: str | None
    site: str | None
    name: str


def identify(reader: Reader, iri: str) -> KnownEntity:
    """The entity that this one was merged into, if it was."""
    if as_iri(iri) is None:
        raise NotFoundError(f"{iri!r} is no IRI")
    if reader.public:
        record = reader.records([iri]).get(iri, Record())
        if record.term(KG.mergedInto):
            return identify(reader, record[KG.mergedInto])
        kind = local_name(record.get(RDF.type) or "").lower() or None
        known = KnownEntity(iri, kind, [*record.all(RDFS.label), *record.all(SKOS.altLabel)])
    else:
        reader.memory.recall_entities([iri])
        known = reader.memory.entities[iri].current
    # One that the user tracks by its IRI may have no label but that in its facts.
    for end, label in ((RDF.subject, KG.subjectLabel), (RDF.object, KG.valueLabel), (KG.qualifier, KG.qualifierLabel)):
        facts = {} if known.names else reader.facts(reader.some_pointing_at(end, known.iri, 1))
        known.names += lookup.all_values(facts.values(), label)
    if not known.names:
        raise NotFoundError(f"the store has no entity {iri}")
    return known


def dossier(reader: Reader, iri: str) -> Dossier:
    known = identify(reader, iri)
    iris, more = [], False
    for end, limit in ((RDF.subject, _OWN_FACTS), (RDF.object, _FACTS_OF_OTHERS), (KG.qualifier, _FACTS_OF_OTHERS)):
        found = reader.some_pointing_at(end, known.iri, limit + 1)
        iris += found[:limit]
        more |= len(found) > limit
    records = reader.facts(iris)
    cards = [card_of(fact, record, known.iri) for fact, record in records.items()]
    timeline = sorted(_events(reader, cards, records), key=lambda event: (event.date, event.card.arrival), reverse=True)
    echoed = {gist(card.claim) for card in cards}
    # A body or a place may be the value of millions of the user's triples.
    theirs = reader.users_cards([known.iri], [known.iri] if known.type == "person" else [], known.iri)
    cards += (card for card in theirs if gist(card.claim) not in echoed)
    rank = {name: number for number, name in enumerate(target_relations())}

    def order(card: Card) -> tuple[int, str, bool, bool, str]:
        """By relation, as the ontology lists them, and then the firmest first."""
        fact = card.fact
        return (
            rank.get(fact.relation, len(rank)),
            fact.relation_label,
            bool(card.doubt),
            not fact.in_force,
            str(card.claim),
        )

    return Dossier(known, sorted(cards, key=order), more, timeline)


def _events(reader: Reader, cards: Iterable[Card], records: dict[str, Record]) -> Iterator[Event]:
    accepted = {card: records[card.fact.iri or ""] for card in cards if card.fact.status == "accepted"}
    periods = reader.records(lookup.all_values(accepted.values(), KG.period))
    for card, record in accepted.items():
        if card.claim.value.date:
            yield Event(card.claim.value.date, "happened", card)
            continue
        for period in (period_of(periods[iri]) for iri in record.all(KG.period)):
            yield from (Event(day, kind, card) for day, kind in ((period.start, "began"), (period.end, "ended")) if day)


def namesakes(reader: Searcher, entity: KnownEntity, words: str) -> list[Sketch]:
    """The others that go by these words."""
    entries = reader.catalogue.latest(Filters(words, other_than=entity.iri), _FACTS_SEARCHED) if words else []
    cards = [card_of(iri, record) for iri, record in reader.facts(entry.iri for entry in entries).items()]
    named = [words] if as_iri(words) else [end.iri or "" for end in news.entities_named(reader, words, cards)]
    return [sketch for sketch in sketches(reader, named).values() if sketch.iri != entity.iri]


def appearances(reader: Reader, entity: KnownEntity) -> tuple[list[Appearance], bool]:
    """The latest first, and whether there are more."""
    query = fill("some-links", entity=NamedNode(entity.iri), limit=Fragment(_DOCUMENTS + 1))
    iris = [row["link"].value for row in reader.memory.store.select(query)]
    links = reader.records(iris[:_DOCUMENTS]).values()
    documents, found = reader.records(lookup.all_values(links, PROV.wasDerivedFrom)), {}
    for link in links:
        document = documents[link[PROV.wasDerivedFrom]]
        described = document.get(DCT.title), document.get(DCT.issued), site_name(document.get(SCHEMA.url))
        found[document[DCT.identifier]] = Appearance(document[DCT.identifier], *described, link[KG.name])
    return sorted(found.values(), key=lambda one: one.date or "", reverse=True), len(iris) > _DOCUMENTS


def telling_word(entity: KnownEntity) -> str:
    """The part of its name that a duplicate most likely shares."""
    words: list[str] = re.findall(r"\w+", entity.value.text.partition(" (")[0]) or [""]
    return words[-1] if entity.type == "person" else next((word for word in words if len(word) > 3), words[0])
