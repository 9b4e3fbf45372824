"""The published similarity (Kawahara, 2016): containment, shared words, and Word Mover's Distance."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import ot
from gensim.models import KeyedVectors
from gensim.parsing.preprocessing import STOPWORDS
from numpy.typing import NDArray

from kgupdate.entities.text import contains
from kgupdate.errors import ModelError
from kgupdate.sources import files
from kgupdate.sources.files import FilePath

THRESHOLD = -0.28
"""The paper's psi."""
CONTAINED, OVERLAPPING = 2.0, 1.0
"""S_C and S_I. Only their order above the threshold matters."""
_SHARED_WORDS = 2


class Said(NamedTuple):
    phrase: str
    sentence: str | None


@lru_cache(maxsize=50_000)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text))


def _lowered(text: str) -> tuple[str, ...]:
    return words_of(text.lower())


class WordMover:
    def __init__(self, vectors: KeyedVectors) -> None:
        self._vectors = vectors

    @classmethod
    def from_file(cls, path: FilePath) -> Self:
        """In the word2vec format, binary if the name has ".bin", or in GloVe's. Never a pickle."""
        files.require(path)
        binary = files.format_suffix(path) == ".bin"
        with files.opened(path) as stream:
            has_header = re.fullmatch(rb"\d+ \d+\s*", stream.readline(100)) is not None
        try:
            vectors = KeyedVectors.load_word2vec_format(str(path), binary=binary, no_header=not has_header)
        except (ValueError, EOFError, TypeError, NotImplementedError) as error:
            raise ModelError(
                f"{path}: no word vectors in the word2vec format (text, or binary under a name with .bin): {error}"
            ) from None
        return cls(vectors)

    def similarity(self, one: Said, other: Said) -> float:
        a, b = _lowered(one.phrase), _lowered(other.phrase)
        if one.phrase == other.phrase or (a and b and (contains(a, b) or contains(b, a))):
            return CONTAINED
        if len(set(a) & set(b)) >= _SHARED_WORDS:
            return OVERLAPPING
        return -self._distance(self._bag(one, other), self._bag(other, one))

    def _bag(self, said: Said, other: Said) -> Counter[str]:
        """The sentence's words that have a vector, without stop words and without either phrase."""
        sentence = said.sentence or ""
        for phrase in (said.phrase, other.phrase):
            sentence = re.sub(rf"(?<!\w){re.escape(phrase)}(?!\w)", " ", sentence, flags=re.IGNORECASE)
        words = (word for word in words_of(sentence) if word.lower() not in STOPWORDS)
        forms = (word if word in self._vectors else word.lower() for word in words)
        return Counter(form for form in forms if form in self._vectors)

    def _distance(self, one: Counter[str], other: Counter[str]) -> float:
        if not (one and other):
            return np.inf
        costs = ot.dist(self._vectors[list(one)].astype(float), self._vectors[list(other)].astype(float), "cosine")
        return float(ot.emd2(_shares(one), _shares(other), np.nan_to_num(costs, nan=1)))


def _shares(bag: Counter[str]) -> NDArray[np.float64]:
    return np.array(list(bag.values()), dtype=np.float64) / bag.total()
