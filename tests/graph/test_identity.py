import pytest

from kgupdate import KnowledgeGraph
from kgupdate.errors import InputError, NotFoundError
from tests.helpers import add, asserted, load_turtle, rows, said, snapshot, verdicts

ADA, MARRIED = "Ada Quist", "Ada Berg"


def test_a_merge_joins_facts_leaves_redirects_and_draws_in_later_documents(graph):
    kept, _ = add(graph, said(ADA, "title", "poet"), said(ADA, "employeeOf", "Acme"))
    gone, _ = add(graph, said(MARRIED, "title", "poet", "d2"), said(MARRIED, "dateOfDeath", "2020", "d2"))
    before = snapshot(graph)
    [merger] = graph.entity_merge(MARRIED, ADA).decisions
    assert asserted(graph) == [(ADA, "dateOfDeath", "2020"), (ADA, "title", "poet")]
    assert graph.why(gone.fact).fact.iri == kept.fact
    assert graph.facts(gone.subject) == graph.facts(MARRIED) == graph.facts(ADA)
    assert graph.validate() == []

    [later] = add(graph, said(MARRIED, "award", "Booker Prize", "d3"))
    assert later.subject == kept.subject
    graph.undo(merger.id)
    assert (MARRIED, "award", "Booker Prize") in asserted(graph)
    graph.retract("d3")
    assert snapshot(graph) == before


def test_a_merge_shows_up_a_conflict_and_keeps_a_rejection(graph):
    add(graph, said(ADA, "dateOfBirth", "1950"))
    _, spy = add(graph, said(MARRIED, "dateOfBirth", "1951", "d2"), said(MARRIED, "title", "spy", "d3"))
    graph.review(reject=spy.fact)
    graph.retract("d3")
    graph.entity_merge(MARRIED, ADA)
    add(graph, said(ADA, "title", "spy", "d4"))
    assert asserted(graph) == [(ADA, "dateOfBirth", "1950")]


def test_tracked_ids_follow_a_merge(graph):
    lines = [said(name, "title", "poet", name, subject=id_, subject_scope="global") for id_, name in enumerate("AB")]
    add(graph, *lines)
    graph.entity_merge("1", "0")
    assert verdicts(graph, lines[1] | {"document": "d3"}) == ["known"]
    assert asserted(graph) == [("A", "title", "poet")]


def test_a_split_parts_namesakes_and_later_documents_go_by_their_facts(graph):
    poet, _ = add(graph, said(ADA, "title", "poet"), said(ADA, "employeeOf", "Acme"))
    add(graph, said(ADA, "title", "pilot", "d2"), said(ADA, "dateOfDeath", "2020", "d2"))
    [split] = graph.entity_split(ADA, documents="d2").decisions
    assert {fact.value for fact in graph.facts(split.about)} == {"pilot", "2020"}
    assert (ADA, "employeeOf", "Acme") in asserted(graph)
    later = add(graph, said(ADA, "title", "pilot", "d3"), said(ADA, "title", "poet", "d4"))
    assert [outcome.subject for outcome in later] == [split.about, poet.subject]
    with pytest.raises(InputError, match=f"may mean 2 entities.*{split.about}"):
        graph.entity_erase(ADA)
    assert graph.validate() == []


def test_a_fact_that_was_split_off_keeps_its_iri_to_itself(graph):
    tracked = {"subject": "urn:ada", "subject_scope": "global"}
    add(graph, said(ADA, "title", "poet", **tracked))
    [moved] = add(graph, said(ADA, "title", "pilot", "d2", **tracked))
    graph.entity_split("urn:ada", documents="d2")
    [fresh] = add(graph, said(ADA, "title", "pilot", "d3", **tracked))
    assert (fresh.verdict, fresh.fact != moved.fact, graph.validate()) == ("new", True, [])


def test_linking_to_the_users_entity_stops_asserting_what_they_hold(graph):
    add(graph, said(MARRIED, "title", "poet"), said(MARRIED, "title", "pilot"))
    load_turtle(graph, f'ex:ada a foaf:Person ; rdfs:label "{ADA}" ; kg:title "poet" .')
    with pytest.raises(InputError, match="your own data"):
        graph.entity_merge(ADA, MARRIED)
    graph.entity_link(MARRIED, "http://example.org/ada")
    assert asserted(graph) == [(ADA, "title", "pilot")]
    assert add(graph, said(MARRIED, "title", "poet", "d2"))[0].subject == "http://example.org/ada"


