"""Ten statistics an axis, and the Factor that takes the size out (spec/18-statistics.md).

Each function takes one path's values or any stack of them.
"""

import math

import numpy as np

from refimpl.arrays import Floats

NAMES = (
    "range",
    "interquartile range",
    "population variance",
    "sample variance",
    "population deviation",
    "sample deviation",
    "mean deviation",
    "standard error",
    "skewness",
    "kurtosis",
)
FACTOR_POWERS = np.array([1, 1, 2, 2, 1, 1, 1, 1, 0, 0])
FLAT = 1e-9


def describe(axes: Floats) -> Floats:
    """f1 to f10 for each row of values: (3, n) gives (3, 10) (STAT-1 to STAT-5)."""
    n = axes.shape[-1]
    x = np.sort(axes)
    span = x[..., -1] - x[..., 0]
    quartile_span = x[..., math.ceil(3 * n / 4) - 1] - x[..., math.ceil(n / 4) - 1]
    d = x - x[..., :1]  # a far-off origin would cost the mean its last digits
    d -= _mean(d)[..., None]
    square = d * d
    m2, m3, m4 = _mean(square), np.vecdot(square, d) / n, np.vecdot(square, square) / n
    flat = span <= FLAT * span.max(axis=-1, keepdims=True)

    f = np.empty((*span.shape, len(NAMES)))
    f[..., 0] = span
    f[..., 1] = quartile_span
    f[..., 2] = m2
    f[..., 3] = m2 * (n / (n - 1))
    f[..., 4:6] = np.sqrt(f[..., 2:4])
    f[..., 6] = _mean(np.abs(d))
    f[..., 7] = f[..., 5] / math.sqrt(n)
    m2[flat] = 1.0
    f[..., 8] = m3 / m2**1.5
    f[..., 9] = m4 / m2**2 - 3
    f[flat] = 0.0
    return f


def factors(statistics: Floats, reference_range: float, rule: str = "common") -> Floats:
    """Factor = R1 / R2 for each axis. R2 is the largest range, or its own (STAT-6, STAT-7)."""
    ranges = statistics[..., 0]
    if rule == "common":
        ranges = ranges.max(axis=-1, keepdims=True)
    ones = np.ones(statistics.shape[:-1])
    return ones if rule == "off" else np.divide(reference_range, ranges, ones, where=ranges > 0)


def apply_factors(statistics: Floats, factor: Floats) -> Floats:
    """The 30 features: lengths times Factor, variances times its square (STAT-6)."""
    features: Floats = statistics * factor[..., None] ** FACTOR_POWERS
    return features.reshape(*factor.shape[:-1], factor.shape[-1] * len(NAMES))


def _mean(values: Floats) -> Floats:
    """Several times quicker than `mean` on rows as short as these."""
    mean: Floats = np.einsum("...i->...", values) / values.shape[-1]
    return mean
