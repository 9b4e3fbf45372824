"""The shipped model, on texts that it was not trained on."""

import json
import shutil
from dataclasses import replace

import pytest

from kgupdate import Document, Entity, Extractor, evaluate, read_documents
from kgupdate.errors import ModelError
from kgupdate.extract.parallel import read_all
from tests.helpers import EXAMPLE

OBITUARY = "British sculptor Maud Ellery died of pneumonia on Monday. She was married to Tomas Brandt."
FILLER = "The weather was mild that spring, and the harvest in the valley came in early. "


def facts(mentions):
    return {(mention.subject.name, mention.relation, mention.date or mention.value) for mention in mentions}


def test_it_finds_the_entities_and_resolves_dates_against_the_document(extractor):
    assert facts(extractor.extract(Document("d", OBITUARY, date="2016-01-14"))) >= {
        ("Maud Ellery", "causeOfDeath", "pneumonia"),
        ("Maud Ellery", "dateOfDeath", "2016-01-11"),
        ("Maud Ellery", "nationality", "British"),
        ("Maud Ellery", "spouse", "Tomas Brandt"),
        ("Tomas Brandt", "spouse", "Maud Ellery"),
    }


def test_a_quote_goes_on_to_the_sentence_that_names_the_subject(extractor):
    text = "Brightwater Ferries plans to shut down in May. Oona Castellan, the company's chief executive, said so."
    assert [m.sentence for m in extractor.extract(text) if m.relation == "employeeOf"] == [text]


def test_an_undated_document_is_not_resolved_against_today(extractor):
    [death] = [mention for mention in extractor.extract(OBITUARY) if mention.relation == "dateOfDeath"]
    assert (death.value, death.date) == ("Monday", None)


def test_given_entities_are_the_only_subjects_and_keep_their_ids(extractor):
    document = Document("d", OBITUARY, entities=(Entity("e7", "person", ("Tomas Brandt",)),))
    assert [(m.subject.id, m.relation, m.value) for m in extractor.extract(document)] == [
        ("e7", "spouse", "Maud Ellery")
    ]
    assert extractor.extract(replace(document, entities=())) == []


def test_a_tracked_name_is_followed_to_its_short_form_and_not_into_another_name():
    extractor = Extractor(track=["Maud Ellery", "Harland"])
    text = "Maud Ellery spoke first. Ellery was born in Leeds. Harland Vickers, a Welsh poet, was born in Cardiff."
    assert facts(extractor.extract(text)) == {("Maud Ellery", "placeOfBirth", "Leeds")}


def test_what_has_ended_is_marked(extractor):
    text = "Ivo Marsh has resigned as chairman of Norvane Steel. Norvane Steel spokesman Luc Perrin thanked him."
    ended = {(m.subject.name, m.ended) for m in extractor.extract(text) if m.relation == "employeeOf"}
    assert ended == {("Ivo Marsh", True), ("Luc Perrin", False)}


def test_offsets_count_code_points_in_title_and_text(extractor):
    document = Document("d", f"🙂 Café.\r\n\r\n{OBITUARY}\r\n", title="İzmir 🙂 mourns")
    mentions = extractor.extract(document)
    assert len(mentions) > 3
    for mention in mentions:
        assert f"{document.title}\n{document.text}"[mention.start : mention.end] == mention.value
        assert document.content[mention.sentence_start :].startswith(mention.sentence)


def test_a_fact_is_found_at_the_end_of_a_very_long_article(extractor):
    mentions = extractor.extract(FILLER * 500 + OBITUARY)
    assert ("Maud Ellery", "causeOfDeath", "pneumonia") in facts(mentions)


