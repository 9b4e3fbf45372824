import pytest
import rdflib

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError, StoreError
from kgupdate.graph.stored.vocabulary import KG
from tests.helpers import EXAMPLE, ROOT, add, rows, said, snapshot

PREFIX = f"PREFIX kg: <{KG.iri}> "


def test_the_same_input_gives_the_same_quads_in_both_stores(empty_fuseki, extractor, tmp_path):
    snapshots = []
    for store in (tmp_path / "store", empty_fuseki.login_url):
        with KnowledgeGraph(store) as graph:
            graph.run(EXAMPLE, extractor=extractor)
            assert graph.validate() == []
            snapshots.append(snapshot(graph))
    assert len(snapshots[0]) > 500
    assert snapshots[0] == snapshots[1]


def test_a_fact_leads_to_its_span_document_run_and_agent(graph):
    sentence = "Ada Quist, a poet, spoke."
    more = {"document_url": "https://example.org/a b", "sentence": sentence, "start": 13, "end": 17, "model": "m1"}
    add(graph, said("Ada Quist", "title", "poet", date="2001-02-03", **more))
    query = """SELECT ?start ?end ?exact ?quote ?model ?issued ?url ?agent {
        GRAPH ?fact { ?s kg:title ?o }
        GRAPH kg:publishedRecords {
            ?fact prov:wasDerivedFrom ?document ; prov:generatedAtTime ?recorded .
            ?mention kg:supports ?fact ; kg:quote ?quote ; kg:model ?model ;
                prov:wasGeneratedBy/prov:wasAssociatedWith/dct:title ?agent ;
                oa:hasTarget [ oa:hasSource ?document ;
                    oa:hasSelector [ oa:start ?start ; oa:end ?end ], [ oa:exact ?exact ] ] .
            ?document dct:issued ?issued ; schema:url ?url
        } FILTER (YEAR(?recorded) > 2001) }"""
    [row] = rows(graph, query)
    assert row[:-1] == ("13", "17", "poet", sentence, "m1", "2001-02-03", "https://example.org/a%20b")
    assert row[-1].startswith("kgupdate ")


def test_the_public_graph_holds_no_proposal_and_no_local_path(graph):
    local = {"document": "/home/me/secret.txt", "document_url": "file:///home/me/secret.txt"}
    add(graph, said("Ada Quist", "title", "poet", **local), said("Bo Lind", "title", "spy", "d2", confidence=0.4))
    public = str(rows(graph, "SELECT * { GRAPH kg:publishedRecords { ?s ?p ?o } }")).lower()
    assert "ada quist" in public
    assert not any(secret in public for secret in ("secret", "lind", "spy"))


def test_every_term_that_is_stored_is_defined_in_the_ontology(graph, extractor):
    graph.run(EXAMPLE, extractor=extractor)
    ontology = rdflib.Graph().parse(ROOT / "ontology/kgupdate.ttl").parse(ROOT / "ontology/records.ttl")
    used = {
        term for quad in rows(graph, "SELECT * { GRAPH ?g { ?s ?p ?o } }") for term in quad if term.startswith(KG.iri)
    }
    assert len(used) > 40
    assert used <= set(map(str, ontology.subjects()))


def test_iris_are_minted_under_the_base_that_the_store_began_with(store):
    with KnowledgeGraph(store, base="https://data.example.net/id") as graph:
        add(graph, said("Ada Quist", "title", "poet"))
    with KnowledgeGraph(store) as graph:
        [outcome] = add(graph, said("Bo Lind", "title", "poet"))
    assert outcome.fact.startswith("https://data.example.net/id/fact/")
    with (
        KnowledgeGraph(store, base="https://other.example.net/") as graph,
        pytest.raises(InputError, match="never move"),
    ):
        add(graph, said("Cy Berg", "title", "poet"))


def test_a_store_of_a_later_format_is_refused(graph):
    graph.store.update(PREFIX + "INSERT DATA { GRAPH kg:internalRecords { kg:store kg:formatVersion 99 } }")
    with pytest.raises(StoreError, match="format 99"):
        add(graph, said("Ada Quist", "title", "poet"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DELETE WHERE { GRAPH ?g { ?s kg:title ?o } }", "lacks its triple"),
        ("DELETE WHERE { GRAPH ?g { ?s kg:valueLabel ?o } }", "valueLabel"),
        ("DELETE WHERE { GRAPH ?g { ?s kg:supports ?o } }", "No mention"),
        ("DELETE WHERE { GRAPH ?g { ?s a kg:Link } }", "not there"),
        ('INSERT { GRAPH ?g { ?s kg:title "spy" } } WHERE { GRAPH ?g { ?s kg:title ?o } }', "says something else"),
        ('INSERT { GRAPH ?g { ?s kg:status "proposed" } } WHERE { GRAPH ?g { ?s kg:status ?o } }', "published though"),
    ],
)
def test_validate_finds_damage(graph, damage, message):
    add(graph, said("Ada Quist", "title", "poet"))
    graph.store.update(PREFIX + damage)
    assert any(message in problem.message for problem in graph.validate())


def test_a_store_of_format_1_opens_whole_and_is_written_to(graph):
    """The file is what the first version wrote. It must never be made again."""
    graph.load(ROOT / "tests" / "graph" / "format-1.nq")
    assert [(fact.relation, fact.value, fact.qualifier, fact.status) for fact in graph.facts("Ada Quist")] == [
        ("dateOfBirth", "1970", None, "proposed"),
        ("employeeOf", "Acme", None, "accepted"),
        ("title", "CEO", "Acme", "accepted"),
    ]
    [outcome] = add(graph, said("Ada Quist", "employeeOf", "Acme Inc.", "d3", "2021-01-01", ended=True))
    assert (outcome.verdict, graph.validate()) == ("ends", [])
