"""Make a model's confidence mean what it says, and pick its threshold, on documents that it wasn't trained on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kgupdate.extract.extractor import IN_DOUBT, Extractor
from kgupdate.extract.manifest import Manifest
from kgupdate.odds import logit
from kgupdate.training.evaluation import Judgement, score_extractor
from kgupdate.training.labels import LabelledDocument

_THRESHOLDS = [step / 20 for step in range(4, 15)]
_NEWTON_STEPS = 20


def calibrate(folder: Path, documents: Sequence[LabelledDocument]) -> None:
    """Rewrite the model's manifest. Of one with added relations, only those are calibrated."""
    manifest, extractor = Manifest.read(folder), Extractor(model=folder, threshold=0)
    extractor.manifest = raw = replace(manifest, slope=1.0, intercept=0.0, added=dict.fromkeys(manifest.added, (1, 0)))
    # It finds the entities itself, as it does in most runs, unless the labels leave some of them out.
    evaluation = score_extractor(extractor, documents, find_entities=not manifest.added)
    if manifest.added:
        by_relation = {
            name: [j for j in evaluation.judgements if j.mention.relation == name] for name in manifest.added
        }
        calibrated = replace(manifest, added={name: _scaling(judged) for name, judged in by_relation.items()})
    else:
        slope, intercept = _scaling(evaluation.judgements)
        scaled = replace(raw, slope=slope, intercept=intercept)
        best = max(_THRESHOLDS, key=lambda threshold: evaluation.at(threshold).score().f1)
        calibrated = replace(scaled, threshold=scaled.confidence(best))
    calibrated.write(folder)


def _scaling(judgements: Sequence[Judgement]) -> tuple[float, float]:
    """A confidence that a doubt has capped says nothing of the model's score."""
    return platt_scaling([(m.confidence, fact is not None) for m, fact in judgements if m.confidence != IN_DOUBT])


def platt_scaling(outcomes: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """A manifest's slope and intercept, from raw confidences and whether each was right."""
    slope, intercept = fit_sigmoid([logit(confidence) for confidence, _ in outcomes], [right for _, right in outcomes])
    return round(slope, 3), round(intercept, 3)


def fit_sigmoid(scores: Sequence[float], right: Sequence[bool]) -> tuple[float, float]:
    """Logistic regression by Newton's method. With little data it stays near "no change"."""
    features = np.column_stack([scores, np.ones(len(scores))])
    unchanged = np.array([1.0, 0.0])
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (predicted - np.array(right, dtype=float)) + weights - unchanged
        curvature = (features.T * predicted * (1 - predicted)) @ features + np.eye(2)
        weights = weights - np.linalg.solve(curvature, gradient)
    return float(weights[0]), float(weights[1])
