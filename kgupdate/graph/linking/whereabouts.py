"""Whether the one bearer of a name in a graph is the one meant. The graph's Cambridge may not be the story's."""

from collections.abc import Collection

from kgupdate.entities.countries import country_around, country_named, country_of_story
from kgupdate.entities.text import fold
from kgupdate.graph.stored.model import KnownEntity
from kgupdate.graph.users.data import UsersData
from kgupdate.graph.users.mappings import is_encyclopedic, is_item
from kgupdate.novelty.places import countries_of

ABROAD = "abroad"
"""For the country of a story that is no longer at hand, and may have been any."""
_NATIONAL = frozenset({"party", "ministry"})
_LOCAL = frozenset("academy church club college council hospital library museum newspaper school society".split())


def may_be_another(name: str, kind: str | None, bearer: KnownEntity, story: str | None, users: UsersData) -> bool:
    """`story` is the country that the story is about, if there is one."""
    if not depends_on_country(name, kind, bearer, users):
        return False
    own = users.countries([bearer.iri])[bearer.iri]
    if story in own:
        return False
    if kind != "place":
        return kind == "person" or bool(own and story)
    meant = _countries_meant(name, story)
    if own:
        return not own.issuperset(meant) if meant else story is not None
    return len(countries_of(name)) > 1 and meant != {country_around(name)}


def depends_on_country(name: str, kind: str | None, bearer: KnownEntity, users: UsersData) -> bool:
    """A graph in the user's own terms holds the bearer whom they mean. Of an item that an export only mentions, the
    country is all there is to go by."""
    if not (is_item(bearer.iri) or is_encyclopedic(bearer.iri)):
        return False
    if kind == "place":
        return country_named(name) is None
    description = users.description(bearer.iri) if is_encyclopedic(bearer.iri) else ""
    if kind == "person":
        return bool(description)
    words = _NATIONAL | _LOCAL if description else _NATIONAL
    return not words.isdisjoint(fold(f"{name} {description}")) and country_of_story(name) is None


def _countries_meant(place: str, story: str | None) -> Collection[str | None]:
    possible, famous = countries_of(place), country_around(place)
    return {story} if story in possible else {famous} if famous else possible
