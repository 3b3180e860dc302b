"""The part of a mask that is worth working on. A bottle or a hand fills little of its frame."""

import numpy as np

from refimpl.arrays import Mask


def surroundings(mask: Mask, margin: int) -> tuple[slice, slice]:
    """The rows and columns within `margin` of the foreground; all of them if there is none."""

    def span(occupied: Mask) -> slice:
        first, end = int(occupied.argmax()), len(occupied) - int(occupied[::-1].argmax())
        return slice(max(first - margin, 0), end + margin)

    rows = span(np.logical_or.reduce(mask, axis=1))
    return rows, span(np.logical_or.reduce(mask[rows], axis=0))
