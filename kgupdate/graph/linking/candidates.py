"""Which entities of the store a document's entity could be, going by its names."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from kgupdate.entities import body_names, names, person_names
from kgupdate.entities.body_names import is_acronym, within_country
from kgupdate.entities.countries import country_named
from kgupdate.entities.text import fold
from kgupdate.graph.stored.minting import explicit_id
from kgupdate.graph.stored.model import KnownEntity, Link
from kgupdate.graph.stored.vocabulary import as_iri
from kgupdate.graph.users.spellings import spellings
from kgupdate.graph.users.things import NOT_A_PERSON
from kgupdate.graph.working.memory import CROWD, Memory
from kgupdate.records import THING, VALUE_TYPES, Entity, Scope


class Clues(NamedTuple):
    """What there is to look an entity up by."""

    label: str
    names: tuple[str, ...]
    """Those that single it out beyond its document. There may be none."""
    keys: tuple[str, ...]
    labels: tuple[str, ...]
    iri: str | None
    id: str | None
    country: str | None = None
    """The story's, where a generic name needs it."""
    variant_key: str | None = None
    """Finds those people whose full name may be this one in another form."""


def id_key(given_id: str) -> str:
    return f"id:{given_id}"


def name_keys(name: str, kind: str | None) -> list[str]:
    groups = ["person", "organization"] if kind is None else [kind if kind != "facility" else "organization"]
    groups = ["person", "organization", "place"] if kind == THING else groups
    keys = [f"{group}:{names.key(name, group)}" for group in groups]
    return [*keys, f"organization-like:{body_names.rough_key(name)}"] if "organization" in groups else keys


def _variant_key(name: str) -> str:
    return f"person-like:{person_names.rough_key(name)}"


def surname_key(name: str) -> str:
    return f"surname:{names.surname(name)}"


@lru_cache(maxsize=20_000)
def clues_for(entity: Entity, country: str | None) -> Clues:
    kind = entity.type
    label = (
        entity.name if kind in ("person", "place") or entity.scope == "global" else within_country(entity.name, country)
    )
    # "United" may mean Manchester United in one story, but that doesn't make it an alias.
    others = [n for n in entity.names[1:] if len(fold(n)) > 1 or is_acronym(n) or entity.scope == "global"]
    telling = tuple(name for name in (label, *others) if names.is_distinctive(name, kind))
    keys = [key for name in telling for key in name_keys(name, kind)]
    labels = [spelling for name in telling for spelling in spellings(name, kind)]
    if kind == "person" and not telling:
        keys, labels = [surname_key(label)], [label]
    country = country if label != entity.name else None
    labels += [entity.name] if country else []
    iri = entity.id if entity.scope != "found" and as_iri(entity.id) else None
    given_id = entity.id if entity.scope == "global" and iri is None else None
    keys += [id_key(given_id)] if given_id else []
    variant_key = _variant_key(telling[0]) if kind == "person" and telling else None
    return Clues(label, telling, tuple(keys), tuple(labels), iri, given_id, country, variant_key)


def clues_of_link(link: Link) -> Clues:
    scope: Scope = "global" if link.given_id else "found"
    return clues_for(Entity(link.given_id or link.names[0], link.type, link.names, scope), link.country)


def index_keys(known: KnownEntity) -> list[str]:
    """The keys under which the store files an entity. The user's own are found by their labels instead."""
    keys = [id_key(given_id) for given_id in sorted(known.given_ids)]
    if known.recorded or (known.merged_into and not known.users):
        kind = known.type if known.type in VALUE_TYPES else None
        telling = [name for name in known.names if names.is_distinctive(name, kind)]
        keys += (key for name in telling for key in name_keys(name, kind))
        if kind == "person":
            keys += [*map(surname_key, telling or known.names[:1]), *map(_variant_key, telling)]
    return list(dict.fromkeys(keys))


