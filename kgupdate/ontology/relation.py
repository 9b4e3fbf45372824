"""What a relation is."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from kgupdate.resources import table

ValueKind = Literal["entity", "place", "date", "phrase", "open"]
"""An open attribute takes values of any kind, and numbers too."""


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
    """The kind of thing, such as "person", by the name of its class in lower case."""
    return {name: kind for kind, names in table("classes.tsv") for name in names.split("|")}
