import gzip
import math
from random import Random

import pytest

from kgupdate.errors import InputError
from kgupdate.training.augment import Augmenter
from kgupdate.training.calibration import fit_sigmoid
from kgupdate.training.labels import read_labelled
from tests.helpers import ROOT, json_lines, write_lines

TEXT = "Ada Byrne, the vice president of Acme, spoke."
LABELS = {
    "entities": [{"id": "a", "type": "person", "names": ["Ada Byrne"]}],
    "facts": [{"subject": "a", "relation": "title", "forms": ["vice president"]}],
}


@pytest.fixture
def labelled():
    return read_labelled([write_lines("labels.jsonl", [{"text": TEXT, **LABELS}])])[0]


def test_labels_without_text_take_it_from_their_article():
    path = write_lines("labels.jsonl", [{"article": "n1", "start": 6, "end": 6 + len(TEXT), **LABELS}])
    [found] = read_labelled([path], [write_lines("news.jsonl", [{"id": "n1", "title": "Title", "text": TEXT}])])
    assert found.document.content == TEXT
    with pytest.raises(InputError, match=r"line 1: the text of the article 'n1' is needed"):
        read_labelled([path])


def test_a_fact_about_nobody_is_refused():
    with pytest.raises(InputError, match="the subject 'a' is not among"):
        read_labelled([write_lines("labels.jsonl", [{"text": TEXT, **LABELS, "entities": []}])])


def test_a_varied_document_still_holds_its_names_and_values(labelled):
    others = read_labelled([ROOT / "labels" / "hard-cases.jsonl.gz"])
    augmenter, random = Augmenter(others), Random(0)
    varied = [augmenter.vary(labelled, random) for _ in range(200)]
    assert len({one.document.text for one in varied}) > 20
    for one in varied:
        assert one.document.entities[0].name in one.document.text
        assert one.facts[0].forms[0] in one.document.text


def test_calibration_recovers_a_known_curve():
    random = Random(0)
    scores = [random.uniform(-4, 4) for _ in range(5_000)]
    right = [random.random() < 1 / (1 + math.exp(-0.6 * score - 0.4)) for score in scores]
    assert fit_sigmoid(scores, right) == pytest.approx((0.6, 0.4), abs=0.07)


def test_no_dev_article_is_among_our_labels(labels):
    def records(path):
        return json_lines(gzip.decompress(path.read_bytes()).decode())

    ours = {record["article"] for record in records(ROOT / "labels" / "wikinews.jsonl.gz")}
    assert ours.isdisjoint(record["id"] for record in records(labels / "dev-news.jsonl.gz"))
