"""The model behind `likeness`: logistic regression over `features`, with a small table of word vectors."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from kgupdate.novelty import features
from kgupdate.novelty.features import Features, Wording
from kgupdate.novelty.likeness import UNSURE
from kgupdate.novelty.phrases import Phrase
from kgupdate.odds import sigmoid

HEAD_WEIGHT = 2
_SURE_BY_VECTORS_ALONE = 0.85
"""A nurse lies near a doctor, and is none."""

Weights = Mapping[str, Mapping[str, float]]
"""For each kind of value, the weight of each feature."""


class LikenessModel:
    def __init__(self, words: Sequence[str], vectors: NDArray[np.int8], weights: Weights) -> None:
        self.words, self.vectors, self.weights = words, vectors, weights
        self._rows = {word: row for row, word in enumerate(words)}
        self._direction = lru_cache(maxsize=20_000)(self._unit_vector)

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(str(stored["words"]).split(), stored["vectors"], json.loads(str(stored["weights"])))

    def write(self, path: Path) -> None:
        np.savez_compressed(path, words=" ".join(self.words), vectors=self.vectors, weights=json.dumps(self.weights))

    def features(self, new: Wording, known: Wording, rivals: int) -> Features | None:
        """`rivals` counts the known facts that it could repeat. None where the two can't be one fact."""
        kind = new.claim.relation.kind
        if kind == "entity":
            found = features.of_bodies(new.claim, known.claim)
        else:
            found = features.of_phrases(new, known, self._similarity) if kind == "phrase" else None
        return found and found | {"rivals": math.log(rivals), "bias": 1}

    def chance(self, new: Wording, known: Wording, rivals: int) -> float | None:
        found = self.features(new, known, rivals)
        if found is None:
            return None
        weights = self.weights[new.claim.relation.kind]
        chance = sigmoid(sum(weights[name] * value for name, value in found.items()))
        by_vectors_alone = "similarity" in found and not any(found[name] for name in features.CORROBORATING)
        needs_review = found.get(features.SPECIALITIES) or (by_vectors_alone and chance < _SURE_BY_VECTORS_ALONE)
        return min(chance, UNSURE) if needs_review else chance

    def _similarity(self, one: Phrase, other: Phrase) -> float:
        return round(float(self._direction(one) @ self._direction(other)), 4)

    def _unit_vector(self, phrase: Phrase) -> NDArray[np.float64]:
        total = np.zeros(self.vectors.shape[1])
        for word in phrase.words & self._rows.keys():
            total += self.vectors[self._rows[word]].astype(float) * (HEAD_WEIGHT if word == phrase.head else 1)
        return total / (float(np.linalg.norm(total)) or 1)
