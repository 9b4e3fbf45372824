"""Training text as arrays. Each distinct word is described once, and a passage is a list of their numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from kgupdate.attributes.links import Link
from kgupdate.extract.features import Floats, Integers

_PIECES_PER_TEXT = 512


class Passage(NamedTuple):
    words: Integers
    kinds: Integers
    """For each word, the kind of name that it is part of."""
    spans: Integers
    """[triple, term, 2]: the first and last word of object, attribute and value."""
    truth: Floats
    """[triple, 2]: as `stated` and `owned` of a link."""

    @classmethod
    def from_links(cls, words: Integers, kinds: Integers, links: Iterable[Link]) -> Self:
        listed = list(links)
        spans = np.array([link[:3] for link in listed], dtype=np.int64).reshape(-1, 3, 2)
        spans[..., 1] -= 1
        return cls(words, kinds, spans, np.array([link[3:] for link in listed], dtype=np.float32).reshape(-1, 2))

    def followed_by(self, other: "Passage") -> "Passage":
        return Passage(
            np.concatenate([self.words, other.words]),
            np.concatenate([self.kinds, other.kinds]),
            np.concatenate([self.spans, other.spans + len(self.words)]),
            np.concatenate([self.truth, other.truth]),
        )


@dataclass(frozen=True, slots=True)
class Lexicon:
    table_size: int
    features: Integers
    vector_rows: Integers
    vectors: Floats
    pieces: Integers
    """[word, piece] in the teacher's vocabulary, padded with -1. The first two words open and close a text."""
    cases: Integers

    def teacher_input(self, words: Integers, lengths: Integers) -> list[Tensor]:
        """What `Encoder` takes, for padded rows of words."""
        rows = np.pad(words, ((0, 0), (1, 1)))
        rows[np.arange(len(rows)), lengths + 1] = 1
        present = (self.pieces[rows] >= 0) & (np.arange(rows.shape[1]) <= lengths[:, None] + 1)[..., None]
        sizes = present.sum(2)
        ends = sizes.cumsum(1)
        filled = np.arange(ends.max()) < ends[:, -1:]
        pieces, cases = np.zeros((2, *filled.shape), dtype=np.int64)
        pieces[filled] = self.pieces[rows][present]
        cases[filled] = np.repeat(self.cases[rows].ravel(), sizes.ravel())
        first, last = (
            np.minimum(at, ends.max() - 1).clip(0, _PIECES_PER_TEXT - 1)[:, 1:-1] for at in (ends - sizes, ends - 1)
        )
        padding = np.where(filled, 0, -1e4).astype(np.float32)[:, None, None, :_PIECES_PER_TEXT]
        return [
            torch.as_tensor(a)
            for a in (pieces[:, :_PIECES_PER_TEXT], cases[:, :_PIECES_PER_TEXT], first, last, padding)
        ]


@dataclass(frozen=True, slots=True)
class Material:
    lexicon: Lexicon
    labelled: list[Passage]
    unlabelled: list[Integers]


def padded(rows: Sequence[Integers], filler: int = 0) -> Integers:
    table = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for number, row in enumerate(rows):
        table[number, : len(row)] = row
    return table


def batches(lengths: Sequence[int], size: int, random: np.random.Generator) -> Iterator[list[int]]:
    """Shuffled groups of about one length."""
    order = np.argsort(np.array(lengths) * random.uniform(0.93, 1.07, len(lengths)))
    for start in random.permutation(range(0, len(order), size)):
        yield order[start : start + size].tolist()


def promising(material: Material, count: int) -> list[Integers]:
    """A sample of the unlabelled passages, mostly of those with words that often end an attribute in the labels."""
    size, labelled = len(material.lexicon.cases), material.labelled
    ends = np.bincount(np.concatenate([p.words[np.unique(p.spans[:, 1, 1])] for p in labelled]), minlength=size)
    share = ends / (np.bincount(np.concatenate([p.words for p in labelled]), minlength=size) + 2)
    weights = np.array([(min(share[words].sum(), 1) ** 2 + 0.02) / len(words) for words in material.unlabelled])
    random = np.random.default_rng(0)
    chosen = random.choice(len(weights), min(count, len(weights)), replace=False, p=weights / weights.sum())
    return [material.unlabelled[number] for number in chosen]
