from pathlib import Path

import pytest

from kgupdate import KnowledgeGraph, train_vectors
from kgupdate.errors import InputError, ModelError
from kgupdate.novelty.wmd import CONTAINED, OVERLAPPING, Said, WordMover
from tests.helpers import EXAMPLE, asserted, json_lines, kgupdate, said, write_lines

VECTORS = {"film": "1 0", "movie": "0.8 0.6", "ship": "0 1", "star": "-1 0", "the": "0 -1"}


@pytest.fixture
def vectors():
    Path("vectors.txt").write_text(f"{len(VECTORS)} 2\n" + "".join(f"{w} {v}\n" for w, v in VECTORS.items()))
    return "vectors.txt"


@pytest.mark.parametrize(
    ("one", "other", "similarity"),
    [
        (("actor", None), ("English Actor", None), CONTAINED),
        (("actor", None), ("contractor", None), -float("inf")),
        (("Nobel Peace Prize", None), ("Nobel Prize in Physics", None), OVERLAPPING),
        (("star", "The film star"), ("actor", "A movie actor"), -0.2),  # 1 - cos, without "the" or either phrase
        (("a", "film ship"), ("b", "film"), -0.5),  # half of the words move by 1
    ],
)
def test_the_three_steps(vectors, one, other, similarity):
    assert WordMover.from_file(vectors).similarity(Said(*one), Said(*other)) == pytest.approx(similarity)


def test_each_mention_is_compared_with_all_in_the_store_and_stays_where_it_was_put(graph, vectors):
    def verdict(value, sentence):
        line = said("Ada Quist", "title", value, value, sentence=sentence)
        return graph.add([line], novelty="wmd", vectors=vectors).verdicts.most_common(1)[0][0]

    said_in = [("actor", "film"), ("diva", "movie"), ("sailor", "ship"), ("opera diva", None), ("cook", None)]
    assert [verdict(*pair) for pair in said_in] == ["new", "known", "new", "known", "new"]
    graph.retract("cook")
    assert [value for *_, value in asserted(graph)] == ["actor", "sailor"]


def test_a_fact_is_known_from_its_other_end(graph, vectors):
    lines = [said("Ada Quist", "child", "Bo Lind"), said("Bo Lind", "parent", "Ada Quist", "d2")]
    lines.append(said("Bo Lind", "child", "Ada Quist", "d3"))
    assert graph.add(lines, novelty="wmd", vectors=vectors).verdicts == {"new": 2, "known": 1}


@pytest.mark.parametrize("name", ["words.txt", "words.bin", "words.vec.gz"])
def test_vectors_that_one_command_trains_can_be_used(name):
    assert "Wrote vectors" in kgupdate("train", "vectors", EXAMPLE, "--out", name).stdout
    lines = write_lines("found.jsonl", [said("Ada Quist", "title", title, title) for title in ("poet", "lyric poet")])
    added = kgupdate("add", lines, "--novelty", "wmd", "--vectors", name, "--json")
    assert [line["verdict"] for line in json_lines(added.stdout)] == ["new", "known"]


def test_missing_or_wrong_vectors_are_explained():
    Path("wrong.txt").write_text("these are no vectors\nat all\n")
    with KnowledgeGraph("kg") as graph:
        with pytest.raises(InputError, match="kgupdate train vectors"):
            graph.add([], novelty="wmd")
        with pytest.raises(ModelError, match=r"wrong\.txt: no word vectors"):
            graph.add([], novelty="wmd", vectors="wrong.txt")
    with pytest.raises(InputError, match="give more text"):
        train_vectors([{"text": "Too short."}], "out.txt")
