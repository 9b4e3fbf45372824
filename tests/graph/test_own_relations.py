from pathlib import Path

import pytest

from kgupdate import Extractor, KnowledgeGraph
from kgupdate.errors import InputError
from kgupdate.resources import DEFAULT_MODEL
from tests.helpers import TURTLE_PREFIXES, add, json_lines, kgupdate, load_turtle, rows, said, verdicts, write_lines

GROUND = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
ex:Club rdfs:subClassOf kg:Organization .
ex:ground rdfs:label "home ground" ; rdfs:domain ex:Club ; rdfs:range kg:Facility ; kg:canEnd true .
ex:groundOf owl:inverseOf ex:ground ; rdfs:domain kg:Facility ; rdfs:range ex:Club ; kg:canEnd true .
ex:promoted a owl:FunctionalProperty ; rdfs:domain ex:Club ; rdfs:range xsd:date ."""


def ontology(text=GROUND):
    Path("own.ttl").write_text(TURTLE_PREFIXES + text)
    return "own.ttl"


def test_it_gets_novelty_provenance_and_review_like_any_other(store):
    with KnowledgeGraph(store, ontology=ontology()) as graph:
        load_turtle(graph, 'ex:united rdfs:label "Acme United" ; ex:promoted "1990"^^xsd:gYear .')
        facts = ("ground", "Mill Lane"), ("promoted", "May 1990"), ("promoted", "1995")
        ground, finer, other = add(graph, *(said("Acme United", *fact, str(fact)) for fact in facts))
        assert [ground.verdict, finer.verdict, other.verdict] == ["new", "refines", "conflicts"]
        assert verdicts(graph, said("Mill Lane", "groundOf", "Acme United", "d2")) == ["known"]
        triples = sorted(rows(graph, f"SELECT ?p {{ GRAPH <{ground.fact}> {{ ?s ?p ?o }} }}"))
        assert triples == [("http://example.org/ground",), ("http://example.org/groundOf",)]
        graph.review([{"fact": ground.fact, "new_ended": True}], reject=other.fact)
        assert (graph.why(ground.fact).fact.in_force, graph.validate()) == (False, [])
        assert {row[1] for row in rows(graph, "entity-facts")} == {"ground", "promoted"}


def test_two_graphs_keep_their_own_relations_apart():
    other = "<http://other.example/ground> rdfs:domain kg:Organization ; rdfs:range xsd:string ."
    line = said("Acme United", "ground", "Mill Lane")
    with (
        KnowledgeGraph("one", ontology=ontology()) as one,
        KnowledgeGraph("two", ontology=ontology(other)) as two,
        KnowledgeGraph("plain") as plain,
    ):
        for graph, iri in [(one, "http://example.org/ground"), (two, "http://other.example/ground")]:
            add(graph, line)
            assert rows(graph, "SELECT ?p { GRAPH ?g { ?fact rdf:predicate ?p } }") == [(iri,)]
        assert [len(graph.facts("Acme United")) for graph in (one, two)] == [1, 1]
        assert "unknown relation 'ground'" in str(plain.add([line]).errors[0])


CRAFT = "ex:craft rdfs:domain kg:Person ; rdfs:range xsd:string ."
OTHER_CRAFT = CRAFT.replace("ex:craft", "<http://other.example/craft>")
TEACHER = "Nora Velde, a teacher from Bergen, spoke at the meeting."


def model(folder, definition):
    """The shipped one, with `title` as a user's relation `craft`."""
    Path(folder).mkdir()
    for path in (*DEFAULT_MODEL.glob("*.onnx"), DEFAULT_MODEL / "tokenizer.json"):
        Path(folder, path.name).symlink_to(path)
    Path(folder, "model.json").write_text((DEFAULT_MODEL / "model.json").read_text().replace('"title"', '"craft"'))
    Path(folder, "ontology.ttl").write_text(TURTLE_PREFIXES + definition)
    return Extractor(model=folder)


def test_each_model_reads_by_its_own_definition():
    of_bodies, of_people = model("a", CRAFT.replace("Person", "Organization")), model("b", CRAFT)
    found = [[m.value for m in one.extract(TEACHER) if m.relation == "craft"] for one in (of_bodies, of_people)]
    assert found == [[], ["teacher"]]


def test_a_model_changes_no_graph_that_it_is_not_run_on():
    with KnowledgeGraph("kg", ontology=ontology(CRAFT)) as graph:
        add(graph, said("Nora Velde", "craft", "teacher"))
    model("a", CRAFT + "ex:craft kg:singleValued true .")
    with KnowledgeGraph("kg") as graph:
        assert verdicts(graph, said("Nora Velde", "craft", "potter", "d2")) == ["new"]


def test_one_name_for_two_relations_is_refused():
    clash = "'craft' stands for both"
    with KnowledgeGraph("kg") as graph:
        graph.run([{"text": TEACHER}], extractor=(extractor := model("a", CRAFT)))
    with pytest.raises(InputError, match=clash):
        model("b", OTHER_CRAFT)
    with KnowledgeGraph("kg", ontology=ontology(OTHER_CRAFT)) as graph, pytest.raises(InputError, match=clash):
        add(graph, said("Ada Byrne", "craft", "potter"))
    with KnowledgeGraph("other", ontology=ontology(OTHER_CRAFT)) as graph:
        with pytest.raises(InputError, match=clash):
            graph.run([{"text": TEACHER}], extractor=extractor)
        assert verdicts(graph, said("Ada Byrne", "craft", "potter")) == ["new"]


def test_the_store_remembers_the_definition(store):
    lines = write_lines("found.jsonl", [said("Acme United", "ground", "Mill Lane")])
    assert "unknown relation 'ground'" in kgupdate("add", lines, "--store", store, status=1).stderr
    kgupdate("add", lines, "--store", store, "--ontology", ontology())
    assert [f["relation"] for f in json_lines(kgupdate("facts", "Mill Lane", "--store", store, "--json").stdout)] == [
        "groundOf"
    ]
    changed = ontology("ex:ground rdfs:domain kg:Organization ; rdfs:range xsd:string .")
    assert "another range" in kgupdate("add", lines, "--store", store, "--ontology", changed, status=1).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ex:a oops", r"own\.ttl: not valid Turtle.*line \d"),
        ('ex:a rdfs:label "a" .', "defines no relation"),
        ("ex:a rdfs:domain kg:Person .", "a needs exactly one rdfs:range"),
        ("ex:a rdfs:domain kg:Person ; rdfs:range xsd:integer .", "the range of a must be"),
        ("ex:a rdfs:domain kg:Place ; rdfs:range xsd:string .", "the domain of a must be"),
        ("ex:title rdfs:domain kg:Person ; rdfs:range xsd:string .", "'title' is taken"),
    ],
)
def test_a_wrong_definition_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        KnowledgeGraph("kg", ontology=ontology(text))
