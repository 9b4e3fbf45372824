import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError, StoreError
from tests.export.conftest import ADA, BO, report
from tests.export.reading import AWKWARD, dataset, exported, quads_of, state
from tests.helpers import ROOT, add, asserted, said

STEPS = [
    lambda graph: add(graph, report(ADA, "spouse", BO, "d1", "2019-01-01", sentence=AWKWARD)),
    lambda graph: add(graph, report(BO, "dateOfBirth", "1970", "d2", "2019-02-01", confidence=0.4)),
    lambda graph: graph.review(accept=graph.proposals()[0].fact.iri),
    lambda graph: add(graph, report(BO, "dateOfBirth", "3 May 1970", "d3", "2019-03-01")),
    lambda graph: add(graph, *(report(name, "employeeOf", "Acme", "d4", "2020-01-01") for name in (ADA, "Cy Berg"))),
    lambda graph: add(graph, report(ADA, "employeeOf", "Acme", "d5", "2021-01-01", ended=True)),
    lambda graph: graph.entity_merge("Cy Berg", BO),
    lambda graph: graph.undo(graph.decisions()[-1].id),
    lambda graph: graph.retract("d5"),
    lambda graph: graph.review(reject=graph.facts("Cy Berg")[0].iri),
    lambda graph: add(graph, said("Fuji", "attribute/標高", "3,776 m", "d6")),
    lambda graph: graph.retract("d6"),
    lambda graph: graph.entity_erase(BO),
]


@pytest.fixture
def source():
    with KnowledgeGraph("source") as opened:
        yield opened


def test_a_copy_follows_every_kind_of_change(source, graph):
    for revision, step in enumerate(STEPS):
        step(source)
        graph.store.update(exported(source, "sparql-update", since=revision))
        assert state(graph) == state(source), revision


def test_one_update_spans_revisions_and_names_no_one_who_was_erased(graph):
    for step in STEPS[:4]:
        step(graph)
    copy = dataset(exported(graph, "nquads"))
    for step in (STEPS[4], STEPS[-1]):
        step(graph)
    update = exported(graph, "sparql-update", since=4)
    copy.update(update)
    assert quads_of(copy) == quads_of(dataset(exported(graph, "nquads")))
    assert "lind" not in (update + str(state(graph))).lower()


def test_an_update_holds_only_what_changed_and_may_be_applied_twice(source):
    for step in STEPS[:5]:
        step(source)
    source.export("backup.nq")
    add(source, said("Di Holm", "title", "cook", "d9"))
    update = exported(source, "sparql", since=5)
    assert ("Di Holm" in update, "Quist" in update, "SHA256" in update) == (True, False, False)
    with KnowledgeGraph("copy") as copy:
        copy.load("backup.nq")
        for text in (update, update, exported(source, "sparql", since=6), exported(source, "sparql")):
            copy.store.update(text)
            assert state(copy) == state(source)


def test_an_update_fails_whole_on_a_store_that_it_does_not_fit(source, graph):
    STEPS[0](source)
    first = exported(source, "sparql")
    STEPS[1](source)
    STEPS[2](source)

    def refuses(update):
        before = state(graph)
        with pytest.raises(StoreError, match="urn:kgupdate:"):
            graph.store.update(update)
        assert state(graph) == before

    refuses(exported(source, "sparql", since=1))  # empty
    graph.store.update(first)
    refuses(exported(source, "sparql", since=2))  # behind
    refuses(exported(source, "sparql", since=1, status="accepted"))
    add(graph, said("Di Holm", "title", "cook"))
    refuses(first)  # ahead
    refuses(exported(source, "sparql"))  # gone its own way


def test_a_filtered_update_keeps_a_public_copy(source):
    with KnowledgeGraph("copy") as copy:
        for revision, step in enumerate(STEPS):
            step(source)
            update = exported(source, "sparql", since=revision, status="accepted")
            copy.store.update(update)
            assert asserted(copy) == asserted(source)
            assert {quad for quad in state(source) if "#published" in quad[3]} >= {
                quad for quad in state(copy) if "Records" in quad[3]
            }
            assert "proposed" not in update


def test_a_revision_that_is_not_there_or_kept_no_note_is_refused(source):
    source.load(ROOT / "tests" / "graph" / "format-1.nq")
    with pytest.raises(InputError, match="no revision 2026"):
        exported(source, "sparql", since=2026)
    add(source, said("Di Holm", "title", "cook", "d9"))
    source.store.update("DELETE WHERE { GRAPH ?g { ?s <https://w3id.org/kgupdate/ontology#touched> ?o } }")
    with pytest.raises(InputError, match="since revision 0"):
        exported(source, "sparql", since=1)
