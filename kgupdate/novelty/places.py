"""Compare places by containment, with the help of `ontology/cities.tsv`."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from kgupdate.entities import japanese
from kgupdate.entities.countries import country_around, country_named
from kgupdate.entities.text import contains, fold
from kgupdate.novelty.values import Match, Value, by_containment
from kgupdate.resources import table

_PADDING = frozenset(
    "the city town village state province county district borough region area downtown central suburban greater "
    "north south east west northern southern eastern western of near".split()
)
_OPENS_A_NAME = frozenset("new north south east west northern san santa port fort saint st".split())


def compare_places(new: Value, known: Value) -> Match:
    if new.iri and new.iri == known.iri:
        return Match.SAME
    if japanese.is_japanese(new.text) and japanese.is_japanese(known.text):
        return _compare_addresses(japanese.areas(new.text), japanese.areas(known.text))
    new_parts, known_parts = _parts(new.text), _parts(known.text)
    if new_parts[0] == known_parts[0]:
        # "Paris, Texas" is not "Paris, France", but "London, England" is "London, UK".
        if len(new_parts) > 1 and len(known_parts) > 1 and _areas(new_parts[1:]).isdisjoint(_areas(known_parts[1:])):
            return Match.DIFFERENT
        return by_containment(len(new_parts) >= len(known_parts), len(new_parts) <= len(known_parts))
    return by_containment(_lies_in(new_parts, known_parts), _lies_in(known_parts, new_parts))


def _compare_addresses(new: list[str], known: list[str]) -> Match:
    def names_all(address: list[str], others: list[str]) -> bool:
        return all(any(japanese.same_area(area, other) for area in address) for other in others)

    return by_containment(names_all(new, known), names_all(known, new))


def is_in_gazetteer(name: str) -> bool:
    return _plain(name) in _cities() or _plain(name) in _regions().values() or _is_country_or_region(name)


def countries_of(place: str) -> frozenset[str]:
    """Those that it may lie in. None are known for a village."""
    found = {country for area in _areas(_parts(place)) if (country := country_named(area))}
    return frozenset(country_around(country) or country for country in found)


def placed_within(place: str, area: str, sentence: str | None) -> bool:
    """Whether the sentence puts the one in the other: "at Baqubah, a town in Diyala province"."""
    name = re.escape(area.partition(",")[0])
    tie = r"(?:,| \(| in| near| outside|, [^,.;]{0,40}\b(?:in|of|near|outside)) ?(?:the )?(?:[a-z-]+ ){0,3}"
    return re.search(rf"{re.escape(place)}{tie}{name}\b", sentence or "") is not None


def _lies_in(place: tuple[str, ...], area: tuple[str, ...]) -> bool:
    name = _bare(area[0]) if area[0].endswith((" province", " state", " region")) else area[0]
    if name in _areas(place):
        return len(area) == 1 or not (_areas(place) - {name}).isdisjoint(_areas(area[1:])) or len(place) == 1
    # "University Hospital Coventry" is in Coventry, but New York is not in York.
    words, inner = fold(place[0]), fold(name)
    own_name = place[0] in _cities() or _is_country_or_region(place[0]) or words[0] in _OPENS_A_NAME
    return not own_name and len(words) > len(inner) and contains(words, inner)


@cache
def _cities() -> dict[str, set[str]]:
    """The regions and countries that have a city of that name."""
    found = defaultdict(set)
    for country, region, cities in table("cities.tsv"):
        areas = [country, *filter(None, [region and _plain(region.partition("|")[0])])]
        for city in cities.split("|"):
            found[" ".join(fold.__wrapped__(city))].update(areas)
    return dict(found)


@lru_cache(maxsize=10_000)
def _parts(text: str) -> tuple[str, ...]:
    first, *others = map(_plain, re.split(",| in ", text))
    # On its own "LA" is a city, and after a comma it is Louisiana.
    return (_regions().get(first, first) if len(first) > 2 else first, *(_regions().get(p, p) for p in others))


def _plain(name: str) -> str:
    return country_named(name) or " ".join(word for word in fold(name) if word != "the")


@cache
def _regions() -> dict[str, str]:
    """By abbreviation: "calif" is California."""
    forms = (list(map(_plain, region.split("|"))) for _, region, _ in table("cities.tsv"))
    return {short: name for name, *abbreviations in forms for short in abbreviations}


def _bare(part: str) -> str:
    """West Virginia is no part of Virginia."""
    return part if _is_country_or_region(part) else " ".join(word for word in part.split() if word not in _PADDING)


def _is_country_or_region(name: str) -> bool:
    return bool(country_around(name) or country_named(name))


@lru_cache(maxsize=10_000)
def _areas(parts: tuple[str, ...]) -> frozenset[str]:
    """All that a place is known to lie in: "east London, Ontario" lies in Ontario and Canada."""
    bare = {_plain(name) for part in parts if (name := _bare(part))}
    widest = parts[-1] if parts[-1] in _cities() else _bare(parts[-1])
    around = set() if country_named(parts[-1]) else _cities().get(widest, set())
    if len(parts) > 1 and parts[-1] in (of_city := _cities().get(parts[0], set())):
        around = around | of_city  # "Glasgow, UK" lies in Scotland
    return frozenset({*parts, *bare, *around, *filter(None, [country_around(widest or parts[-1])])})
