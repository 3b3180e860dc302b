"""What the networks do not see: colour and fine print (spec/21-bottle-acceptance.md)."""

from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np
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
        height = len(image)
        rows = image.take(np.arange(height + side - 1) - side // 2, axis=0, mode="clip")
        image = reduce(np.add, (rows[k : k + height] for k in range(side))).T / side
    return image
