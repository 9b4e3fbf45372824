"""Train the gate: a small convolutional network that tells which sentences are worth the encoder's time."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kgupdate.extract.features import CASE_COUNT, SENTENCES_APART, GateInput, Vocabulary
from kgupdate.ontology import Relation
from kgupdate.training.augment import Augmenter
from kgupdate.training.examples import Example, build_example
from kgupdate.training.labels import LabelledDocument

_WIDTH = 96
_DILATIONS = (1, 2, 4, 8, 1)
_EPOCHS = 3
_RUN_WORDS = 250
_RUNS_PER_STEP = 12
_RATE = 4e-3
_DROPOUT = 0.15


class Gate(nn.Module):
    """Scores each word: as a fact's value, as a value whose subject is in another sentence, and as part of a name."""

    def __init__(self, pieces: Tensor) -> None:
        super().__init__()
        standardised = (pieces - pieces.mean(0)) / pieces.std(0)
        self.pieces: nn.Module = nn.Sequential(
            nn.Embedding.from_pretrained(standardised), nn.Dropout(_DROPOUT), nn.Linear(pieces.shape[1], _WIDTH)
        )
        self.cases = nn.Embedding(CASE_COUNT, _WIDTH)
        self.layers = nn.ModuleList(nn.Conv1d(_WIDTH, _WIDTH, 3, padding=step, dilation=step) for step in _DILATIONS)
        self.out = nn.Conv1d(_WIDTH, 3, 1)

    def forward(self, first_pieces: Tensor, cases: Tensor) -> Tensor:
        states = (self.pieces(first_pieces) + self.cases(cases)).transpose(1, 2)
        for layer in self.layers:
            states = states + layer(states.relu())
        return self.out.forward(states.relu()).transpose(1, 2)

    def fold(self, piece_count: int) -> None:
        """Keep the narrow embeddings alone, and not the encoder's that they were projected from."""
        self.pieces = nn.Embedding.from_pretrained(self.pieces.eval()(torch.arange(piece_count)).detach())


def train_gate(
    pieces: Tensor, passages: Sequence[LabelledDocument], vocabulary: Vocabulary, relations: Sequence[Relation]
) -> Gate:
    """`pieces` are the encoder's embeddings. The passages are read as one long text, so nothing is padded."""
    torch.manual_seed(0)
    random, augmenter, gate = Random(0), Augmenter(passages), Gate(pieces)
    varied = [*passages, *(augmenter.vary(passage, random) for passage in passages)]
    columns = zip(*(_columns(build_example(p, vocabulary, relations, random)) for p in varied), strict=True)
    first_pieces, cases, targets, counted = (torch.from_numpy(np.concatenate(column)) for column in columns)

    steps = 100 + _EPOCHS * len(cases) // (_RUNS_PER_STEP * _RUN_WORDS)
    optimizer = torch.optim.AdamW([weight for weight in gate.parameters() if weight.requires_grad], weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, steps, pct_start=0.1)
    for _ in range(steps):
        runs = (torch.randint(len(cases), (_RUNS_PER_STEP, 1)) + torch.arange(_RUN_WORDS)) % len(cases)
        logits = gate(first_pieces[runs], cases[runs])
        torch.autograd.backward(functional.binary_cross_entropy_with_logits(logits, targets[runs], counted[runs]))
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    gate.fold(len(pieces))
    gate.eval()
    return gate


def _columns(example: Example) -> tuple[np.ndarray, ...]:
    relations = example.targets.shape[2] // 2
    values = example.targets[:, :, :relations].any(axis=2)
    apart = example.head.cues[:, :, SENTENCES_APART].all(axis=2) if example.head else values
    targets = np.column_stack([values.any(axis=0), (values & apart).any(axis=0), example.tags > 0])
    # A word that repeats a value elsewhere may or may not state the fact.
    known = example.counted[:, :, :relations]
    settled = (known == known.max(axis=1, keepdims=True)).all(axis=(0, 2)) | targets[:, 0]
    counted = np.column_stack([settled, settled, np.ones_like(settled)])
    return *GateInput.from_encoder_input(example.encoder), targets.astype(np.float32), counted.astype(np.float32)
