"""The relations, as `ontology/kgupdate.ttl` defines them, those that a user adds likewise, and open attributes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal
from urllib.parse import unquote

from pyoxigraph import BlankNode, Quad, RdfFormat, parse

from kgupdate.errors import InputError
from kgupdate.meanings import label_of, meaning_of
from kgupdate.records import VALUE_TYPES
from kgupdate.resources import bundled, table

ValueKind = Literal["entity", "place", "date", "phrase", "open"]
"""An open attribute takes values of any kind, and numbers too."""

ATTRIBUTE = "attribute/"
"""Opens the name of an open attribute, and follows the base in its IRI."""

_PLAIN_RANGES: dict[str, ValueKind] = {
    "place": "place",
    "string": "phrase",
    "langstring": "phrase",
    "literal": "phrase",
}
_PLAIN_RANGES |= {"text": "phrase", "date": "date", "gyear": "date", "gyearmonth": "date"}
_PROPERTY_CLASSES = {"TargetRelation", "AbstractRelation", "Property", "ObjectProperty", "DatatypeProperty"}
_BODY = frozenset({"organization", "facility"})


@dataclass(frozen=True, slots=True, eq=False)
class Relation:
    iri: str
    name: str
    label: str
    subject_types: frozenset[str]
    value_types: frozenset[str]
    kind: ValueKind
    abstract: bool = False
    parent: str | None = None
    inverse: str | None = None
    """The same fact seen from the value's end: the relation itself if it is symmetric."""
    recorded_as_inverse: bool = False
    functional: bool = False
    can_end: bool = False
    ends_at_death: bool = False
    states_death: bool = False
    qualified_by: str | None = None
    qualified_by_year: bool = False
    infobox_attributes: tuple[str, ...] = ()
    definition: str | None = None
    """Of a user's relation, the triples that define it and its inverse. Stores and model folders keep a copy."""

    @property
    def symmetric(self) -> bool:
        return self.inverse == self.name


def local_name(iri: str) -> str:
    return re.split("[#/:]", iri)[-1]


@cache
def kind_of_class() -> dict[str, str]:
    """By a class's name in lower case."""
    return {name: kind for kind, names in table("classes.tsv") for name in names.split("|")}


@cache
def all_relations() -> dict[str, Relation]:
    """The built-in target and abstract relations, by local name."""
    return {r.name: r for r in _Definitions(parse(path=bundled("ontology") / "kgupdate.ttl"), own=False).relations()}


@cache
def built_in_relations() -> dict[str, Relation]:
    return {name: relation for name, relation in all_relations().items() if not relation.abstract}


@cache
def target_relations() -> dict[str, Relation]:
    """The built-in ones, and all that `define` has added in this process."""
    return dict(built_in_relations())


@cache
def _by_iri() -> dict[str, Relation]:
    return {relation.iri: relation for relation in built_in_relations().values()}


