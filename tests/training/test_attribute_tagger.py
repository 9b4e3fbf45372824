from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from kgupdate.attributes.extractor import AttributeExtractor
from kgupdate.records import Document
from kgupdate.training.attributes.corpus import texts_apart_from
from kgupdate.training.attributes.labels import LabelledText, Statement
from tests.attributes.conftest import require, said
from tests.helpers import lacking

TOWNS = [("Alton", "1200"), ("Bedford", "87000"), ("Clare", "300"), ("Dover", "41000")]


@pytest.fixture
def labelled():
    if find_spec("torch") is None:
        lacking("training needs the 'train' extra")
    require("en", "patterns")
    return [
        LabelledText(
            Document(town, f"They say {town} has a population of {size}."), [Statement(town, "population", size)]
        )
        for town, size in TOWNS
    ]


@pytest.mark.parametrize("cpu", ["this", "without bfloat16"])
def test_a_tagger_learns_its_labels(labelled, monkeypatch, cpu):
    import torch

    from kgupdate.training.attributes import tagger

    if cpu != "this":
        forward = torch.nn.LSTM.forward

        def in_full_precision(*given):
            assert not torch.is_autocast_enabled("cpu")
            return forward(*given)

        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
        monkeypatch.setattr(torch.nn.LSTM, "forward", in_full_precision)
    monkeypatch.setitem(tagger._EFFORT, "en", (1, 1, 30))
    tagger.train_tagger("en", labelled, ["The rain in Essex went on for the whole of the week."], Path("model"))
    tagger.calibrate("en", Path("model"), labelled)
    extractor = AttributeExtractor("en", model="model")
    assert [said(extractor.extract(text.document)) for text in labelled] == [text.statements for text in labelled]


@pytest.mark.usefixtures("labelled")
def test_varied_passages_keep_their_triples():
    from kgupdate.training.attributes.material import Lexicon, Passage
    from kgupdate.training.attributes.varying import Varier

    def passage(*terms):
        ends = np.cumsum([1, *map(len, terms)])
        words = np.array([0, *(word for term in terms for word in term), 1])
        return Passage(words, np.ones_like(words), np.stack([ends[:-1], ends[1:] - 1], 1)[None], np.ones((1, 2)))

    terms = [([2], [3, 4], [5]), ([6, 7, 8], [9], [10, 11])]
    passages, random = [passage(*triple) for triple in terms], np.random.default_rng(0)
    vary = Varier(Lexicon(12, np.zeros((12, 1), dtype=int), *[None] * 4), passages)
    varied = [vary(passages[0], random) for _ in range(50)]
    for role, expected in enumerate(zip(*terms, strict=True)):
        found = {tuple(each.words[each.spans[0, role, 0] : each.spans[0, role, 1] + 1]) for each in varied}
        assert found == set(map(tuple, expected))


def test_held_out_text_is_left_out():
    quoted = "This long sentence is one that the model will be measured on."
    documents = [Document("a", "Its own article."), Document("b", f"Kept.\nShe said: {quoted}")]
    assert list(texts_apart_from(documents, [Document("a.p1", quoted)], "en")) == ["Kept."]
