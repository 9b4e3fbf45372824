"""The wordings of titles, awards and causes of death, from `ontology/wordings.tsv` and `ontology/broader.tsv`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from kgupdate.entities.text import fold, singular
from kgupdate.resources import table


@cache
def _meanings() -> dict[str, str]:
    return {wording: meaning for meaning, wordings in table("wordings.tsv") for wording in wordings.split("|")}


@cache
def _rewording() -> tuple[re.Pattern[str], dict[str, str]]:
    meanings = {" ".join(fold(wording)): meaning for wording, meaning in _meanings().items()}
    return re.compile(rf"\b({'|'.join(sorted(meanings, key=len, reverse=True))})s?\b"), meanings


@cache
def _abbreviation() -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(short[:-1] for short in _meanings() if short.endswith('.'))})s?\b\.?")


@cache
def _broader_terms() -> dict[str, set[str]]:
    found = defaultdict(set)
    for broad, narrower in table("broader.tsv"):
        for term in narrower.split("|"):
            found[singular(term)].add(singular(broad))
    return dict(found)


def terms(words: Iterable[str]) -> list[str]:
    """Folded words, each wording replaced by what it means: "ceo" gives "chief-executive"."""
    wording, meanings = _rewording()
    return wording.sub(lambda found: meanings[found[1]], " ".join(words)).split()


def spelled_out(text: str) -> str:
    return _abbreviation().sub(lambda short: _meanings()[f"{short[1]}."].title(), text)


def broader(some_terms: Iterable[str]) -> set[str]:
    """The terms that may stand for any of these: "journalist" for "columnist"."""
    return {broad for term in some_terms for broad in _broader_terms().get(term, ())}
