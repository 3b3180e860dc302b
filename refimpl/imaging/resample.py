"""Linear interpolation, for images and for paths (spec/05-interpolation.md)."""

import numpy as np

from refimpl.arrays import Floats, Integers, Pixels


def interpolate(values: Floats | Pixels, positions: Floats, axis: int = 0) -> Floats:
    """y = y0 + (y1 - y0) · (x - x0), at fractional positions along one axis (INTERP-1)."""
    before, after, share = neighbours(positions, values.shape[axis])
    y0 = values.take(before, axis).astype(np.float64, copy=False)
    y = values.take(after, axis).astype(np.float64, copy=False)
    y -= y0
    y *= share.reshape((-1,) + (1,) * (values.ndim - 1 - axis % values.ndim))
    y += y0
    return y


def neighbours(positions: Floats, count: int) -> tuple[Integers, Integers, Floats]:
    """The samples on either side of each position, and the later one's share (INTERP-2)."""
    x = np.minimum(np.maximum(positions, 0.0), count - 1.0)
    before = x.astype(np.int64)
    return before, np.minimum(before + 1, count - 1), x - before


def pixel_centres(source: int, target: int) -> Floats:
    """Where `target` pixels' centres fall among `source` pixels of the same span (INTERP-3)."""
    return np.arange(0.5, target) * source / target - 0.5


def aligned_ends(source: int, target: int) -> Floats:
    """`target` even steps from the first of `source` samples to the last (INTERP-4)."""
    return np.arange(float(target)) * (source - 1) / max(target - 1, 1)


def resize(image: Floats | Pixels, side: int) -> Floats:
    """Bilinear resampling to a square (INTERP-5). Columns go first: whole rows gather fastest."""
    height, width = image.shape[:2]
    shortened = interpolate(image, pixel_centres(height, side), axis=0)
    return interpolate(shortened, pixel_centres(width, side), axis=1)