def relation_named(name: str, base: str = "") -> Relation:
    """Only an open attribute's IRI depends on the `base`."""
    if name.startswith(ATTRIBUTE) and (label := label_of(name.removeprefix(ATTRIBUTE))):
        escaped = re.sub(r"[^\w -]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), label)
        return _attribute(base, escaped.replace(" ", "_"))
    if name not in target_relations():
        raise InputError(
            f"unknown relation {name!r}; the relations are {', '.join(sorted(target_relations()))}, "
            "and those of --ontology"
        )
    return target_relations()[name]


def relation_at(iri: str) -> Relation:
    return _by_iri().get(iri) or attribute_at(iri) or relation_named(iri)


def attribute_at(iri: str) -> Relation | None:
    base, found, slug = iri.rpartition(ATTRIBUTE)
    return _attribute(base, slug) if found and slug and "/" not in slug else None


@cache
def _attribute(base: str, slug: str) -> Relation:
    """Its IRI says all there is to know of it. So it is registered nowhere, and no other store can come by it."""
    label = unquote(slug.replace("_", " "))
    meaning = meaning_of(label)
    return Relation(
        iri=base + ATTRIBUTE + slug,
        name=ATTRIBUTE + label,
        label=label,
        subject_types=frozenset(VALUE_TYPES),
        value_types=frozenset({"string"} if meaning.value == "text" else VALUE_TYPES),
        kind="open",
        functional=meaning.single_valued,
        can_end=True,
    )


def read_relations(turtle: str) -> list[Relation]:
    try:
        relations = _Definitions(parse(turtle, RdfFormat.TURTLE), own=True).relations()
    except SyntaxError as error:
        raise InputError(f"not valid Turtle: {error.msg}") from None
    names = [relation.name for relation in relations]
    if taken := [name for name in names if name in all_relations() or names.count(name) > 1]:
        raise InputError(f"the name {taken[0]!r} is taken; a relation goes by the last part of its IRI")
    if not relations:
        raise InputError("it defines no relation; each needs an rdfs:domain and an rdfs:range")
    return relations


def define(relations: Iterable[Relation], *, replace: bool) -> list[Relation]:
    """Make a user's relations known. A copy from a store or a model gives way to one that is known already."""
    defined = []
    for relation in relations:
        known = _by_iri().get(relation.iri)
        if known is None or (replace and known.definition != relation.definition):
            known = _by_iri()[relation.iri] = relation
        target_relations()[relation.name] = known
        defined.append(known)
    return defined


def definitions(relations: Iterable[Relation]) -> str:
    """As Turtle."""
    return "".join(sorted({line for r in relations for line in (r.definition or "").splitlines(keepends=True)}))


class _Definitions:
    def __init__(self, quads: Iterable[Quad], *, own: bool) -> None:
        self._own = own
        self._said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._lines: dict[str, list[str]] = defaultdict(list)
        for quad in quads:
            subject, predicate, value = (getattr(term, "value", "") for term in quad.triple)
            self._said[subject][local_name(predicate)].append("" if isinstance(quad.object, BlankNode) else value)
            self._lines[subject] += [] if isinstance(quad.object, BlankNode) else [f"{quad.triple} .\n"]

    def relations(self) -> list[Relation]:
        return [
            self._relation(iri)
            for iri, said in list(self._said.items())
            if said["domain"] or said["range"] or (self._own and _PROPERTY_CLASSES & self._names(iri, "type"))
            if self._own or {"TargetRelation", "AbstractRelation"} & self._names(iri, "type")
        ]

    def _names(self, iri: str, predicate: str) -> set[str]:
        return set(map(local_name, self._said[iri][predicate]))

    def _flag(self, iri: str, predicate: str) -> bool:
        return self._said[iri][predicate] == ["true"]

    def _relation(self, iri: str) -> Relation:
        name, said, classes = local_name(iri), self._said[iri], self._names(iri, "type")
        subject_types, value_types = self._types(iri, "domain"), self._types(iri, "range")
        kind = _PLAIN_RANGES.get(min(value_types), "entity")
        if min(subject_types) in _PLAIN_RANGES:
            raise InputError(f"the domain of {name} must be people or organisations, or both")
        inverses = said["inverseOf"] + [other for other, told in self._said.items() if iri in told.get("inverseOf", ())]
        inverse = name if "SymmetricProperty" in classes else min(map(local_name, inverses), default=None)
        if inverse and (kind != "entity" or not all(self._said[other]["range"] for other in inverses)):
            raise InputError(f"{name} and its inverse must both be defined here, between people or organisations")
        mutual = any(iri in self._said[other]["inverseOf"] and iri < other for other in inverses)
        around = [iri, *inverses, *(end for one in (iri, *inverses) for end in self._classes_above(one))]
        return Relation(
            iri=iri,
            name=name,
            label=next(iter(said["label"]), name),
            subject_types=subject_types,
            value_types=value_types,
            kind=kind,
            abstract="AbstractRelation" in classes and not self._own,
            parent=min(self._names(iri, "subPropertyOf"), default=None),
            inverse=inverse,
            recorded_as_inverse=bool(said["inverseOf"]) and not mutual,
            functional=self._flag(iri, "singleValued") or "FunctionalProperty" in classes,
            can_end=self._flag(iri, "canEnd") or self._flag(iri, "endsAtDeath"),
            ends_at_death=self._flag(iri, "endsAtDeath"),
            states_death=self._flag(iri, "statesDeath"),
            qualified_by=None if self._own else min(self._names(iri, "qualifiedBy"), default=None),
            qualified_by_year=self._flag(iri, "qualifiedByYear"),
            infobox_attributes=tuple(said["infoboxAttribute"]),
            definition="".join(sorted({line for one in around for line in self._lines[one]})) if self._own else None,
        )

    def _classes_above(self, iri: str, predicates: tuple[str, ...] = ("domain", "range")) -> list[str]:
        found = [parent for predicate in predicates for parent in self._said[iri][predicate]]
        for one in found:
            found += (parent for parent in self._said[one]["subClassOf"] if parent not in found)
        return found

    def _types(self, iri: str, end: str) -> frozenset[str]:
        """The types of entity that may stand at one end, or the name of a plain range."""
        if len(self._said[iri][end]) != 1:
            raise InputError(f"{local_name(iri)} needs exactly one rdfs:{end}")
        for name in (local_name(one).lower() for one in self._classes_above(iri, (end,))):
            kind = name if name in _PLAIN_RANGES else kind_of_class().get(name)
            if name in ("entity", "agent"):
                return _BODY | {"person"}
            if name == "body" or kind in _BODY:  # the news often treats one as the other
                return _BODY
            if kind == "person" or kind in _PLAIN_RANGES:
                return frozenset({kind})
        raise InputError(
            f"the {end} of {local_name(iri)} must be kg:Person, kg:Organization, kg:Facility, kg:Entity or a subclass"
            + ("; or kg:Place, xsd:date or xsd:string" if end == "range" else "")
        )
