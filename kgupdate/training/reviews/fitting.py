"""Fit lessons to examples: logistic regression that starts from the model's own confidence, and is held near it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from kgupdate.extract.lessons import SLOPE, Weights, adjusted
from kgupdate.training.reviews.examples import Example

_PENALTIES = (30.0, 10.0, 3.0, 1.0)
_STEPS = 200
_LEAST_SLOPE = -0.75
"""More confidence must never mean less."""
_FEWEST_SIGHTINGS = 2


def loss(example: Example, weights: Weights) -> float:
    """The log loss: low when the confidence is high for what is right, and low for what is wrong."""
    score = adjusted(example.score, example.features, weights)
    return float(np.logaddexp(0, score) - example.right * score)


def folds(examples: Sequence[Example], count: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """Those to learn from, and those held out. A document's examples resemble each other, and so stay together."""
    parts = defaultdict(list)
    for example in examples:
        parts[int(example.document, 16) % count].append(example)
    for held_out, part in parts.items():
        yield [example for number, others in parts.items() if number != held_out for example in others], part


def fit(examples: Sequence[Example]) -> Weights:
    """With the penalty that does best in cross-validation among these examples."""

    def held_out_loss(penalty: float) -> float:
        fitted = ((_fit(seen, penalty), unseen) for seen, unseen in folds(examples, 3))
        return sum(loss(example, weights) for weights, unseen in fitted for example in unseen)

    return _fit(examples, min(_PENALTIES, key=held_out_loss))


def _fit(examples: Sequence[Example], penalty: float) -> Weights:
    """Accelerated gradient descent on a sparse matrix. A weight's step is the inverse of a bound on its curvature.

    scikit-learn can't start from given scores, and this command must work without an extra.
    """
    if not examples:
        return {}
    sightings = Counter(feature for example in examples for feature in example.features)
    names = [SLOPE, *sorted(feature for feature, count in sightings.items() if count >= _FEWEST_SIGHTINGS)]
    column_of = {name: column for column, name in enumerate(names)}
    cells = [(row, column_of[f]) for row, e in enumerate(examples) for f in (SLOPE, *e.features) if f in column_of]
    rows, columns = np.array(cells).T
    scores, right = np.array([e.score for e in examples]), np.array([e.right for e in examples], dtype=float)
    values = np.where(columns == 0, scores[rows], 1.0)
    row_sizes = np.bincount(rows, np.abs(values))
    steps = 1 / (np.bincount(columns, np.abs(values) * row_sizes[rows]) / 4 + penalty)
    weights = ahead = np.zeros(len(names))
    for step in range(_STEPS):
        errors = (1 + np.tanh((scores + np.bincount(rows, values * ahead[columns])) / 2)) / 2 - right
        moved = ahead - steps * (np.bincount(columns, values * errors[rows]) + penalty * ahead)
        moved[0] = max(moved[0], _LEAST_SLOPE)
        weights, ahead = moved, moved + step / (step + 3) * (moved - weights)
    return dict(zip(names, weights.round(4).tolist(), strict=True))
