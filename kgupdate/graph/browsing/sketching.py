"""Say in a line who an entity is."""

from collections.abc import Iterable
from typing import NamedTuple

from kgupdate.graph.browsing.reader import Reader, card_of
from kgupdate.graph.vocabulary import RDF

_FACTS = 3


class Sketch(NamedTuple):
    iri: str
    name: str
    type: str | None
    facts: list[str]


def sketches(reader: Reader, iris: Iterable[str]) -> dict[str, Sketch]:
    memory, wanted = reader.memory, list(iris)
    memory.recall_entities(wanted)
    entities = {iri: memory.entities[iri].current for iri in wanted}
    about = {
        known: reader.some_pointing_at(RDF.subject, known.iri, _FACTS)
        or reader.some_pointing_at(RDF.object, known.iri, _FACTS)
        for known in set(entities.values())
    }
    records = reader.facts(fact for facts in about.values() for fact in facts)
    found = {}
    for iri, known in entities.items():
        cards = [card_of(fact, records[fact], known.iri) for fact in about[known] if fact in records]
        cards += reader.users_cards(known.iri) if known.users else []
        said = [str(card.claim) for card in cards if card.fact.status != "rejected"][:_FACTS]
        name = known.value.text
        found[iri] = Sketch(known.iri, name, known.type, [fact.removeprefix(f"{name}: ") for fact in said])
    return found
