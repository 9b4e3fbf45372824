"""The relations: those of `ontology/kgupdate.ttl`, those that a user adds likewise, and open attributes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from urllib.parse import unquote

from pyoxigraph import RdfFormat, parse

from kgupdate.errors import InputError
from kgupdate.meanings import label_of, meaning_of
from kgupdate.ontology.relation import Relation as Relation
from kgupdate.ontology.relation import ValueKind as ValueKind
from kgupdate.ontology.relation import kind_of_class as kind_of_class
from kgupdate.ontology.relation import local_name as local_name
from kgupdate.ontology.turtle import Definitions
from kgupdate.records import VALUE_TYPES
from kgupdate.resources import bundled

ATTRIBUTE = "attribute/"
"""Opens the name of an open attribute, and follows the base in its IRI."""


class OwnRelations:
    """The relations that a user has added, to one graph or to models. They count while they are `in_use`."""

    def __init__(self) -> None:
        self.by_name: dict[str, Relation] = {}
        self.by_iri: dict[str, Relation] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """In this thread or task alone, so that two graphs can be worked on side by side."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def define(self, relations: Iterable[Relation], *, replace: bool) -> list[Relation]:
        """Returns those that hold now. Without `replace`, each gives way to a known one with its IRI."""
        relations = list(relations)
        for relation in relations:
            _require_agreement(self.by_name.get(relation.name, relation), relation, in_shape=not replace)
        for relation in relations:
            if replace or relation.name not in self.by_name:
                self.by_iri[relation.iri] = self.by_name[relation.name] = relation
        return [self.by_name[relation.name] for relation in relations]

    def joined(self, others: "OwnRelations") -> "OwnRelations":
        """A copy, with the `others` behind these."""
        both = OwnRelations()
        both.define(self.by_name.values(), replace=True)
        both.define(others.by_name.values(), replace=False)
        return both


def _require_agreement(known: Relation, other: Relation, *, in_shape: bool) -> None:
    """A mention gives only its relation's name, so a name must have one meaning."""
    if known.iri != other.iri:
        raise InputError(
            f"the name {known.name!r} stands for both <{known.iri}> and <{other.iri}>; "
            "a graph, or the models of one process, can have only one of them"
        )
    if in_shape and (known.kind, known.inverse) != (other.kind, other.inverse):
        raise InputError(f"{known.name} is also defined with another range or inverse; give one of them a new name")


OF_MODELS = OwnRelations()
"""These are always in use, behind a graph's own, since an extractor's mentions may be added to any graph."""
OUTSIDE_A_GRAPH = OwnRelations()
_in_use = ContextVar("own_relations", default=OUTSIDE_A_GRAPH)
_read_before: dict[tuple[str, str | None], Relation] = {}
"""Relations are compared by identity, so a file, a model and a store that agree must give the same object."""


def define(relations: Iterable[Relation], *, replace: bool) -> list[Relation]:
    """Add them to those in use."""
    return _in_use.get().define(relations, replace=replace)


@cache
def all_relations() -> dict[str, Relation]:
    """The built-in target and abstract relations, by local name."""
    found = Definitions(parse(path=bundled("ontology") / "kgupdate.ttl"), built_in=True).relations()
    return {relation.name: relation for relation in found}


@cache
def built_in_relations() -> dict[str, Relation]:
    return {name: relation for name, relation in all_relations().items() if not relation.abstract}


@cache
def _built_in_by_iri() -> dict[str, Relation]:
    return {relation.iri: relation for relation in built_in_relations().values()}


def target_relations() -> dict[str, Relation]:
    """The built-in ones, and the user's own."""
    return built_in_relations() | OF_MODELS.by_name | _in_use.get().by_name


def relation_named(name: str, base: str = "") -> Relation:
    """Only an open attribute's IRI depends on the `base`."""
    if name.startswith(ATTRIBUTE) and (label := label_of(name.removeprefix(ATTRIBUTE))):
        escaped = re.sub(r"[^\w -]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), label)
        return _attribute(base, escaped.replace(" ", "_"))
    if relation := built_in_relations().get(name) or target_relations().get(name):
        return relation
    known = ", ".join(sorted(target_relations()))
    raise InputError(f"unknown relation {name!r}; the relations are {known}, and those of --ontology")


def relation_at(iri: str) -> Relation:
    relation = _built_in_by_iri().get(iri) or _in_use.get().by_iri.get(iri) or OF_MODELS.by_iri.get(iri)
    return relation or attribute_at(iri) or relation_named(iri)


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
    """A user's own."""
    try:
        relations = Definitions(parse(turtle, RdfFormat.TURTLE), built_in=False).relations()
    except SyntaxError as error:
        raise InputError(f"not valid Turtle: {error.msg}") from None
    names = [relation.name for relation in relations]
    if taken := [name for name in names if name in all_relations() or names.count(name) > 1]:
        raise InputError(f"the name {taken[0]!r} is taken; a relation goes by the last part of its IRI")
    if not relations:
        raise InputError("it defines no relation; each needs an rdfs:domain and an rdfs:range")
    return [_read_before.setdefault((relation.iri, relation.definition), relation) for relation in relations]


def definitions(relations: Iterable[Relation]) -> str:
    """As Turtle."""
    return "".join(sorted({line for r in relations for line in (r.definition or "").splitlines(keepends=True)}))
