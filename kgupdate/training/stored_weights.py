"""Read a model's int8 ONNX weights back into PyTorch, so that no second copy of them need ship."""

from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn


class StoredWeights(NamedTuple):
    named: dict[str, Tensor]
    matrices: list[Tensor]
    """Those of the linear layers, which lose their names on export, in the order of their use."""

    def state_for(self, module: nn.Module) -> dict[str, Tensor]:
        linear = [f"{name}.weight" for name, part in module.named_modules() if isinstance(part, nn.Linear)]
        stored = self.named | dict(zip(linear, self.matrices, strict=True))
        return {name: stored[name] for name in module.state_dict()}


def read_weights(path: Path) -> StoredWeights:
    graph = onnx.load(path).graph
    named = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in named if name.endswith("_quantized")]:
        named[name] = (named[f"{name}_quantized"].float() - named[f"{name}_zero_point"]) * named[f"{name}_scale"]
    products = (node.input[1].removesuffix("_quantized") for node in graph.node if node.op_type == "MatMulInteger")
    return StoredWeights(named, [named[name].T for name in products])
