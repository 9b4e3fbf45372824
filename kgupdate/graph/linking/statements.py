"""Prepare a document's mentions for linking: give every end a type, and every mention its qualifier."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from kgupdate.entities.countries import country_label
from kgupdate.novelty.claims import Claim, plain_value, sole_type
from kgupdate.novelty.qualifiers import find_qualifiers
from kgupdate.novelty.values import Value
from kgupdate.ontology import Relation, relation_named
from kgupdate.records import Entity, Mention, Reading


class Statement(NamedTuple):
    mention: Mention
    subject: Entity
    relation: Relation
    value: Entity | None
    """The person, body or place that the value names."""
    qualifier: Entity | str | None

    @property
    def entities(self) -> list[Entity]:
        return [part for part in (self.subject, self.value, self.qualifier) if isinstance(part, Entity)]

    def claim(self, linked: Mapping[Entity, Value]) -> Claim:
        """An entity that isn't linked yet stands by its name alone."""

        def thing(entity: Entity) -> Value:
            return linked.get(entity) or Value(entity.name)

        mention = self.mention
        value = thing(self.value) if self.value else plain_value(mention.value, mention.date, self.relation)
        given = self.qualifier
        qualifier = thing(given) if isinstance(given, Entity) else Value(given) if given else None
        return Claim.stated(thing(self.subject), self.relation, value, qualifier)


def statements_of(reading: Reading, base: str = "") -> list[Statement]:
    """Open attributes are minted under `base`."""
    typed = _typed_entities(reading)
    statements = []
    for mention, qualifier in zip(reading.mentions, find_qualifiers(reading.mentions), strict=True):
        relation = relation_named(mention.relation, base)
        value = typed[mention.object] if mention.object else _place(mention.value) if relation.kind == "place" else None
        settled = typed[qualifier] if isinstance(qualifier, Entity) else qualifier and " ".join(qualifier.split())
        statements.append(Statement(mention, typed[mention.subject], relation, value, settled))
    return statements


def _typed_entities(reading: Reading) -> dict[Entity, Entity]:
    """Lines from other extractors may give no types, and name as a bare value what is a subject elsewhere."""
    subjects = {mention.subject.name: mention.subject for mention in reading.mentions}
    types: dict[Entity, str | None] = {}
    same: dict[Entity, Entity] = {}
    for mention in reading.mentions:
        relation = relation_named(mention.relation)
        for entity, allowed in ((mention.subject, relation.subject_types), (mention.object, relation.value_types)):
            if entity:
                bare = entity.scope == "found" and entity.type is None and entity.name != mention.subject.name
                same[entity] = subjects.get(entity.name, entity) if bare else entity
                types[same[entity]] = types.get(same[entity]) or same[entity].type or sole_type(allowed)
    return {entity: replace(one, type=types[one]) for entity, one in same.items()}


def _place(written: str) -> Entity:
    name = country_label(written) or " ".join(written.split()).removeprefix("the ")
    return Entity(name, "place", (name,), "found")
