"""Countries under their names and adjectives, from `ontology/countries.tsv`."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from kgupdate.entities import japanese
from kgupdate.entities.finder import NameFinder
from kgupdate.entities.text import fold, singular
from kgupdate.records import Entity
from kgupdate.resources import table

_LONGEST_NAME = 6
_DOMINANT_SHARE = 0.75


class _Tables(NamedTuple):
    by_name: dict[tuple[str, ...], str]
    by_region: dict[tuple[str, ...], str]
    finder: NameFinder
    names: dict[str, tuple[str, ...]]


@cache
def _tables() -> _Tables:
    by_name: dict[str, str] = {}
    by_region: dict[str, str] = {}
    names: dict[str, tuple[str, ...]] = {}
    for country, others, regions, *_ in ([*row, "", ""] for row in table("countries.tsv")):
        names[country] = tuple(filter(None, [country, *others.split("|")]))
        by_name |= dict.fromkeys(names[country], country)
        by_region |= dict.fromkeys(filter(None, regions.split("|")), country)
    dotted = {".".join(name): country for name, country in by_name.items() if name.isupper()}
    signs = by_region | {name: by_region.get(country, country) for name, country in (by_name | dotted).items()}
    return _Tables(
        {fold(name): country for name, country in by_name.items()},
        {fold(name): country for name, country in by_region.items()},
        NameFinder(Entity(country, None, (sign,)) for sign, country in signs.items()),
        names,
    )


def country_named(name: str) -> str | None:
    """The country that a name or adjective stands for: the United Kingdom for "British"."""
    if in_japanese := japanese.country_names(name):
        return in_japanese[0]
    words = fold(name)
    words, by_name = words[1:] if words[0] == "the" else words, _tables().by_name
    return by_name.get(words) or by_name.get(tuple(map(singular, words)))


def country_label(name: str) -> str | None:
    """As `country_named`, but a Japanese name stays Japanese."""
    return in_japanese[1] if (in_japanese := japanese.country_names(name)) else country_named(name)


def names_of_country(name: str) -> tuple[str, ...]:
    """All its names and adjectives. None for a place that is no country."""
    return _tables().names.get(country_named(name) or "", ())


def country_around(place: str) -> str | None:
    """The country that a well-known region or city lies in."""
    return _tables().by_region.get(fold(place))


def split_countries(words: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The countries among some folded words, and the other words."""
    by_name = _tables().by_name
    countries, others, i = [], [], 0
    while i < len(words):
        length = next((n for n in range(min(_LONGEST_NAME, len(words) - i), 0, -1) if words[i : i + n] in by_name), 0)
        if length:
            countries.append(by_name[words[i : i + length]])
        else:
            others.append(words[i])
        i += length or 1
    return tuple(countries), tuple(others)


def country_of_story(text: str) -> str | None:
    """The country that a text names far more than any other."""
    counts = Counter(span.entities[0].id for span in _tables().finder.find(text))
    for country, count in counts.most_common(1):
        if count >= _DOMINANT_SHARE * counts.total():
            return country
    return None
