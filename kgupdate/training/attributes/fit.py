"""Fit a teacher to the labels, let it label much more text, and fit the small tagger to that."""

import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kgupdate.attributes import links
from kgupdate.extract.features import Integers
from kgupdate.training.attributes.material import Lexicon, Passage, batches, padded
from kgupdate.training.attributes.network import EMBEDDING_WIDTH, Network, Shape
from kgupdate.training.attributes.varying import Varier
from kgupdate.training.network import Encoder
from kgupdate.training.precision import quickest_precision

_LAYERS_OF_TEACHER, _LAYERS_OF_STUDENT = 1, 2
_KIND_WEIGHT = 0.05
_JOINED_SHARE = 0.08
_EMPTY_SHARE = 0.5
"""Of the passages without a triple, those that an epoch takes."""
_REPEATS_OF_LABELLED = 2
_LABELLING_BATCH = 16


class Schedule(NamedTuple):
    epochs: int
    batch: int
    rate: float
    dropout: float
    width: int
    encoder_rate: float = 0.0


TEACHER = Schedule(epochs=8, batch=16, rate=1.5e-3, dropout=0.2, width=384, encoder_rate=1.5e-4)
STUDENT = Schedule(epochs=9, batch=32, rate=4e-3, dropout=0.15, width=192)


class Learner(nn.Module):
    """A network that takes words by their number. With an encoder, it is a teacher."""

    def __init__(self, lexicon: Lexicon, schedule: Schedule, encoder: Encoder | None = None) -> None:
        super().__init__()
        self.lexicon, self.encoder = lexicon, deepcopy(encoder)
        layers = _LAYERS_OF_TEACHER if encoder else _LAYERS_OF_STUDENT
        shape = Shape(lexicon.table_size, lexicon.features.shape[1], lexicon.vectors.shape[1], schedule.width, layers)
        self.network = Network(shape, schedule.dropout)
        self._features, self._rows = torch.as_tensor(lexicon.features), torch.as_tensor(lexicon.vector_rows)
        self._vectors = torch.as_tensor(lexicon.vectors)

    def forward(self, words: Integers, lengths: Integers) -> tuple[Tensor, Tensor]:
        numbers = torch.as_tensor(words)
        vectors = self._vectors[self._rows[numbers]]
        present = torch.as_tensor(np.arange(words.shape[1]) < lengths[:, None])
        with quickest_precision():
            context = self.encoder(*self.lexicon.teacher_input(words, lengths))[0] if self.encoder else None
            scores, kinds = self.network(self._features[numbers], vectors, present, context)
        return scores.float(), kinds.float()


def train_teacher(
    lexicon: Lexicon, encoder: Encoder, labelled: Sequence[Passage], schedule: Schedule = TEACHER
) -> Learner:
    vary = Varier(lexicon, labelled)

    def epoch(random: np.random.Generator) -> list[Passage]:
        return _varied(labelled, vary, random)

    torch.manual_seed(0)
    return _fit(Learner(lexicon, schedule, encoder), epoch, schedule)


def train_student(
    lexicon: Lexicon,
    labelled: Sequence[Passage],
    taught: Sequence[Passage],
    embeddings: Tensor | None = None,
    schedule: Schedule = STUDENT,
) -> Learner:
    """`embeddings` are pretrained vectors for the first rows of its table."""
    vary = Varier(lexicon, labelled)

    def epoch(random: np.random.Generator) -> list[Passage]:
        return _varied([*labelled] * _REPEATS_OF_LABELLED + [*taught], vary, random)

    torch.manual_seed(0)
    student = Learner(lexicon, schedule)
    if embeddings is not None:
        reduced = torch.pca_lowrank(embeddings, EMBEDDING_WIDTH, niter=6)[0]
        student.network.table.weight.data[: len(reduced)] = reduced / reduced.std()
    return _fit(student, epoch, schedule)


@torch.no_grad()
def label(teacher: Learner, texts: Sequence[Integers]) -> list[Passage]:
    """What the teacher finds, with its doubts."""
    found: dict[int, Passage] = {}
    for batch in batches([len(words) for words in texts], _LABELLING_BATCH, np.random.default_rng(0)):
        rows = [texts[number] for number in batch]
        scores, kinds = (output.numpy() for output in teacher(padded(rows), np.array([len(row) for row in rows])))
        for place, (number, words) in enumerate(zip(batch, rows, strict=True)):
            own = links.links(scores[place, :, : len(words), : len(words)])
            found[number] = Passage.from_links(words, kinds[place, : len(words)].argmax(1), own)
    return [found[number] for number in range(len(texts))]


