from pathlib import Path

from kgupdate.records import Document, Entity, Mention, Source
from kgupdate.training.evaluation import Band, Evaluation, Score, judge
from kgupdate.training.labels import LabelledDocument, LabelledFact
from tests.extract.test_extractor import OBITUARY
from tests.helpers import kgupdate, write_lines

ADA = Entity("a", "person", ("Ada Byrne",))
VICE_PRESIDENT, PILOT = (LabelledFact("a", "title", (form,)) for form in ("vice president", "pilot"))
LABELLED = LabelledDocument(Document("d", "", entities=(ADA,)), (VICE_PRESIDENT, PILOT))


def judged(confidences):
    mentions = [Mention(Source("d"), ADA, "title", value, confidence=c) for value, c in confidences.items()]
    return list(judge(LABELLED, mentions))


def test_a_mention_is_right_wrong_or_a_repeat():
    judgements = judged({"the Vice President": 1, "president": 0.9, "vice president": 0.8})
    assert [fact for _, fact in judgements] == [VICE_PRESIDENT, None]


def test_the_threshold_moves_the_scores_and_not_the_calibration():
    evaluation = Evaluation([(LABELLED, judged({"vice president": 1, "chef": 0.9, "pilot": 0.25}))], threshold=0.5)
    assert (evaluation.score(), evaluation.missed) == (Score(1, 2, 2), [(LABELLED, PILOT)])
    assert (evaluation.at(0.2).score(), evaluation.score("award")) == (Score(2, 3, 2), Score(0, 0, 0))
    assert evaluation.calibration() == [Band(0.25, 1, 1), Band(0.95, 0.5, 2)]


def test_the_command_lists_errors_and_draws():
    entities = [{"id": "m", "type": "person", "names": ["Maud Ellery"]}]
    facts = [{"subject": "m", "relation": "award", "forms": ["Turner Prize"]}]
    path = write_lines("labels.jsonl", [{"id": "d", "text": OBITUARY, "entities": entities, "facts": facts}])
    report = kgupdate("evaluate", path, "--errors", "--plot", "curve.svg").stdout
    assert "wrong   d  Maud Ellery: causeOfDeath pneumonia" in report
    assert "missed  d  Maud Ellery: award Turner Prize" in report
    assert "Precision against recall" in Path("curve.svg").read_text()
    assert "must end in .png" in kgupdate("evaluate", path, "--plot", "curve.txt", status=1).stderr
