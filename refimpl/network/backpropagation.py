"""One step of backpropagation, and the plain weights it works on (spec/09-backpropagation.md)."""

from collections.abc import Sequence

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.network.activation import ACTIVATIONS
from refimpl.network.mlp import Layer


class Weights:
    """What `step` needs of a layer that is learning. A subclass says how it takes an update."""

    def __init__(self, layer: Layer) -> None:
        self.w, self.b = layer.weights.copy(), layer.biases.copy()
        self.activation = layer.activation
        self.f, self.slope = ACTIVATIONS[layer.activation]

    def multiply(self, x: Floats) -> Floats:
        """The units' weighted sums."""
        z: Floats = self.w.dot(x) + self.b
        return z

    def multiply_back(self, delta: Floats) -> Floats:
        """Each input's share of the units' deltas."""
        share: Floats = delta.dot(self.w)
        return share

    def add_update(self, delta: Floats, x: Floats) -> None:
        """Learn from the units' deltas and the input that was last multiplied."""
        raise NotImplementedError

    def foresee(self, patterns: Floats, order: Integers) -> None:
        """Told to a first layer before each epoch. Only the deferred weights make use of it."""

    def layer(self) -> Layer:
        """The layer as it stands."""
        return Layer(self.w.copy(), self.b.copy(), self.activation)


class PlainWeights(Weights):
    """A matrix and its velocity: gradient descent with momentum, as the papers give it."""

    def __init__(self, layer: Layer, rate: float, momentum: float) -> None:
        super().__init__(layer)
        self.rate, self.momentum = np.array(rate), np.array(momentum)
        self.dw, self.db = np.zeros_like(self.w), np.zeros_like(self.b)

    def add_update(self, delta: Floats, x: Floats) -> None:
        """Δw = rate · δ · x + momentum · (the last Δw); a bias has the input 1 (BACKPROP-3)."""
        db = self.rate * delta
        dw = db[:, None].dot(x[None, :])
        if self.momentum:
            dw += self.momentum * self.dw
            db += self.momentum * self.db
        self.dw, self.db = dw, db
        self.w += dw
        self.b += db


def step(layers: Sequence[Weights], x: Floats, target: Floats) -> Floats:
    """Forward pass, deltas and update (BACKPROP-1 to BACKPROP-4). Returns target - output."""
    passes = []
    for layer in layers:
        y = layer.f(layer.multiply(x))
        passes.append((layer, x, y))
        x = y

    blame = miss = target - y
    for layer, x, y in reversed(passes):
        delta = blame * layer.slope(y)
        if layer is not layers[0]:
            blame = layer.multiply_back(delta)  # before the update changes these weights
        layer.add_update(delta, x)
    return miss
