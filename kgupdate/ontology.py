"""The relations, as `ontology/kgupdate.ttl` defines them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pyoxigraph import parse

from kgupdate.errors import InputError
from kgupdate.resources import bundled

ValueKind = Literal["entity", "place", "date", "phrase"]
_KIND_OF_RANGE: dict[str, ValueKind] = {"Place": "place", "Date": "date", "string": "phrase"}


@dataclass(frozen=True, slots=True, eq=False)
class Relation:
    name: str
    label: str
    subject_types: frozenset[str]
    value_types: frozenset[str]
    kind: ValueKind
    abstract: bool
    parent: str | None
    inverse: str | None
    """The same fact seen from the value's end: the relation itself if it is symmetric."""
    recorded_as_inverse: bool
    functional: bool
    can_end: bool
    ends_at_death: bool
    states_death: bool
    qualified_by: str | None
    qualified_by_year: bool

    @property
    def symmetric(self) -> bool:
        return self.inverse == self.name


def local_name(iri: str) -> str:
    return iri.rpartition("#")[2]


@cache
def all_relations() -> dict[str, Relation]:
    """Target and abstract relations, by local name."""
    about: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in parse(path=bundled("ontology") / "kgupdate.ttl"):
        subject, predicate, value = (local_name(getattr(term, "value", "")) for term in quad.triple)
        about[subject][predicate].append(value)

    def first(subject: str, predicate: str) -> str | None:
        return next(iter(about[subject][predicate]), None)

    def leaf_types(name: str) -> frozenset[str]:
        children = [child for child, said in about.items() if name in said.get("subClassOf", ())]
        return frozenset().union(*map(leaf_types, children)) if children else frozenset({name.lower()})

    def read(name: str) -> Relation:
        said = about[name]
        inverses = said["inverseOf"] + [other for other in names if first(other, "inverseOf") == name]
        return Relation(
            name=name,
            label=said["label"][0],
            subject_types=leaf_types(said["domain"][0]),
            value_types=leaf_types(said["range"][0]),
            kind=_KIND_OF_RANGE.get(said["range"][0], "entity"),
            abstract="AbstractRelation" in said["type"],
            parent=first(name, "subPropertyOf"),
            inverse=name if "SymmetricProperty" in said["type"] else next(iter(inverses), None),
            recorded_as_inverse=bool(said["inverseOf"]),
            functional=first(name, "singleValued") == "true",
            can_end=first(name, "canEnd") == "true",
            ends_at_death=first(name, "endsAtDeath") == "true",
            states_death=first(name, "statesDeath") == "true",
            qualified_by=first(name, "qualifiedBy"),
            qualified_by_year=first(name, "qualifiedByYear") == "true",
        )

    names = [name for name, said in about.items() if {"TargetRelation", "AbstractRelation"} & set(said["type"])]
    return {name: read(name) for name in names}


@cache
def target_relations() -> dict[str, Relation]:
    return {name: relation for name, relation in all_relations().items() if not relation.abstract}


def relation_named(name: str) -> Relation:
    if name not in target_relations():
        raise InputError(f"unknown relation {name!r}; the relations are {', '.join(sorted(target_relations()))}")
    return target_relations()[name]
