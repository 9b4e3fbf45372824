"""Train the default extractor from labelled documents."""

from collections.abc import Callable, Sequence
from pathlib import Path

import onnx  # noqa: F401 - export needs it; better to learn that now than after training
import torch

from kgupdate.extract.features import Vocabulary
from kgupdate.ontology import Relation
from kgupdate.records import digest
from kgupdate.training.examples import split_long
from kgupdate.training.export import export
from kgupdate.training.fit import fit
from kgupdate.training.gate import train_gate
from kgupdate.training.labels import LabelledDocument
from kgupdate.training.network import Network
from kgupdate.training.pretrained import pretrained_encoder

CHECKPOINTS = "checkpoint-*"


def train(
    documents: Sequence[LabelledDocument],
    relations: Sequence[Relation],
    out: Path,
    *,
    base: str,
    layers: int,
    epochs: int,
    checkpoints: Path,
    on_step: Callable[[int, int, float], None],
) -> None:
    """Write a model to `out`. The same call goes on from what an earlier one left in the folder `checkpoints`."""
    torch.manual_seed(0)
    encoder, tokenizer = pretrained_encoder(base, layers)
    vocabulary = Vocabulary(tokenizer)
    network = Network(encoder, len(relations))

    job = digest(base, layers, epochs, len(relations), *(digest(d.document.content, *d.facts) for d in documents))
    checkpoint = checkpoints / f"checkpoint-{job}.pt"
    passages = [passage for document in documents for passage in split_long(document, vocabulary)]
    fit(network, passages, vocabulary, relations, epochs=epochs, checkpoint=checkpoint, on_step=on_step)
    gate = train_gate(network.encoder.pieces.weight, passages, vocabulary, relations)
    export(network, gate, tokenizer, base, [relation.name for relation in relations], out)
