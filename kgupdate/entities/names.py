"""What a name tells about its bearer, whether that is a person, a body or a place."""

from functools import lru_cache

from kgupdate.entities import body_names, japanese, person_names
from kgupdate.entities.text import fold
from kgupdate.records import THING


def is_distinctive(name: str, kind: str | None) -> bool:
    """False for a name that many bear: a bare surname, or "Senate" without its country."""
    if kind == "person":
        return person_names.is_full(name)
    return kind == "place" or body_names.is_distinctive(name)


def key(name: str, kind: str | None) -> str:
    """The name without accents, punctuation and the like. Stores index entities by it, and IRIs are minted from it."""
    if kind == "place":
        in_english = (japanese.country_names(name) or [name])[0]
        return " ".join(word for word in fold(in_english) if word != "the")
    return person_names.key(name) if kind == "person" else body_names.key(name)


def surname(name: str) -> str:
    return person_names.parse(name).words[-1]


def shortens(short: str, full: str, kind: str | None) -> bool:
    """Whether `short` can be `full` said briefly, in a context that suggests it."""
    return person_names.shortens(short, full) if kind == "person" else body_names.shortens(short, full)


@lru_cache(maxsize=50_000)
def nest(one: str, other: str, kind: str | None) -> bool:
    """Whether either name is the other said briefly."""
    return person_names.nest(one, other) if kind == "person" else body_names.nest(one, other)


def are_spellings(one: str, other: str, kind: str | None) -> bool:
    return person_names.are_spellings(one, other) if kind == "person" else body_names.are_spellings(one, other)


def are_namesakes(one: str, other: str, kind: str | None) -> bool:
    if kind == "person":
        return person_names.parse(one) == person_names.parse(other) and person_names.is_full(one)
    return one == other and not body_names.is_acronym(one) and is_distinctive(one, kind)


def types_agree(one: str | None, other: str | None) -> bool:
    """The news often treats a facility as an organisation, so those two agree."""
    if THING in (one, other):
        return True
    if one is None or other is None:
        return "place" not in (one, other)
    return one == other or {one, other} == {"organization", "facility"}
