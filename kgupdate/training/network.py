"""The network: one encoder pass for a window, then a narrow head for each subject in it."""

from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from kgupdate.extract.features import CASE_COUNT, CUE_SIZES, TAG_COUNT

HEAD_WIDTH = 128
_HEAD_LAYERS = 2
_HEAD_HEADS = 4
_MAX_OFFSET = 24
_DROPOUT = 0.1
# Our name for each part of a layer, and its name in a BERT checkpoint.
_BERT_PARTS = {
    "attention.out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "feed_forward.0": "intermediate.dense",
    "feed_forward.2": "output.dense",
    "feed_forward_norm": "output.LayerNorm",
}


class Attention(nn.Module):
    """Plain matrix products: on a CPU they train faster than PyTorch's fused attention."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.project = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, states: Tensor, bias: Tensor | None) -> Tensor:
        projected = self.project(states).reshape(states.shape[0], -1, 3 * self.heads, self.head_width)
        query, key, value = projected.transpose(1, 2).split(self.heads, dim=1)
        scores = (query * self.head_width**-0.5) @ key.transpose(2, 3)
        weights = (scores if bias is None else scores + bias).softmax(-1)
        return self.out.forward((weights @ value).transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, *, norm_first: bool) -> None:
        super().__init__()
        self.norm_first = norm_first
        self.attention = Attention(width, heads)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.feed_forward = nn.Sequential(nn.Linear(width, inner), nn.GELU(), nn.Linear(inner, width))
        self.feed_forward_norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, states: Tensor, bias: Tensor | None) -> Tensor:
        if self.norm_first:
            states = states + self.attention.forward(self.attention_norm(states), bias)
            return states.add(self.feed_forward(self.feed_forward_norm(states)))
        states = self.attention_norm(states + self.attention(states, bias))
        return self.feed_forward_norm.forward(states + self.feed_forward(states))


class Encoder(nn.Module):
    """BERT with an embedding for letter case. Gives a vector and name tags for each word."""

    def __init__(self, config: dict[str, Any], layers: int) -> None:
        super().__init__()
        self.width = width = config["hidden_size"]
        self.pieces = nn.Embedding(config["vocab_size"], width).requires_grad_(False)
        self.positions = nn.Embedding(config["max_position_embeddings"], width).requires_grad_(False)
        self.cases = nn.Embedding(CASE_COUNT, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(
            Layer(width, config["num_attention_heads"], config["intermediate_size"], norm_first=False)
            for _ in range(layers)
        )
        self.tagger = nn.Sequential(nn.Linear(width, HEAD_WIDTH), nn.GELU(), nn.Linear(HEAD_WIDTH, TAG_COUNT))

    @classmethod
    def from_bert(cls, config: dict[str, Any], weights: dict[str, Tensor], layers: int) -> Self:
        """Start from the lowest `layers` layers of a BERT checkpoint."""
        encoder = cls(config, layers)
        state = encoder.state_dict()
        state["pieces.weight"] = weights["embeddings.word_embeddings.weight"]
        state["positions.weight"] = weights["embeddings.position_embeddings.weight"]
        # A single text has one token type, so every case starts as that type's embedding.
        state["cases.weight"] = weights["embeddings.token_type_embeddings.weight"][0].expand(CASE_COUNT, -1)
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for layer in range(layers):
                ours, theirs = f"layers.{layer}", f"encoder.layer.{layer}"
                roles = [weights[f"{theirs}.attention.self.{role}.{kind}"] for role in ("query", "key", "value")]
                state[f"{ours}.attention.project.{kind}"] = torch.cat(roles)
                for our_part, their_part in _BERT_PARTS.items():
                    state[f"{ours}.{our_part}.{kind}"] = weights[f"{theirs}.{their_part}.{kind}"]
        encoder.load_state_dict(state)
        return encoder

    def forward(
        self, pieces: Tensor, cases: Tensor, first_piece: Tensor, last_piece: Tensor, padding: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        positions = self.positions(torch.arange(pieces.shape[1]))
        states = self.norm(self.pieces(pieces) + positions + self.cases(cases))
        states = functional.dropout(states, _DROPOUT, self.training)
        for layer in self.layers:
            states = layer(states, padding)
        words = (_pick(states, first_piece) + _pick(states, last_piece)) / 2
        words = functional.dropout(functional.layer_norm(words, (self.width,)), _DROPOUT, self.training)
        return words, self.tagger(words)


class Head(nn.Module):
    """Scores every word of one window as a value of each relation, for each subject."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 5 * HEAD_WIDTH)
        self.cues = nn.Embedding(sum(CUE_SIZES), HEAD_WIDTH)
        self.register_buffer("cue_offsets", torch.tensor([0, *CUE_SIZES[:-1]]).cumsum(0))
        self.offset_bias = nn.Embedding(2 * _MAX_OFFSET + 1, _HEAD_HEADS)
        self.layers = nn.ModuleList(
            Layer(HEAD_WIDTH, _HEAD_HEADS, 2 * HEAD_WIDTH, norm_first=True) for _ in range(_HEAD_LAYERS)
        )
        self.norm = nn.LayerNorm(HEAD_WIDTH)
        self.out = nn.Linear(HEAD_WIDTH, 2 * relations + 1)
        with torch.no_grad():
            self.cues.weight.mul_(0.3)
            # Heads start with a reach from near to far, and every relation starts as unlikely.
            distance = torch.arange(-_MAX_OFFSET, _MAX_OFFSET + 1).abs()
            self.offset_bias.weight.copy_(-distance[:, None] * torch.tensor([0.8, 0.3, 0.1, 0.0]))
            self.out.bias[:relations] = -6

    def forward(self, words: Tensor, cues: Tensor, nearest: Tensor, pooling: Tensor) -> Tensor:
        as_value, as_subject, as_name, value_key, name_key = self.project(words).split(HEAD_WIDTH, dim=-1)
        states: Tensor = as_value + (pooling @ as_subject)[:, None] + as_name[nearest] + value_key * name_key[nearest]
        states = states + self.cues(cues + self.get_buffer("cue_offsets")).sum(2)
        position = torch.arange(words.shape[0])
        offsets = (position[None] - position[:, None]).clamp(-_MAX_OFFSET, _MAX_OFFSET) + _MAX_OFFSET
        bias = self.offset_bias(offsets).permute(2, 0, 1)
        for layer in self.layers:
            states = layer(states, bias)
        return self.out.forward(self.norm(states))


class Network(nn.Module):
    def __init__(self, encoder: Encoder, relations: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = Head(encoder.width, relations)


def _pick(states: Tensor, indices: Tensor) -> Tensor:
    return states.gather(1, indices[:, :, None].expand(-1, -1, states.shape[2]))
