"""What the user's own graph holds, in the store or in a reference graph: its things and its statements."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property

from kgupdate.entities.countries import country_of_story
from kgupdate.entities.text import fold
from kgupdate.graph.stored.minting import Minter
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.stored.vocabulary import KG
from kgupdate.graph.users.held import Held, held_in
from kgupdate.graph.users.mappings import Property, Vocabulary, is_item
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.spellings import phrase_spellings
from kgupdate.graph.users.statements import Statements
from kgupdate.graph.users.things import Things
from kgupdate.graph.users.triples import Triples
from kgupdate.novelty.claims import Claim
from kgupdate.ontology import ATTRIBUTE, Relation, relation_at
from kgupdate.stores.base import Store

_NO_PHRASE = ("person", "organization", "facility", "place", "other")


class UsersData:
    """Each method takes a bounded number of requests, and none if it is given nothing."""

    def __init__(self, store: Store, minter: Minter) -> None:
        self._triples, self._base = Triples(store, f"{minter.base}fact/"), minter.base
        self._areas: dict[str, list[str]] = {}

    @property
    def vocabularies(self) -> dict[str, Vocabulary]:
        """Those that the graph uses, by name."""
        return self._usage.vocabularies

    def labelled(self, labels: Collection[str]) -> list[tuple[str, str]]:
        """Each label, with the IRI of something of the user's that bears it."""
        found = self._things.names.bearers(labels) if labels else ()
        own_iris = self._things.twins.own_iris(iri for _, iri in found) if found else {}
        return sorted({(label, own_iris.get(iri, iri)) for label, iri in found})

    def bearers(self, labels: Collection[str]) -> dict[str, set[str]]:
        """The same by label."""
        found = defaultdict(set)
        for label, iri in self.labelled(labels):
            found[label].add(iri)
        return found

    def things_named(self, phrases: Iterable[str]) -> dict[str, str]:
        """The IRI of the one thing that each title, award or cause of death names."""
        forms = {phrase: phrase_spellings(phrase) for phrase in phrases}
        bearers = self.bearers(set[str]().union(*forms.values()))
        described = self.describe(set[str]().union(*bearers.values()))
        found = {}
        for phrase, labels in forms.items():
            things = {described[iri] for label in labels for iri in bearers[label] if iri in described}
            if thing := _sole_meaning(phrase, things):
                found[phrase] = thing.iri
        return found

    def describe(self, iris: Iterable[str]) -> dict[str, KnownEntity]:
        """What our records and the user's triples together say about who these are."""
        return self._things.describe(list(iris))

    def areas(self, iris: Collection[str]) -> dict[str, list[str]]:
        """The names of the places that each lies in, the nearest first."""
        if missing := [iri for iri in iris if iri not in self._areas]:
            self._areas |= self._things.areas(missing)
        return {iri: self._areas[iri] for iri in iris}

    def countries(self, iris: Collection[str]) -> dict[str, set[str]]:
        """Those that each lies in, by the places around it, or else by its description."""
        texts = {iri: areas or [self.description(iri)] for iri, areas in self.areas(iris).items()}
        return {iri: set(filter(None, map(country_of_story, some))) for iri, some in texts.items()}

    def description(self, iri: str) -> str:
        """Of an item without a class. Of any other it is not fetched, and is empty."""
        return self._things.hints.descriptions.get(iri, "")

    def dissolved(self, iri: str) -> int | None:
        """The year in which a body that has been described ceased to be."""
        return self._things.dissolved.get(iri)

    def held_about(self, entities: Collection[str], people: Collection[str] = ()) -> list[Held]:
        """Those with one of these as subject, or of these `people` as value. A body may be the value of millions."""
        personal = list(filter(_may_lead_to_person, self._statements.properties.values()))
        twins = self._things.twins.of(entities)
        people_and_twins = {*people, *(twin for twin, own in twins.items() if own in people)}
        found = self._statements.of([*entities, *twins]) + self._statements.towards(people_and_twins, personal, None)
        for statement in found:  # schema:address is a body's headquarters, but a person's residence
            if statement.property.meaning == KG.headquarters.value and statement.subject in people:
                statement.property = replace(statement.property, meaning=KG.residence.value)
        return held_in(found, self._things)

    def with_statements(self, iris: Iterable[str]) -> set[str]:
        """Those of these Wikibase items of which the graph has more than names."""
        mapped = [p for p in self._usage.properties.values() if p.wikibase]
        predicates = [*(p.iri for p in mapped), *(p.predicate("") for p in mapped)]
        return {triple.subject for triple in self._triples.of(iris, predicates)}

    def held_towards(self, entities: Collection[str], limit: int | None = None) -> list[Held]:
        """The statements that have these as value; with a `limit`, those of so many subjects."""
        return held_in(self._statements.towards(entities, self._statements.properties.values(), limit), self._things)

    def claims_of(self, relations: Collection[Relation]) -> list[Claim]:
        """All that is stated in these relations, or in their inverses."""
        names = {name for relation in relations for name in (relation.name, relation.inverse)}
        properties = [p for p in self._statements.properties.values() if relation_at(p.meaning).name in names]
        found = held_in(self._statements.having(properties), self._things)
        return live_claims(held for held in found if not held.unnamed)

    @cached_property
    def _usage(self) -> Usage:
        return Usage(self._triples, self._base + ATTRIBUTE)

    @cached_property
    def _things(self) -> Things:
        return Things(self._triples, self._usage)

    @cached_property
    def _statements(self) -> Statements:
        return Statements(self._triples, self._usage)


def live_claims(statements: Iterable[Held]) -> list[Claim]:
    return list(dict.fromkeys(held.claim for held in statements if not held.deprecated))


def _sole_meaning(phrase: str, bearers: Iterable[KnownEntity]) -> KnownEntity | None:
    """A label beats an alias."""
    things = [known for known in bearers if known.type not in _NO_PHRASE]
    if phrase.islower() and " " not in phrase:  # a Wikibase's "Cancer" is the constellation
        things = [known for known in things if phrase in known.names or not is_item(known.iri)]
    best = [known for known in things if fold(known.value.text) == fold(phrase)] or things
    return best[0] if len(best) == 1 else None


def _may_lead_to_person(mapped: Property) -> bool:
    relation = relation_at(mapped.meaning)
    return "person" in (relation.subject_types if mapped.inverse else relation.value_types)
