import json
from pathlib import Path
from random import Random

import pytest

from kgupdate import Extractor, KnowledgeGraph
from kgupdate.errors import InputError, ModelError
from kgupdate.extract.lessons import read_lessons, taught
from kgupdate.extract.manifest import Manifest
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.sources.mentions import mention_from_line
from kgupdate.training.reviews.examples import read_examples
from tests.helpers import add, kgupdate, said

SHIPPED = Manifest.read(DEFAULT_MODEL).version
TEXT = "Nora Lind, a pilot, met the spokesman Ivo Brandt."
TITLES = ["pilot", "spokesman"]


@pytest.fixture
def local():
    with KnowledgeGraph("kg") as graph:
        yield graph


def line(number, title, confidence=0.7, model=SHIPPED):
    name = f"Kim {''.join(Random(number).choices('bdfglmnprst', k=8)).title()}"
    return said(name, "title", title, f"d{number}", sentence=f"{name}, a {title}.", confidence=confidence, model=model)


def found(graph, numbers, titles=TITLES, **more):
    """Facts by their title."""
    outcomes = add(graph, *(line(number, titles[number % len(titles)], **more) for number in numbers))
    return {title: [made.fact for made in outcomes if made.mention.value == title] for title in titles}


def review(graph, numbers, **more):
    """To this reviewer, "spokesman" is no title."""
    facts = found(graph, numbers, **more)
    graph.review(accept=facts["pilot"], reject=facts["spokesman"])
    return facts


def confidence(title, before=0.7):
    weights = read_lessons(Path("taught"))[Manifest.read(Path("taught")).version]
    return taught(mention_from_line(line(9999, title, before)), weights).confidence


def test_the_new_model_follows_the_reviewers(graph, extractor):
    review(graph, range(60))
    result = graph.train_reviews("taught")
    assert (result.refusal, result.decisions, result.new_loss < result.old_loss / 2) == (None, 60, True)
    before = {mention.value: mention.confidence for mention in extractor.extract(TEXT)}
    after = {mention.value: mention for mention in Extractor(model="taught", threshold=0).extract(TEXT)}
    assert after["spokesman"].confidence < 0.86 < before["spokesman"]
    assert (after["pilot"].confidence > 0.86, after["pilot"].model) == (True, result.version)
    assert not any("Kim" in path.read_text() or "kim" in path.read_text() for path in Path("taught").glob("[lr]e*"))


def test_decisions_that_teach_nothing_write_nothing(local):
    assert "takes 30 new decisions" in local.train_reviews("taught").refusal
    review(local, range(100, 140), model="another extractor")
    assert local.train_reviews("taught").decisions == 0
    facts = found(local, range(100), ["pilot"])["pilot"]
    local.review(accept=facts[:70])
    assert "one way" in local.train_reviews("taught").refusal
    local.review(reject=facts[70:])  # just what a confidence of 0.7 promised
    assert "not clearly better" in local.train_reviews("taught").refusal
    assert not Path("taught").exists()


def test_rejections_alone_lower_only_what_was_rejected(local):
    found(local, range(400), ["pilot"], confidence=0.92)
    local.review(reject=found(local, range(400, 432), ["spokesman"], confidence=0.92)["spokesman"])
    assert local.train_reviews("taught").refusal is None
    assert confidence("spokesman", 0.92) < 0.5 and confidence("pilot", 0.92) >= 0.92


def test_lessons_from_proposals_leave_sure_facts_sure(local):
    found(local, range(100, 200), ["pilot"], confidence=0.97)
    facts = found(local, range(100), ["pilot"], confidence=0.8)["pilot"]
    local.review(accept=facts[:30], reject=facts[30:])
    assert local.train_reviews("taught").refusal is None
    assert confidence("pilot", 0.8) < 0.5 and confidence("pilot", 0.97) > 0.86


def test_a_second_round_builds_on_the_first(local):
    facts = review(local, range(60))
    first = local.train_reviews("taught")
    again = local.train_reviews("taught")
    assert (again.version, again.unseen) == (first.version, 0)

    local.retract("d1")  # the rejection outlives its mention
    local.undo(facts["pilot"][0])
    later = [line(n, "poet", confidence("poet"), first.version) for n in range(100, 140)]
    local.review(reject=[outcome.fact for outcome in add(local, *later)])
    second = local.train_reviews("taught", model=DEFAULT_MODEL)
    assert (second.refusal, second.decisions, second.unseen) == (None, 99, 40)
    scores = [example.score for example in read_examples(Path("taught"))]
    assert scores == pytest.approx([0.847] * 99, abs=0.01), "the first round's lessons are taken out again"
    assert max(confidence("poet"), confidence("spokesman")) < 0.3 < 0.86 < confidence("pilot")


def test_the_command(local):
    review(local, range(60))
    local.close()
    assert "Wrote the model" in kgupdate("train", "reviews", "--out", "taught").stdout
    assert json.loads(kgupdate("train", "reviews", "--out", "taught", "--json").stdout)["unseen"] == 0
    Path("taught/lessons.json").write_text("[1]")
    with pytest.raises(ModelError, match=r"lessons\.json is damaged"):
        Extractor(model="taught")


def test_it_overwrites_nothing_else(local):
    Path("notes").mkdir()
    Path("notes/mine.txt").touch()
    with pytest.raises(InputError, match="is no model"):
        local.train_reviews("notes")
    Manifest("other", "", []).write(Path("notes"))
    with pytest.raises(InputError, match="holds another model"):
        local.train_reviews("notes", model=DEFAULT_MODEL)
