"""Random numbers that a port in any language can repeat (spec/07-random.md)."""

import numpy as np
from numpy.typing import NDArray

from refimpl.arrays import Floats, Integers
from refimpl.errors import require

_GAMMA = 0x9E3779B97F4A7C15


class SplitMix64:
    """One stream of numbers. Each call takes up where the last one stopped."""

    def __init__(self, seed: int) -> None:
        require(0 <= seed < 2**64, f"the seed must be from 0 to 2^64 - 1, not {seed}")
        self._state = int(seed)

    def integers(self, count: int) -> NDArray[np.uint64]:
        """The next 64-bit draws (RANDOM-1). The state only counts, so all are made at once."""
        z = np.uint64(self._state) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(_GAMMA)
        self._state = (self._state + int(count) * _GAMMA) % 2**64
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB
        draws: NDArray[np.uint64] = z ^ (z >> 31)
        return draws

    def uniform(self, count: int) -> Floats:
        """Numbers from 0 up to, but not including, 1 (RANDOM-2)."""
        return (self.integers(count) >> 11).astype(np.float64) / 2**53

    def normal(self, count: int) -> Floats:
        """Numbers of mean 0 and deviation 1, by the Box-Muller transform."""
        u, v = self.uniform(2 * count).reshape(count, 2).T
        normal: Floats = np.sqrt(-2 * np.log(1 - u)) * np.cos(2 * np.pi * v)
        return normal

    def permutation(self, count: int) -> Integers:
        """0 to count - 1, shuffled from the last place down (RANDOM-3)."""
        order = list(range(count))
        places = np.arange(1, count, dtype=np.uint64)[::-1]
        others = self.integers(len(places)) % (places + 1)
        for i, j in zip(places.tolist(), others.tolist(), strict=True):
            order[i], order[j] = order[j], order[i]
        return np.array(order, dtype=np.int64)
