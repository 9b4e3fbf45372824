"""The tagger's network. A teacher is the same with a pretrained transformer under it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from kgupdate.attributes.links import ATTRIBUTE_TO_VALUE, SCORE_COUNT
from kgupdate.attributes.triples import KINDS

EMBEDDING_WIDTH = 80
_KEY_WIDTH = 48
_DISTANCE_STEPS = (1, 2, 3, 4, 5, 6, 7, 9, 12, 16, 22, 30, 45, 70)
_DISTANCES = 2 * len(_DISTANCE_STEPS) + 1
_FARTHEST = _DISTANCE_STEPS[-1]


class Shape(NamedTuple):
    table_size: int
    features: int
    vector_width: int
    width: int
    layers: int


class Network(nn.Module):
    """Embeddings, a stack of bidirectional LSTMs, and scores for each pair of words."""

    def __init__(self, shape: Shape, dropout: float = 0.0) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.table = nn.Embedding(shape.table_size, EMBEDDING_WIDTH)
        self.mix = nn.Linear(shape.features * EMBEDDING_WIDTH + shape.vector_width, width)
        self.layers = nn.ModuleList(
            nn.LSTM(width, width // 2, batch_first=True, bidirectional=True) for _ in range(shape.layers)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(shape.layers + 1))
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Sequential(nn.Linear(width, width), nn.GELU())
        self.ends = nn.Linear(width, 2 * SCORE_COUNT * (_KEY_WIDTH + _DISTANCES))
        self.kinds = nn.Linear(width, len(KINDS))
        offsets = torch.arange(-_FARTHEST, _FARTHEST + 1)
        steps = torch.bucketize(offsets.abs(), torch.tensor(_DISTANCE_STEPS), right=True)
        self.register_buffer("distance_of_offset", offsets.sign() * steps + len(_DISTANCE_STEPS))
        with torch.no_grad():
            self.table.weight.mul_(0.3)
            biases = self.ends.bias.view(2, SCORE_COUNT, -1)[..., _KEY_WIDTH:]
            biases[:], biases[:, ATTRIBUTE_TO_VALUE] = -1, -3.5  # few pairs are linked

    def forward(
        self, features: Tensor, vectors: Tensor, present: Tensor | None = None, context: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits by window, kind of score, word and word; and by window, word and kind of name."""
        states = self.mix(self.dropout(torch.cat([self.table(features).flatten(2), vectors], dim=-1)))
        if context is not None:
            states = states + context
        for layer, norm in zip(self.layers, self.norms, strict=False):
            seen = self.dropout(norm(states))
            # Zeros for padding change an LSTM's state little, and are much quicker than packed sequences.
            states = states + layer(seen if present is None else seen * present[..., None])[0]
        states = self.hidden(self.dropout(self.norms[-1](states)))
        return self._pairs(states), self.kinds(states)

    def _pairs(self, states: Tensor) -> Tensor:
        """How well two words fit, plus how much each expects its partner at that distance."""
        ends = self.ends(states).reshape(states.shape[0], -1, 2 * SCORE_COUNT, _KEY_WIDTH + _DISTANCES).transpose(1, 2)
        keys, by_distance = ends.split([_KEY_WIDTH, _DISTANCES], dim=-1)
        place = torch.arange(states.shape[1])
        offsets = (place[None] - place[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        distances = self.get_buffer("distance_of_offset")[offsets]
        expected = by_distance.float().gather(3, distances.expand(states.shape[0], 2 * SCORE_COUNT, -1, -1))
        fit = (keys[:, :SCORE_COUNT] * _KEY_WIDTH**-0.5) @ keys[:, SCORE_COUNT:].transpose(2, 3)
        scores: Tensor = fit + expected[:, :SCORE_COUNT] + expected[:, SCORE_COUNT:].transpose(2, 3)
        return scores
