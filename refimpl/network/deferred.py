"""The same weights as `PlainWeights`, without touching the matrix at each pattern.

An update δ·xᵀ that is `age` steps old has moved the weights by rate · (1 - m^age) / (1 - m) times
itself, m being the momentum. So the weights are one settled matrix plus a short list of recent δ
and x, and the matrix is brought up to date once a block. spec/10-deferred-updates.md derives it.
"""

import math

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.network.backpropagation import PlainWeights, Weights
from refimpl.network.mlp import Layer, Network

BLOCK = 128
_SMALL_LAYER = 8_000
_LONGEST_TAIL = 400


def fastest_weights(network: Network, rate: float, momentum: float) -> list[Weights]:
    """Deferred weights for the layers where they pay, and plain weights for the rest."""
    if tail_length(momentum) > _LONGEST_TAIL:
        return [PlainWeights(layer, rate, momentum) for layer in network]
    return [ForeseeingWeights(network[0], rate, momentum)] + [
        (PlainWeights if each.weights.size < _SMALL_LAYER else DeferredWeights)(
            each, rate, momentum
        )
        for each in network[1:]
    ]


def tail_length(momentum: float) -> int:
    """The age at which an update has spent all but a rounding error of its momentum (DEFER-3)."""
    return math.ceil(math.log(2.0**-53, momentum)) if momentum else 0


class DeferredWeights(Weights):
    """Row k of `xs` and `deltas` is one update: first the tail of settled ones, then the block.

    The biases are the last column of the matrix, and every x ends in a 1.
    """

    def __init__(self, layer: Layer, rate: float, momentum: float) -> None:
        super().__init__(layer)
        self.w = np.column_stack([self.w, self.b])
        self.tail = self.rows = tail_length(momentum)
        self.xs = np.ones((self.tail + BLOCK, self.w.shape[1]))
        self.deltas = np.zeros((self.tail + BLOCK, self.w.shape[0]))
        self.whole = rate / (1 - momentum)
        # shares[n, k]: how much of update k < n the matrix lacks once there are n rows (DEFER-2)
        n, k = np.ogrid[: self.tail + BLOCK + 1, : self.tail + BLOCK]
        self.shares = self.whole * ((k >= self.tail) - momentum ** np.maximum(n - k, 0))

    def multiply(self, x: Floats) -> Floats:
        if self.rows == len(self.xs):
            self.settle()
        n = self.rows
        self.xs[n, :-1] = x
        x = self.xs[n]
        z: Floats = self.w.dot(x) + (self.shares[n, :n] * self.xs[:n].dot(x)).dot(self.deltas[:n])
        return z

    def multiply_back(self, delta: Floats) -> Floats:
        n = self.rows
        recent = (self.shares[n, :n] * self.deltas[:n].dot(delta)).dot(self.xs[:n])
        share: Floats = delta.dot(self.w) + recent
        return share[:-1]

    def add_update(self, delta: Floats, x: Floats) -> None:
        self.deltas[self.rows] = delta
        self.rows += 1

    def settle(self) -> None:
        """Give the matrix all that the block's updates will ever add, and keep the newest."""
        tail, n = self.tail, self.rows
        self.w += (self.whole * self.deltas[tail:n]).T @ self.xs[tail:n]
        self.xs[:tail], self.deltas[:tail] = self.xs[n - tail : n], self.deltas[n - tail : n]
        self.rows = tail

    def layer(self) -> Layer:
        n = self.rows
        w = self.w + (self.shares[n, :n] * self.deltas[:n].T) @ self.xs[:n]
        return Layer(w[:, :-1].copy(), w[:, -1].copy(), self.activation)


class ForeseeingWeights(DeferredWeights):
    """A first layer. It knows a block's inputs beforehand, and multiplies them all at once."""

    def __init__(self, layer: Layer, rate: float, momentum: float) -> None:
        super().__init__(layer, rate, momentum)
        self.sums, self.echoes = np.empty((BLOCK, len(self.w))), np.empty((BLOCK, BLOCK))
        deltas = self.deltas[self.tail :]
        # What pattern t of any block reads. Slicing it anew would cost a small layer a third more.
        self.terms = [(self.sums[t], self.echoes[t, :t], deltas[:t]) for t in range(BLOCK)]

    def foresee(self, patterns: Floats, order: Integers) -> None:
        self.blocks = (patterns[order[i : i + BLOCK]] for i in range(0, len(order), BLOCK))
        self.end = self.rows

    def multiply(self, x: Floats) -> Floats:
        if self.rows == self.end:
            self.begin(next(self.blocks))
        sums, echoes, deltas = self.terms[self.rows - self.tail]
        z: Floats = sums + echoes.dot(deltas)
        return z

    def begin(self, block: Floats) -> None:
        """All of each pattern's sums but what the block's own deltas will add (DEFER-4)."""
        self.settle()
        count, tail = len(block), self.tail
        self.end = end = tail + count
        self.xs[tail:end, :-1] = block
        xs = self.xs[tail:end]
        echoes = self.shares[tail:end, :end] * (xs @ self.xs[:end].T)
        self.sums[:count] = xs @ self.w.T + echoes[:, :tail] @ self.deltas[:tail]
        self.echoes[:count, :count] = echoes[:, tail:]