def _varied(passages: Sequence[Passage], vary: Varier, random: np.random.Generator) -> list[Passage]:
    """All that have a triple, and some of the others. A few get an unrelated one after them, as in a long window."""
    empty = [number for number, passage in enumerate(passages) if not len(passage.spans)]
    left_out = set(random.permutation(empty)[int(_EMPTY_SHARE * len(empty)) :].tolist())
    varied = [vary(passages[number], random) for number in random.permutation(len(passages)) if number not in left_out]
    joined = int(_JOINED_SHARE * len(varied))
    return [*map(Passage.followed_by, varied[:joined], varied[joined:]), *varied[2 * joined :]]


def _fit(learner: Learner, epoch: Callable[[np.random.Generator], list[Passage]], schedule: Schedule) -> Learner:
    random = np.random.default_rng(0)
    groups = [{"params": learner.network.parameters(), "lr": schedule.rate}]
    if learner.encoder:
        groups.append({"params": learner.encoder.parameters(), "lr": schedule.encoder_rate})
    optimizer = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    steps = schedule.epochs * math.ceil(len(epoch(random)) / schedule.batch)
    rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(20 * (step + 1) / steps, 1 - step / steps))
    learner.train()
    for _ in range(schedule.epochs):
        for batch in _batches(epoch(random), schedule.batch, random):
            _loss(learner, batch).backward()
            nn.utils.clip_grad_norm_(learner.parameters(), 2.0)
            optimizer.step()
            rates.step()
            optimizer.zero_grad()
    return learner.eval()


def _batches(passages: list[Passage], size: int, random: np.random.Generator) -> Iterator[list[Passage]]:
    for batch in batches([len(passage.words) for passage in passages], size, random):
        yield [passages[number] for number in batch]


def _loss(learner: Learner, batch: list[Passage]) -> Tensor:
    words, lengths = padded([passage.words for passage in batch]), np.array([len(passage.words) for passage in batch])
    kinds = torch.as_tensor(padded([passage.kinds for passage in batch], -1))
    scores, kind_scores = learner(words, lengths)
    naming = functional.cross_entropy(kind_scores.flatten(0, 1), kinds.ravel(), ignore_index=-1, reduction="sum")
    return (_link_loss(scores, batch, present=kinds >= 0) + _KIND_WEIGHT * naming) / len(batch)


def _link_loss(scores: Tensor, batch: list[Passage], present: Tensor) -> Tensor:
    """Objects and starts are judged only where there is a triple, and as far as it is certain."""
    rows = torch.as_tensor(np.repeat(np.arange(len(batch)), [len(passage.spans) for passage in batch]))
    spans = torch.as_tensor(np.concatenate([passage.spans for passage in batch]))
    stated, owned = torch.as_tensor(np.concatenate([passage.truth for passage in batch])).T
    owner, attribute, value = spans[:, :, 1].T
    size = present.shape[1]

    # Which value each attribute has.
    pairs = torch.zeros(len(batch), size, size).index_put((rows, attribute, value), stated)
    loss = _binary_loss(scores[:, links.ATTRIBUTE_TO_VALUE], pairs, present[:, None] & present[:, :, None])

    # Which objects each such pair has. Triples that differ only in the object share one target.
    same_pair = ((rows * size + attribute) * size + value)[:, None].expand(-1, len(rows))
    same_pair = (same_pair == same_pair.T).float()
    owners = same_pair @ (functional.one_hot(owner, size) * owned[:, None])
    owner_scores = scores[rows, links.ATTRIBUTE_TO_OBJECT, attribute] + scores[rows, links.VALUE_TO_OBJECT, value]
    loss += _binary_loss(owner_scores, owners.clamp(max=1), present[rows] * (stated / same_pair.sum(1))[:, None])

    # Choosing among a window's words teaches more quickly than judging each alone.
    certainty, absent = stated * owned, ~present[rows]
    for choices, right in ((owner_scores, owner), (scores[rows, links.ATTRIBUTE_TO_VALUE, attribute], value)):
        loss += functional.cross_entropy(choices.masked_fill(absent, -1e4), right, reduction="none") @ certainty / 2

    # Where each term begins.
    for term, kind in enumerate((links.OBJECT_START, links.ATTRIBUTE_START, links.VALUE_START)):
        first, last = spans[:, term].T
        starts = scores[rows, kind, last].masked_fill(torch.arange(size) > last[:, None], -1e4)
        loss += functional.cross_entropy(starts, first, reduction="none") @ certainty / 2
    return loss


def _binary_loss(logits: Tensor, truth: Tensor, weights: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, weights.float(), reduction="sum")
