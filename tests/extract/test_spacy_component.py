import spacy
from spacy.tokens import Doc

from tests.extract.test_extractor import OBITUARY


def test_spacy_finds_the_component_and_gets_facts_and_spans():
    nlp = spacy.blank("en")
    nlp.add_pipe("kgupdate", config={"track": ["Maud Ellery"]})
    doc = nlp.make_doc(f"🙂 {OBITUARY}")
    doc._.date = "2016-01-14"
    doc = Doc(nlp.vocab).from_bytes(nlp(doc).to_bytes())
    assert {fact["subject_name"] for fact in doc._.facts} == {"Maud Ellery"}
    assert [fact["date"] for fact in doc._.facts if fact["relation"] == "dateOfDeath"] == ["2016-01-11"]
    assert ("causeOfDeath", "pneumonia") in [(span.label_, span.text) for span in doc.spans["facts"]]


def test_an_extractor_takes_a_doc_as_it_is(extractor):
    assert extractor(spacy.blank("en")(""))._.facts == []
