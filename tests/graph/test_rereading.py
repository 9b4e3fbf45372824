import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kgupdate import Extractor, KnowledgeGraph, read_documents
from kgupdate.errors import NotFoundError
from tests.helpers import EXAMPLE, add, asserted, rows, said, snapshot, verdicts

ADA = "Ada Quist"
REVISION = "SELECT ?r { GRAPH ?g { kg:store kg:revision ?r } }"
ARTICLE = {"id": "a", "date": "2020-05-04", "text": "Ada Quist, a Norwegian novelist, was born in 1950."}


def test_a_second_run_reads_nothing_and_writes_nothing(graph, extractor):
    graph.run(EXAMPLE, extractor=extractor)
    before = snapshot(graph), rows(graph, REVISION)
    summary = graph.run(EXAMPLE, extractor=extractor)
    assert (summary.documents, summary.already_read, summary.run) == (0, 4, None)
    assert (snapshot(graph), rows(graph, REVISION)) == before


def test_adding_the_same_lines_again_writes_nothing(graph):
    lines = said(ADA, "title", "poet"), said(ADA, "spouse", "Bo")
    add(graph, *lines)
    assert verdicts(graph, *lines) == ["known", "known"]
    assert rows(graph, REVISION) == [("1",)]


def test_other_tracked_entities_read_a_document_again_without_repeating_its_facts(graph, extractor):
    graph.run([ARTICLE], track=["Bo Lind"])
    assert asserted(graph) == []
    assert graph.run([ARTICLE], track=[ADA]).verdicts.keys() == {"new"}
    assert graph.run([ARTICLE], extractor=extractor).verdicts.keys() == {"known"}
    assert graph.run([ARTICLE], extractor=Extractor(threshold=0.6)).documents == 1
    assert graph.validate() == []


def test_a_changed_article_replaces_its_earlier_version_for_good(graph, extractor):
    corrected = ARTICLE | {"text": ARTICLE["text"].replace("1950", "1951")}
    graph.run([ARTICLE, corrected], extractor=extractor)
    assert graph.run([ARTICLE, corrected], extractor=extractor).documents == 0
    assert [fact.value for fact in graph.facts(ADA) if fact.relation == "dateOfBirth"] == ["1951"]
    assert (ADA, "dateOfBirth", "1951") in asserted(graph)
    assert graph.validate() == []


def test_extract_then_add_gives_the_graph_of_run(tmp_path, extractor):
    with KnowledgeGraph(tmp_path / "run") as ran, KnowledgeGraph(tmp_path / "add") as added:
        ran.run(EXAMPLE, extractor=extractor)
        added.add(mention for document in read_documents(EXAMPLE) for mention in extractor.extract(document))
        assert snapshot(added) == snapshot(ran, without=["readAs"])


def test_retracting_reopens_steps_back_and_keeps_what_others_support(graph):
    add(graph, said(ADA, "employeeOf", "Acme"), said(ADA, "dateOfBirth", "1950"), said(ADA, "title", "poet"))
    before = snapshot(graph)
    false_story = [
        said(ADA, "employeeOf", "Acme", "hoax", ended=True),
        said(ADA, "dateOfBirth", "May 1950", "hoax"),
        said(ADA, "title", "poet", "hoax"),
        said(ADA, "spouse", "Bo Lind", "hoax"),
    ]
    add(graph, *false_story)
    assert graph.retract("hoax").changes == {"reopened": 1, "refined": 1, "withdrawn": 1}
    assert snapshot(graph) == before
    with pytest.raises(NotFoundError):
        graph.retract("hoax")


CLAIMS = [
    *(("title", title) for title in ("president", "US president", "vice president", "poet")),
    *(("dateOfBirth", date) for date in ("1950", "May 1950", "1951", "Tuesday")),
    *(("employeeOf", name) for name in ("Acme", "Borealis")),
    *(("placeOfDeath", place) for place in ("Ohio", "Dayton, Ohio", "Oslo")),
    ("spouse", "Cy Berg"),
    ("parent", "Cy Berg"),
]
LINE = st.builds(
    lambda name, claim, ended, confidence: said(name, *claim, ended=ended, confidence=confidence),
    st.sampled_from([ADA, "Bo Lind"]),
    st.sampled_from(CLAIMS),
    st.booleans(),
    st.sampled_from([0.4, 0.8, 1.0]),
)
DOCUMENT = st.tuples(
    st.sampled_from([None, "2001-01-01", "2002-01-01", "2003-01-01"]), st.lists(LINE, min_size=1, max_size=4)
)
quickly = settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])


def lines_of(documents):
    return [
        [line | {"document": f"d{n}", "document_date": date} for line in lines]
        for n, (date, lines) in enumerate(documents)
    ]


@quickly
@given(st.lists(DOCUMENT, min_size=2, max_size=6))
def test_batches_change_nothing_but_speed(graph, documents):
    """One by one, each document's state is derived anew from the stored evidence."""
    results = []
    for groups in (lines_of(documents), [[line for lines in lines_of(documents) for line in lines]]):
        graph.store.update("DROP ALL")
        outcomes = [outcome for group in groups for outcome in add(graph, *group)]
        results.append((outcomes, snapshot(graph)))
    assert results[0] == results[1]
    assert graph.validate() == []


@quickly
@given(st.lists(DOCUMENT, min_size=2, max_size=5))
def test_add_then_retract_restores_the_graph(graph, documents):
    graph.store.update("DROP ALL")
    *earlier, last = lines_of(documents)
    add(graph, *(line for lines in earlier for line in lines))
    before = snapshot(graph)
    add(graph, *last)
    graph.retract(last[0]["document"])
    assert snapshot(graph) == before
