"""One view's print slid over another's (ADMIT-4, ADMIT-5, ADMIT-7)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from refimpl.arrays import Floats, Integers
from refimpl.bottle.appearance import SIDE, STEPS, Detail

SLIDE, LIFT = 10, 1
CLOSEST_VIEWS = 3
TOP, LEFT = 4, 8  # the margins that no patch covers


def mismatches(detail: Detail, views: Detail, slide: int = SLIDE) -> Floats:
    """How badly each patch fits, at its best slide over the most alike views (ADMIT-5)."""
    closest = views[most_alike(ink(detail), ink(views))]
    least = np.min([_patch_errors(detail, view, slide) for view in closest], axis=0)
    rms: Floats = np.sqrt(least.astype(np.float64) / 48) / STEPS
    return rms


def turns(details: Detail) -> Integers:
    """How far each view's print lies from the same print in its kind's other views (ADMIT-7)."""
    inks, numbers = ink(details), np.arange(len(details))
    mean = details.sum(axis=0, dtype=np.float64) // len(details)

    def turn(view: int) -> int:
        others = numbers[numbers != view]
        closest = others[most_alike(inks[view], inks[others])]
        moving = details[view] - mean
        products = [_slid_products(moving, details[other] - mean) for other in closest]
        best = np.max(products, axis=(0, 1))
        return int(best.argmax()) if 4 * best.max() >= np.square(moving).sum() else 0

    return np.array([turn(view) for view in range(len(details))])


def most_alike(one: Integers, inks: Integers) -> Integers:
    """Which of `inks` are turned most like `one` (ADMIT-4)."""
    return np.argsort(np.square(inks - one).sum(axis=(1, 2)), kind="stable")[:CLOSEST_VIEWS]


def ink(detail: Detail) -> Integers:
    """How much print each block of 4 × 4 holds, which tells how far the bottle is turned."""
    size = np.abs(detail, dtype=np.int16)
    rows = size[..., 0::4, :] + size[..., 1::4, :] + size[..., 2::4, :] + size[..., 3::4, :]
    return np.array(rows[..., 0::4] + rows[..., 1::4] + rows[..., 2::4] + rows[..., 3::4], np.int64)


def _slid_products(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The sums of products at each size of slide, leftwards and rightwards."""
    side = len(one)
    columns = np.zeros((side, 2 * side))
    columns[:, :side] = one[:, ::-1].T @ other
    # Read with rows one shorter, each row starts one later, and a diagonal becomes a column.
    sums = columns.ravel()[:-side].reshape(side, -1).sum(axis=0)
    return sums[side - 1 :: -1], sums[side - 1 :]


def _patch_errors(detail: Detail, view: Detail, slide: int) -> NDArray[np.float32]:
    """Each patch's least sum of squared differences. Sums stay under 2²⁴, so float32 is exact."""
    probe = detail[TOP:-TOP:2, LEFT:-LEFT:2].astype(np.float32)
    wide = np.zeros((SIDE, SIDE + 2 * slide), np.float32)
    wide[:, slide:-slide] = view
    reach = wide[TOP - LIFT : LIFT - TOP, LEFT:-LEFT]
    windows = sliding_window_view(reach, (SIDE - 2 * TOP, SIDE - 2 * LEFT))
    slid = np.subtract(windows[..., ::2, ::2], probe, order="C")
    slid *= slid
    sums: NDArray[np.float32] = _PATCH_ROWS @ slid @ _PATCH_COLUMNS.T
    return np.asarray(sums.min(axis=(0, 1)))


def _patches(samples: int, length: int) -> NDArray[np.float32]:
    """A row of ones for each run of `length` samples; each run overlaps half of the last."""
    offsets = np.arange(samples) - np.arange(0, samples - length + 1, length // 2)[:, None]
    return ((offsets >= 0) & (offsets < length)).astype(np.float32)


_PATCH_ROWS, _PATCH_COLUMNS = _patches(60, 6), _patches(56, 8)
