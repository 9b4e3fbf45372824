import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError
from tests.fuseki import Fuseki
from tests.helpers import TURTLE_PREFIXES, add, asserted, load_turtle, rows, said, verdicts

ADA = "Ada Quist"
MINE = """
ex:worksFor rdfs:subPropertyOf ex:hiredBy . ex:hiredBy rdfs:subPropertyOf kg:employeeOf .
ex:ada rdfs:label "Ada Quist" ; ex:worksFor ex:acme ; kg:dateOfBirth "1950"^^xsd:gYear .
ex:acme rdfs:label "Acme" ; kg:foundedBy ex:ada .
"""
DEFAULT_GRAPH = "SELECT ?s ?p ?o { ?s ?p ?o } ORDER BY ?s ?p ?o"


def test_what_the_user_knows_is_not_asserted_again_and_never_changed(graph):
    load_turtle(graph, MINE)
    before = rows(graph, DEFAULT_GRAPH)
    lines = said(ADA, "employeeOf", "Acme"), said(ADA, "founderOf", "Acme"), said(ADA, "dateOfBirth", "4 May 1950")
    assert verdicts(graph, *lines) == ["known", "known", "refines"]
    assert asserted(graph) == [(ADA, "dateOfBirth", "1950-05-04")]
    assert verdicts(graph, said(ADA, "employeeOf", "Acme", "d2", ended=True)) == ["ends"]
    assert rows(graph, DEFAULT_GRAPH) == before
    assert graph.validate() == []


def test_a_value_against_the_users_is_a_conflict(graph):
    load_turtle(graph, MINE)
    [outcome] = add(graph, said(ADA, "dateOfBirth", "1960"))
    assert (outcome.verdict, outcome.status) == ("conflicts", "proposed")


def test_a_death_in_the_users_data_needs_more_than_a_name(graph):
    load_turtle(graph, MINE)
    [by_name] = add(graph, said(ADA, "dateOfDeath", "2 May 2020"))
    assert by_name.status == "proposed"
    confirmed, _ = add(graph, said(ADA, "dateOfDeath", "2 May 2020", "d2"), said(ADA, "employeeOf", "Acme", "d2"))
    assert confirmed.status == "accepted"


def test_a_union_default_graph_hides_no_loaded_data_and_passes_none_of_ours_for_the_users(jar, tmp_path):
    (tmp_path / "union.ttl").write_text(
        """@prefix f: <http://jena.apache.org/fuseki#> . @prefix tdb2: <http://jena.apache.org/2016/tdb#> .
        [] a f:Service ; f:name "kg" ; f:endpoint [ f:operation f:query ], [ f:operation f:update ] ;
            f:dataset [ a tdb2:DatasetTDB2 ; tdb2:location "--mem--" ; tdb2:unionDefaultGraph true ] ."""
    )
    with Fuseki.with_arguments(jar, tmp_path, "--config", "union.ttl") as server, KnowledgeGraph(server.url) as graph:
        load_turtle(graph, MINE)
        assert verdicts(graph, said(ADA, "employeeOf", "Acme"), said("Bo Lind", "title", "poet")) == ["known", "new"]
        add(graph, said("Bo Lind", "title", "poet", "d2"), said("Bo Lind", "causeOfDeath", "flu", "d2"))
        assert {row[1:] for row in asserted(graph)} == {("causeOfDeath", "flu"), ("title", "poet")}


def test_load_keeps_named_graphs_and_blank_nodes_whole(graph, tmp_path, monkeypatch):
    monkeypatch.setattr("kgupdate.graph.loading.loader._QUADS_AT_ONCE", 1)
    text = TURTLE_PREFIXES + 'ex:g { ex:a ex:p _:b . ex:c ex:p "x" . _:b ex:q "y" }'
    (tmp_path / "mine.trig").write_text(text, encoding="utf-8-sig")
    assert graph.load("mine.trig") == 3
    assert rows(graph, "SELECT ?o { GRAPH <http://example.org/g> { ?a ?p [ ?q ?o ] } }") == [("y",)]


def test_a_syntax_error_names_its_line_and_loads_nothing(graph, tmp_path):
    (tmp_path / "good.nt").write_text("<urn:a> <urn:b> <urn:c> .\n")
    (tmp_path / "bad.nt").write_text("<urn:a> <urn:b> <urn:c> .\n<urn:a> oops .\n")
    with pytest.raises(InputError, match=r"bad\.nt.*line 2"):
        graph.load("good.nt", "bad.nt")
    assert rows(graph, DEFAULT_GRAPH) == []


@pytest.mark.parametrize(
    ("shared", "status"),
    [
        ({"dateOfBirth": "1970"}, "accepted"),
        ({"nationality": "American"}, "proposed"),
        ({"dateOfBirth": "Monday"}, "proposed"),
        ({"title": "poet", "dateOfBirth": "1931"}, "proposed"),
    ],
)
def test_what_ties_a_death_to_the_users_person(graph, shared, status):
    facts = 'kg:nationality "United States" ; kg:title "poet" ; kg:dateOfBirth "1970-01-01"^^xsd:date'
    load_turtle(graph, f'ex:j a foaf:Person ; rdfs:label "John Smith" ; {facts} .')
    lines = [said("John Smith", relation, value) for relation, value in (shared | {"dateOfDeath": "2026"}).items()]
    assert add(graph, *lines)[-1].status == status


def test_an_equivalence_holds_whichever_way_it_is_written(graph):
    equivalent = "kg:title <http://www.w3.org/2002/07/owl#equivalentProperty> ex:job ."
    load_turtle(graph, f'{equivalent} ex:j rdfs:label "John Smith" ; ex:job "poet" .')
    assert verdicts(graph, said("John Smith", "title", "poet")) == ["known"]
