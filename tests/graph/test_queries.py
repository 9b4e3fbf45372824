import pytest

from kgupdate.errors import InputError, NotFoundError, QueryError
from kgupdate.graph.looking.querying import named_queries
from tests.helpers import add, rows, said


@pytest.fixture
def filled(graph):
    add(
        graph,
        said("Acme", "topMember", "Ada Quist", "d1", "2019-01-01", document_url="https://one.example/a"),
        said("Acme", "topMember", "Ada Quist", "d2", "2020-03-01", ended=True, sentence="Ada Quist has left Acme."),
    )
    add(graph, said("Bo Lind", "dateOfDeath", "1 May 2020", "d3"), said("Bo Lind", "causeOfDeath", "flu", "d3"))
    return graph


def test_the_queries_for_users_answer_their_questions(filled):
    [leads] = filled.facts("Acme")
    assert [r[:3] for r in rows(filled, "entity-facts", entity="ada quist")] == [("Acme", "topMember", "Ada Quist")]
    assert [r[-1] for r in rows(filled, "entity-facts", entity=leads.subject)] == [leads.iri]
    assert [r[1] for r in rows(filled, "fact-evidence", fact=leads.iri)] == ["new", "ends"]
    assert len(rows(filled, "fact-evidence", fact=leads.iri.rpartition("/")[2])) == 2
    assert [r[:3] for r in rows(filled, "recent-deaths", since="April 1, 2020")] == [("2020-05-01", "Bo Lind", "flu")]
    assert rows(filled, "recent-deaths", since="2021") == rows(filled, "new-since", since="2999-01-01") == []
    assert len(rows(filled, "new-since", since="2020-01-01")) == 3
    assert rows(filled, "leadership-changes", since="2020") == [("2020-03-01", "Acme", "left", "Ada Quist", None)]
    assert [r[0] for r in rows(filled, "facts-by-source", source="one.example")] == ["d1"]
    assert sorted(r[2] for r in rows(filled, "current-facts")) == ["2020-05-01", "flu"]


def test_each_query_runs_as_it_stands_in_its_file(filled):
    add(filled, said("Acme", "attribute/revenue", "$5 million", "d4"))
    for path in named_queries().values():
        assert filled.store.select(path.read_text()), path.name


def test_a_parameter_stays_text(filled):
    assert rows(filled, "entity-facts", entity='" } UNION { ?s ?p ?o } #\\u0022') == []


def test_changes_are_those_of_the_last_run_unless_asked_otherwise(filled):
    assert [(c.kind, c.statement, c.cause.document) for c in filled.changes(limit=1)] == [
        ("added", "Bo Lind: cause of death flu", "d3")
    ]
    assert len(filled.changes()) == 2
    assert [change.kind for change in filled.changes(since="2020-01-01")] == ["added", "ended", "added", "added"]


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda graph: graph.query("SELECT { oops"), QueryError, "query"),
        (lambda graph: graph.query("DELETE WHERE { ?s ?p ?o }"), QueryError, "only reads"),
        (lambda graph: graph.query("recent-death"), InputError, "recent-deaths"),
        (lambda graph: graph.query("new-since", {"from": "2020"}), InputError, "it has: since"),
        (lambda graph: graph.facts("Nobody Known"), NotFoundError, "Nobody Known"),
        (lambda graph: graph.why("no such"), NotFoundError, "no such"),
    ],
)
def test_a_bad_question_gets_its_cause(graph, ask, error, message):
    with pytest.raises(error, match=message):
        ask(graph)
