"""Counts of multiplications: the bottle paper's, and the true ones (spec/12-cost.md)."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

Shapes: TypeAlias = Iterable[tuple[int, int]]


def paper_count(networks: Shapes, views: int = 1) -> int:
    """Inputs × hidden units × views, summed over networks of (inputs, hidden units) (COST-1)."""
    return views * sum(inputs * hidden for inputs, hidden in networks)


def classifying_count(networks: Sequence[tuple[int, int]], classes: int) -> int:
    """Every product with a weight that one answer needs; the last network gives it (COST-4)."""
    return paper_count(networks) + networks[-1][1] * classes


def learning_count(networks: Shapes, classes: int, views: int) -> int:
    """Every product with a weight or its update in one epoch of one kind's views (COST-4)."""
    return views * sum(3 * inputs * hidden + 4 * hidden * classes for inputs, hidden in networks)


def coefficients(divisors: Sequence[float], share: float = 0.25) -> tuple[float, float, float]:
    """The multiples of M·N⁴ for the single, lower and upper MLPs, at sides N / divisor (COST-2)."""
    inputs = [1 / divisor**2 for divisor in divisors]
    joined = share * sum(inputs)
    return share, sum(share * each**2 for each in inputs), share * joined**2
