"""What training minimises: a network's distance from the labels, or from another network."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from kgupdate.training.examples import Example
from kgupdate.training.network import Network

Loss = Callable[[Network, Sequence[Example]], Tensor]

_TAG_WEIGHT = 0.5
_TEMPERATURE = 2
"""Softens a teacher's scores, so that its doubts are learnt too."""
_LABELS_WEIGHT = 2
_LENGTH_STEP = 8
"""Inputs are padded to a multiple of this, so that few shapes recur and their compiled kernels stay cached."""


class Outputs(NamedTuple):
    states: Tensor
    """[layer, piece, width], without the padding."""
    tags: Tensor
    """[word, tag]: logits."""
    facts: Tensor
    """The head's logits, flattened."""


def outputs(network: Network, examples: Sequence[Example]) -> Outputs:
    pieces, cases, first_piece, last_piece = map(_padded, zip(*(e.encoder for e in examples), strict=True))
    real = _padded([np.ones(len(example.encoder.pieces), dtype=bool) for example in examples])
    with torch.autocast("cpu", enabled=torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        states = network.encoder.states(pieces, cases, torch.where(real, 0.0, -1e4)[:, None, None])
        words, tags = network.encoder.of_words(states[-1], first_piece, last_piece)
    facts = [
        network.head(vectors[: len(example.tags)], *map(torch.from_numpy, example.head)).flatten()
        for vectors, example in zip(words, examples, strict=True)
        if example.head
    ]
    return Outputs(
        torch.stack(states[1:])[:, real],
        torch.cat([scores[: len(example.tags)] for scores, example in zip(tags, examples, strict=True)]).float(),
        torch.cat([torch.empty(0), *facts]),
    )


def from_labels(network: Network, examples: Sequence[Example]) -> Tensor:
    return _against_labels(outputs(network, examples), examples)


def from_teacher(teacher: Network, network: Network, examples: Sequence[Example]) -> Tensor:
    """Beside the labels, it is to give the teacher's scores, and its vectors at each layer."""
    with torch.no_grad():
        wanted = outputs(teacher, examples)
    found = outputs(network, examples)
    tags, facts = (wanted.tags / _TEMPERATURE).softmax(-1), (wanted.facts / _TEMPERATURE).sigmoid()
    scores = _TEMPERATURE * _cross_entropy(found.tags / _TEMPERATURE, tags, found.facts / _TEMPERATURE, facts)
    variance = wanted.states.var(dim=1, keepdim=True).mean(dim=2, keepdim=True)
    vectors = ((found.states - wanted.states).square() / variance).mean(dim=(0, 2)).sum()
    return scores + vectors + _LABELS_WEIGHT * _against_labels(found, examples)


def from_own_guesses(network: Network, examples: Sequence[Example]) -> Tensor:
    """Against labels drawn from its own scores. The gradient is large wherever a change would move those scores."""
    found = outputs(network, examples)
    tags, facts = found.tags.detach().softmax(-1).multinomial(1)[:, 0], found.facts.detach().sigmoid().bernoulli()
    return _cross_entropy(found.tags, tags, found.facts, facts)


def _against_labels(found: Outputs, examples: Sequence[Example]) -> Tensor:
    tags = _joined([example.tags for example in examples])
    facts, counted = _joined([e.targets for e in examples]), _joined([e.counted for e in examples])
    return _cross_entropy(found.tags, tags, found.facts, facts, counted)


def _cross_entropy(
    tag_logits: Tensor, tags: Tensor, fact_logits: Tensor, facts: Tensor, counted: Tensor | None = None
) -> Tensor:
    of_facts = functional.binary_cross_entropy_with_logits(fact_logits, facts, counted, reduction="sum")
    return of_facts + _TAG_WEIGHT * functional.cross_entropy(tag_logits, tags, reduction="sum")


def _padded(arrays: Sequence[np.ndarray]) -> Tensor:
    batch = pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True)
    return functional.pad(batch, (0, -batch.shape[1] % _LENGTH_STEP))


def _joined(arrays: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays, axis=None))