def by_id(entity: Entity, clues: Clues, memory: Memory) -> KnownEntity | None:
    """Another extractor's ids may start again in each document, so the names must fit too."""
    if clues.iri:
        return memory.entities[clues.iri].current
    bearers = sorted(memory.by_key[id_key(clues.id)]) if clues.id else []
    memory.recall_entities(bearers)
    for known in map(memory.entities.__getitem__, bearers):
        if any(_overlap(name, other, entity.type) for name in entity.names for other in known.names):
            return known.current
    return None


def _overlap(one: str, other: str, kind: str | None) -> bool:
    """With the same id, "Sirius" is Sirius Satellite Radio."""
    shortened = names.shortens(one, other, kind) or names.shortens(other, one, kind)
    return shortened or names.nest(one, other, kind) or names.are_spellings(one, other, kind)


def by_name(entity: Entity, clues: Clues, memory: Memory) -> list[KnownEntity]:
    """For a bare surname, all who bear it, unless they are a crowd."""
    found = {iri for bearers in _bearers(clues, memory) if len(bearers) <= CROWD for iri in bearers}
    candidates = [memory.entities[iri] for iri in sorted(found)]
    fitting = [known for known in candidates if known.names and _could_be(entity, clues, known)]
    if clues.country:  # the user's "Senate" that lies in the story's country
        generic = {k.iri: k for k in candidates if k.users and entity.name in k.names and _types_fit(entity.type, k)}
        fitting += (
            generic[iri]
            for iri, areas in memory.users.areas(generic).items()
            if clues.country in map(country_named, areas)
        )
    return list(dict.fromkeys(known.current for known in fitting))


def by_variant(entity: Entity, clues: Clues, memory: Memory) -> list[KnownEntity]:
    """Those who bear a person's name under another spelling, or with a nickname. That alone links nothing."""
    alike = memory.by_key[clues.variant_key] if clues.variant_key else []
    candidates = (memory.entities[iri] for iri in sorted(alike)) if len(alike) <= CROWD else ()
    fitting = (
        known
        for known in candidates
        if any(person_names.are_variants(clues.names[0], name) for name in known.names)
        and _could_be(entity, clues, known)
    )
    return list(dict.fromkeys(known.current for known in fitting))


def is_crowded(clues: Clues, memory: Memory) -> bool:
    return any(len(bearers) > CROWD for bearers in _bearers(clues, memory))


def _bearers(clues: Clues, memory: Memory) -> list[list[str]]:
    by_key = (memory.by_key[key] for key in clues.keys if not key.startswith("id:"))
    return [*by_key, *(memory.by_label[label] for label in clues.labels)]


def _could_be(entity: Entity, clues: Clues, known: KnownEntity) -> bool:
    if not _types_fit(entity.type, known):
        return False
    if explicit_id(entity) and _has_another_id(entity, known):
        return False
    if entity.type == "person":
        # Among the user's aliases, "George Bush Jr." doesn't disown "George Bush".
        unlisted = [name for name in clues.names if not (known.users and fold(name) in map(fold, known.names))]
        return person_names.all_agree(unlisted, known.names)
    # A shared acronym is nothing to go by where both have a full name.
    mine, theirs = _full_name_keys(clues.names, entity.type), _full_name_keys(known.names, entity.type)
    return not (mine and theirs) or not mine.isdisjoint(theirs)


def _types_fit(kind: str | None, known: KnownEntity) -> bool:
    if known.type == "other":
        return kind == THING
    if known.type == NOT_A_PERSON:
        return kind != "person"
    return (known.type is None and known.users) or names.types_agree(kind, known.type)


def _has_another_id(entity: Entity, known: KnownEntity) -> bool:
    return bool(known.given_ids - {entity.id, *known.names})


def _full_name_keys(all_names: Iterable[str], kind: str | None) -> set[str]:
    full = (name for name in all_names if not is_acronym(name))
    return {names.key(name, kind) if kind == "place" else body_names.rough_key(name) for name in full}
