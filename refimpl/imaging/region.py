"""The part of a mask that is worth working on. A bottle or a hand fills little of its frame."""

from refimpl.arrays import Mask


def surroundings(mask: Mask, margin: int) -> tuple[slice, slice]:
    """The rows and columns within `margin` of the foreground; all of them if there is none."""

    def span(occupied: Mask) -> slice:
        first, end = int(occupied.argmax()), len(occupied) - int(occupied[::-1].argmax())
        return slice(max(first - margin, 0), end + margin)

    rows = span(mask.max(axis=1))
    return rows, span(mask[rows].max(axis=0))
