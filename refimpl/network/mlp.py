"""The multi-layer perceptron and its starting weights (spec/08-perceptron.md)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from refimpl.arrays import Floats
from refimpl.errors import require
from refimpl.network.activation import ACTIVATIONS
from refimpl.network.random import SplitMix64

MAX_WEIGHTS = 100_000_000


@dataclass(frozen=True)
class Layer:
    """`weights[j, i]` joins input i to unit j. `activation` is a key of `ACTIVATIONS`."""

    weights: Floats
    biases: Floats
    activation: str

    def __post_init__(self) -> None:
        require(self.activation in ACTIVATIONS, f"no activation is called {self.activation!r}")
        require(
            self.weights.ndim == 2 and self.biases.shape == self.weights.shape[:1],
            "a layer needs a row of weights and one bias for each unit",
        )


Network: TypeAlias = tuple[Layer, ...]


def forward(network: Network, x: Floats) -> list[Floats]:
    """Every layer's outputs, first to last, for one pattern or for rows of them (MLP-1)."""
    outputs = []
    for layer in network:
        z = x @ layer.weights.T + layer.biases
        x = ACTIVATIONS[layer.activation].value(z)
        outputs.append(x)
    return outputs


def layer_sizes(network: Network) -> tuple[int, ...]:
    """Inputs, then the units of each layer: (30, 9, 5). Layers that do not join are refused."""
    joined = all(b.weights.shape[1] == len(a.biases) for a, b in pairwise(network))
    require(network and joined, "the network's layers do not join up")
    return (network[0].weights.shape[1], *(len(layer.biases) for layer in network))


def initial_network(
    sizes: Sequence[int],
    hidden_activation: str,
    output_activation: str,
    random: SplitMix64,
    output_bias: float = 0.0,
) -> Network:
    """Weights uniform in ±1/√inputs, drawn layer by layer and row by row (MLP-4)."""

    def layer(units: int, inputs: int, bias: float, activation: str) -> Layer:
        weights = (2 * random.uniform(units * inputs) - 1) / math.sqrt(inputs)
        return Layer(weights.reshape(units, inputs), np.full(units, float(bias)), activation)

    *hidden, output = weight_shapes(sizes)
    return (
        *(layer(*shape, 0.0, hidden_activation) for shape in hidden),
        layer(*output, output_bias, output_activation),
    )


def constant_network(sizes: Sequence[int], activation: str, value: float) -> Network:
    """Every weight and bias the same, as the signature paper starts (MLP-5)."""
    return tuple(
        Layer(np.full(shape, float(value)), np.full(shape[0], float(value)), activation)
        for shape in weight_shapes(sizes)
    )


def weight_shapes(sizes: Sequence[int]) -> list[tuple[int, int]]:
    """(units, inputs) of each layer. A network that is empty or too large is refused (MLP-6)."""
    name = "-".join(map(str, sizes))
    require(len(sizes) > 1 and min(sizes) > 0, f"a {name} network lacks inputs or units")
    shapes = [(units, inputs) for inputs, units in pairwise(sizes)]
    require(
        sum(map(math.prod, shapes)) <= MAX_WEIGHTS,
        f"a {name} network is past the limit of {MAX_WEIGHTS:,} weights",
    )
    return shapes
