"""Gray levels to foreground and background (spec/02-threshold.md)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from refimpl.arrays import Mask, Pixels

Levels = NDArray[np.int16]

LEAST_MARGIN = 16
CONTRAST_PARTS = 8


@dataclass(frozen=True)
class Binary:
    """`mask` is `levels > threshold`. Levels are gray values, or their distance from a backdrop."""

    levels: Pixels | Levels
    threshold: int
    mask: Mask


def above(levels: Pixels | Levels, threshold: int) -> Binary:
    """A level equal to the threshold is background (THRESHOLD-2)."""
    return Binary(levels, threshold, levels > threshold)


def against_backdrop(gray: Pixels) -> Binary:
    """Foreground is whatever stands out, either way, from the backdrop (THRESHOLD-3)."""
    across, down = backdrop(gray)
    levels = gray.astype(np.int16)
    levels -= across
    levels -= down[:, None]
    np.abs(levels, out=levels)
    margin = max(LEAST_MARGIN, int(levels.max()) // CONTRAST_PARTS) + 2 * grain(gray)
    return above(levels, margin)


def backdrop(gray: Pixels) -> tuple[Levels, Levels]:
    """The plane `across[x] + down[y]` that the frame's border lies on (THRESHOLD-4)."""
    rows, columns = _border(gray)
    across, down = _ramp(rows), _ramp(columns)
    rows[1] -= down[-1]
    columns[1] -= across[-1]
    return across + _ranked(2, rows - across, columns - down), down


def grain(gray: Pixels) -> int:
    """The noise: the upper quartile of the steps between neighbours on the border (THRESHOLD-5)."""
    rows, columns = _border(gray)
    return _ranked(3, abs(rows[:, 1:] - rows[:, :-1]), abs(columns[:, 1:] - columns[:, :-1]))


def otsu(gray: Pixels) -> int:
    """The lowest threshold that gives the largest variance between the two sides (THRESHOLD-6)."""
    counts = np.bincount(gray.ravel(), minlength=256)
    # Python's own integers: the products below outgrow 64 bits, and floats would blur a tie.
    pixels, sums = counts.cumsum().tolist(), (counts * np.arange(256)).cumsum().tolist()
    best, best_top, best_bottom = 255, 0, 1
    for threshold, (dark, dark_sum) in enumerate(zip(pixels, sums, strict=True)):
        top, bottom = (sums[-1] * dark - dark_sum * pixels[-1]) ** 2, dark * (pixels[-1] - dark)
        if top * best_bottom > best_top * bottom:
            best, best_top, best_bottom = threshold, top, bottom
    return best


def _border(gray: Pixels) -> tuple[Levels, Levels]:
    """The top and bottom rows, and the left and right columns."""
    return np.array([gray[0], gray[-1]], np.int16), np.array([gray[:, 0], gray[:, -1]], np.int16)


def _ramp(edges: Levels) -> Levels:
    """A straight line from 0, with the median rise over half the length of two opposite edges."""
    length = edges.shape[1]
    run = (length + 1) // 2
    rise = _ranked(2, edges[:, run:] - edges[:, :-run])
    return np.array(rise * np.arange(length) // run, dtype=np.int16)


def _ranked(quarters: int, *parts: Levels) -> int:
    """The value so many quarters of the way up the sorted parts; 0 if there are none."""
    values = np.concatenate(parts, axis=None)
    values.sort()
    return int(values[len(values) * quarters // 4]) if len(values) else 0
