from pathlib import Path

import pytest
import rdflib

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError, StoreError
from tests.export.conftest import ADA, BO, report
from tests.export.reading import AWKWARD, KG, dataset, exported, quads_of, state
from tests.helpers import add, load_turtle, said, verdicts
from tests.servers import on_every_store


@pytest.fixture
def backup():
    with KnowledgeGraph("source") as source:
        add(source, report(ADA, "title", "poet", "d1", "2019-03-04"), report(BO, "title", "cook", "d2", "2020-01-01"))
        load_turtle(source, 'ex:a ex:p [ ex:q "x" ] .')
        source.export("backup.nq")
        return state(source)


@pytest.mark.parametrize("syntax", ["trig", "nquads"])
def test_a_backup_holds_every_quad_and_restores_the_same_state(news, syntax):
    add(news, report(ADA, "award", "Big Prize", "d7", "2023-01-01", sentence=AWKWARD))
    load_turtle(news, 'ex:a ex:p [ ex:q "x"@de ], 1.5 .')
    done = news.export(f"backup.{syntax}.gz")
    read = quads_of(dataset(exported(news, syntax), syntax))
    assert len(read) == len(state(news)) == done.quads
    assert {AWKWARD, "Rita Reviewer"} <= {str(quad[2]) for quad in read}
    with KnowledgeGraph("copy") as copy:
        copy.load(f"backup.{syntax}.gz")
        assert state(copy) == state(news)
        [again] = add(copy, said("Cy Berg", "title", "thief", "d8"))
        assert (again.verdict, again.status) == ("known", "rejected")


@on_every_store
def test_a_backup_comes_back_out_of_any_store(backup, graph):
    def records(text):
        return sorted(line for line in text.splitlines() if "example.org/p>" not in line and "/q>" not in line)

    graph.load("backup.nq")
    text = exported(graph, "nquads")
    assert (records(text), text.count("_:")) == (records(Path("backup.nq").read_text()), 2)


def test_a_restored_store_can_be_changed(backup, graph):
    graph.load("backup.nq")
    assert state(graph) == backup
    graph.retract("d1")
    assert "quist" not in str([quad for quad in state(graph) if "/revision/" not in quad[0]]).lower()
    assert not [quad for quad in state(graph) if quad[1].endswith("confidence>") and "unpub" in quad[3]]
    assert sum(quad[1].endswith("confidence>") for quad in state(graph)) == 2


def test_a_backup_is_not_mixed_into_other_records(backup, graph):
    add(graph, said("Cy Berg", "title", "cook"))
    before = state(graph)
    with pytest.raises(InputError, match="has records of its own"):
        graph.load("backup.nq")
    assert state(graph) == before


def test_a_part_or_a_mixture_of_backups_is_refused(backup):
    with KnowledgeGraph("other") as other:
        add(other, said("Cy Berg", "title", "cook"))
        other.export("other.nq")
        other.export("filtered.nq", status="accepted")
    lines = Path("backup.nq").read_text().splitlines(keepends=True)
    Path("short.nq").write_text("".join(lines[:-1]))
    Path("shorter.nq").write_text("".join(lines[:3]))
    Path("both.nq").write_text("".join(lines) + Path("other.nq").read_text())
    Path("later.nq").write_text("".join(lines).replace('formatVersion> "1"', 'formatVersion> "99"'))
    cases = {"short.nq": "cut short", "shorter.nq": "cut short", "filtered.nq": "filtered", "both.nq": "mixes"}
    with KnowledgeGraph("copy") as copy:
        for names, message in (cases | {"backup.nq other.nq": "just one", "later.nq": "format 99"}).items():
            with pytest.raises(InputError, match=message):
                copy.load(*names.split())
        assert state(copy) == []


def test_an_interrupted_restore_keeps_the_store_shut_until_it_is_finished(backup, graph, monkeypatch):
    def interrupt(count):
        raise KeyboardInterrupt

    with KnowledgeGraph("other") as other:
        add(other, said("Cy Berg", "title", "cook"))
        other.export("other.nq")
    monkeypatch.setattr("kgupdate.graph.loading.loader._QUADS_AT_ONCE", 50)
    with pytest.raises(KeyboardInterrupt):
        graph.load("backup.nq", on_progress=interrupt)
    for work in (
        lambda: graph.facts(ADA),
        lambda: verdicts(graph, said(ADA, "title", "poet")),
        lambda: graph.export("half.nq"),
        lambda: graph.load("other.nq"),
    ):
        with pytest.raises(StoreError, match="unfinished restore"):
            work()
    update = graph.store.update
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            graph.store, "update", lambda text: interrupt(0) if "DELETE" in text and "-1" in text else update(text)
        )
        graph.load("backup.nq")
    graph.load("backup.nq")
    assert state(graph) == backup


def test_the_accepted_excerpt_is_the_public_view(news):
    everything = quads_of(dataset(exported(news, "nquads")))
    public = {quad for quad in everything if quad[3] not in (KG.internalRecords, KG.unpublishedRecords)}
    excerpt = quads_of(dataset(exported(news, "trig", status="accepted"), "trig"))
    assert excerpt <= public
    assert {quad[0] for quad in public - excerpt} == {rdflib.URIRef("https://kg.example.org/run/2")}  # the review


def test_an_excerpt_holds_the_evidence_of_its_facts_alone(news):
    text = exported(news, "nquads", relation="employeeOf")
    quotes = [quad for quad in quads_of(dataset(text)) if quad[1] == KG.quote]
    assert (len(quotes), "poet" in text, BO in text) == (2, False, False)


def test_nothing_is_exported_into_the_stores_own_folder():
    with KnowledgeGraph("own") as graph, pytest.raises(InputError, match="inside the store's folder"):
        graph.export("own/CURRENT", "nquads")


def test_an_empty_store_does_not_replace_a_backup(backup):
    before = Path("backup.nq").read_bytes()
    with KnowledgeGraph("emptied") as emptied:
        assert emptied.export("first.nq").quads == 0
        with pytest.raises(InputError, match="is empty"):
            emptied.export("backup.nq")
    assert Path("backup.nq").read_bytes() == before
