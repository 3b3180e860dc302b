"""The stages from a photograph's pixels to a network's input vector."""

from types import SimpleNamespace

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.conformance.stage import Draw, Named, Stage
from refimpl.errors import InputError
from refimpl.imaging.contour import Box, bounding_box, longest_contour, outer_contours
from refimpl.imaging.decimation import crop, decimate, halvings, to_vector
from refimpl.imaging.gray import to_gray
from refimpl.imaging.morphology import closing, dilate, erode, opening
from refimpl.imaging.resample import interpolate, resize
from refimpl.imaging.threshold import above, against_backdrop, otsu


def patches(draw: Draw, high: int, side: int = 4) -> Integers:
    """A picture of square patches, each of one level from 0 to `high`."""
    levels = draw.ints(0, high, draw.int(5, 9), draw.int(5, 9))
    return levels.repeat(side, axis=0).repeat(side, axis=1)


def scene(draw: Draw) -> Integers:
    """A patchy object on a sloping, grainy backdrop."""
    gray = np.pad(patches(draw, 220), draw.ints(5, 9, 2, 2), constant_values=draw.int(30, 90))
    y, x = np.indices(gray.shape)
    slope = (draw.int(-8, 8) * x + draw.int(-8, 8) * y) // 32
    noisy: Integers = np.clip(gray + slope + draw.ints(0, 4, *gray.shape), 0, 255)
    return noisy


def _speckled(draw: Draw) -> Integers:
    mask = patches(draw, 1)
    return np.where(draw.ints(0, 15, *mask.shape), mask, 1 - mask)


def _threshold(gray: Integers) -> Named:
    binary = against_backdrop(gray.astype(np.uint8))
    return {"threshold": binary.threshold, "mask": binary.mask}


def _morphology(mask: Integers, side: int) -> Named:
    return {
        "dilated": dilate(mask > 0, side),
        "eroded": erode(mask > 0, side),
        "tidied": opening(closing(mask > 0, side), side),
    }


def _contours(mask: Integers) -> Named:
    contours = outer_contours(mask > 0)
    points = np.concatenate([np.zeros((0, 2), np.int64), *contours])
    return {"lengths": np.array(list(map(len, contours)), np.int64), "points": points}


def _rectangle(mask: Integers) -> Named:
    contour = longest_contour(mask > 0)
    if contour is None:
        raise InputError("the mask is empty")
    return {"box": bounding_box(contour)}


def _decimate(label: Floats, size: int) -> Named:
    return {"image": decimate(halvings(label, size), size)}


def interpolation_error(values: Floats, u: float) -> float:
    """(6n + 5)Mu."""
    return (6 * len(values) + 5) * float(np.abs(values).max()) * u


def resize_error(width: int, height: int, largest: float, u: float) -> float:
    """(6(width + height) + 10)Mu."""
    return (6 * (width + height) + 10) * largest * u


def chain_error(side: int, size: int, largest: float, u: float) -> float:
    """(24N + 10k)Mu, for the k steps from a side of N."""
    return (24 * side + 10 * max((side // size).bit_length(), 1)) * largest * u


def _label_bound(case: SimpleNamespace, _: SimpleNamespace, u: float) -> Named:
    box = Box(*case.box)
    return {"label": resize_error(box.width, box.height, crop(case.gray, box).max(), u)}


STAGES = (
    Stage(
        "gray",
        "bottle",
        "GRAY-1 GRAY-2 GRAY-3",
        fresh=lambda draw: {"image": draw.ints(0, 255, draw.int(9, 16), draw.int(17, 24), 3)},
        reference=lambda image: {"gray": to_gray(image.astype(np.uint8))},
    ),
    Stage(
        "fixed-threshold",
        "bottle",
        "THRESHOLD-1 THRESHOLD-2",
        fresh=lambda draw: {"gray": 17 * patches(draw, 15, 2), "threshold": 17 * draw.int(1, 14)},
        reference=lambda gray, threshold: {"mask": above(gray, threshold).mask},
    ),
    Stage(
        "threshold",
        "bottle",
        "THRESHOLD-2 THRESHOLD-3 THRESHOLD-4 THRESHOLD-5",
        fresh=lambda draw: {"gray": scene(draw)},
        reference=_threshold,
        uses="fixed-threshold",
    ),
    Stage(
        "otsu",
        "bottle",
        "THRESHOLD-6",
        fresh=lambda draw: {"gray": scene(draw)},
        reference=lambda gray: {"threshold": otsu(gray)},
    ),
    Stage(
        "morphology",
        "bottle",
        "MORPH-1 MORPH-2 MORPH-3 MORPH-4",
        fresh=lambda draw: {"mask": _speckled(draw), "side": 2 * draw.int(1, 2) + 1},
        reference=_morphology,
    ),
    Stage(
        "contours",
        "both",
        "CONTOUR-1 CONTOUR-2 CONTOUR-3 CONTOUR-4",
        fresh=lambda draw: {"mask": _speckled(draw)},
        reference=_contours,
    ),
    Stage(
        "rectangle",
        "bottle",
        "CONTOUR-1 CONTOUR-5 CONTOUR-6",
        fresh=lambda draw: {"mask": patches(draw, 2, 2) // 2},
        reference=_rectangle,
        uses="contours",
    ),
    Stage(
        "interpolate",
        "both",
        "INTERP-1 INTERP-2",
        fresh=lambda draw: {"values": draw.reals(-99, 99, 12), "positions": draw.reals(-2, 13, 20)},
        reference=lambda values, positions: {"result": interpolate(values, positions)},
        bound=lambda case, out, u: {"result": interpolation_error(case.values, u)},
    ),
    Stage(
        "label",
        "bottle",
        "DECIMATE-1 DECIMATE-2 INTERP-3 INTERP-5",
        fresh=lambda draw: {
            "gray": scene(draw),
            "box": [*draw.ints(0, 6, 2), *draw.ints(9, 24, 2)],
            "side": draw.int(7, 48),
        },
        reference=lambda gray, box, side: {"label": resize(crop(gray, Box(*box)), side)},
        bound=_label_bound,
        uses="interpolate",
    ),
    Stage(
        "decimate",
        "bottle",
        "DECIMATE-3 DECIMATE-4",
        fresh=lambda draw: {
            "label": draw.ints(0, 1020, 256, 256) / 4,
            "size": 10 + 20 * draw.int(0, 2),
        },
        reference=_decimate,
        bound=lambda case, out, u: {
            "image": chain_error(len(case.label), case.size, case.label.max(), u)
        },
        uses="label",
    ),
    Stage(
        "vector",
        "bottle",
        "DECIMATE-5",
        fresh=lambda draw: {"image": draw.reals(0, 200, 10, 10)},
        reference=lambda image: {"vector": to_vector(image)},
        bound=lambda case, out, u: {"vector": 4 * u},
    ),
)
