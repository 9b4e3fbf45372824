"""Make a trained encoder quicker, by cutting the attention heads and neurons that matter least for their cost.

This is the Optimal Brain Surgeon, on groups of units: the units that stay are refitted to stand in for those that go.
"""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kgupdate.training.examples import Example
from kgupdate.training.losses import from_own_guesses
from kgupdate.training.network import Layer, Network, linear_of

_NEURONS_AT_ONCE = 64
_HEAD_COST = 1.9
"""The time that one attention head takes in onnxruntime, where that many neurons take 1."""
_DAMPING = 1e-3


class _Cut(NamedTuple):
    harm: float
    """The rise in loss that it is expected to bring, for each unit of time saved."""
    units: Tensor


class _Units:
    """A layer's attention outputs or its neurons, seen as the inputs of the linear map that follows them."""

    def __init__(self, linear: nn.Module, head_width: int | None = None) -> None:
        assert isinstance(linear, nn.Linear)
        self._head_width = head_width
        self.cost_of_cut = _HEAD_COST if head_width else 1
        self.size_of_cut = head_width or _NEURONS_AT_ONCE
        self.kept = torch.arange(linear.in_features)
        # The bias is one more input, which is always 1 and always stays.
        self._weights = torch.column_stack([linear.weight, linear.bias]).detach().double()
        self._input_products = torch.zeros(linear.in_features + 1, linear.in_features + 1)
        self._gradient_products = torch.zeros(linear.out_features, linear.out_features)
        self._rows = 0
        self._hook = linear.register_forward_hook(self._observe)

    def _observe(self, linear: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        rows = nn.functional.pad(inputs[0].detach().flatten(0, 1).float(), (0, 1), value=1)
        self._input_products.addmm_(rows.T, rows)
        self._rows += len(rows)
        output.register_hook(self._observe_gradient)

    def _observe_gradient(self, gradient: Tensor) -> None:
        rows = gradient.flatten(0, 1).float()
        self._gradient_products.addmm_(rows.T, rows)

    def stop_observing(self) -> None:
        self._hook.remove()
        moments = self._input_products.double() / self._rows
        self._inverse = (moments + _DAMPING * moments.diag()[:-1].mean() * torch.eye(len(moments))).inverse()

    def best_cut(self) -> _Cut:
        if len(self.kept) < 2 * self.size_of_cut:
            return _Cut(torch.inf, self.kept)
        weighted = self._gradient_products.double() @ self._weights
        if self._head_width:
            choices = list(self.kept.split(self._head_width))
        else:
            harm_of_each = (self._weights * weighted).sum(0) / self._inverse.diag()
            choices = [self.kept[harm_of_each[self.kept].argsort()[:_NEURONS_AT_ONCE]]]

        def cut_of(units: Tensor) -> _Cut:
            harm = torch.linalg.solve(self._inverse[units][:, units], self._weights[:, units].T @ weighted[:, units])
            return _Cut(float(harm.trace()) / self.cost_of_cut, units)

        return min(map(cut_of, choices), key=lambda cut: cut.harm)

    def make(self, cut: _Cut) -> None:
        spread = torch.linalg.solve(self._inverse[cut.units][:, cut.units], self._inverse[cut.units])
        self._weights -= self._weights[:, cut.units] @ spread
        self._inverse -= self._inverse[:, cut.units] @ spread
        self.kept = self.kept[~torch.isin(self.kept, cut.units)]

    def refitted(self) -> nn.Linear:
        return linear_of(self._weights[:, self.kept].float(), self._weights[:, -1].float())


def prune(network: Network, examples: Iterable[Example], share: float) -> None:
    """Cut that share of the encoder's work, in place. The examples show which units matter."""
    layers = [layer for layer in network.encoder.layers if isinstance(layer, Layer)]
    heads = [_Units(layer.attention.out, layer.attention.head_width) for layer in layers]
    neurons = [_Units(layer.feed_forward[2]) for layer in layers]
    network.requires_grad_(False).encoder.cases.requires_grad_()  # so that gradients flow, and no more are kept
    for example in examples:
        torch.autograd.backward(from_own_guesses(network, [example]))
    network.zero_grad()

    best: dict[_Units, _Cut] = {}
    for units in heads + neurons:
        units.stop_observing()
        best[units] = units.best_cut()
    to_save = share * sum(units.cost_of_cut * len(units.kept) / units.size_of_cut for units in best)
    while to_save > 0:
        units = min(best, key=lambda units: best[units].harm)
        if best[units].harm == torch.inf:
            break
        units.make(best[units])
        best[units] = units.best_cut()
        to_save -= units.cost_of_cut

    for layer, its_heads, its_neurons in zip(layers, heads, neurons, strict=True):
        _narrow(layer, its_heads, its_neurons)


def _narrow(layer: Layer, heads: _Units, neurons: _Units) -> None:
    attention, feed_forward = layer.attention, layer.feed_forward
    of_each_role = torch.cat([heads.kept + role * attention.out.in_features for role in range(3)])
    attention.project = _with_outputs(attention.project, of_each_role)
    attention.out = heads.refitted()
    feed_forward[0] = _with_outputs(feed_forward[0], neurons.kept)
    feed_forward[2] = neurons.refitted()


def _with_outputs(linear: nn.Module, kept: Tensor) -> nn.Linear:
    return linear_of(linear.get_parameter("weight")[kept], linear.get_parameter("bias")[kept])
