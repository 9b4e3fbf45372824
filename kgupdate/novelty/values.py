"""Compare a value with a known one, by its kind."""

from enum import Enum
from typing import NamedTuple

from kgupdate.entities import names
from kgupdate.quantities import Quantity


class Match(Enum):
    """How a value stands to a known one."""

    SAME = "same"
    FINER = "finer"
    COARSER = "coarser"
    DIFFERENT = "different"


class Value(NamedTuple):
    """Text, with the IRI of the thing that it names, or the ISO date or the quantity that it means."""

    text: str
    iri: str | None = None
    date: str | None = None
    quantity: Quantity | None = None


def by_containment(known_within_new: bool, new_within_known: bool) -> Match:
    if known_within_new:
        return Match.SAME if new_within_known else Match.FINER
    return Match.COARSER if new_within_known else Match.DIFFERENT


def compare_dates(new: Value, known: Value) -> Match:
    """A date that can't be resolved is the coarsest of all, so it conflicts with nothing."""
    new_date, known_date = new.date or "", known.date or ""
    return by_containment(new_date.startswith(known_date), known_date.startswith(new_date))


def were_told_apart(one: Value, other: Value, kind: str | None) -> bool:
    """Two entities of one telling name are namesakes, or they would have been linked."""
    return bool(one.iri and other.iri and one.iri != other.iri) and names.are_namesakes(one.text, other.text, kind)


def compare_entities(new: Value, known: Value, kind: str | None) -> Match:
    """The same entity, or two whose names nest."""
    if new.iri and new.iri == known.iri:
        return Match.SAME
    namesakes = were_told_apart(new, known, kind)
    alike = names.nest(new.text, known.text, kind) or names.are_spellings(new.text, known.text, kind)
    return Match.SAME if alike and not namesakes else Match.DIFFERENT
