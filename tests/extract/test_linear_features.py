from importlib.util import find_spec

import numpy as np
import pytest

from kgupdate.extract.linear import context, syntax
from kgupdate.extract.linear.classifiers import Classifiers
from tests.helpers import lacking


@pytest.fixture
def sentence():
    if find_spec("en_core_web_sm") is None:
        lacking("the linear extractor needs spaCy's en_core_web_sm")
    with syntax.parsed(["British actor Alan Rickman died of cancer yesterday."]) as [parse]:
        yield parse


def test_the_features_of_the_papers_example(sentence):
    found = set(context.features(sentence[2:4], "person", sentence[6:7]))
    path = "PERSON* ↑nsubj died ↓prep of ↓pobj OBJECT"
    assert found >= {
        "PERSON* died/VBD of/IN OBJECT",
        "1: actor/NN PERSON* died/VBD of/IN OBJECT yesterday/NN",
        "2: british/JJ actor/NN PERSON* died/VBD of/IN OBJECT yesterday/NN ./.",
        path,
        f"↓compound actor | {path}",
    }


def test_the_candidates_are_named_entities_and_noun_phrases(sentence):
    assert {phrase.text for phrase in syntax.phrases(sentence)} >= {
        "British actor",
        "Alan Rickman",
        "cancer",
        "yesterday",
    }


def test_a_phrase_counts_each_word_for_its_best_class_alone():
    words = np.frombuffer(b"lung cancer actor", dtype=np.uint8)
    classifiers = Classifiers(np.array([7]), np.array([[2, -2]]), np.zeros(2), words, [0, 0, 1], [0.5, 0.9, 0.8])
    assert classifiers.of_phrase("Lung cancer actor unheard").tolist() == pytest.approx([0.35, 0.2])
    assert classifiers.of_context([7, 8]).tolist() == pytest.approx([0.881, 0.119], abs=0.001)
