"""Erosion, dilation, opening and closing by a square (spec/03-morphology.md)."""

import numpy as np

from refimpl.arrays import Mask
from refimpl.errors import require
from refimpl.imaging.region import surroundings


def dilate(mask: Mask, side: int) -> Mask:
    """Foreground wherever the square around a pixel holds any foreground (MORPH-2, MORPH-3)."""
    require(side > 0 and side % 2, f"the square's side must be odd and positive, not {side}")
    height, width = mask.shape
    reach = side // 2
    framed = np.zeros((height + side, width + side - 1), dtype=np.bool_)
    framed[reach : reach + height, reach : reach + width] = mask
    pitch = framed.shape[1]
    across = _any_in_run(framed.ravel(), side, 1)
    down = _any_in_run(across, side, pitch)
    return down[: height * pitch].reshape(height, pitch)[:, :width]


def erode(mask: Mask, side: int) -> Mask:
    """Foreground only where the square holds no background; outside the image is none."""
    return ~dilate(~mask, side)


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


def _any_in_run(flat: Mask, length: int, stride: int) -> Mask:
    """Whether any of `length` pixels, `stride` apart, is set. Each pass doubles the run."""
    covered = 1
    while covered < length:
        more = min(covered, length - covered)
        flat = flat[: -more * stride] | flat[more * stride :]
        covered += more
    return flat
