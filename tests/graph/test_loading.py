from pathlib import Path

import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError
from tests.graph.users.graphs import ADA, PREFIXES
from tests.helpers import TURTLE_PREFIXES, add, rows, said, verdicts
from tests.servers import on_every_store

ITEM = """<https://www.wikidata.org/wiki/Special:EntityData/Q1> <http://schema.org/about> wd:Q1 ;
    <http://schema.org/version> {version} .
wd:Q1 rdfs:label "Ada Quist"@en ; wdt:P106 wd:{job} ; p:P106 s:job . s:job ps:P106 wd:{job} ."""
ANY_GRAPH = "SELECT DISTINCT ?o {{ {{ {0} }} UNION {{ GRAPH ?g {{ {0} }} }} }} ORDER BY ?o"


def load(graph, text, into=None):
    Path("dump.ttl").write_text(TURTLE_PREFIXES + PREFIXES + text)
    graph.load("dump.ttl", graph=into)


def values(graph, subject, path):
    pattern = f"<http://www.wikidata.org/entity/{subject}> <http://www.wikidata.org/prop/{path}> ?o"
    return [value.rpartition("/")[2] for (value,) in rows(graph, ANY_GRAPH.format(pattern))]


@pytest.mark.parametrize("into", [None, "http://example.org/dump"])
@on_every_store
def test_a_later_revision_of_an_item_replaces_its_statements_and_nothing_else(graph, into, caplog):
    load(graph, ITEM.format(version=9, job="Q20") + 'wd:Q1 ex:note "mine" . wd:Q2 wdt:P106 wd:Q20 .', into)
    load(graph, ITEM.format(version=10, job="Q21"), into)
    assert values(graph, "Q1", "direct/P106") == values(graph, "statement/job", "statement/P106") == ["Q21"]
    assert values(graph, "Q2", "direct/P106") == ["Q20"]
    assert rows(graph, ANY_GRAPH.format("?s <http://example.org/note> ?o")) == [("mine",)]
    load(graph, ITEM.format(version=10, job="Q22"), into)
    assert values(graph, "Q1", "direct/P106") == ["Q21", "Q22"]
    assert caplog.messages == ["dump.ttl has a later revision of 1 of the store's items, and replaces their statements"]


def test_a_real_later_export_leaves_what_it_would_alone(labels):
    earlier, later = (labels.parent / "stores" / f"{name}-Q42.ttl.gz" for name in ("query-service", "wikidata"))
    statements = """SELECT ?p ?q ?o { <http://www.wikidata.org/entity/Q42> ?p ?statement . ?statement ?q ?o
        FILTER (REGEX(STR(?p), "/prop/P") && isIRI(?o)) }"""
    with KnowledgeGraph("both") as both, KnowledgeGraph("one") as alone:
        both.load(earlier, later)
        alone.load(later)
        assert sorted(rows(both, statements)) == sorted(rows(alone, statements)) != []


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.ttl.gz", {}), ("a.nt", {"vocabulary": "schema.org"}), ("a.jsonld", {}), ("a.trig", {"format": "nanopub"})],
)
def test_a_store_refuses_its_own_facts_and_another_takes_them(name, options):
    poet = said(ADA, "title", "poet")
    with KnowledgeGraph("ours") as ours, KnowledgeGraph("other") as other:
        add(ours, poet)
        ours.export(name, **options)
        with pytest.raises(InputError, match="is an export of this store"):
            ours.load(name)
        ours.retract("d1")
        assert verdicts(ours, poet) == ["new"]
        add(other, said("Bo Lind", "title", "cook"))
        assert other.load(name) > 0
