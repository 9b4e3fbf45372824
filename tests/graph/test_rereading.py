import pytest

from kgupdate import Extractor, KnowledgeGraph, read_documents
from kgupdate.errors import NotFoundError
from kgupdate.graph.writing import writer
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


def test_a_url_retracts_its_page_however_it_was_shared(graph):
    urls = {
        "poet": "https://www.news.example/caf%C3%A9?id=7&utm_source=rss",
        "pilot": "https://news.example/café/?id=7",
        "spy": "https://news.example/café?id=8",
    }
    add(graph, *(said(ADA, "title", title, url, document_url=url) for title, url in urls.items()))
    graph.retract("http://News.example/café?fbclid=x&id=7#comments")
    assert asserted(graph) == [(ADA, "title", "spy")]


def test_a_long_document_is_stored_in_pieces_and_counts_as_read_with_the_last(graph, extractor, monkeypatch):
    monkeypatch.setattr(writer, "_PIECE_MENTIONS", 1)
    monkeypatch.setattr(writer, "_BATCH_MENTIONS", 1)
    book = {"id": "book", "text": "Ada Quist was born in 1950. Bo Lind died of cancer. Ada Quist is a novelist."}

    def interrupt(outcomes, _):
        if outcomes:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        graph.run([book], extractor=extractor, on_batch=interrupt)
    assert asserted(graph) == [(ADA, "dateOfBirth", "1950")]
    assert [graph.run([book], extractor=extractor).documents for _ in range(2)] == [1, 0]
    assert asserted(graph) == [
        (ADA, "dateOfBirth", "1950"),
        (ADA, "title", "novelist"),
        ("Bo Lind", "causeOfDeath", "cancer"),
    ]
