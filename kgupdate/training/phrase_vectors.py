"""Word vectors in which two wordings of one post lie close, and two posts of one person don't."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from kgupdate.extract.features import Vocabulary
from kgupdate.novelty.likeness_model import HEAD_WEIGHT
from kgupdate.novelty.phrases import read_phrase
from kgupdate.training.likeness import Career
from kgupdate.training.pretrained import pretrained_encoder

_BASE, _LAYERS = "sentence-transformers/all-MiniLM-L12-v2", 12
_WIDTH = 96
_STEPS = 150
_PULL_TO_BASE = 3e-4
"""Keeps a rare word near where the encoder put it, so that those in no wording stay comparable."""


def train_phrase_vectors(careers: Sequence[Career], phrases: Iterable[str]) -> tuple[list[str], NDArray[np.int8]]:
    """For the words of the careers and of further `phrases`."""
    torch.manual_seed(0)
    wordings = sorted({wording for career in careers for fact in career.facts for wording in fact})
    words = sorted({word for text in (*wordings, *phrases) for word in read_phrase(text).words if word.strip()})
    base, bags = _encoded(words), _bags(wordings, words)
    left, right, same = _pairs(careers, wordings)

    projection = torch.pca_lowrank(base, _WIDTH)[2].clone().requires_grad_()
    own = torch.zeros(len(words), _WIDTH, requires_grad=True)
    scale = torch.tensor([6.0, -2.5], requires_grad=True)
    optimizer = torch.optim.Adam([{"params": [projection], "lr": 0.003}, {"params": [own, scale], "lr": 0.01}])
    for _ in range(_STEPS):
        directions = functional.normalize(bags @ (functional.dropout(base, 0.2) @ projection + own))
        strangers = torch.randint(len(wordings), (len(left),))
        ones, others = torch.cat([left, left]), torch.cat([right, strangers])
        logits = (directions[ones] * directions[others]).sum(1) * scale[0] + scale[1]
        loss = functional.binary_cross_entropy_with_logits(logits, functional.pad(same, (0, len(strangers))))
        optimizer.zero_grad()
        (loss + _PULL_TO_BASE * own.square().sum()).backward()
        optimizer.step()
    vectors = (base @ projection + own).detach()
    return words, (vectors / vectors.abs().max() * 127).round().to(torch.int8).numpy()


def _encoded(words: Sequence[str]) -> Tensor:
    """Each word on its own, as a unit vector from the mean of all."""
    encoder, tokenizer = pretrained_encoder(_BASE, _LAYERS)
    vocabulary, by_length = Vocabulary(tokenizer), defaultdict(list)
    for row, word in enumerate(words):
        encoded = vocabulary.encode(word.split("-"))
        by_length[len(encoded.pieces)].append((row, encoded.pieces))
    vectors = torch.zeros(len(words), encoder.width)
    with torch.no_grad():
        for length, group in by_length.items():
            pieces = torch.tensor(np.array([pieces for _, pieces in group]))
            each = torch.arange(length).expand(len(group), -1)
            vectors[[row for row, _ in group]] = encoder.eval()(pieces, torch.zeros_like(pieces), each, each)[0].mean(1)
    return functional.normalize(vectors - vectors.mean(0))


def _bags(wordings: Sequence[str], words: Sequence[str]) -> Tensor:
    columns, bags = {word: column for column, word in enumerate(words)}, torch.zeros(len(wordings), len(words))
    for row, phrase in enumerate(map(read_phrase, wordings)):
        for word in phrase.words & columns.keys():
            bags[row, columns[word]] = HEAD_WEIGHT if word == phrase.head else 1
    return bags.to_sparse()


def _pairs(careers: Iterable[Career], wordings: Sequence[str]) -> tuple[Tensor, Tensor, Tensor]:
    rows = {wording: row for row, wording in enumerate(wordings)}
    pairs = [
        (rows[one], rows[other], fact == other_fact)
        for career in careers
        for (fact, one), (other_fact, other) in combinations(career.numbered(), 2)
    ]
    left, right, same = torch.tensor(pairs).T
    return left, right, same.float()
