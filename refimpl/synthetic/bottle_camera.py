"""The inspection bay: a level camera, a lamp, two rim lights and a dark backdrop."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from refimpl.arrays import Floats, Pixels
from refimpl.synthetic.bottle_kinds import Design, Kind, Shape
from refimpl.synthetic.bottle_print import ROWS, flat_surface

Singles: TypeAlias = NDArray[np.float32]

BACKDROP = 20
RIM_LIGHT = 72
CAMERA_DISTANCE = 4.0  # in bottle heights
PAPER_GLOSS, CAP_GLOSS = 0.1, 0.25
STRIP = 256  # rows shaded at a time; all at once, 16 megapixels would take most of a gigabyte
HEIGHTS = np.linspace(0, 1, 4096)


@dataclass(frozen=True)
class Shot:
    """What changes from one photograph of a bottle to the next."""

    angle: float  # degrees about the upright axis; the label moves right as it grows
    shift: tuple[float, float]  # right and down, as shares of the frame's shorter side
    zoom: float
    brightness: float
    lamp: float  # degrees to the right of the camera
    noise: float  # deviation, in gray levels


def render(kind: Kind, shot: Shot, size: tuple[int, int], random: np.random.Generator) -> Pixels:
    """The bottle before the backdrop, as the sensor records it."""
    width, height = size
    scale = min(size) * kind.design.shape.height * shot.zoom
    columns, x = _span(width / 2 + shot.shift[0] * min(size), kind.design.shape.radius, scale)
    rows, y = _span(height / 2 + shot.shift[1] * min(size), 0.5, scale)
    grain = shot.noise * random.standard_normal((height, width), np.float32)
    frame = np.dstack([_quantise(BACKDROP * shot.brightness + grain)] * 3)
    for top in range(0, len(y), STRIP):
        strip = slice(top, top + STRIP)
        light = shot.brightness * _scene(kind, shot, x, y[strip, None], scale)
        planes = _quantise(light + grain[rows, columns][strip])
        frame[rows, columns][strip] = planes.transpose(1, 2, 0)
    return frame


def _span(centre: float, reach: float, scale: float) -> tuple[slice, Singles]:
    """The pixels within `reach` bottle heights of `centre`, and their offsets from it."""
    start, stop = math.floor(centre - reach * scale), math.ceil(centre + reach * scale)
    offsets = (np.arange(start, stop) + 0.5 - centre) / scale
    return slice(start, stop), offsets.astype(np.float32)


def _scene(kind: Kind, shot: Shot, x: Singles, y: Singles, scale: float) -> Singles:
    """Red, green and blue planes at (x, y) bottle heights from the bottle's centre."""
    # Perspective: the middle of the wall is nearer than its sides, so level lines bow outwards.
    setback = kind.design.shape.radius - np.sqrt(np.maximum(kind.design.shape.radius**2 - x**2, 0))
    down = 0.5 + y * (1 + setback / CAMERA_DISTANCE)
    row = (down.clip(0, 1) * (len(HEIGHTS) - 1) + 0.5).astype(np.intp)
    radius, slope, gloss = _profile(kind.design).take(row, axis=1)
    longitude = np.arcsin((x / radius).clip(-1, 1))
    turn = (0.5 + (longitude - math.radians(shot.angle % 360)) / math.tau) % 1
    colour = _sample(_surface(kind, max(1, round(ROWS / scale - 0.5))), turn, down)
    diffuse, sheen = _lighting(longitude, slope, gloss, math.radians(shot.lamp))
    inside = np.minimum((radius - abs(x)) * np.cos(slope), np.minimum(down, 1 - down))
    coverage = (inside * scale + 0.5).clip(0, 1)
    return np.asarray(colour * (diffuse * coverage) + (BACKDROP + coverage * (sheen - BACKDROP)))


def _lighting(
    longitude: Singles, slope: Singles, gloss: Singles, lamp: float
) -> tuple[Singles, Singles]:
    """The share of the surface's own colour that is seen, and the white light mirrored on top."""
    level, up = np.cos(slope), np.sin(slope)
    diffuse = 0.52 + 0.42 * np.maximum(level * np.cos(longitude - lamp) + 0.35 * up, 0)
    highlight = 150 * gloss * level / (1 + (9 * (longitude - lamp / 2)) ** 2) ** 2
    rim = RIM_LIGHT * (1 - level * np.cos(longitude)) ** 2
    return diffuse, highlight + rim


@lru_cache(maxsize=8)
def _profile(design: Design) -> Singles:
    """At each of HEIGHTS: its radius, how far it faces up (radians) and its gloss."""
    shape = design.shape
    radius = _radii(shape)
    slope = np.arctan(np.gradient(radius, HEIGHTS))
    labelled = (shape.label_start < HEIGHTS) & (shape.label_end > HEIGHTS)
    gloss = np.select(
        [shape.cap_end > HEIGHTS, labelled], [CAP_GLOSS, PAPER_GLOSS], design.material.gloss
    )
    return np.array([radius, slope.clip(-1.2, 1.2), gloss], np.float32)


def _radii(shape: Shape) -> Floats:
    def rounding(widest: float, narrowest: float) -> Floats:
        """A quarter ellipse that falls from 1 to 0 between the two heights."""
        along: Floats = ((HEIGHTS - widest) / (narrowest - widest)).clip(0, 1)
        return np.sqrt(1 - along**2)

    neck = 0.86 * shape.cap_radius
    cap = shape.cap_radius - 0.016 * (1 - rounding(0.016, 0))
    body = neck + (shape.radius - neck) * rounding(shape.shoulder_end, shape.neck_end)
    return np.where(shape.cap_end > HEIGHTS, cap, body - 0.045 * (1 - rounding(0.955, 1)))


@lru_cache(maxsize=8)
def _surface(kind: Kind, reduction: int) -> Singles:
    """Colour planes, averaged down to about the sensor's pitch so that fine print cannot alias."""
    return np.array([np.asarray(p) for p in flat_surface(kind).reduce(reduction).split()], "f4")


def _sample(planes: Singles, across: Singles, down: Singles) -> Singles:
    """Bilinear samples at shares of the planes' width and height."""
    _, height, width = planes.shape
    x, y = (
        (across * width - 0.5).clip(0, width - 1.01),
        (down * height - 0.5).clip(0, height - 1.01),
    )
    left, top = np.floor(x), np.floor(y)
    corner = (top * width + left).astype(np.intp)
    a, b, c, d = (planes.reshape(3, -1).take(corner + k, axis=1) for k in (0, 1, width, width + 1))
    upper, lower = a + (b - a) * (x - left), c + (d - c) * (x - left)
    return np.asarray(upper + (lower - upper) * (y - top))


def _quantise(light: Singles) -> Pixels:
    return (light + 0.5).clip(0, 255).astype(np.uint8)
