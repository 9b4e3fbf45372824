"""Make a model's confidence mean what it says, and pick its threshold, on documents that it wasn't trained on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from kgupdate.extract.extractor import Extractor
from kgupdate.extract.manifest import Manifest, logit
from kgupdate.training.evaluation import score_extractor
from kgupdate.training.labels import LabelledDocument

_THRESHOLDS = [step / 20 for step in range(4, 15)]
_NEWTON_STEPS = 20


def calibrate(folder: Path, documents: Sequence[LabelledDocument], workers: int = 1) -> Manifest:
    """Rewrite the model's manifest. It finds the entities itself here, as it does in most runs."""
    raw = replace(Manifest.read(folder), slope=1.0, intercept=0.0)
    extractor = Extractor(model=folder, threshold=0)
    extractor.manifest = raw
    evaluation = score_extractor(extractor, documents, find_entities=True, workers=workers)
    scores = [logit(mention.confidence) for mention, _ in evaluation.judgements]
    slope, intercept = fit_sigmoid(scores, [fact is not None for _, fact in evaluation.judgements])
    scaled = replace(raw, slope=round(slope, 3), intercept=round(intercept, 3))
    best = max(_THRESHOLDS, key=lambda threshold: evaluation.at(threshold).score().f1)
    calibrated = replace(scaled, threshold=scaled.confidence(best))
    calibrated.write(folder)
    return calibrated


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
