"""Train the default extractor from labelled documents."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import onnx  # noqa: F401 - export needs it; better to learn that now than after training
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from kgupdate.errors import ModelError
from kgupdate.extract.features import Vocabulary
from kgupdate.ontology import target_relations
from kgupdate.records import digest
from kgupdate.training.examples import split_long
from kgupdate.training.export import export
from kgupdate.training.fit import fit
from kgupdate.training.gate import train_gate
from kgupdate.training.labels import LabelledDocument
from kgupdate.training.network import Encoder, Network


def train(
    documents: Sequence[LabelledDocument],
    out: Path,
    *,
    base: str,
    layers: int,
    epochs: int,
    on_step: Callable[[int, int, float], None],
) -> None:
    """Write a model to `out`. The same call goes on where an interrupted one stopped."""
    config_file, weights, tokenizer = (
        _base_file(base, f) for f in ("config.json", "model.safetensors", "tokenizer.json")
    )
    config = json.loads(config_file.read_bytes())
    if config.get("model_type") != "bert" or config["num_hidden_layers"] < layers:
        raise ModelError(f"{base} is not a BERT encoder with at least {layers} layers; see --encoder and --layers")
    vocabulary = Vocabulary(tokenizer)
    relations = list(target_relations().values())
    torch.manual_seed(0)
    state = {name.removeprefix("bert."): tensor for name, tensor in load_file(weights).items()}
    network = Network(Encoder.from_bert(config, state, layers), len(relations))

    out.mkdir(parents=True, exist_ok=True)
    job = digest(base, layers, epochs, *(digest(d.document.content, *d.facts) for d in documents))
    checkpoint = out / f"checkpoint-{job}.pt"
    passages = [passage for document in documents for passage in split_long(document, vocabulary)]
    fit(network, passages, vocabulary, relations, epochs=epochs, checkpoint=checkpoint, on_step=on_step)
    gate = train_gate(network.encoder.pieces.weight, passages, vocabulary, relations)
    export(network, gate, tokenizer, base, [relation.name for relation in relations], out)
    checkpoint.unlink()


def _base_file(base: str, name: str) -> Path:
    if Path(base).is_dir():
        return Path(base) / name
    try:
        return Path(hf_hub_download(base, name))
    except Exception as error:  # the hub's errors share no base class
        raise ModelError(f"can't get {name} of the base model {base!r}: {str(error).splitlines()[0]}") from error
