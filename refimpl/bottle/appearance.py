"""What the networks do not see: colour and fine print (spec/21-bottle-acceptance.md)."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from refimpl.arrays import Floats, Pixels
from refimpl.bottle.features import Features
from refimpl.imaging.decimation import crop, decimate, halvings
from refimpl.imaging.resample import interpolate, resize

Detail: TypeAlias = NDArray[np.int8]

THUMBNAIL = 8
SIDE = 128
LONGITUDE = np.radians(75)
STEPS, MOST_STEPS = 32, 127
SLIDE, LIFT = 10, 1
CLOSEST_VIEWS = 3
TOP, LEFT = 4, 8  # the margins that no patch covers


@dataclass(frozen=True)
class Appearance:
    """An 8 × 8 × 3 thumbnail and a 128 × 128 picture of the print, or a stack of each."""

    colour: Floats
    detail: Detail


def appearance_of(image: Pixels, features: Features) -> Appearance:
    """Both are taken from the paper's rectangle."""
    label = decimate(halvings(features.levels[0], SIDE), SIDE)
    return Appearance(thumbnail(crop(image, features.box)), detail_of(label))


def thumbnail(pixels: Pixels) -> Floats:
    """The colours at 8 × 8, over their mean so that the light's strength cancels (ADMIT-2)."""
    small = np.atleast_3d(halvings(resize(pixels, 8 * THUMBNAIL), THUMBNAIL)[-1])
    return np.broadcast_to(small, (THUMBNAIL, THUMBNAIL, 3)) / (small.mean() or 1.0)


def detail_of(label: Floats) -> Detail:
    """The label unrolled, less its shading, over its local contrast, in whole steps (ADMIT-3)."""
    flat = unrolled(label)
    strokes = box_mean(flat, 3) - box_mean(flat, 7)
    contrast = box_mean(np.abs(strokes), 15) + (0.05 * flat.mean() or 1.0)
    return np.floor(STEPS * strokes / contrast + 0.5).clip(-MOST_STEPS, MOST_STEPS).astype(np.int8)


def unrolled(label: Floats) -> Floats:
    """Columns at even steps round a cylinder, so that a turn of the bottle is a plain slide."""
    middle = (SIDE - 1) / 2
    longitudes = LONGITUDE * (np.arange(SIDE) - middle) / (SIDE / 2)
    return interpolate(label, middle + SIDE / 2 * np.sin(longitudes), axis=1)


def box_mean(image: Floats, side: int) -> Floats:
    """The mean of the square around each pixel, with the image's edges repeated outwards."""
    for _ in range(2):
        rows = np.arange(-(side // 2) - 1, len(image) + side // 2)
        sums = image.take(rows, axis=0, mode="clip").cumsum(axis=0)
        image = (sums[side:] - sums[:-side]).T / side
    return image


def mismatches(detail: Detail, views: Detail, slide: int = SLIDE) -> Floats:
    """How badly each patch fits, at its best slide over the most alike views (ADMIT-4, ADMIT-5)."""
    unlike = np.square(_ink(views) - _ink(detail)).sum(axis=(1, 2))
    closest = views[np.argsort(unlike, kind="stable")[:CLOSEST_VIEWS]]
    least = np.min([_patch_errors(detail, view, slide) for view in closest], axis=0)
    rms: Floats = np.sqrt(least.astype(np.float64) / 48) / STEPS
    return rms


def _ink(detail: Detail) -> NDArray[np.int64]:
    """How much print each block of 4 × 4 holds, which tells how far the bottle is turned."""
    size = np.abs(detail, dtype=np.int16)
    rows = size[..., 0::4, :] + size[..., 1::4, :] + size[..., 2::4, :] + size[..., 3::4, :]
    return np.array(rows[..., 0::4] + rows[..., 1::4] + rows[..., 2::4] + rows[..., 3::4], np.int64)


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
