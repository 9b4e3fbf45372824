from functools import cache
from importlib.util import find_spec

import pytest

from kgupdate.attributes.extractor import AttributeExtractor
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
    return [tuple(term.text for term in triple.terms) for triple in triples]
