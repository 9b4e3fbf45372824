"""Fit the two linear classifiers, and write them as a model folder."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier

from kgupdate.entities.text import lower_words
from kgupdate.errors import InputError
from kgupdate.extract.linear.classifiers import UNRELATED, WEIGHTS, Classifiers, normalised_sigmoids
from kgupdate.extract.linear.syntax import PIPELINE
from kgupdate.extract.manifest import Manifest
from kgupdate.records import digest
from kgupdate.training.linear_examples import Example

_PAPERS_THRESHOLD = 0.22
_THRESHOLD_WITH_UNRELATED = 0.4
"""The best on news, for a model with a class for unrelated phrases. The paper has no such class."""
MAX_EXAMPLES = 300_000
"""About as many as the paper had. It bounds the memory of fitting."""
_FOLDS = 5
_STRENGTHS = (0.3, 1, 3, 10)
_CROSS_VALIDATED = 4_000
_PER_CLASS = 5_000
"""Infoboxes are mostly about births and clubs. Uncapped, those would drown what the news is about."""
_MIN_FEATURE_COUNT = 2


def fit_linear(
    examples: Sequence[Example], values: Iterable[tuple[str, str]], vectors: KeyedVectors, out: Path
) -> None:
    """`values` are relations with a value of each, for the phrase classifier. The examples come in random order."""
    examples = examples[:MAX_EXAMPLES]
    counts = Counter(example.relation for example in examples)
    classes = sorted(relation for relation, count in counts.items() if count >= _FOLDS)
    if len(classes) < 2 or classes == [UNRELATED]:
        found = ", ".join(f"{count} of {relation}" for relation, count in counts.most_common()) or "none"
        raise InputError(f"too few sentences hold both ends of a fact: {found}. It takes {_FOLDS} each of two classes")
    examples = [examples[row] for row in _capped([example.relation for example in examples], classes)]

    features, rows = _feature_matrix(examples)
    weights, intercepts = _one_vs_rest(rows, [example.relation for example in examples], classes)
    if len({*classes} - {UNRELATED}) == 1:  # a lone relation needs something to be told from
        values = chain(values, ((UNRELATED, example.value) for example in examples if example.relation == UNRELATED))
    by_word = _word_probabilities(values, vectors, classes)
    Classifiers(
        features=features,
        weights=weights.astype(np.float16),
        intercepts=intercepts.astype(np.float32),
        words=np.frombuffer(" ".join(vectors.index_to_key).encode(), dtype=np.uint8),
        word_classes=by_word.argmax(axis=1).astype(np.int16),
        word_probabilities=by_word.max(axis=1).astype(np.float16),
    ).write(out)
    version = f"linear-{digest((out / WEIGHTS).read_bytes())[:10]}"
    threshold = _THRESHOLD_WITH_UNRELATED if UNRELATED in classes else _PAPERS_THRESHOLD
    Manifest(version, PIPELINE, classes, threshold=threshold, extractor="linear").write(out)


def _capped(labels: Sequence[str], classes: list[str]) -> list[int]:
    """The positions of the first few thousand of each class, or as in the paper of all."""
    limit = _PER_CLASS if UNRELATED in classes else MAX_EXAMPLES
    taken, positions = Counter[str](), []
    for position, label in enumerate(labels):
        taken[label] += 1
        if label in classes and taken[label] <= limit:
            positions.append(position)
    return positions


def _feature_matrix(examples: Sequence[Example]) -> tuple[NDArray[np.uint32], csr_matrix]:
    hashes = np.fromiter(chain.from_iterable(example.features for example in examples), dtype=np.uint32)
    features, columns, counts = np.unique(hashes, return_inverse=True, return_counts=True)
    starts = np.cumsum([0, *(len(example.features) for example in examples)])
    recurring = counts >= min(_MIN_FEATURE_COUNT, counts.max())
    return features[recurring], csr_matrix((np.ones(len(columns)), columns, starts))[:, recurring]


def _word_probabilities(values: Iterable[tuple[str, str]], vectors: KeyedVectors, classes: list[str]) -> NDArray[Any]:
    """One example for each word of a value."""
    words = [(word, r) for r, value in values if r in classes for word in lower_words(value) if word in vectors]
    if len({relation for _, relation in words}) < 2:
        return np.zeros((len(vectors), len(classes)))
    Random(0).shuffle(words)
    chosen = _capped([relation for _, relation in words], classes)
    unit = vectors.get_normed_vectors()
    rows = unit[[vectors.key_to_index[words[i][0]] for i in chosen]]
    weights, intercepts = _one_vs_rest(rows, [words[i][1] for i in chosen], classes)
    return normalised_sigmoids(unit @ weights + intercepts)


def _one_vs_rest(rows: Any, labels: Sequence[str], classes: list[str]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Logistic regression, with its strength of regularisation from cross-validation on a sample."""
    targets = np.array(labels)
    search = GridSearchCV(
        OneVsRestClassifier(LogisticRegression(solver="liblinear")),
        {"estimator__C": _STRENGTHS},
        cv=KFold(min(_FOLDS, len(targets)), shuffle=True, random_state=0),
        refit=False,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a rare class may be missing from a fold
        strength = search.fit(rows[:_CROSS_VALIDATED], targets[:_CROSS_VALIDATED]).best_params_["estimator__C"]
    weights, intercepts = np.zeros((rows.shape[1], len(classes))), np.full(len(classes), -30.0)
    for column, name in enumerate(classes):
        if name in targets:
            fitted = LogisticRegression(solver="liblinear", C=strength, random_state=0).fit(rows, targets == name)
            weights[:, column], intercepts[column] = fitted.coef_[0], fitted.intercept_[0]
    return weights, intercepts
