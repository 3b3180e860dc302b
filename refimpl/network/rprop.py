"""Resilient backpropagation: one update an epoch, from the gradient's sign (spec/23-rprop.md)."""

import numpy as np

from refimpl.arrays import Floats
from refimpl.network.backpropagation import Weights
from refimpl.network.mlp import Layer

GROW, SHRINK = 1.2, 0.5
SMALLEST_STRIDE, LARGEST_STRIDE = 1e-6, 50.0


class RpropWeights(Weights):
    """Takes all the patterns at once, one a row. The last column of its state is the biases'."""

    def __init__(self, layer: Layer, first_stride: float) -> None:
        super().__init__(layer)
        units, inputs = self.w.shape
        self.strides = np.full((units, inputs + 1), float(first_stride))
        self.last_signs = np.zeros((units, inputs + 1))

    def multiply(self, x: Floats) -> Floats:
        return x @ self.w.T + self.b

    def add_update(self, delta: Floats, x: Floats) -> None:
        """Stride further while downhill keeps its direction; on a turn, shorten it and wait."""
        signs = np.sign(np.column_stack([delta.T @ x, delta.sum(axis=0)]))
        agreement = signs * self.last_signs
        factor = np.select([agreement > 0, agreement < 0], [GROW, SHRINK], 1.0)
        self.strides = np.clip(self.strides * factor, SMALLEST_STRIDE, LARGEST_STRIDE)
        self.last_signs = np.where(agreement < 0, 0.0, signs)
        change = self.last_signs * self.strides
        self.w += change[:, :-1]
        self.b += change[:, -1]
