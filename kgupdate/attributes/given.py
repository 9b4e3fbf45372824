"""The entities that a user asks about, by their names."""

from collections import defaultdict
from collections.abc import Sequence

from kgupdate.entities import names
from kgupdate.records import Entity, fingerprint_of


class GivenEntities:
    def __init__(self, entities: Sequence[Entity]) -> None:
        self.fingerprint = fingerprint_of(entities)
        self._by_key: dict[str, dict[Entity, None]] = defaultdict(dict)
        for entity in entities:
            for name in entity.names:
                for kind in [entity.type] if entity.type else [None, "place"]:
                    self._by_key[names.key(name, kind)][entity] = None

    def meant_by(self, found: Entity) -> Entity | None:
        """The given entity that bears its name, if just one does."""
        bearers = {
            entity
            for kind in ("person", "place", None)
            for entity in self._by_key.get(names.key(found.name, kind), ())
            if _could_be(found, entity, as_person=kind == "person")
        }
        return bearers.pop() if len(bearers) == 1 else None


def _could_be(found: Entity, given: Entity, *, as_person: bool) -> bool:
    """A person's key leaves out the middle names, so those are checked here."""
    if given.type and not names.types_agree(given.type, found.type):
        return False
    return not as_person or any(names.nest(found.name, name, given.type or found.type) for name in given.names)
