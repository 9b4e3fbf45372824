"""The entities that a user asks about, by their names."""

from collections import defaultdict
from collections.abc import Sequence

from kgupdate.entities import names
from kgupdate.records import Entity, fingerprint_of


class Given:
    def __init__(self, entities: Sequence[Entity]) -> None:
        self.fingerprint = fingerprint_of(entities)
        self._by_key: dict[str, dict[Entity, None]] = defaultdict(dict)
        for entity in entities:
            for name in entity.names:
                for kind in [entity.type] if entity.type else [None, "place"]:
                    self._by_key[names.key(name, kind)][entity] = None

    def meant_by(self, found: Entity) -> Entity | None:
        """The only one that bears its name."""
        bearers = {
            entity
            for kind in ("person", "place", None)
            for entity in self._by_key.get(names.key(found.name, kind), ())
            if entity.type is None or names.types_agree(entity.type, found.type)
            if kind != "person" or any(names.nest(found.name, name, entity.type or found.type) for name in entity.names)
        }
        return bearers.pop() if len(bearers) == 1 else None
