"""Outer contours, the longest of them, and its rectangle (spec/04-contour.md)."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from refimpl.arrays import Integers, Mask
from refimpl.imaging.region import surroundings

# (dx, dy) of the eight neighbours, anticlockwise on the screen, from the east.
DIRECTIONS = ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))
SOUTH = 6


class Box(NamedTuple):
    """An upright rectangle: its top left pixel and its size."""

    x: int
    y: int
    width: int
    height: int


def outer_contours(mask: Mask) -> list[Integers]:
    """Each region's outline as rows of (x, y), in the reading order of their first pixels."""
    framed, corner = _framed(mask)
    return [_points(walk, framed, corner) for walk in _outer_walks(framed)]


def longest_contour(mask: Mask) -> Integers | None:
    """The contour with most points, the first of equals, or None in an empty mask (CONTOUR-5)."""
    framed, corner = _framed(mask)
    walk = max(_outer_walks(framed), key=len, default=None)
    return None if walk is None else _points(walk, framed, corner)


def bounding_box(contour: Integers) -> Box:
    """The smallest upright rectangle that holds every point's pixel (CONTOUR-6)."""
    x, y = contour.T
    left, top = int(x.min()), int(y.min())
    return Box(left, top, int(x.max()) - left + 1, int(y.max()) - top + 1)


def probe_order(arrival: int) -> list[int]:
    """The directions to try after a step in direction `arrival`: right hand first (CONTOUR-3)."""
    first = arrival - 1 - arrival % 2
    return [(first + turn) % 8 for turn in range(8)]


def _framed(mask: Mask) -> tuple[Mask, tuple[int, int]]:
    """The foreground inside a frame of background, and where that frame's corner is in the mask."""
    rows, columns = surroundings(mask, 0)
    height, width = mask[rows, columns].shape
    framed = np.zeros((height + 2, width + 2), dtype=np.bool_)
    framed[1:-1, 1:-1] = mask[rows, columns]
    return framed, (columns.start - 1, rows.start - 1)


def _outer_walks(framed: Mask) -> Iterator[list[int]]:
    """Contours as offsets into the rows laid end to end."""
    pitch, pixels = framed.shape[1], framed.tobytes()
    walked: set[int] = set()
    for start in _peaks(framed.ravel(), pitch):
        if start not in walked:
            walk = _walk(pixels, start, _probes(pitch))
            walked.update(walk)
            if min(walk) == start:  # otherwise it went round a hole, whose rim reaches higher
                yield walk


def _peaks(flat: Mask, pitch: int) -> list[int]:
    """Pixels with no neighbour before them in reading order. A region starts at one (CONTOUR-2)."""
    edges = np.flatnonzero(flat[1:] > flat[:-1]) + 1
    above = edges - pitch
    peaks: list[int] = edges[~(flat[above - 1] | flat[above] | flat[above + 1])].tolist()
    return peaks


@lru_cache(maxsize=1024)
def _probes(pitch: int) -> list[list[tuple[int, int]]]:
    """For each direction of arrival, the (offset, direction) of the neighbours to try in turn."""
    offsets = [dx + dy * pitch for dx, dy in DIRECTIONS]
    return [[(offsets[d], d) for d in probe_order(arrival)] for arrival in range(8)]


def _walk(pixels: bytes, start: int, probes: list[list[tuple[int, int]]]) -> list[int]:
    """Follow the edge until its first step is about to be repeated (CONTOUR-3, CONTOUR-4)."""
    walk = [start]
    here, arrival = start, SOUTH
    while True:
        for offset, direction in probes[arrival]:
            if pixels[here + offset]:
                arrival = direction
                break
        else:
            return walk
        if here == start and len(walk) > 1 and here + offset == walk[1]:
            return walk[:-1]
        here += offset
        walk.append(here)


def _points(walk: list[int], framed: Mask, corner: tuple[int, int]) -> Integers:
    y, x = np.divmod(np.fromiter(walk, np.int64, len(walk)), framed.shape[1])
    return np.column_stack([x + corner[0], y + corner[1]])
