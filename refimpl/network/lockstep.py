"""Weights for a network whose hidden units start equal, and must be seen to stay so (MLP-5)."""

import numpy as np

from refimpl.arrays import Floats
from refimpl.network.backpropagation import PlainWeights
from refimpl.network.mlp import Network


def starts_in_lockstep(network: Network) -> bool:
    """Whether the first layer has several units, all with the same weights."""
    weights = network[0].weights
    return len(weights) > 1 and bool((weights == weights[0]).all())


class LockstepWeights(PlainWeights):
    """Every unit's sum is rounded alike, as in a scalar loop.

    A matrix product rounds its last rows differently from its first. Training blows that last bit
    up until the units part, and the network would learn by an accident of the library.
    """

    def multiply(self, x: Floats) -> Floats:
        z: Floats = np.cumsum(self.w * x, axis=1)[:, -1] + self.b
        return z

    def multiply_back(self, delta: Floats) -> Floats:
        share: Floats = np.cumsum(self.w * delta[:, None], axis=0)[-1]
        return share
