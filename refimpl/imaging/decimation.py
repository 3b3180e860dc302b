"""From a rectangle of the photograph to the networks' input vectors (spec/06-decimation.md)."""

from collections.abc import Sequence

import numpy as np

from refimpl.arrays import Floats, Pixels
from refimpl.imaging.contour import Box
from refimpl.imaging.resample import resize


def crop(image: Pixels, box: Box) -> Pixels:
    """The pixels inside the rectangle (DECIMATE-2)."""
    return image[box.y : box.y + box.height, box.x : box.x + box.width]


def halvings(label: Floats, smallest: int) -> list[Floats]:
    """The label, then its half, and so on while that is no smaller than `smallest` (DECIMATE-4)."""
    levels = [label]
    while len(levels[-1]) >= 2 * smallest:
        levels.append(halve(levels[-1]))
    return levels


def halve(image: Floats) -> Floats:
    """`resize` to half the side. For an even side that is the mean of each 2 × 2 (DECIMATE-4)."""
    if len(image) % 2:
        return resize(image, len(image) // 2)
    rows = image[0::2] + image[1::2]
    return (rows[:, 0::2] + rows[:, 1::2]) * 0.25


def source_level(levels: Sequence[Floats], size: int) -> Floats:
    """The halving from which the last step to `size` is taken: the first under twice that size."""
    return next(level for level in levels if len(level) < 2 * size)


def decimate(levels: Sequence[Floats], size: int) -> Floats:
    """The size × size image. All sizes share one list of `halvings` (DECIMATE-3, DECIMATE-4)."""
    return resize(source_level(levels, size), size)


def to_vector(image: Floats) -> Floats:
    """Row after row, scaled so that the largest value is 1; zeros stay zeros (DECIMATE-5)."""
    return np.ravel(image / (image.max() or 1.0))
