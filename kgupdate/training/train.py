"""Train the default extractor: learn from the labels, prune, and learn back from the unpruned network."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from math import ceil
from pathlib import Path
from random import Random

import onnx  # noqa: F401 - export needs it; better to learn that now than after training
import torch

from kgupdate.extract.features import Vocabulary
from kgupdate.ontology import Relation
from kgupdate.records import digest
from kgupdate.training.examples import build_example, split_long
from kgupdate.training.export import export
from kgupdate.training.fit import Stage, fit
from kgupdate.training.gate import train_gate
from kgupdate.training.labels import LabelledDocument
from kgupdate.training.losses import from_labels, from_teacher
from kgupdate.training.network import Network
from kgupdate.training.pretrained import pretrained_encoder
from kgupdate.training.pruning import prune

CHECKPOINTS = "checkpoint-*"
_PRUNED_SHARE = 0.42
_PASSAGES_TO_PRUNE_BY = 400


def train(
    documents: Sequence[LabelledDocument],
    relations: Sequence[Relation],
    out: Path,
    *,
    base: str,
    layers: int,
    epochs: int,
    checkpoints: Path,
    on_progress: Callable[[str], None],
) -> None:
    """Write a model to `out`. The same call goes on from what an earlier one left in the folder `checkpoints`."""
    torch.manual_seed(0)
    encoder, tokenizer = pretrained_encoder(base, layers)
    vocabulary = Vocabulary(tokenizer)
    network = Network(encoder, len(relations))

    job = digest(base, layers, epochs, len(relations), *(digest(d.document.content, *d.facts) for d in documents))
    passages = [passage for document in documents for passage in split_long(document, vocabulary)]

    def run(name: str, stage: Stage) -> None:
        def on_step(done: int, total: int, loss: float) -> None:
            on_progress(f"{name.capitalize()}: step {done:,} of {total:,}, loss {loss:.3f}")

        checkpoint = checkpoints / f"checkpoint-{job}-{name}.pt"
        fit(network, passages, vocabulary, relations, stage, checkpoint=checkpoint, on_step=on_step)

    run("learning", Stage(from_labels, epochs, encoder_rate=2e-4, head_rate=2e-3))
    teacher = deepcopy(network.eval())

    on_progress("Pruning")
    torch.manual_seed(0)  # a resumed job must cut the same units, or its checkpoint won't fit
    random = Random(0)
    sample = random.sample(passages, min(len(passages), _PASSAGES_TO_PRUNE_BY))
    prune(network, (build_example(passage, vocabulary, relations, random) for passage in sample), _PRUNED_SHARE)
    run("recovering", Stage(partial(from_teacher, teacher), ceil(epochs / 3), encoder_rate=1e-4, head_rate=2e-4))

    gate = train_gate(network.encoder.pieces.weight, passages, vocabulary, relations)
    export(network, gate, tokenizer, base, [relation.name for relation in relations], out)
