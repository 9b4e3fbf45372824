"""What users have stored must open in every later version. These files are never made again; a new format adds its own.

`store-1` is an embedded store's folder and its backup. `model-2` was trained from random weights on toy sentences.
`linear-2` was trained on an invented dump, and `taught-2` is that model after reviews in which lawyers were rejected.
"""

import tarfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from kgupdate import Document, Extractor, KnowledgeGraph
from kgupdate.sources.tracked import read_tracked
from kgupdate.training.reviews.examples import read_examples
from kgupdate.watch.bookmarks import Bookmark
from tests.helpers import add, lacking, said, verdicts

HERE = Path(__file__).parent
ADA = "Ada Quist"


def known(graph, name):
    return [(fact.relation_label, fact.value, fact.status, fact.in_force) for fact in graph.facts(name)]


def check_store_1(graph):
    assert known(graph, ADA) == [
        ("award", "Borealis Prize", "accepted", True),
        ("date of birth", "1970", "rejected", True),
        ("date of birth", "1971-05-04", "accepted", True),
        ("employee of", "Acme", "accepted", False),
        ("residence", "Bergen", "proposed", True),
        ("spouse", "Bo Lind", "accepted", True),
        ("title", "poet", "accepted", True),
        ("title", "thief", "rejected", True),
    ]
    assert known(graph, "Tarn Tower") == [("height", "about 310 m", "accepted", True)]
    assert ("title", "cook", "accepted", True) in known(graph, "http://example.org/bo")
    decisions = {made.action: made.id for made in graph.decisions() if made.reviewer == "Kim"}
    assert list(decisions) == ["accepted", "rejected", "corrected", "merged", "erased"]
    bookmark = Bookmark(graph.store, "http://127.0.0.1:8765/feed.xml")
    assert (len(bookmark.seen), bookmark.state["modified"]) == (1, "Sat, 02 Jan 2027 11:53:29 GMT")

    assert verdicts(graph, said("Tarn Tower", "attribute/height", "310 m", "d8", subject_type="facility")) != ["new"]
    assert add(graph, said("Adelheid Kvist", "title", "thief", "d9"))[0].status == "rejected"
    assert add(graph, said("Eve Falk", "title", "judge", "d10")) == []
    graph.undo(decisions["merged"])
    graph.retract("d4")
    assert known(graph, "https://data.example.com/entity/adelheid-kvist-d6ec1c6b8a")[0][1] == "Borealis Prize"
    assert ("employee of", "Acme", "accepted", True) in known(graph, ADA)
    assert graph.validate() == []


def test_the_folder_of_a_store_of_format_1():
    with tarfile.open(HERE / "store-1.tar.xz") as packed:
        Path("kg").mkdir()
        for member in filter(tarfile.TarInfo.isfile, packed):
            Path(member.name).write_bytes(packed.extractfile(member).read())
    with KnowledgeGraph("kg", create=False) as graph:
        check_store_1(graph)


def test_the_backup_of_a_store_of_format_1(graph):
    graph.load(HERE / "store-1.nq.xz")
    check_store_1(graph)


@pytest.mark.parametrize(("job", "confidence"), [("pilot", 0.24), ("judge", 0.23)])
def test_a_model_of_format_2(job, confidence):
    extractor = Extractor(model=HERE / "model-2", track=[{"type": "person", "names": ["Paul Stone"]}], threshold=0.15)
    [mention] = extractor.extract(Document("a", f"Paul Stone works as a {job} here."))
    assert (mention.relation, mention.value, mention.model) == ("title", job, "neural-d129743a4d")
    assert mention.confidence == pytest.approx(confidence, abs=0.04)


@pytest.mark.parametrize(
    ("model", "job", "confidence"),
    [
        ("linear-2", "painter", 0.49),
        ("linear-2", "lawyer", 0.48),
        ("taught-2", "painter", 0.84),
        ("taught-2", "lawyer", 0.09),
    ],
)
def test_a_linear_and_a_taught_model_of_format_2(model, job, confidence):
    if find_spec("en_core_web_sm") is None:
        lacking("the linear extractor needs spaCy's en_core_web_sm")
    extractor = Extractor(model=HERE / model, threshold=0)
    [mention] = extractor.extract(f"Oscar Reed was an English {job} from a small town.")
    assert (mention.relation, mention.value) == ("title", f"English {job}")
    assert mention.confidence == pytest.approx(confidence, abs=0.04)


def test_what_else_those_models_hold():
    assert ("Anna Marsh", "Annie Marsh") in [one.names for one in read_tracked(HERE / "linear-2" / "aliases.jsonl.gz")]
    assert sorted(example.right for example in read_examples(HERE / "taught-2")) == [0] * 16 + [1] * 16
