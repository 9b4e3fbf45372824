"""Write a trained network as a model folder: int8 ONNX, a tokenizer and a manifest."""

import logging
import shutil
import tempfile
import warnings
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from kgupdate.extract.features import GateInput, Subject, Vocabulary, batch_of_one, head_input
from kgupdate.extract.manifest import ENCODER, GATE, HEAD, TOKENIZER, Manifest
from kgupdate.extract.words import Span
from kgupdate.training.gate import Gate
from kgupdate.training.network import Head, Network


def export(network: Network, gate: Gate, tokenizer: Path, base: str, relations: Sequence[str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, folder / TOKENIZER)
    forms = "Any sentence serves to trace the graphs".split()
    window = Vocabulary(tokenizer).encode(forms)

    gate_inputs = batch_of_one(GateInput.from_encoder_input(window))
    write_graph(gate, gate_inputs, {name: {1: "words"} for name in gate_inputs}, ["logits"], folder / GATE, ["Gather"])

    encoder_inputs = batch_of_one(window)
    axes = {name: {1: "words" if name.endswith("piece") else "pieces"} for name in encoder_inputs}
    write_graph(network.encoder, encoder_inputs, axes, ["vectors", "tags"], folder / ENCODER, ["MatMul", "Gather"])

    export_head(network.head, folder / HEAD)

    weights = blake2b(b"".join((folder / name).read_bytes() for name in (GATE, ENCODER, HEAD)), digest_size=5)
    Manifest(version=f"neural-{weights.hexdigest()}", base=base, relations=list(relations)).write(folder)


def export_head(head: Head, path: Path) -> None:
    subjects, words = [Subject("person", [Span(0, 1)]), Subject("organization", [Span(2, 4)])], 7
    cues = head_input(subjects, subjects, np.zeros(words, dtype=np.int64))
    inputs = {"words": np.zeros((words, head.project.in_features), dtype=np.float32), **cues._asdict()}
    axes = {name: {0: "words"} if name == "words" else {0: "subjects", 1: "words"} for name in inputs}
    write_graph(head, inputs, axes, ["logits"], path, ["MatMul"])


def write_graph(
    module: torch.nn.Module,
    inputs: dict[str, np.ndarray],
    axes: dict[str, dict[int, str]],
    outputs: list[str],
    path: Path,
    quantised: list[str],
) -> None:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact = Path(scratch) / "float.onnx"
        torch.onnx.export(
            module.eval(),
            tuple(map(torch.from_numpy, inputs.values())),
            exact,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )
        logging.disable(logging.WARNING)
        try:
            # Seven-bit weights, because eight overflow on x86 processors without VNNI.
            quantize_dynamic(exact, path, quantised, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        finally:
            logging.disable(logging.NOTSET)
