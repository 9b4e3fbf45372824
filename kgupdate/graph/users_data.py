"""What the user's own graph holds, in the store or in a reference graph: its things and its statements."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cached_property
from unicodedata import normalize

from kgupdate.entities.japanese import is_japanese, without_legal_form
from kgupdate.entities.text import fold
from kgupdate.graph.mappings import Property, Vocabulary
from kgupdate.graph.minting import Minter
from kgupdate.graph.model import KnownEntity
from kgupdate.graph.users.held import Held, held_in
from kgupdate.graph.users.noticing import Usage
from kgupdate.graph.users.statements import Statements
from kgupdate.graph.users.things import Things
from kgupdate.graph.users.triples import Triples
from kgupdate.graph.vocabulary import KG
from kgupdate.novelty.claims import Claim
from kgupdate.ontology import ATTRIBUTE, Relation, relation_at
from kgupdate.stores.base import Store

_INITIAL = re.compile(r"\b([A-Z])(?:\. ?| )(?=\w)")
_MIDDLE_INITIAL = re.compile(r"^(\w\w+) [A-Z]\.? (\w\w+)$")
_NO_PHRASE = ("person", "organization", "facility", "place", "other")
_LEGAL_FORM = re.compile(r",? (Inc|Corp|Corporation|Co|Company|Ltd|Limited|plc|PLC|LLC)\.?$")
_LEGAL_FORMS = ("", " Inc.", " Inc", ", Inc.", " Corporation", " Corp.", " Corp", " Ltd", " Ltd.", " Limited", " plc")


def spellings(name: str, kind: str | None) -> list[str]:
    """The labels under which a store may hold a name. Asking for each uses the index, where a scan would not."""
    if is_japanese(name):
        core = without_legal_form(name)
        return (
            [name]
            if kind in ("person", "place")
            else [*dict.fromkeys([name, core, f"株式会社{core}", f"{core}株式会社"])]
        )
    found = [name, name.title()] if (name.isupper() and " " in name) or name.islower() else [name]
    if kind not in ("person", "place"):
        core = _LEGAL_FORM.sub("", found[-1]).removeprefix("The ")
        found += [f"The {core}", *(core + form for form in _LEGAL_FORMS)]
    elif kind == "person":
        found += [_INITIAL.sub(r"\1. ", name), _INITIAL.sub(r"\1 ", name), _MIDDLE_INITIAL.sub(r"\1 \2", name)]
    found += [normalize("NFD", form) for form in found if not form.isascii()]
    return list(dict.fromkeys(form.replace(a, b) for form in found for a, b in ("'\u2019", "\u2019'")))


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
        return self._things.labelled(labels) if labels else []

    def things_named(self, phrases: Iterable[str]) -> dict[str, str]:
        """The one thing that each title, award or cause of death names. A label beats an alias."""
        forms = {text: {text, text.lower(), text.capitalize(), text.title()} for text in phrases}
        bearers = defaultdict(set)
        for label, iri in self.labelled({form for some in forms.values() for form in some}):
            bearers[label].add(iri)
        described = self.describe(iri for iris in bearers.values() for iri in iris)
        found: dict[str, str] = {}
        for text, some in forms.items():
            things = {described[iri] for form in some for iri in bearers[form] if iri in described}
            things = {known for known in things if known.type not in _NO_PHRASE}
            if text.islower() and " " not in text:  # a Wikibase's "Cancer" is the constellation
                things = {known for known in things if text in known.names or "/entity/Q" not in known.iri}
            best = [known for known in things if fold(known.value.text) == fold(text)] or list(things)
            found |= {text: best[0].iri} if len(best) == 1 else {}
        return found

    def describe(self, iris: Iterable[str]) -> dict[str, KnownEntity]:
        """What our records and the user's triples together say about who these are."""
        return self._things.describe(iris)

    def areas(self, iris: Collection[str]) -> dict[str, list[str]]:
        """The names of the places that each lies in, the nearest first."""
        self._areas |= self._things.areas([iri for iri in iris if iri not in self._areas])
        return {iri: self._areas[iri] for iri in iris}

    def dissolved(self, iri: str) -> int | None:
        """The year in which a body that has been described ceased to be."""
        return self._things.dissolved.get(iri)

    def held_about(self, entities: Collection[str], people: Collection[str] = ()) -> list[Held]:
        """Those with one of these as subject, or of these `people` as value. A body may be the value of millions."""
        personal = [one for one in self._statements.properties.values() if _may_lead_to_person(one)]
        twins = self._things.twins(entities)
        about, towards = [*entities, *twins], {*people, *(twin for twin, own in twins.items() if own in people)}
        found = [*self._statements.of(about), *self._statements.towards(towards, personal, None)]
        for one in found:
            if one.property.meaning == KG.headquarters.value and one.subject in people:  # as schema:address is of both
                one.property = replace(one.property, meaning=KG.residence.value)
        return held_in(found, self._things)

    def held_towards(self, entities: Collection[str], limit: int | None = None) -> list[Held]:
        """The statements that have these as value; with a `limit`, those of so many subjects."""
        return held_in(self._statements.towards(entities, self._statements.properties.values(), limit), self._things)

    def claims(self, entities: Collection[str], end: str = "?s", *, limit: int | None = None) -> list[Claim]:
        """What is stated of these as subject, or with `end` "?o" as value, ended or not."""
        return live_claims(self.held_about(entities) if end == "?s" else self.held_towards(entities, limit))

    def claims_of(self, relations: Collection[Relation]) -> list[Claim]:
        """All that is stated in these relations, or in their inverses."""
        names = {name for relation in relations for name in (relation.name, relation.inverse)}
        properties = [one for one in self._statements.properties.values() if relation_at(one.meaning).name in names]
        return live_claims(
            held for held in held_in(self._statements.having(properties), self._things) if not held.unnamed
        )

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


def _may_lead_to_person(one: Property) -> bool:
    relation = relation_at(one.meaning)
    return "person" in (relation.subject_types if one.inverse else relation.value_types)
