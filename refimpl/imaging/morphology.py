"""Erosion, dilation, opening and closing by a square (spec/03-morphology.md)."""

import numpy as np

from refimpl.arrays import Mask
from refimpl.errors import require
from refimpl.imaging.region import surroundings


def dilate(mask: Mask, side: int) -> Mask:
    """Foreground wherever the square around a pixel holds any foreground (MORPH-2)."""
    return _over_squares(np.logical_or, mask, side)


def erode(mask: Mask, side: int) -> Mask:
    """Foreground only where the square around a pixel holds nothing else (MORPH-2)."""
    return _over_squares(np.logical_and, mask, side)


def opening(mask: Mask, side: int) -> Mask:
    """Removes specks and threads that the square does not fit in (MORPH-4)."""
    opened, busy = np.zeros_like(mask), surroundings(mask, side)
    opened[busy] = dilate(erode(mask[busy], side), side)
    return opened


def closing(mask: Mask, side: int) -> Mask:
    """Fills holes and cracks that the square does not fit in (MORPH-4)."""
    closed, busy = np.zeros_like(mask), surroundings(mask, side)
    closed[busy] = erode(dilate(mask[busy], side), side)
    return closed


def _over_squares(combine: np.ufunc, mask: Mask, side: int) -> Mask:
    """Combine each square, inside a frame of the value that changes nothing (MORPH-3)."""
    require(side > 0 and side % 2, f"the square's side must be odd and positive, not {side}")
    (height, width), reach = mask.shape, side // 2
    framed = np.full((height + side, pitch := width + side - 1), combine.identity)
    framed[reach : reach + height, reach : reach + width] = mask
    across = _over_runs(combine, framed.ravel(), side, 1)
    down = _over_runs(combine, across, side, pitch)
    return down[: height * pitch].reshape(height, pitch)[:, :width]


def _over_runs(combine: np.ufunc, flat: Mask, length: int, stride: int) -> Mask:
    """Combine each run of `length` pixels, `stride` apart. Each pass doubles the run."""
    covered = 1
    while covered < length:
        more = min(covered, length - covered)
        flat = combine(flat[: -more * stride], flat[more * stride :])
        covered += more
    return flat
