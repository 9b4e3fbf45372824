"""Read a model's int8 ONNX weights back into PyTorch, so that no second copy of them need ship."""

from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from kgupdate.training.network import linear_of


class Weights(NamedTuple):
    named: dict[str, Tensor]
    matrices: list[Tensor]
    """Those of the linear layers, which lose their names on export, in the order of their use."""


def stored_weights(path: Path) -> Weights:
    graph = onnx.load(path).graph
    named = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in named if name.endswith("_quantized")]:
        named[name] = (named[f"{name}_quantized"].float() - named[f"{name}_zero_point"]) * named[f"{name}_scale"]
    products = (node.input[1].removesuffix("_quantized") for node in graph.node if node.op_type == "MatMulInteger")
    return Weights(named, [named[name].T for name in products])


def load_weights(module: nn.Module, weights: Weights) -> None:
    """Its linear layers take the stored sizes, which pruning has made differ."""
    linear = [name for name, part in module.named_modules() if isinstance(part, nn.Linear)]
    for name, matrix in zip(linear, weights.matrices, strict=True):
        module.set_submodule(name, linear_of(matrix, weights.named[f"{name}.bias"]))
    of_linear = {f"{name}.weight" for name in linear}
    module.load_state_dict({n: own if n in of_linear else weights.named[n] for n, own in module.state_dict().items()})
