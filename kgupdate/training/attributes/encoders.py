"""The pretrained transformers that a teacher starts from."""

from kgupdate.extract.manifest import ENCODER
from kgupdate.resources import DEFAULT_MODEL
from kgupdate.training.network import Encoder
from kgupdate.training.stored_weights import read_weights

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_LAYERS = 8
_HEAD_WIDTH = 32


def main_encoder() -> Encoder:
    """That of the main model, which already knows titles, kin and employers."""
    weights = read_weights(DEFAULT_MODEL / ENCODER)
    pieces, width = weights.named["pieces.weight"].shape
    config = {
        "hidden_size": width,
        "vocab_size": pieces,
        "max_position_embeddings": len(weights.named["positions.weight"]),
        "num_attention_heads": width // _HEAD_WIDTH,
        "intermediate_size": len(weights.named["layers.0.feed_forward.0.bias"]),
    }
    encoder = Encoder(config, sum(name.endswith("attention_norm.bias") for name in weights.named))
    encoder.load_state_dict(weights.state_for(encoder))
    return encoder
