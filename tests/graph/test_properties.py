"""What must hold after any documents and any decisions."""

from contextlib import suppress
from dataclasses import astuple, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgupdate.errors import InputError
from kgupdate.graph.looking.views import memory_of
from kgupdate.graph.writing.batch import Batch
from tests.helpers import add, asserted, rows, said, snapshot

PEOPLE = ["Ada Quist", "Bo Lind"]
CLAIMS = [
    *(("title", title) for title in ("president", "US president", "vice president", "head of state", "poet", "writer")),
    *(("dateOfBirth", date) for date in ("1950", "May 1950", "June 1950", "1951", "in wartime")),
    *(("employeeOf", name) for name in ("Acme", "Acme Inc.", "Borealis")),
    *(("placeOfDeath", place) for place in ("Ohio", "Dayton, Ohio", "Texas")),
    ("spouse", "Cy Berg"),
    ("parent", "Cy Berg"),
]
LINE = st.builds(
    lambda name, claim, ended, confidence, sentence: said(
        name, *claim, ended=ended, confidence=confidence, sentence=sentence
    ),
    st.sampled_from(PEOPLE),
    st.sampled_from(CLAIMS),
    st.booleans(),
    st.sampled_from([0.4, 0.45, 0.8, 1.0]),
    st.sampled_from([None, "So says one wire story.", "Another paper has it too."]),
)
DATE = st.sampled_from([None, "2001-01-01", "2001-01-02", "2002-01-01", "2003-01-01", "2004-01-01"])


def numbered(documents):
    return [
        [line | {"document": f"d{n}", "document_date": date} for line in lines]
        for n, (date, lines) in enumerate(documents)
    ]


DOCUMENTS = st.lists(st.tuples(DATE, st.lists(LINE, min_size=1, max_size=4)), min_size=2, max_size=6).map(numbered)
ONE_FACT = LINE.map(lambda line: [line | said("Ada Quist", "employeeOf", "Acme")])
ONE_TITLE = st.builds(
    lambda line, title: [line | said("Ada Quist", "title", title, sentence=None)],
    LINE,
    st.sampled_from(["mayor", "acting mayor", "Lord mayor"]),
)
HISTORY = (
    st.lists(st.tuples(DATE, ONE_FACT), min_size=3, max_size=10)
    | st.lists(st.tuples(DATE, ONE_TITLE), min_size=6, max_size=10)
).map(numbered)
NAMES_WITHOUT_PUBLISHED_EVIDENCE = """SELECT ?name {
    GRAPH kg:publishedRecords { ?entity rdfs:label|skos:altLabel ?name }
    FILTER NOT EXISTS { GRAPH kg:internalRecords { ?link kg:entity ?entity ; kg:name|kg:otherName ?name }
                        GRAPH kg:publishedRecords { ?mention ?role ?link } } }"""
quickly = settings(max_examples=12)


@pytest.fixture(autouse=True)
def _key_mentions_from_the_start(monkeypatch):
    monkeypatch.setattr("kgupdate.graph.state.derive.FEW_MENTIONS", 1)


def read_anew(graph, documents):
    graph.store.update("DROP ALL")
    return add(graph, *(line for lines in documents for line in lines))


def fact_iris(graph):
    return sorted(iri for (iri,) in rows(graph, "SELECT ?f { GRAPH ?g { ?f a kg:Fact } }"))


def meaning(graph):
    """All that is said of the facts and entities, without IRIs: those stay as they were first minted."""
    facts = []
    for explanation in map(graph.why, fact_iris(graph)):
        fact = explanation.fact
        view = replace(fact, iri=None, subject=None, object=None, reason=(fact.reason or "")[:13])
        facts.append(str([astuple(view), explanation.periods, explanation.evidence]))
    names = rows(
        graph, "SELECT ?p ?o ?g { GRAPH ?g { ?s ?p ?o } FILTER (?p IN (rdfs:label, skos:altLabel, kg:nameKey)) }"
    )
    return sorted(facts), sorted(names), asserted(graph)


def assert_state_is_derived(graph):
    """Derived once more from all its mentions, no fact's record changes."""
    batch = Batch(memory_of(graph.store), "2000-01-01T00:00:00Z")
    facts = batch.memory.recall_facts(fact_iris(graph))
    batch.memory.recall_evidence(facts, whole=True)
    for fact, stored in [(fact, fact.state) for fact in facts]:
        batch.assigner.settle(fact)
        assert replace(fact.state, sources=(), periods=(), conflicts_with=None) == stored
        assert list(fact.state.periods) == graph.why(fact.iri).periods
    assert graph.validate() == []
    assert rows(graph, NAMES_WITHOUT_PUBLISHED_EVIDENCE) == []


@quickly
@given(DOCUMENTS | HISTORY)
def test_batches_change_nothing_but_speed_and_the_state_is_what_the_evidence_derives(graph, documents):
    at_once = read_anew(graph, documents), snapshot(graph, without=["keyMention"])
    graph.store.update("DROP ALL")
    outcomes = [outcome for lines in documents for outcome in add(graph, *lines)]
    assert (outcomes, snapshot(graph, without=["keyMention"])) == at_once
    assert_state_is_derived(graph)


@quickly
@given(DOCUMENTS | HISTORY)
def test_add_then_retract_restores_the_graph(graph, documents):
    *earlier, last = documents
    read_anew(graph, earlier)
    before = snapshot(graph)
    add(graph, *last)
    graph.retract(last[0]["document"])
    assert snapshot(graph) == before


@quickly
@given(DOCUMENTS | HISTORY, st.data())
def test_retracting_any_document_is_like_never_reading_it(graph, documents, data):
    unwanted = data.draw(st.sampled_from(documents))
    read_anew(graph, documents)
    graph.retract(unwanted[0]["document"])
    assert_state_is_derived(graph)
    retracted = meaning(graph)
    read_anew(graph, [lines for lines in documents if lines is not unwanted])
    assert retracted == meaning(graph)


def decide_something(graph, data):
    """Returns the decisions that it came to. Some that are drawn can't be made."""
    fact = graph.why(data.draw(st.sampled_from(fact_iris(graph)))).fact
    values = [value for relation, value in CLAIMS if relation == fact.relation] or ["Di Moe"]
    person = fact.object if fact.relation == "child" else fact.subject
    document = graph.why(fact.iri).evidence[0].document
    options = [
        lambda: graph.review(accept=fact.iri),
        lambda: graph.review(reject=fact.iri),
        lambda: graph.review([{"fact": fact.iri, "new_value": data.draw(st.sampled_from(values))}]),
        lambda: graph.review([{"fact": fact.iri, "new_ended": data.draw(st.booleans())}]),
        lambda: graph.entity_link(person, "urn:someone"),
        lambda: graph.entity_split(person, documents=document),
        lambda: graph.entity_merge(person, graph.why(data.draw(st.sampled_from(fact_iris(graph)))).fact.subject),
    ]
    with suppress(InputError):
        return options[data.draw(st.integers(0, len(options) - 1))]().decisions
    return []


@quickly
@given(DOCUMENTS, st.data())
def test_every_decision_can_be_undone(graph, documents, data):
    read_anew(graph, documents)
    made = []
    for _ in range(data.draw(st.integers(1, 3))):
        before = meaning(graph)
        made += [(decision, before) for decision in decide_something(graph, data)]
    assert_state_is_derived(graph)
    for decision, before in reversed(made):
        graph.undo(decision.id)
        assert meaning(graph) == before
    assert_state_is_derived(graph)