@pytest.mark.parametrize("referring", ["She", "The sculptor"])
def test_a_reference_holds_across_a_long_gap(extractor, referring):
    text = f"Maud Ellery is a sculptor. {FILLER * 30}{referring} was born in Leeds."
    assert ("Maud Ellery", "placeOfBirth", "Leeds") in facts(extractor.extract(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Maud Ellery is not the chief executive of Norvane Steel, and never worked there.", set()),
        ("Maud Ellery and Norvane Steel were both named in the report.", set()),
        ("Reports that Maud Ellery died on Monday are false.", set()),
        ("Maud Ellery, who wrote about the floods of 1953, died on Monday.", {("dateOfDeath", "monday")}),
        (
            "Maud Ellery has died. Fans left flowers. The star had been suffering from cancer.",
            {("causeOfDeath", "cancer")},
        ),
        ("MAUD ELLERY WAS BORN IN LEEDS.", {("placeOfBirth", "leeds")}),
        ("maud ellery was born in leeds.", {("placeOfBirth", "leeds")}),
    ],
)
def test_only_what_is_stated_is_found(extractor, text, expected):
    assert {(mention.relation, mention.value.lower()) for mention in extractor.extract(text)} == expected


def test_an_ex_husband_is_no_spouse_now(extractor):
    mentions = extractor.extract("Maud Ellery and her ex-husband Tomas Brandt attended the opening.")
    assert {(mention.relation, mention.ended) for mention in mentions} == {("spouse", True)}


def test_a_further_sentence_changes_no_subject(extractor):
    longer = facts(extractor.extract(f"Ivo Marsh opened the gallery. {OBITUARY} Luc Perrin sent flowers."))
    assert longer == facts(extractor.extract(OBITUARY))


def test_a_birth_name_is_no_second_person(extractor):
    mentions = extractor.extract("Maud Ellery is a sculptor. She was born Edith Cole in Leeds.")
    assert {mention.subject.name for mention in mentions} == {"Maud Ellery"}
    assert ("Maud Ellery", "placeOfBirth", "Leeds") in facts(mentions)


def test_nobody_is_their_own_relative():
    mentions = Extractor(threshold=0).extract("Ivo Marsh is the son of Ivo Marsh. Marsh married Marsh.")
    assert [m for m in mentions if m.object == m.subject] == []


@pytest.mark.parametrize(
    "text", ["", " \n", "!" * 3_000, "x" * 3_000, "Der Bildhauer Hans Weber ist am Montag an Krebs in Bonn gestorben."]
)
def test_text_without_english_facts_gives_none(extractor, text):
    assert extractor.extract(text) == []


def test_workers_give_the_same_readings_in_the_same_order(extractor):
    documents = [replace(d, id=f"{d.id}-{n}") for n in range(30) for d in read_documents(EXAMPLE)]
    alone = {reading.source.title: facts(reading.mentions) for reading in read_all(extractor.read, documents[:4])}
    readings = list(read_all(extractor.read, documents, workers=2))
    assert [(r.source.id, facts(r.mentions)) for r in readings] == [(d.id, alone[d.title]) for d in documents]


def test_a_bad_model_folder_names_its_cause(extractor, tmp_path):
    with pytest.raises(ModelError, match="not a model folder"):
        Extractor(model=tmp_path)
    shutil.copy(extractor.folder / "model.json", tmp_path)
    with pytest.raises(ModelError, match="the model is damaged"):
        Extractor(model=tmp_path).extract(OBITUARY)
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="needs a later kgupdate"):
        Extractor(model=tmp_path)


def test_accuracy_on_news(labels):
    assert evaluate(labels / "dev-news.jsonl.gz", workers=2).score().f1 >= 0.74


def test_a_prize_that_was_won_in_two_years_is_found_twice(extractor):
    text = "Ada Byrne won the Booker Prize in 2004. After a long silence, Byrne won the Booker Prize in 2019."
    assert [m.value for m in extractor.extract(text) if m.relation == "award"] == ["Booker Prize"] * 2


def test_a_fact_that_a_pronoun_states_is_quoted_with_that_sentence_from_both_ends(extractor):
    text = "Ingrid Solvang was born in 1941. She is survived by her husband, Henrik Dahlgren."
    quotes = {m.subject.name: m.sentence for m in extractor.extract(text) if m.relation == "spouse"}
    assert quotes == {"Henrik Dahlgren": text, "Ingrid Solvang": text.partition(". ")[2]}


def test_a_few_tags_do_not_make_prose_pass_for_code(extractor):
    document = Document("a", "Ada Byrne died of cancer.", title="<b>Poet dies</b>")
    assert "cancer" in [mention.value for mention in extractor.extract(document)]
