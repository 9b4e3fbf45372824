"""The network's inputs. Training and extraction build them with the same code."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from kgupdate.extract.words import Span, Words
from kgupdate.records import ENTITY_TYPES

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

CASE_COUNT = 5
TAG_COUNT = 1 + 2 * len(ENTITY_TYPES)
"""Outside a name, then begin and inside for each type."""

_MAX_PIECES_PER_WORD = 8
_FAR = 10_000
_WORD_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 21, 30, 45, 70, 120, _FAR // 2])
_MAX_COUNT = 4
CUE_SIZES = (len(_WORD_STEPS) + 1,) * 2 + (_MAX_COUNT + 1,) * 4 + (len(ENTITY_TYPES),)
SENTENCES_APART = [2, 4]
"""The cues that count sentences to the subject's name before a word, and to the one after it."""


class EncoderInput(NamedTuple):
    pieces: Integers
    cases: Integers
    first_piece: Integers
    last_piece: Integers


class GateInput(NamedTuple):
    first_pieces: Integers
    cases: Integers

    @classmethod
    def from_encoder_input(cls, encoded: EncoderInput) -> Self:
        return cls(encoded.pieces[encoded.first_piece], encoded.cases[encoded.first_piece])


class HeadInput(NamedTuple):
    cues: Integers
    """[subject, word, cue]: how each word stands to the subject's names."""
    nearest: Integers
    """[subject, word]: the closest word of one of those names."""
    pooling: Floats
    """[subject, word]: weights that average over those names."""


class Subject(NamedTuple):
    type: str
    spans: Sequence[Span]


def batch_of_one(inputs: EncoderInput | GateInput) -> dict[str, Integers]:
    return {name: array[None] for name, array in inputs._asdict().items()}


class Vocabulary:
    def __init__(self, path: Path) -> None:
        as_saved = Tokenizer.from_file(path)
        as_saved.padding = None
        tokenizer = as_saved.compile()
        self._opening, self._closing = tokenizer.encode("").ids
        unknown = tokenizer.get_vocab()["[UNK]"]

        @lru_cache(maxsize=100_000)
        def pieces(word: str) -> list[int]:
            return tokenizer.encode(word, add_special_tokens=False).ids[:_MAX_PIECES_PER_WORD] or [unknown]

        self.pieces = pieces

    def running_totals(self, words: Words, counted: NDArray[np.bool_] | bool = True) -> Integers:
        """How many pieces come before each word, and at last how many there are. Only `counted` words add to it."""
        sizes = _integers(map(len, map(self.pieces, words.forms)))
        return np.pad(np.cumsum(sizes * counted), (1, 0))

    def encode(self, forms: Sequence[str]) -> EncoderInput:
        by_word = list(map(self.pieces, forms))
        lengths = _integers(map(len, by_word))
        pieces = _integers(chain([self._opening], *by_word, [self._closing]))
        cases = np.pad(np.repeat(_integers(map(_case, forms)), lengths), 1)
        last = np.cumsum(lengths)
        return EncoderInput(pieces, cases, last - lengths + 1, last)


def _integers(values: Iterable[int]) -> Integers:
    return np.fromiter(values, dtype=np.int64)


def load_vocabulary(path: Path) -> Vocabulary:
    """Shared by all that use the same file."""
    return _vocabulary_as_of(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _vocabulary_as_of(path: Path, modified: int) -> Vocabulary:
    return Vocabulary(path)


@lru_cache(maxsize=100_000)
def _case(form: str) -> int:
    """The encoder is uncased, so letter case is an input of its own."""
    if form.islower():
        return 1
    if form.istitle():
        return 2
    if form.isupper():
        return 3
    return 4 if form.isalpha() else 0


def head_input(subjects: Sequence[Subject], names: Sequence[Subject], sentence_numbers: Integers) -> HeadInput:
    """`names` are all the entities of the window, `subjects` those among them to ask about."""
    count = len(sentence_numbers)
    position = np.arange(count)
    inside = np.zeros((len(subjects), count), dtype=bool)
    rivals = np.zeros((len(subjects), count), dtype=np.int64)
    for row, subject in enumerate(subjects):
        for span in subject.spans:
            inside[row, span.start : span.end] = True
        rivals[row, [span.start for other in names if other.type == subject.type for span in other.spans]] = 1
    rivals_so_far = np.cumsum(rivals * ~inside, axis=1)

    before = np.maximum.accumulate(np.where(inside, position, -_FAR), axis=1)
    after = np.minimum.accumulate(np.where(inside, position, _FAR)[:, ::-1], axis=1)[:, ::-1]
    cues = [np.digitize(np.abs(anchor - position), _WORD_STEPS) for anchor in (before, after)]
    for anchor in (before, after):
        there = anchor.clip(0, count - 1)
        sentences_apart = sentence_numbers[there] - sentence_numbers
        rivals_between = np.take_along_axis(rivals_so_far, there, axis=1) - rivals_so_far
        for amount in (sentences_apart, rivals_between):
            cues.append(np.where(anchor == there, np.abs(amount).clip(max=_MAX_COUNT - 1), _MAX_COUNT))
    types = np.array([ENTITY_TYPES.index(subject.type) for subject in subjects])
    cues.append(np.broadcast_to(types[:, None], inside.shape))

    return HeadInput(
        cues=np.stack(cues, axis=-1).astype(np.int64),
        nearest=np.where(position - before <= after - position, before, after).astype(np.int64),
        pooling=(inside / inside.sum(axis=1, keepdims=True)).astype(np.float32),
    )
