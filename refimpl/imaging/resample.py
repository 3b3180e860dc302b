"""Linear interpolation, for images and for paths (spec/05-interpolation.md)."""

from functools import lru_cache

import numpy as np

from refimpl.arrays import Floats, Integers, Pixels


def interpolate(values: Floats | Pixels, positions: Floats, axis: int = 0) -> Floats:
    """The values at fractional positions along one axis."""
    return blend(values, *neighbours(positions, values.shape[axis]), axis)


def neighbours(positions: Floats, count: int) -> tuple[Integers, Integers, Floats]:
    """The samples on either side of each position, and the later one's share (INTERP-2)."""
    x = np.minimum(np.maximum(positions, 0.0), count - 1.0)
    before = x.astype(np.int64)
    return before, np.minimum(before + 1, count - 1), x - before


def blend(
    values: Floats | Pixels, before: Integers, after: Integers, share: Floats, axis: int
) -> Floats:
    """y = y0 + (y1 - y0) · (x - x0) (INTERP-1)."""
    y0 = values.take(before, axis).astype(np.float64, copy=False)
    y = values.take(after, axis).astype(np.float64, copy=False)
    y -= y0
    y *= share.reshape((-1,) + (1,) * (values.ndim - 1 - axis % values.ndim))
    y += y0
    return y


def pixel_centres(source: int, target: int) -> Floats:
    """Where `target` pixels' centres fall among `source` pixels of the same span (INTERP-3)."""
    return np.arange(0.5, target) * source / target - 0.5


def aligned_ends(source: int, target: int) -> Floats:
    """`target` even steps from the first of `source` samples to the last (INTERP-4)."""
    return np.arange(float(target)) * (source - 1) / max(target - 1, 1)


def resize(image: Floats | Pixels, side: int) -> Floats:
    """Bilinear resampling to a square (INTERP-5). Columns go first: whole rows gather fastest."""
    height, width = image.shape[:2]
    shortened = blend(image, *_pixel_neighbours(height, side), axis=0)
    return blend(shortened, *_pixel_neighbours(width, side), axis=1)


@lru_cache(maxsize=512)
def _pixel_neighbours(source: int, target: int) -> tuple[Integers, Integers, Floats]:
    """Kept, since every photograph is decimated between the same few sizes."""
    return neighbours(pixel_centres(source, target), source)
