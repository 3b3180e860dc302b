"""Measures of a classifier's and a verifier's results (spec/20-metrics.md)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats


@dataclass(frozen=True)
class Rate:
    """`count` events in `total` trials. It prints as `42/44 = 95.5% (84.5-99.4)`."""

    count: int
    total: int

    @property
    def value(self) -> float | None:
        """The share, or None if there were no trials."""
        return self.count / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float]:
        """The exact (Clopper-Pearson) 95% interval (METRIC-3)."""
        misses = self.total - self.count
        return _lower_bound(self.count, self.total), 1 - _lower_bound(misses, self.total)

    def __str__(self) -> str:
        if self.value is None:
            return "no trials"
        low, high = self.interval
        return f"{self.count}/{self.total} = {self.value:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def rate_of(events: Sequence[object]) -> Rate:
    """How many of the events are true."""
    return Rate(sum(map(bool, events)), len(events))


def confusion(true: Sequence[str], predicted: Sequence[str]) -> dict[str, dict[str, int]]:
    """`result[true label][predicted label]` is a count; zeros are left out (METRIC-1)."""
    table: dict[str, dict[str, int]] = {}
    for (actual, answer), count in sorted(Counter(zip(true, predicted, strict=True)).items()):
        table.setdefault(actual, {})[answer] = count
    return table


def accuracy(true: Sequence[str], predicted: Sequence[str]) -> float:
    """The share of right answers, from 0 to 1 (METRIC-2)."""
    return sum(a == b for a, b in zip(true, predicted, strict=True)) / len(true)


def equal_error_rate(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """The least, over all cuts in confidence, of the larger of FAR and FRR (METRIC-5)."""
    genuine, impostor = np.sort(genuine), np.sort(impostor)
    cuts = np.concatenate([genuine, impostor])
    frr = np.searchsorted(genuine, cuts) / len(genuine)
    far = 1 - np.searchsorted(impostor, cuts) / len(impostor)
    return float(np.maximum(far, frr).min())


def rmse(true: Floats, predicted: Floats) -> float:
    """The root of the mean squared difference (METRIC-6)."""
    return math.sqrt(np.mean(np.square(true - predicted)))


def _lower_bound(count: int, total: int) -> float:
    """The chance of an event at which `count` or more in `total` has a probability of 2.5%."""
    if count == 0:
        return 0.0
    k = np.arange(1, total + 1)
    log_ways = np.cumsum(np.log((total - k + 1) / k))[count - 1 :]
    k = k[count - 1 :]
    low, high = 0.0, 1.0
    for _ in range(50):
        p = (low + high) / 2
        tail = np.exp(log_ways + k * math.log(p) + (total - k) * math.log(1 - p)).sum()
        low, high = (p, high) if tail < 0.025 else (low, p)
    return (low + high) / 2
