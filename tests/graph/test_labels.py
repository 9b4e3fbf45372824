import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgupdate.graph.writing import writer
from tests.helpers import add, rows, said, snapshot
from tests.servers import on_every_store

RIGHT, WRONG = "Ada Lindqvist", "Ada Lindquist"


def spelt(*names, first=0, **more):
    return [said(name, "employeeOf", "Acme", f"d{number}", **more) for number, name in enumerate(names, first)]


def people(graph):
    return rows(graph, "SELECT ?person ?label { GRAPH ?g { ?person a kg:Person ; rdfs:label ?label } }")


def labels_of_people(graph):
    return [label for _, label in people(graph)]


@on_every_store
def test_a_misspelt_label_yields_to_the_usual_name_and_keeps_its_iri(graph):
    add(graph, *spelt(WRONG, RIGHT))
    [(iri, label)] = people(graph)
    assert label == WRONG
    add(graph, *spelt(RIGHT, first=2))
    assert people(graph) == [(iri, RIGHT)]
    assert [fact.subject_name for fact in graph.facts(WRONG)] == [RIGHT]
    assert graph.validate() == []
    graph.retract("d2")
    assert people(graph) == [(iri, WRONG)]


@pytest.mark.parametrize(
    ("names", "label"),
    [
        ([RIGHT] * 3 + [WRONG] * 5, RIGHT),
        (["Ada M. Lindqvist", RIGHT, RIGHT, RIGHT], "Ada M. Lindqvist"),
    ],
)
def test_three_documents_settle_a_label_and_middle_names_are_no_rivals(graph, names, label):
    add(graph, *spelt(*names))
    assert labels_of_people(graph) == [label]


def test_two_names_that_ran_together_yield_to_the_usual_one(graph):
    run_on = "Bo Berg Ada Lindqvist"
    add(graph, *spelt(run_on, subject_names=[run_on, RIGHT]), *spelt(RIGHT, RIGHT, first=1))
    assert labels_of_people(graph) == [RIGHT]


def test_a_name_that_the_user_gave_is_not_outvoted(graph):
    add(graph, *spelt(RIGHT, subject="p1", subject_scope="global"), *spelt(WRONG, WRONG, WRONG, first=1))
    assert labels_of_people(graph) == [RIGHT]


def test_a_merged_duplicate_brings_no_votes(graph):
    add(graph, said("Bo Berg", "title", "poet"), *spelt(RIGHT, RIGHT, first=2))
    graph.entity_merge(RIGHT, "Bo Berg")
    assert [fact.subject_name for fact in graph.facts("Bo Berg")] == ["Bo Berg"] * 2


@settings(max_examples=12)
@given(st.lists(st.sampled_from([RIGHT, WRONG]), min_size=2, max_size=8), st.data())
def test_the_label_is_that_of_the_documents_that_remain(graph, names, data):
    lines = spelt(*names)
    retracted = data.draw(st.sampled_from(lines))
    graph.store.update("DROP ALL")
    add(graph, *(line for line in lines if line is not retracted))
    at_once = labels_of_people(graph)
    graph.store.update("DROP ALL")
    for line in lines:
        add(graph, line)
    graph.retract(retracted["document"])
    assert labels_of_people(graph) == at_once


def test_a_run_goes_on_after_relabelling_as_a_new_one_would(graph, monkeypatch):
    lines = [
        said("Ada Maria Quist", "employeeOf", "Acme Inc.", "d1", confidence=0.5),
        said("Ada Quist", "title", "poet", "d2"),
        said("Bo Lind", "employeeOf", "Acme", "d3"),
        said("Ada M. Quist", "employeeOf", "Acme", "d4", confidence=0.5),
        said("Ada Maria Quist", "spouse", "Bo Lind", "d5"),
    ]
    for line in lines:
        add(graph, line)
    one_by_one = snapshot(graph)
    graph.store.update("DROP ALL")
    monkeypatch.setattr(writer, "_BATCH_MENTIONS", 1)
    add(graph, *lines)
    assert snapshot(graph) == one_by_one
    labels = rows(graph, "SELECT ?label { GRAPH kg:publishedRecords { ?entity rdfs:label ?label } } ORDER BY ?label")
    assert labels == [("Acme",), ("Ada Maria Quist",), ("Bo Lind",)]
