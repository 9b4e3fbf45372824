"""Find a Wikibase's items for the things that facts name."""

from collections.abc import Collection, Iterable

from kgupdate.entities.countries import country_named
from kgupdate.entities.names import is_distinctive, types_agree
from kgupdate.entities.text import contains, fold
from kgupdate.graph.linking.whereabouts import ABROAD, may_be_another
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.users.mappings import WIKIDATA, Vocabulary
from kgupdate.graph.users.spellings import phrase_spellings, spellings
from kgupdate.graph.users.things import NOT_A_PERSON
from kgupdate.graph.users.well_known import well_known_item
from kgupdate.graph.working.memory import Memory
from kgupdate.novelty.claims import Claim
from kgupdate.novelty.values import Value


class Items:
    """For the things of some claims. One that isn't linked to an item may still have a namesake among them."""

    def __init__(self, memory: Memory, wikibase: Vocabulary, claims: Collection[Claim]) -> None:
        self._memory, self._wikibase = memory, wikibase
        self._namesakes = self._find_namesakes(claim.subject for claim in claims)
        # A name is slow to look up, and most facts are about strangers, whose values don't matter.
        hopeful = [claim for claim in claims if self.is_item(claim.subject) or self.namesake(claim.subject)]
        others = (part for claim in hopeful for part in (claim.value, claim.qualifier) if part)
        self._namesakes |= self._find_namesakes(others)
        self._told_by_name = self._find_told_by_name()

    def is_item(self, thing: Value) -> bool:
        return self._wikibase.item_id(thing.iri or "") is not None

    def is_about_one(self, claim: Claim) -> bool:
        """That a stranger lives in London is not about London."""
        return self.is_item(claim.subject) or (claim.relation.kind == "entity" and self.is_item(claim.value))

    def only_named(self, iris: Iterable[str]) -> set[str]:
        """An export of Wikidata labels the items that it refers to, and has none of their statements."""
        items = {iri for iri in iris if iri.startswith(WIKIDATA) and self._memory.entities[iri].users}
        return items - self._memory.users.with_statements(items)

    def namesake(self, thing: Value) -> str | None:
        """The one item with the name and type of a thing that isn't linked."""
        return self._namesakes.get(thing.iri or "")

    def or_well_known(self, value: Value) -> Value:
        """Wikidata has an item for "France" or "journalist", whether the store shows it or not."""
        if self.is_item(value) or self._wikibase.wikibase != WIKIDATA:
            return value
        return value._replace(iri=well_known_item(phrase_spellings(value.text)) or value.iri)

    def to_compare(self, claim: Claim) -> Claim:
        """With every namesake in place of its thing, since a name is enough to keep a fact out of the export."""
        subject, value = (end._replace(iri=self.namesake(end) or end.iri) for end in (claim.subject, claim.value))
        return Claim.stated(subject, claim.relation, value, claim.qualifier)

    def to_write(self, claim: Claim) -> Claim:
        """With only those namesakes that a name is enough to tell."""

        def item(thing: Value) -> Value:
            return thing._replace(iri=self.namesake(thing)) if thing.iri in self._told_by_name else thing

        return Claim(item(claim.subject), claim.relation, item(claim.value), claim.qualifier and item(claim.qualifier))

    def _find_namesakes(self, values: Iterable[Value]) -> dict[str, str]:
        unlinked = {value.iri for value in values if value.iri and not self.is_item(value)}
        self._memory.recall_entities(unlinked)
        things = (self._memory.entities[iri] for iri in unlinked)
        labels = {thing: spellings(_name_and_area(thing)[0], thing.type) for thing in things if thing.names}
        bearers = self._memory.users.bearers(set[str]().union(*labels.values()))
        self._memory.recall_entities(set[str]().union(*bearers.values()))
        found = {}
        for thing, forms in labels.items():
            items = {iri for label in forms for iri in bearers[label] if self._wikibase.item_id(iri)}
            fitting = [iri for iri in items if _may_be(thing.type, self._memory.entities[iri].type)]
            if area := _name_and_area(thing)[1]:
                fitting = [iri for iri in fitting if self._lies_in(iri, area)]
            if len(fitting) == 1:
                found[thing.iri] = fitting[0]
        return found

    def _lies_in(self, item: str, area: str) -> bool:
        users = self._memory.users
        around = [*users.areas([item])[item], users.description(item)]
        is_its_country = country_named(area) in users.countries([item])[item]
        return is_its_country or any(contains(fold(text), fold(area)) for text in around if text)

    def _find_told_by_name(self) -> set[str]:
        """A name is not enough for a person, a "Labour Party", a "Cambridge", or a body whose link is in doubt."""
        entities, users = self._memory.entities, self._memory.users
        pairs = ((entities[iri], entities[item]) for iri, item in self._namesakes.items())
        things = [t for t, item in pairs if not may_be_another(t.names[0], t.type, item, ABROAD, users)]
        bodies = [t for t in things if t.type not in (None, "person", "place") and is_distinctive(t.names[0], t.type)]
        links = self._memory.links_to(bodies)
        undoubted = {body.iri for body in bodies if all(link.certainty != "doubtful" for link in links[body])}
        return undoubted | {thing.iri for thing in things if thing.type == "place"}


def _name_and_area(thing: KnownEntity) -> tuple[str, str | None]:
    """The item for "Paris, France" is labelled "Paris"."""
    name, *areas = thing.names[0].split(", ") if thing.type == "place" else thing.names[:1]
    return name, areas[0] if areas else None


def _may_be(ours: str | None, theirs: str | None) -> bool:
    """Whether the types allow it. An item that an export only labels has none."""
    return ours != "person" if theirs == NOT_A_PERSON else theirs is None or types_agree(ours, theirs)
