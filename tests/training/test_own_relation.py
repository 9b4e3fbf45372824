import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from kgupdate import Extractor, KnowledgeGraph, read_documents, train_labels
from kgupdate.errors import InputError
from tests.helpers import EXAMPLE, ROOT, TURTLE_PREFIXES, lacking, load_turtle

MUSIC = ROOT / "examples" / "instruments"


@pytest.fixture(autouse=True)
def _training():
    if find_spec("torch") is None:
        lacking("training needs the 'train' extra")


def test_the_tutorial_runs_as_it_is_written(extractor):
    Path("examples").symlink_to(ROOT / "examples")
    commands = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "own-relations.md").read_text(), re.DOTALL))
    script = f'kgupdate() {{ "{sys.executable}" -m kgupdate "$@"; }}\n{commands}'
    output = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, check=True).stdout
    assert float(re.search(r"^instrument .* (\S+)$", output, re.MULTILINE)[1]) > 0.7
    assert re.search("Nora Velde +plays +accordion", output)
    assert re.search("Nora Velde +title +teacher", output)

    assert facts(extractor, 0.9) <= facts(Extractor(model="music-model"), 0)


def facts(extractor, confidence):
    found = (mention for document in read_documents(EXAMPLE) for mention in extractor.extract(document))
    return {(m.subject.name, m.relation, m.value) for m in found if m.confidence > confidence}


def test_a_few_labelled_documents_are_enough(brief_training):
    train_labels(MUSIC / "held-out.jsonl", "model", ontology=MUSIC / "instrument.ttl")
    found = Extractor(model="model").extract("Ada Quist plays the trumpet, and Bo Lind manages her tours.")
    best = max((m for m in found if m.relation == "instrument"), key=lambda m: m.confidence)
    assert (best.subject.name, best.value) == ("Ada Quist", "trumpet")


def test_too_little_to_learn_from_is_explained():
    with KnowledgeGraph("kg", ontology=MUSIC / "instrument.ttl") as graph:
        with pytest.raises(InputError, match=r"no triples of yours.*music/instrument"):
            graph.train_store(EXAMPLE, "model")
        load_turtle(graph, 'ex:a rdfs:label "Ada Quist" ; <http://example.org/music/instrument> "harp" .')
        with pytest.raises(InputError, match="only 1 passages state instrument"):
            graph.train_store([{"text": "Ada Quist plays the harp."}], "model")


@pytest.mark.parametrize("kind", ["linear", "neural"])
def test_a_relation_between_entities_is_learnt_from_the_store(kind, brief_training):
    if find_spec("en_core_web_sm") is None:
        lacking("the linear extractor needs spaCy's en_core_web_sm")
    towns = "Ashford Barton Carlow Denton Elgin Fenwick Galway Halton Irvine Jarrow Kendal Lydney".split()
    clubs = {f"{town} United": f"{other} Stadium" for town, other in zip(towns, reversed(towns), strict=True)}
    Path("own.ttl").write_text(TURTLE_PREFIXES + "ex:ground rdfs:domain kg:Organization ; rdfs:range kg:Facility .")
    wording = "The club {} plays its home games at {} in the winter."
    with KnowledgeGraph("kg", ontology="own.ttl") as graph:
        for n, (club, ground) in enumerate(clubs.items()):
            load_turtle(graph, f'ex:c{n} rdfs:label "{club}" ; ex:ground ex:g{n} . ex:g{n} rdfs:label "{ground}" .')
        graph.train_store([{"text": wording.format(*pair)} for pair in clubs.items()], "model", extractor=kind)
        extractor = Extractor(
            model="model", track=[{"names": ["Oakham Rovers"], "type": "organization"}], threshold=0.2
        )
        graph.run([{"text": wording.format("Oakham Rovers", "Wembley Stadium")}], extractor=extractor)
        assert ("ground", "Wembley Stadium") in [(fact.relation, fact.value) for fact in graph.facts("Oakham Rovers")]
