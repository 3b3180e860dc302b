"""From a depth frame to the hand, its fingertip and its pose (spec/15-hand.md)."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from refimpl.arrays import Integers, Mask
from refimpl.errors import require
from refimpl.imaging.contour import longest_contour
from refimpl.signature.settings import DEFAULT, Settings

Depth: TypeAlias = NDArray[Any]  # millimetres, whole or fractional
State: TypeAlias = Literal["open", "closed", "none"]

PAPER_FOCAL = 285.0
PAPER_DISTANCE = 1000.0
RANK_AREA = 750.0  # mm², like the three below
FINGERTIP_AREA = 200.0
FIST_AREA = 2500.0
LARGEST_AREA = 30_000.0
TIP_RADIUS = 12.0


class Point(NamedTuple):
    """x to the right, y down, z away from the lens."""

    x: float
    y: float
    z: float


@dataclass(frozen=True)
class Hand:
    """Every value between a frame and its fingertip. Those past the step that failed are None.

    `tip` is the pixel and its depth. `point` is what a path is made of: the tip in millimetres,
    or `tip` itself if the coordinates are pixels. `length` is what the 200 is compared with.
    """

    state: State
    focal: float
    nearest: float | None = None
    band: Mask | None = None
    contour: Integers | None = None
    area: float | None = None
    length: float | None = None
    tip: Point | None = None
    point: Point | None = None


def find_hand(depth: Depth, settings: Settings = DEFAULT) -> Hand:
    """The hand in a frame of millimetres, where 0 is no reading."""
    require(
        depth.ndim == 2 and depth.size and depth.dtype.kind in "uif",
        f"expected rows of depths, got {depth.dtype} of shape {depth.shape}",
    )
    focal = settings.focal or usual_focal(*depth.shape)
    nearest = nearest_depth(depth, settings.rank or usual_rank(focal))
    if nearest is None:
        return Hand("none", focal)
    band = hand_band(depth, nearest + settings.band)
    contour = longest_contour(band)
    assert contour is not None  # the band holds the pixel at `nearest`
    pixel = nearest / focal
    area = enclosed_area(contour) * pixel**2
    if settings.check_size and not is_hand_sized(area, touches_edge(contour, band)):
        return Hand("none", focal, nearest, band, contour, area)
    length = len(contour) * (pixel * PAPER_FOCAL / PAPER_DISTANCE if settings.scale_length else 1.0)
    tip = fingertip(depth, band, contour, int(TIP_RADIUS / pixel))
    point = tip if settings.coordinates == "pixels" else in_millimetres(tip, focal, *depth.shape)
    state: State = "open" if length >= settings.open_length else "closed"
    return Hand(state, focal, nearest, band, contour, area, length, tip, point)


def is_frame(array: ArrayLike) -> bool:
    """Whether an array holds depths. One of two or three columns is a path."""
    return np.shape(array)[1:] > (3,)


def usual_focal(height: int, width: int) -> float:
    """The focal length of the Kinect that makes frames of this shape (HAND-9)."""
    if (width, height) == (512, 424):
        return 364.0
    require(
        3 * width == 4 * height,
        f"no Kinect makes {width}x{height} frames: give the camera's focal length (--focal)",
    )
    return PAPER_FOCAL * width / 320


def usual_rank(focal: float) -> int:
    """How many pixels `RANK_AREA` covers at the paper's distance (HAND-3)."""
    return math.ceil(RANK_AREA * focal * focal / PAPER_DISTANCE**2)


def nearest_depth(depth: Depth, rank: int) -> float | None:
    """L: the `rank`-th smallest reading, or None if there are not so many (HAND-1, HAND-3)."""
    # Any sample's rank-th reading is at least the frame's, so nothing beyond it need be ranked.
    bound = _ranked_reading(depth[::5, ::5], rank, math.inf)
    return _ranked_reading(depth, rank, bound or math.inf)


def hand_band(depth: Depth, farthest: float) -> Mask:
    """The pixels with a reading no farther than `farthest` (HAND-1, HAND-2)."""
    if depth.dtype.kind == "f":
        return (depth > 0) & (depth <= np.float64(min(farthest, np.finfo(np.float64).max)))
    # A whole bound spares NumPy converting the frame to floats.
    return (depth > 0) & (depth <= int(min(farthest, np.iinfo(depth.dtype).max)))


def enclosed_area(contour: Integers) -> float:
    """The area of the polygon through the contour's points, in square pixels (HAND-5)."""
    x, y = contour.T
    return abs(int(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1])) / 2


def touches_edge(contour: Integers, band: Mask) -> bool:
    """Whether the frame may have cut the region off (HAND-5)."""
    x, y = contour.T
    height, width = band.shape
    return bool(contour.min() == 0 or x.max() == width - 1 or y.max() == height - 1)


def is_hand_sized(area: float, at_edge: bool) -> bool:
    """Neither a speck, a corner of the floor, a body nor a wall (HAND-5)."""
    return (FIST_AREA if at_edge else FINGERTIP_AREA) <= area <= LARGEST_AREA


def fingertip(depth: Depth, band: Mask, contour: Integers, radius: int) -> Point:
    """The contour's topmost pixel, with the median depth of the hand round it (HAND-6, HAND-7)."""
    y = int(contour[0, 1])
    x = int(_lower_median(contour[contour[:, 1] == y, 0]))
    window = np.s_[y : y + radius + 1, max(x - radius, 0) : x + radius + 1]
    return Point(x, y, float(_lower_median(depth[window][band[window]])))


def in_millimetres(tip: Point, focal: float, height: int, width: int) -> Point:
    """A pinhole camera whose axis passes through the middle of the frame (HAND-10)."""
    x, y, z = tip
    return Point((x - (width - 1) / 2) * z / focal, (y - (height - 1) / 2) * z / focal, z)


def _ranked_reading(depth: Depth, rank: int, farthest: float) -> float | None:
    readings = depth[hand_band(depth, farthest)]
    return float(np.partition(readings, rank - 1)[rank - 1]) if len(readings) >= rank else None


def _lower_median(values: NDArray[Any]) -> Any:
    return np.sort(values)[(len(values) - 1) // 2]