def test_linking_settles_a_doubtful_surname(graph):
    [ada] = add(graph, said(ADA, "title", "poet"))
    [bare] = add(graph, said("Quist", "title", "pilot", "d2"))
    assert graph.proposals()[0].candidates == [ada.subject]
    graph.entity_link(bare.subject, ADA, documents="d2")
    assert asserted(graph) == [(ADA, "title", "pilot"), (ADA, "title", "poet")]


def test_a_person_and_an_organisation_are_not_merged(graph):
    add(graph, said(ADA, "employeeOf", "Acme"))
    with pytest.raises(InputError, match="can't be one with"):
        graph.entity_merge(ADA, "Acme")
    with pytest.raises(NotFoundError, match="no document with the id 'd9'"):
        graph.entity_split(ADA, documents="d9")


def about_erased(document):
    more = {"document_title": "Quístor at Acme", "document_url": "https://example.org/ada-quistor-at-acme"}
    sentence = "Ada Quístor and her husband, the pilot Bo Lind, spoke."
    return [
        said("Ada Quístor", "employeeOf", "Acme", document, sentence="She works for Acme.", **more),
        said("Bo Lind", "spouse", "Ada Quístor", document, sentence=sentence, **more),
        said("Bo Lind", "title", "pilot", document, sentence=sentence, **more),
        said("Cy Moe", "title", "cook", f"{document}b", sentence="Cy Moe, a cook, met Ada M. Quistor."),
        said("Cy Moe", "title", "aide to Ada Quístor", f"{document}b"),
        said("Di Holm", "title", "poet", f"{document}c", sentence="Di Holm is a poet."),
    ]


def test_erasing_leaves_no_trace_and_lets_none_back_in(graph):
    first, *_ = add(graph, *about_erased("d1"))
    add(graph, said("Quístor", "title", "spy", "d2"), said("Ada Berg", "title", "poet", "d3"))
    graph.entity_merge("Ada Berg", "Ada Quístor")
    graph.review(reject=first.fact)
    [erasure] = graph.entity_erase("Ada Quístor").decisions
    for lines in ([], [*about_erased("d4"), said("Ada Berg", "title", "poet", "d5")]):
        add(graph, *lines)
        everything = str(rows(graph, "SELECT * { GRAPH ?g { ?s ?p ?o } }")).lower()
        assert [word for word in ("quístor", "quistor", "berg", "she works", "spy") if word in everything] == []
        assert "di holm is a poet" in everything
        assert asserted(graph) == [
            ("Bo Lind", "title", "pilot"),
            ("Cy Moe", "title", "cook"),
            ("Di Holm", "title", "poet"),
        ]
        assert graph.validate() == []
    graph.undo(erasure.id)
    assert verdicts(graph, said("Ada Quístor", "title", "poet", "d6")) == ["new"]


def test_erasing_clears_the_embedded_stores_files_and_keeps_others(tmp_path):
    with KnowledgeGraph(tmp_path / "kg") as graph:
        add(
            graph, said(ADA, "title", "poet", sentence="Ada Quist keeps a xylophone."), said("Bo Lind", "title", "cook")
        )
        (tmp_path / "kg" / "notes.txt").write_text("mine")
        assert any(b"xylophone" in path.read_bytes() for path in (tmp_path / "kg").iterdir())
        graph.entity_erase(ADA)
        assert asserted(graph) == [("Bo Lind", "title", "cook")]
    assert not any(b"xylophone" in path.read_bytes() for path in (tmp_path / "kg").iterdir())
    assert ([path.name for path in tmp_path.iterdir()], (tmp_path / "kg" / "notes.txt").read_text()) == (["kg"], "mine")


def test_a_store_whose_swap_was_cut_off_is_found_again(tmp_path):
    with KnowledgeGraph(tmp_path / "kg") as graph:
        add(graph, said(ADA, "title", "poet"))
    (tmp_path / "kg").rename(tmp_path / "kg.replaced")
    with KnowledgeGraph(tmp_path / "kg") as graph:
        assert asserted(graph) == [(ADA, "title", "poet")]


