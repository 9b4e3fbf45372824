"""The pretrained transformers that a teacher starts from."""

import onnx
import torch
from onnx.numpy_helper import to_array

from kgupdate.extract.manifest import ENCODER
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.training.network import Encoder

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_LAYERS = 8
_HEAD_WIDTH = 32


def main_encoder() -> Encoder:
    """That of the main model, which already knows titles, kin and employers, read back from its int8 weights."""
    graph = onnx.load(DEFAULT_MODEL / ENCODER).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)).float() for tensor in graph.initializer}

    def restored(quantized: str) -> torch.Tensor:
        name = quantized.removesuffix("_quantized")
        return (stored[quantized] - stored[f"{name}_zero_point"]) * stored[f"{name}_scale"]

    state = stored | {
        f"{name}.weight": restored(f"{name}.weight_quantized") for name in ("pieces", "positions", "cases")
    }
    matrices = [restored(node.input[1]).T for node in graph.node if node.op_type == "MatMulInteger"]
    pieces, width = state["pieces.weight"].shape
    config = {
        "hidden_size": width,
        "vocab_size": pieces,
        "max_position_embeddings": len(state["positions.weight"]),
        "num_attention_heads": width // _HEAD_WIDTH,
        "intermediate_size": len(state["layers.0.feed_forward.0.bias"]),
    }
    encoder = Encoder(config, sum(name.endswith("attention_norm.bias") for name in stored))
    linear = [name for name, module in encoder.named_modules() if isinstance(module, torch.nn.Linear)]
    state |= {f"{name}.weight": matrix for name, matrix in zip(linear, matrices, strict=True)}
    encoder.load_state_dict({name: state[name] for name in encoder.state_dict()})
    return encoder
