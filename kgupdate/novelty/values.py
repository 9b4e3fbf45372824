"""Compare a value with a known one, by its kind."""

from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from kgupdate.entities import names
from kgupdate.entities.countries import country_around, country_named
from kgupdate.entities.text import fold

_PLACE_PADDING = frozenset(
    "the city town village state province downtown central suburban north south east west northern southern "
    "eastern western of near".split()
)


class Match(Enum):
    """How a value stands to a known one."""

    SAME = "same"
    FINER = "finer"
    COARSER = "coarser"
    DIFFERENT = "different"


class Value(NamedTuple):
    """Text, with the IRI of the thing that it names or the ISO date that it means."""

    text: str
    iri: str | None = None
    date: str | None = None


def by_containment(known_within_new: bool, new_within_known: bool) -> Match:
    if known_within_new:
        return Match.SAME if new_within_known else Match.FINER
    return Match.COARSER if new_within_known else Match.DIFFERENT


def compare_dates(new: Value, known: Value) -> Match:
    """A date that can't be resolved is the coarsest of all, so it conflicts with nothing."""
    new_date, known_date = new.date or "", known.date or ""
    return by_containment(new_date.startswith(known_date), known_date.startswith(new_date))


def compare_entities(new: Value, known: Value, kind: str | None) -> Match:
    """The same entity, or two whose names nest. Two people who were told apart under one name stay apart."""
    if new.iri and new.iri == known.iri:
        return Match.SAME
    namesakes = kind == "person" and new.iri and known.iri and names.are_namesakes(new.text, known.text)
    return Match.SAME if not namesakes and names.nest(new.text, known.text, kind) else Match.DIFFERENT


def compare_places(new: Value, known: Value) -> Match:
    if new.iri and new.iri == known.iri:
        return Match.SAME
    new_parts, known_parts = _place_parts(new.text), _place_parts(known.text)
    if new_parts[0] == known_parts[0]:
        # "Paris, Texas" is not "Paris, France", but "London, England" is "London, UK".
        if len(new_parts) > 1 and len(known_parts) > 1 and _areas(new_parts[1:]).isdisjoint(_areas(known_parts[1:])):
            return Match.DIFFERENT
        return by_containment(len(new_parts) >= len(known_parts), len(new_parts) <= len(known_parts))
    return by_containment(known_parts[0] in _areas(new_parts), new_parts[0] in _areas(known_parts))


@lru_cache(maxsize=10_000)
def _place_parts(text: str) -> tuple[str, ...]:
    return tuple(country_named(part) or " ".join(w for w in fold(part) if w != "the") for part in text.split(","))


def _areas(parts: tuple[str, ...]) -> set[str]:
    """All that a place is known to lie in: "east London, Ontario" lies in Ontario and Canada."""
    has_own_name = country_around(parts[0])  # West Virginia is no part of Virginia
    bare = parts[0] if has_own_name else " ".join(word for word in parts[0].split() if word not in _PLACE_PADDING)
    country = country_around(parts[-1]) or (country_around(bare) if len(parts) == 1 else None)
    return {*parts, bare, country or bare}
