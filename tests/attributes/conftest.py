from functools import cache
from importlib.util import find_spec

import pytest

from kgupdate.attributes.extractor import AttributeExtractor
from kgupdate.attributes.triples import Term, Triple
from tests.helpers import lacking


def require(language, method="tagger"):
    if language == "ja" and find_spec("ja_ginza") is None:
        lacking("Japanese needs the 'japanese' extra")
    if (language, method) == ("en", "patterns") and find_spec("en_core_web_sm") is None:
        lacking("the published method needs spaCy's en_core_web_sm")


@pytest.fixture(scope="session")
def finder():
    """Gives the shipped extractor of a language and method, loaded once."""

    @cache
    def loaded(language, method="tagger"):
        require(language, method)
        return AttributeExtractor(language, method=method)

    return loaded


def said(triples):
    return [tuple(term.text for term in found.terms) for found in triples]


def triple(text, parts, confidence=0.95):
    """`parts` is "object|attribute|value"."""
    terms = (Term(part, start := text.index(part), start + len(part)) for part in parts.split("|"))
    return Triple(*terms, confidence, text, 0)
