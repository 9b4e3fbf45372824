import pytest

from kgupdate import Entity
from kgupdate.extract.candidate import Candidate
from kgupdate.extract.edges import mend_value
from kgupdate.extract.reconcile import reconcile
from kgupdate.extract.words import Words
from kgupdate.ontology import relation_named

ADA, BO = (Entity(name, "person", (name,)) for name in ("Ada", "Bo"))


def span_of(words, part):
    return words.covering(words.text.index(part), words.text.index(part) + len(part))


@pytest.mark.parametrize(
    ("text", "rough", "value"),
    [
        ("She is a pin-up model.", "a pin", "pin-up"),
        ("Born in Ohio, U.S.A. in May", "Ohio, U", "Ohio, U.S.A"),
        ("An ex-boxer from a Leeds-based club", "boxer", "boxer"),
        ("An ex-boxer from a Leeds-based club", "Leeds", "Leeds"),
        ("It lies in Leeds.\nMore", "Leeds.\n", "Leeds"),
        ("mayor of Leeds - a city", "mayor of", "mayor"),
    ],
)
def test_the_edges_of_a_value(text, rough, value):
    words = Words.from_text(text)
    assert words.written(mend_value(span_of(words, rough), words)) == value


def reconciled(text, *stated):
    words = Words.from_text(text)
    candidates = [
        Candidate(subject, relation_named(relation), span_of(words, value), {"Ada": ADA, "Bo": BO}.get(value), score, 0)
        for subject, relation, value, score in stated
    ]
    return [round(candidate.score, 2) for candidate in reconcile(candidates, words)]


@pytest.mark.parametrize(("title", "scores"), [("actor", [0.9, 0.27]), ("actors", [0.9, 0.6])])
def test_only_a_plural_is_shared(title, scores):
    assert reconciled(title, (ADA, "title", title, 0.9), (BO, "title", title, 0.6)) == scores


def test_a_second_birthplace_loses_unless_it_is_the_first_said_more_finely():
    places = {"Leeds": 0.9, "York": 0.6, "east Leeds": 0.6}
    stated = [(ADA, "placeOfBirth", place, score) for place, score in places.items()]
    assert reconciled("Leeds York east Leeds", *stated) == [0.9, 0.27, 0.6]


def test_both_ends_of_a_fact_get_one_score():
    assert reconciled("Ada Bo", (ADA, "child", "Bo", 0.9), (BO, "parent", "Ada", 0.5)) == [0.7, 0.7]
    assert reconciled("Ada Bo", (ADA, "child", "Bo", 0.9)) == [0.45]
