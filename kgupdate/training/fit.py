"""The training loop, with checkpoints."""

import io
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from kgupdate.export.output import written
from kgupdate.extract.features import Vocabulary
from kgupdate.extract.words import Words
from kgupdate.ontology import Relation
from kgupdate.training.augment import Augmenter
from kgupdate.training.examples import Example, build_example
from kgupdate.training.labels import LabelledDocument
from kgupdate.training.network import Network
from kgupdate.training.precision import quickest_precision

_SHARD_PIECES = 520
_SHARDS_PER_STEP = 2
_ENCODER_RATE = 2e-4
_HEAD_RATE = 2e-3
_WARM_UP = 0.05
_TAG_WEIGHT = 0.5
_FREEZING_STARTS = 0.4
_FROZEN_SHARE = 0.6
_CHECKPOINT_SECONDS = 300
_LENGTH_STEP = 8
"""Shards are padded to a multiple of this, so that few shapes recur and their compiled kernels stay cached."""

Shard = list[tuple[LabelledDocument, int]]
"""Passages of like length, each with the seed that picks its subjects."""


def fit(
    network: Network,
    passages: Sequence[LabelledDocument],
    vocabulary: Vocabulary,
    relations: Sequence[Relation],
    *,
    epochs: int,
    checkpoint: Path,
    on_step: Callable[[int, int, float], None],
) -> None:
    """Train in place, going on from `checkpoint` if it exists."""
    steps = _plan(passages, vocabulary, epochs)
    optimizer = _optimizer(network)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]

    def learn_from(shard: Shard) -> float:
        examples = [build_example(passage, vocabulary, relations, Random(seed)) for passage, seed in shard]
        loss = _loss(network, examples)
        torch.autograd.backward(loss)
        return float(loss.detach())

    network.train()
    saved_at = time.monotonic()
    # A thread for each shard is faster than PyTorch's own threads on matrices this small.
    threads = max(1, torch.get_num_threads() // _SHARDS_PER_STEP)
    with ThreadPoolExecutor(_SHARDS_PER_STEP, initializer=torch.set_num_threads, initargs=(threads,)) as pool:
        for step in range(done, len(steps)):
            _follow_schedule(network, optimizer, (step + 0.5) / len(steps))
            loss = sum(pool.map(learn_from, steps[step]))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            on_step(step + 1, len(steps), loss)
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == len(steps):
                state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": step + 1}
                _save(state, checkpoint)
                saved_at = time.monotonic()
    network.eval()


def _save(state: dict[str, object], checkpoint: Path) -> None:
    """By way of memory, because PyTorch's own writer doesn't say when the disk is full."""
    torch.save(state, content := io.BytesIO())
    with written(checkpoint) as file:
        file.write(content.getbuffer())


def _plan(passages: Sequence[LabelledDocument], vocabulary: Vocabulary, epochs: int) -> list[list[Shard]]:
    """Every step of the run. The shards of a step are about the same size, so that no thread waits."""
    random, augmenter = Random(0), Augmenter(passages)
    steps = []
    for epoch in range(epochs):
        varied = [augmenter.vary(passage, random) if epoch else passage for passage in passages]
        sizes = (int(vocabulary.running_totals(Words.from_text(p.document.content))[-1]) for p in varied)
        sized = [(size + random.random(), passage) for size, passage in zip(sizes, varied, strict=True)]
        groups: list[Shard] = [[]]
        for size, passage in sorted(sized, key=lambda pair: pair[0]):
            if len(groups[-1]) >= _SHARDS_PER_STEP * max(1, round(_SHARD_PIECES / size)):
                groups.append([])
            groups[-1].append((passage, random.getrandbits(32)))
        random.shuffle(groups)
        steps += [[group[i::_SHARDS_PER_STEP] for i in range(min(_SHARDS_PER_STEP, len(group)))] for group in groups]
    return steps


def _optimizer(network: Network) -> torch.optim.Optimizer:
    pretrained = [*network.encoder.layers.parameters(), *network.encoder.norm.parameters()]
    new = [*network.encoder.cases.parameters(), *network.encoder.tagger.parameters(), *network.head.parameters()]
    groups = [{"params": pretrained, "peak": _ENCODER_RATE}, {"params": new, "peak": _HEAD_RATE}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)


def _follow_schedule(network: Network, optimizer: torch.optim.Optimizer, progress: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
    # The lowest layers settle first. Freezing them one by one saves their backward pass.
    encoder = network.encoder
    frozen = (progress - _FREEZING_STARTS) / (1 - _FREEZING_STARTS) * _FROZEN_SHARE * len(encoder.layers)
    if frozen > 0:
        for module in (encoder.cases, encoder.norm, *list(encoder.layers)[: int(frozen) + 1]):
            module.requires_grad_(False)


def _loss(network: Network, examples: list[Example]) -> Tensor:
    def padded(arrays: Sequence[np.ndarray], filler: float = 0) -> Tensor:
        return pad_sequence([torch.from_numpy(array) for array in arrays], batch_first=True, padding_value=filler)

    inputs = [padded(column) for column in zip(*(example.encoder for example in examples), strict=True)]
    padding = padded([np.zeros(len(example.encoder.pieces), dtype=np.float32) for example in examples], -1e4)
    spare = (0, -padding.shape[1] % _LENGTH_STEP)
    inputs[:2] = (functional.pad(column, spare) for column in inputs[:2])
    with quickest_precision():
        words, tags = network.encoder(*inputs, functional.pad(padding, spare, value=-1e4)[:, None, None])
    true_tags = padded([example.tags for example in examples], -100)
    loss = _TAG_WEIGHT * functional.cross_entropy(tags.float().flatten(0, 1), true_tags.flatten(), reduction="sum")
    for vectors, example in zip(words, examples, strict=True):
        if example.head:
            logits = network.head(vectors[: len(example.tags)], *map(torch.from_numpy, example.head))
            targets, counted = torch.from_numpy(example.targets), torch.from_numpy(example.counted)
            loss = loss + functional.binary_cross_entropy_with_logits(logits, targets, counted, reduction="sum")
    return loss / _SHARD_PIECES
