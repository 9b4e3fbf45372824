"""Choose the vocabulary to write in, and turn facts the way that it has them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from kgupdate.errors import InputError
from kgupdate.export.selection import plain_name
from kgupdate.graph.users.mappings import Property, Vocabulary, read_mapping, shipped, shipped_properties
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value
from kgupdate.sources.files import read_text

_OURS = {"kg", "kgupdate", "default"}
_OTHER_NAMES = {"schemaorg": "schema", "sdo": "schema", "wd": "wikidata", "wdt": "wikidata", "dbo": "dbpedia"}


class Statement(NamedTuple):
    """A claim in another vocabulary."""

    subject: Value
    property: Property
    value: Value
    claim: Claim


def vocabulary_named(name: str | None, memory: Memory) -> Vocabulary | None:
    """None is kgupdate's own."""
    plain = plain_name(name or "kg")
    if name is None or plain in _OURS:
        return None
    if plain == "wikibase":
        return wikibase_in_use(memory)
    known = shipped() | memory.users.vocabularies
    for key, vocabulary in known.items():
        if plain_name(key) == _OTHER_NAMES.get(plain, plain):
            return vocabulary
    if Path(name).is_file():
        mapping = read_mapping(name, read_text(name), shipped_properties())
        if not mapping.properties:
            raise InputError(f"{name} ties no property to one of kgupdate's; use owl:equivalentProperty")
        return mapping
    raise InputError(f"unknown vocabulary {name!r}; give kg, {', '.join(known)}, wikibase, or a mapping's file")


def wikibase_in_use(memory: Memory) -> Vocabulary:
    """Wikidata, unless the store holds another."""
    found = [vocabulary for vocabulary in memory.users.vocabularies.values() if vocabulary.wikibase]
    if len(found) > 1:
        names = " or ".join(vocabulary.name for vocabulary in found)
        raise InputError(f"the store holds several Wikibases; give --vocabulary {names}")
    return found[0] if found else shipped()["wikidata"]


def statements(claims: Iterable[Claim], vocabulary: Vocabulary, memory: Memory) -> Iterator[Statement]:
    """For those of the claims that have a property. A fact's two directions may give the same statement."""
    for claim in claims:
        found = vocabulary.property_for(claim)
        if found and not _is_backwards(claim, memory):
            subject, value = (claim.value, claim.subject) if found.inverse else (claim.subject, claim.value)
            yield Statement(subject, found, value, claim)


def _is_backwards(claim: Claim, memory: Memory) -> bool:
    """Our `affiliate` holds both ways. Elsewhere a person has an affiliation, and is not one."""
    if not claim.relation.symmetric or claim.relation.value_types == {"person"}:
        return False
    memory.recall_entities(claim.entities)
    subject, value = (memory.entities[iri].type for iri in claim.entities)
    return value == "person" and subject != "person"
