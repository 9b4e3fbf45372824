"""Read the definitions of relations: our own file of them, or a user's."""

from collections import defaultdict
from collections.abc import Iterable

from pyoxigraph import BlankNode, Quad

from kgupdate.errors import InputError
from kgupdate.ontology.relation import Relation, ValueKind, kind_of_class, local_name

_PLAIN_RANGES: dict[str, ValueKind] = {
    "place": "place",
    **dict.fromkeys(["string", "langstring", "literal", "text"], "phrase"),
    **dict.fromkeys(["date", "gyear", "gyearmonth"], "date"),
}
_OUR_CLASSES = {"TargetRelation", "AbstractRelation"}
_PROPERTY_CLASSES = {*_OUR_CLASSES, "Property", "ObjectProperty", "DatatypeProperty"}
_BODY = frozenset({"organization", "facility"})
"""The news often treats one as the other."""


class Definitions:
    """Properties and classes go by their local names, so that RDFS, OWL and schema.org can be mixed."""

    def __init__(self, quads: Iterable[Quad], *, built_in: bool) -> None:
        self._built_in = built_in
        self._said: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        """By subject and property."""
        self._lines: dict[str, list[str]] = defaultdict(list)
        """Each subject's triples, in N-Triples."""
        for quad in quads:
            subject, predicate, value = (getattr(term, "value", "") for term in quad.triple)
            self._said[subject][local_name(predicate)].append("" if isinstance(quad.object, BlankNode) else value)
            if not isinstance(quad.object, BlankNode):
                self._lines[subject].append(f"{quad.triple} .\n")

    def relations(self) -> list[Relation]:
        return [self._relation(iri) for iri in list(self._said) if self._is_relation(iri)]

    def _is_relation(self, iri: str) -> bool:
        said, classes = self._said[iri], self._names(iri, "type")
        if self._built_in:
            return bool(classes & _OUR_CLASSES and (said["domain"] or said["range"]))
        return bool(classes & _PROPERTY_CLASSES or said["domain"] or said["range"])

    def _relation(self, iri: str) -> Relation:
        name, said, classes = local_name(iri), self._said[iri], self._names(iri, "type")
        subject_types, value_types = self._types(iri, "domain"), self._types(iri, "range")
        if min(subject_types) in _PLAIN_RANGES:
            raise InputError(f"the domain of {name} must be people or organisations, or both")
        kind = _PLAIN_RANGES.get(min(value_types), "entity")
        inverses = said["inverseOf"] + [other for other, told in self._said.items() if iri in told.get("inverseOf", ())]
        inverse = name if "SymmetricProperty" in classes else min(map(local_name, inverses), default=None)
        if inverse and (kind != "entity" or not all(self._said[other]["range"] for other in inverses)):
            raise InputError(f"{name} and its inverse must both be defined here, between people or organisations")
        # If each of a pair names the other as its inverse, facts are recorded by the one whose IRI sorts first.
        leads_its_pair = any(iri in self._said[other]["inverseOf"] and iri < other for other in inverses)
        return Relation(
            iri=iri,
            name=name,
            label=next(iter(said["label"]), name),
            subject_types=subject_types,
            value_types=value_types,
            kind=kind,
            abstract=self._built_in and "AbstractRelation" in classes,
            parent=min(self._names(iri, "subPropertyOf"), default=None),
            inverse=inverse,
            recorded_as_inverse=bool(said["inverseOf"]) and not leads_its_pair,
            functional=self._flag(iri, "singleValued") or "FunctionalProperty" in classes,
            can_end=self._flag(iri, "canEnd") or self._flag(iri, "endsAtDeath"),
            ends_at_death=self._flag(iri, "endsAtDeath"),
            states_death=self._flag(iri, "statesDeath"),
            qualified_by=min(self._names(iri, "qualifiedBy"), default=None) if self._built_in else None,
            qualified_by_year=self._flag(iri, "qualifiedByYear"),
            infobox_attributes=tuple(said["infoboxAttribute"]),
            definition=None if self._built_in else self._definition([iri, *inverses]),
        )

    def _names(self, iri: str, predicate: str) -> set[str]:
        return set(map(local_name, self._said[iri][predicate]))

    def _flag(self, iri: str, predicate: str) -> bool:
        return self._said[iri][predicate] == ["true"]

    def _definition(self, iris: list[str]) -> str:
        """All that is said of these relations, and of the classes at their ends."""
        classes = [found for iri in iris for end in ("domain", "range") for found in self._classes(iri, end)]
        return "".join(sorted({line for subject in (*iris, *classes) for line in self._lines[subject]}))

    def _classes(self, iri: str, end: str) -> list[str]:
        """The class at one end, and then its superclasses, the nearest first."""
        found = list(self._said[iri][end])
        for one in found:
            found += (parent for parent in self._said[one]["subClassOf"] if parent not in found)
        return found

    def _types(self, iri: str, end: str) -> frozenset[str]:
        """The types of entity that may stand at one end, or the name of a plain range."""
        if len(self._said[iri][end]) != 1:
            raise InputError(f"{local_name(iri)} needs exactly one rdfs:{end}")
        for name in (local_name(one).lower() for one in self._classes(iri, end)):
            kind = name if name in _PLAIN_RANGES else kind_of_class().get(name)
            if name in ("entity", "agent"):
                return _BODY | {"person"}
            if name == "body" or kind in _BODY:
                return _BODY
            if kind == "person" or kind in _PLAIN_RANGES:
                return frozenset({kind})
        raise InputError(
            f"the {end} of {local_name(iri)} must be kg:Person, kg:Organization, kg:Facility, kg:Entity or a subclass"
            + ("; or kg:Place, xsd:date or xsd:string" if end == "range" else "")
        )
