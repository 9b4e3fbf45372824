"""Start from a published BERT encoder."""

import json
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from kgupdate.errors import ModelError
from kgupdate.training.network import Encoder


def pretrained_encoder(base: str, layers: int) -> tuple[Encoder, Path]:
    """Its lowest layers, and its tokenizer's file. `base` is a Hugging Face name or a folder."""
    config_file, weights, tokenizer = (
        _base_file(base, f) for f in ("config.json", "model.safetensors", "tokenizer.json")
    )
    config = json.loads(config_file.read_bytes())
    if config.get("model_type") != "bert" or config["num_hidden_layers"] < layers:
        raise ModelError(f"{base} is not a BERT encoder with at least {layers} layers; see --encoder and --layers")
    state = {name.removeprefix("bert."): tensor for name, tensor in load_file(weights).items()}
    return Encoder.from_bert(config, state, layers), tokenizer


def _base_file(base: str, name: str) -> Path:
    if Path(base).is_dir():
        return Path(base) / name
    try:
        return Path(hf_hub_download(base, name))
    except Exception as error:  # the hub's errors share no base class
        raise ModelError(f"can't get {name} of the base model {base!r}: {str(error).splitlines()[0]}") from error