def test_the_entity_that_stays_keeps_its_label_and_a_redirect_outlives_both(graph):
    add(graph, said(MARRIED, "title", "poet"), said(ADA, "title", "pilot", "d2"))
    graph.entity_merge(MARRIED, ADA)
    assert asserted(graph) == [(ADA, "title", "pilot"), (ADA, "title", "poet")]
    graph.retract("d1")
    graph.retract("d2")
    assert verdicts(graph, said(MARRIED, "title", "poet", "d3")) == ["new"]


def test_a_split_holds_for_an_edited_article_and_can_still_be_undone(graph):
    add(graph, said(ADA, "employeeOf", "Acme"), said(ADA, "dateOfDeath", "2020", "d2", document_version="1"))
    [split] = graph.entity_split(ADA, documents="d2").decisions
    [edited] = add(graph, said(ADA, "dateOfDeath", "2020", "d2", document_version="2"))
    assert (edited.subject, (ADA, "employeeOf", "Acme") in asserted(graph)) == (split.about, True)
    add(graph, said(ADA, "dateOfDeath", "2020", "d3"))
    graph.undo(split.id)
    assert (asserted(graph), graph.validate()) == ([(ADA, "dateOfDeath", "2020")], [])


def test_moves_of_the_same_names_are_undone_last_first(graph):
    add(graph, said(ADA, "title", "poet"), said(ADA, "title", "mayor", "d2"), said("Bo Lind", "title", "pilot", "d3"))
    [merger] = graph.entity_merge(ADA, "Bo Lind").decisions
    [split] = graph.entity_split("Bo Lind", documents="d2").decisions
    with pytest.raises(InputError, match=f"decision {split.id} has moved"):
        graph.undo(merger.id)


@pytest.mark.parametrize("retracted", [["d1"], ["d1", "d2"]])
def test_undoing_a_merge_takes_a_rejection_back_with_it(graph, retracted):
    first, _ = add(graph, said(ADA, "title", "spy"), said(ADA, "title", "spy", "d2"))
    add(graph, said(ADA, "title", "poet", "d3"), said("Bo Lind", "title", "pilot", "d4"))
    graph.review(reject=first.fact)
    for document in retracted:
        graph.retract(document)
    graph.undo(graph.entity_merge(ADA, "Bo Lind").decisions[0].id)
    later = add(graph, said(ADA, "title", "spy", "d5"), said("Bo Lind", "title", "spy", "d6"))
    assert [outcome.status for outcome in later] == ["rejected", "accepted"]


def test_a_split_takes_a_correction_along_and_parts_organisations_too(graph):
    born, _ = add(graph, said(ADA, "dateOfBirth", "1950"), said(ADA, "employeeOf", "Acme", "d2"))
    add(graph, said(ADA, "employeeOf", "Acme", "d3"))
    graph.review([{"fact": born.fact, "new_value": "1951"}])
    assert graph.entity_split("Acme", documents="d3").changes == {"added": 1}
    [split] = graph.entity_split(ADA, documents="d1").decisions
    assert [fact.value for fact in graph.facts(split.about)] == ["1950", "1951"]


def test_erasing_keeps_decisions_about_others_and_finds_a_surname_of_her_own(graph):
    add(
        graph, said(ADA, "title", "poet"), said("Cy Moe", "title", "judge", "d2", sentence="Judge Moe said Quist lied.")
    )
    [wrong] = add(graph, said("Bo Lind", "employeeOf", "Ada Quist Foundation", "d3"))
    graph.review(reject=wrong.fact)
    graph.entity_erase(ADA)
    add(graph, said("Di Holm", "title", "cook", "d4", sentence="Holm, a cook, knew that Quist lied."))
    assert add(graph, said("Bo Lind", "employeeOf", "Ada Quist Foundation", "d5"))[0].status == "rejected"
    assert "lied" not in str(rows(graph, "SELECT * { GRAPH ?g { ?s ?p ?o } }"))
    with pytest.raises(InputError, match="erased"):
        graph.review([{"fact": wrong.fact, "new_relation": "spouse", "new_value": ADA}])


def test_someone_whose_documents_were_retracted_can_still_be_erased(graph):
    graph.review(reject=add(graph, said(ADA, "causeOfDeath", "overdose"))[0].fact)
    graph.retract("d1")
    graph.entity_erase(ADA)
    assert "overdose" not in str(rows(graph, "SELECT * { GRAPH ?g { ?s ?p ?o } }"))
    with pytest.raises(NotFoundError):
        graph.entity_erase("Ida Quist")
