"""The two classifiers, as plain arrays. Their files hold numbers and words, and nothing that could run."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from kgupdate.entities.text import lower_words
from kgupdate.errors import ModelError

WEIGHTS = "linear.npz"
UNRELATED = "unrelated"
"""The class of a phrase that is no value at all. The paper has none."""

Probabilities = NDArray[np.float64]


def normalised_sigmoids(scores: NDArray[np.floating]) -> Probabilities:
    """One-vs-rest scores, made to sum to 1."""
    sigmoids = 1 / (1 + np.exp(-scores.astype(float).clip(-30, 30)))
    normalised: Probabilities = sigmoids / sigmoids.sum(axis=-1, keepdims=True)
    return normalised


@dataclass(frozen=True)
class Classifiers:
    features: NDArray[np.uint32]
    """The hashes of the context's features, in order."""
    weights: NDArray[np.float16]
    """By feature and class."""
    intercepts: NDArray[np.float32]
    words: NDArray[np.uint8]
    """The words that have a vector, as one UTF-8 text."""
    word_classes: NDArray[np.int16]
    word_probabilities: NDArray[np.float16]
    """Each word's best class, and its probability, are all that the phrase classifier needs."""

    @classmethod
    def read(cls, folder: Path, classes: int) -> Self:
        try:
            with np.load(folder / WEIGHTS, allow_pickle=False) as stored:
                read = cls(**{field.name: stored[field.name] for field in fields(cls)})
            if read.weights.shape != (len(read.features), classes) or len(read._rows) != len(read.word_classes):
                raise ValueError("its parts don't fit together")
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise ModelError(f"{folder / WEIGHTS}: the model is damaged: {error}") from None
        return read

    def write(self, folder: Path) -> None:
        np.savez_compressed(folder / WEIGHTS, **{field.name: getattr(self, field.name) for field in fields(self)})

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words.tobytes().decode().split())}

    def of_context(self, hashes: Sequence[int]) -> Probabilities:
        wanted = np.array(hashes, dtype=np.uint32)
        rows = np.searchsorted(self.features, wanted).clip(max=len(self.features) - 1)
        known = rows[self.features[rows] == wanted]
        return normalised_sigmoids(self.weights[known].sum(axis=0, dtype=np.float32) + self.intercepts)

    def of_phrase(self, phrase: str) -> Probabilities:
        """For each class, the sum of P(class | word) where it is the word's best, over the number of words."""
        words, total = lower_words(phrase), np.zeros(len(self.intercepts))
        for row in (self._rows[word] for word in words if word in self._rows):
            total[self.word_classes[row]] += self.word_probabilities[row]
        return total / max(1, len(words))
