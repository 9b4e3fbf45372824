"""Find the entity that a user names."""

from pyoxigraph import Literal

from kgupdate.entities import person_names
from kgupdate.errors import InputError, NotFoundError
from kgupdate.graph.linking import candidates
from kgupdate.graph.stored import lookup
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.stored.vocabulary import KG, as_iri
from kgupdate.graph.users.spellings import spellings
from kgupdate.graph.working.memory import Memory

_MOST_LINKS = 2_000
_MOST_LISTED = 10


def find_entities(memory: Memory, entity: str, *, required: bool = False) -> list[KnownEntity]:
    """By IRI, id, name or alias, and failing those by surname."""
    if as_iri(entity):
        return [memory.entity(entity)]
    keys = [candidates.id_key(entity), *candidates.name_keys(entity, None), *candidates.name_keys(entity, "place")]
    labels, surname = spellings(entity, None), candidates.surname_key(entity)
    memory.recall_candidates([*keys, surname], labels)
    found = {iri for key in keys for iri in memory.by_key[key]}
    found.update(iri for label in labels for iri in memory.by_label[label])
    # Bare and generic names are in no index of keys, since they link nothing.
    rows = lookup.select_for(memory.store, "pointing-at", "objects", [Literal(entity)], property=KG.name)
    found.update(link.entity.iri for link in memory.recall_links(row["s"].value for row in rows[:_MOST_LINKS]))
    if not found and " " not in entity.strip():
        found.update(memory.by_key[surname])
    if required and not found:
        raise NotFoundError(f"the store has no entity {entity!r}")
    memory.recall_entities(found)
    bearers = (memory.entities[iri] for iri in sorted(found))
    return list(dict.fromkeys(known.current for known in bearers if not _is_a_relative(entity, known)))


def _is_a_relative(name: str, known: KnownEntity) -> bool:
    """George H. W. Bush is filed with George W. Bush, and is not whom that name asks for."""
    if known.type != "person" or name in (*known.names, *known.given_ids):
        return False
    return not person_names.all_agree([name], known.names)


def one_entity(memory: Memory, entity: str, *, any_iri: bool = False) -> KnownEntity:
    """Unlike a look at the facts, a change must not guess. With `any_iri`, the store needn't know the entity."""
    found = [known for known in find_entities(memory, entity) if known.names or (any_iri and as_iri(entity))]
    if not as_iri(entity):
        named = [known for known in found if entity in known.given_ids or entity == known.names[0]]
        found = named if len(named) == 1 else found
    if not found:
        raise NotFoundError(f"the store has no entity {entity!r}")
    if len(found) > 1:
        choices = "; ".join(_told_apart(known, memory) for known in found[:_MOST_LISTED])
        raise InputError(f"{entity!r} may mean {len(found)} entities, so give the IRI: {choices}")
    return found[0]


def _told_apart(known: KnownEntity, memory: Memory) -> str:
    claims = [str(fact.state.claim) for fact in memory.facts_of(known.iri) if fact.state]
    return f"{known.iri} ({min(claims, default=known.value.text)})"
