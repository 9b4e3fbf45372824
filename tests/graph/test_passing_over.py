import pytest

from kgupdate.extract.neural import NeuralReader
from kgupdate.graph.intake import unread
from kgupdate.sources.teasers import Teaser
from tests.helpers import asserted, json_lines, kgupdate, write_lines

NAMED = {"id": "a", "text": "Ada Byrne died of cancer."}
UNNAMED = {"id": "a", "text": "Ida Burns died of cancer."}
GERMAN = {"id": "b", "text": "Die Schriftstellerin Ada Byrne ist am Montag in Berlin gestorben, teilte der Verlag mit."}
DEATH = [("Ada Byrne", "causeOfDeath", "cancer")]


def run(graph, *documents):
    return graph.run(documents, track=["Ada Byrne"])


def test_a_document_of_no_concern_reaches_no_model_and_makes_no_revision(graph, monkeypatch):
    monkeypatch.delattr(NeuralReader, "candidates")
    summary = run(graph, UNNAMED, GERMAN)
    assert (summary.documents, summary.untracked, summary.other_language, summary.run) == (0, 1, 1, None)


@pytest.mark.parametrize("looked_up_singly", [0, 2_000])
def test_a_correction_that_drops_the_name_takes_back_the_fact(graph, monkeypatch, looked_up_singly):
    monkeypatch.setattr(unread, "_LOOKED_UP_SINGLY", looked_up_singly)
    run(graph, NAMED)
    assert asserted(graph) == DEATH
    run(graph, UNNAMED)
    run(graph, NAMED)
    assert asserted(graph) == []


@pytest.mark.parametrize(("versions", "facts"), [((UNNAMED, NAMED), DEATH), ((NAMED, UNNAMED), [])])
def test_the_last_version_in_a_file_stands_however_often_it_is_run(graph, versions, facts):
    for _ in range(2):
        run(graph, *versions)
        assert asserted(graph) == facts


def test_an_old_file_that_names_no_one_leaves_a_later_version_alone(graph):
    for version in (UNNAMED, NAMED, UNNAMED):
        run(graph, version)
    assert asserted(graph) == DEATH
    graph.run([UNNAMED], track=["Ada Byrne", "Bo Lind"])
    run(graph, NAMED | {"date": "2026-03-02"})
    run(graph, {"id": "a", "text": "A novelist is ill.", "date": "2026-03-01"})
    assert (asserted(graph), graph.validate()) == (DEATH, [])


def test_both_commands_count_other_languages():
    news = write_lines("news.jsonl", [NAMED, GERMAN])
    extracted = kgupdate("extract", news)
    assert {line["document"] for line in json_lines(extracted.stdout)} == {"a"}
    assert "Skipped 1 document in another language" in extracted.stderr
    assert "1 skipped as not English" in kgupdate("run", news).stdout


@pytest.mark.parametrize("at_once", [True, False])
def test_a_summary_gives_way_to_its_article_in_either_order(graph, at_once):
    summary = Teaser("a", "Ada Byrne died of pneumonia.")
    documents = [summary, NAMED, Teaser("a", "Ada Byrne is remembered.")]
    for group in [documents] if at_once else zip(documents):
        graph.run(group)
    assert asserted(graph) == DEATH


@pytest.mark.parametrize("at_once", [True, False])
def test_two_spreadsheets_that_count_from_one_keep_their_facts_and_can_be_corrected(graph, at_once):
    january, february = NAMED | {"id": 1, "title": "Obituary"}, UNNAMED | {"id": 1, "title": "A loss to science"}
    for group in [[january, february]] if at_once else [[january], [february]]:
        graph.run(group)
    assert asserted(graph) == [*DEATH, ("Ida Burns", "causeOfDeath", "cancer")]
    graph.run([january, february | {"text": "Ida Burns died of pneumonia."}])
    assert asserted(graph) == [*DEATH, ("Ida Burns", "causeOfDeath", "pneumonia")]


def test_a_tracked_company_learns_the_role_of_its_untracked_leader(graph):
    graph.run([{"text": "Marcus Adeyemi, the chairman of Meridale Holdings, spoke."}], track=["Meridale Holdings"])
    assert [(fact.value, fact.qualifier) for fact in graph.facts("Meridale Holdings")] == [
        ("Marcus Adeyemi", "chairman")
    ]
