from collections import defaultdict

import pytest
import rdflib
from nanopub import Nanopub
from nanopub.sign_utils import verify_trusty

from tests.export.conftest import ADA, report
from tests.export.reading import AWKWARD, KG, dataset, exported
from tests.helpers import add

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the library is built on ConjunctiveGraph


def nanopublications(graph):
    parts = defaultdict(rdflib.ConjunctiveGraph)
    for quad in dataset(exported(graph, "nanopub"), "trig").quads():
        parts[quad[3].partition("#")[0]].add(quad)
    return [Nanopub(rdf=part) for part in parts.values()]


def test_each_fact_that_holds_is_a_valid_nanopublication_with_its_sources(news):
    local = {"document_url": "file:///home/me/secret.txt", "sentence": AWKWARD + "\nmore"}
    add(news, report(ADA, "dateOfDeath", "May 2023", "/home/me/secret.txt", "2023-06-01", **local))
    found = nanopublications(news)
    assert all(one.is_valid and verify_trusty(one.rdf, one.metadata.np_uri, one.metadata.namespace) for one in found)
    asserted = sorted(sorted(p.fragment for p in one.assertion.predicates()) for one in found)
    assert asserted == [["child", "parent"], ["dateOfBirth"], ["dateOfDeath"], ["title"]]
    quotes = {str(quote) for one in found for quote in one.provenance.objects(None, KG.quote)}
    assert f"{ADA} and poet were in the news." in quotes
    assert "secret" not in exported(news, "nanopub")


def test_a_nanopublication_keeps_its_name_until_its_content_changes(news):
    before = {one.metadata.np_uri for one in nanopublications(news)}
    add(news, report(ADA, "title", "poet", "d9", "2023-06-01"))
    assert len(before & {one.metadata.np_uri for one in nanopublications(news)}) == len(before) - 1 == 2
