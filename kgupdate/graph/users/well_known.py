"""Wikidata's commonest countries, occupations and causes of death, which an export may use and not label."""

from collections.abc import Iterable
from functools import cache

from kgupdate.graph.users.mappings import WIKIDATA
from kgupdate.resources import table


def well_known_names(iri: str) -> list[str]:
    return _names().get(iri, [])


def well_known_item(spellings: Iterable[str]) -> str | None:
    """The one that may be written for a value with any of these spellings."""
    return min(filter(None, map(_writable().get, spellings)), default=None)


@cache
def _names() -> dict[str, list[str]]:
    return {f"{WIKIDATA}entity/{item}": names.split("|") for item, names, *_ in table("mappings/wikidata-items.tsv")}


@cache
def _writable() -> dict[str, str]:
    rows = (row for row in table("mappings/wikidata-items.tsv") if len(row) == 2)
    return {name: f"{WIKIDATA}entity/{item}" for item, names in rows for name in names.split("|")}
