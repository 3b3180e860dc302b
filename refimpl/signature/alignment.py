"""Turning and warping one shape onto a stack of others (spec/22-signature-match.md)."""

import math

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.signature.outline import POINTS

LARGEST_TURN = math.radians(45)
STIFFNESS = 0.04
REACH = 16
DEAREST = 1.0


def turns(shape: Floats, others: Floats) -> Floats:
    """For each other shape, the 3 × 3 rotation that lays `shape` on it (MATCH-4).

    A turn by θ about the unit axis u takes a to b exactly when b - a = g × (a + b), with
    g = u tan(θ/2). That is linear in g, so least squares needs one 3 × 3 system and no SVD.
    """
    a, b = shape[:, :3], others[:, :, :3]
    s = a + b
    spread = s.mT @ s / POINTS
    system = (np.linalg.trace(spread) + STIFFNESS)[:, None, None] * np.eye(3) - spread
    ab = a.T @ b / POINTS
    twist = 2 * (ab - ab.mT)[:, [1, 2, 0], [2, 0, 1]]
    g = np.linalg.solve(system, twist[:, :, None])[:, :, 0]
    largest = math.tan(LARGEST_TURN / 2)
    return rotations(g * largest / np.maximum(np.linalg.norm(g, axis=1, keepdims=True), largest))


def rotations(g: Floats) -> Floats:
    """Cayley's formula: the matrix of each turn g = u tan(θ/2) (MATCH-4)."""
    cross = np.cross(np.eye(3), g[:, None, :])
    matrices: Floats = (
        np.eye(3) + 2 * (cross + cross @ cross) / (1 + np.vecdot(g, g))[:, None, None]
    )
    return matrices


def turned(shape: Floats, matrices: Floats) -> Floats:
    """A copy of `shape` for each rotation, with places and directions both turned."""
    return (shape.reshape(-1, 3) @ matrices.mT).reshape(-1, *shape.shape)


def warp(shapes: Floats, others: Floats) -> Floats:
    """Dynamic time warping of each shape with its other (MATCH-5).

    `totals[i, j, pair]` is the least cost of matching the first i points with the first j.
    The cells of one antidiagonal need only earlier ones, so they are filled together.
    """
    a, b = (np.moveaxis(each, 0, -1).copy() for each in (shapes, others))
    totals = np.full((POINTS + 1, POINTS + 1, len(shapes)), np.inf)
    totals[0, 0] = 0.0
    for i, j in _ANTIDIAGONALS:
        gap = a[i] - b[j]
        cost = np.minimum(np.sqrt(np.einsum("cdp,cdp->cp", gap, gap)), DEAREST)
        alone = np.minimum(totals[i, j + 1], totals[i + 1, j])
        totals[i + 1, j + 1] = cost + np.minimum(totals[i, j] + cost, alone)
    return totals


def warping_path(shape: Floats, other: Floats, totals: Floats) -> Integers:
    """The pairs (i, j) of points that one pair's `totals` matched, first to last (MATCH-5)."""
    i = j = POINTS - 1
    pairs = [(i, j)]
    while i or j:
        together = totals[i, j] + min(math.dist(shape[i], other[j]), DEAREST)
        ways = [
            (together, i - 1, j - 1),
            (totals[i, j + 1], i - 1, j),
            (totals[i + 1, j], i, j - 1),
        ]
        _, i, j = min(ways)
        pairs.append((i, j))
    return np.array(pairs[::-1])


def _antidiagonal(total: int) -> tuple[Integers, Integers]:
    i = np.arange(max(0, total - POINTS + 1), min(total + 1, POINTS))
    i = i[abs(2 * i - total) <= REACH]
    return i, total - i


_ANTIDIAGONALS = [_antidiagonal(total) for total in range(2 * POINTS - 1)]
