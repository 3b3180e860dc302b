"""Seeded depth frames of a person whose hand closes, writes and opens.

Every part of the body is a capsule: all points within a radius of a line. Units are millimetres,
with x to the right, y down and z away from the lens.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from refimpl.arrays import Floats
from refimpl.network.random import SplitMix64

WALL = 1500.0  # behind the fingertip
PAUSE = 6
CHANGE = 5

# Knuckle, tip when closed, tip when open; from the tip of the index finger, which writes.
_FINGERS = np.array(
    [
        [(10, 85, 35), (0, 9, 9), (-14, 12, 14)],
        [(33, 80, 35), (33, 76, 18), (36, -12, 20)],
        [(54, 85, 35), (54, 82, 18), (82, 2, 20)],
        [(72, 97, 35), (72, 94, 20), (120, 38, 22)],
        [(12, 140, 40), (8, 108, 18), (-58, 98, 25)],
    ],
    dtype=float,
)
_PALM = np.array([(40, 108, 62), (42, 128, 68)], dtype=float)


@dataclass(frozen=True)
class Camera:
    """By default a Kinect at half its resolution."""

    width: int = 320
    height: int = 240
    focal: float = 285.0


class Capsule(NamedTuple):
    start: Floats
    end: Floats
    radius: float


KINECT = Camera()


def sequence(
    paths: Iterable[Floats], random: SplitMix64, camera: Camera = KINECT
) -> Iterator[NDArray[np.uint16]]:
    """The frames in which each path is written in turn. About 1 frame in 50 comes out blank."""
    for path in paths:
        for tip, openness in _poses(path):
            frame = render(tip, openness, random, camera, stance=path.mean(axis=0))
            yield frame * np.uint16(random.uniform(1)[0] >= 0.02)


def render(
    tip: Floats,
    openness: float,
    random: SplitMix64,
    camera: Camera = KINECT,
    stance: Floats | None = None,
) -> NDArray[np.uint16]:
    """One frame. Openness runs from 0, pointing, to 1. The body stands behind `stance`."""
    stance = tip if stance is None else stance
    depth = np.full((camera.height, camera.width), stance[2] + WALL)
    for capsule in _person(tip, openness, stance):
        _draw(depth, capsule, camera)
    return _sensed(depth, random)


def _poses(path: Floats) -> Iterator[tuple[Floats, float]]:
    closing = [1.0] * PAUSE + np.linspace(1, 0, CHANGE + 2)[1:-1].tolist()
    yield from ((path[0], openness) for openness in closing)
    yield from ((tip, 0.0) for tip in path)
    yield from ((path[-1], openness) for openness in reversed(closing))


def _person(tip: Floats, openness: float, stance: Floats) -> Iterator[Capsule]:
    for knuckle, closed, opened in _FINGERS:
        yield Capsule(tip + knuckle, tip + closed + openness * (opened - closed), 9.0)
    yield Capsule(tip + _PALM[0], tip + _PALM[1], 42.0)
    wrist = tip + np.array([45, 170, 90])
    elbow, shoulder, head, neck, chest, hips = stance + np.array(
        [
            (130, 330, 300),
            (60, 130, 520),
            (-130, -110, 540),
            (-130, -60, 540),
            (-130, 220, 600),
            (-130, 800, 600),
        ]
    )
    yield Capsule(wrist, elbow, 30.0)
    yield Capsule(elbow, shoulder, 45.0)
    yield Capsule(head, neck, 85.0)
    yield Capsule(chest, hips, 180.0)


def _draw(depth: Floats, capsule: Capsule, camera: Camera) -> None:
    """Perspective is taken at the capsule's axis, which is close enough for a limb."""
    middle = (np.array([camera.width, camera.height]) - 1) / 2
    a, b = (end[:2] * camera.focal / end[2] + middle for end in capsule[:2])
    margin = capsule.radius * camera.focal / min(capsule.start[2], capsule.end[2]) + 1
    size = (camera.width, camera.height)
    left, top = np.clip(np.minimum(a, b) - margin, 0, size).astype(int)
    right, bottom = np.clip(np.maximum(a, b) + margin, 0, size).astype(int)
    x, y = np.arange(left, right) - a[0], np.arange(top, bottom)[:, None] - a[1]
    dx, dy = b - a
    along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
    z = capsule.start[2] + along * (capsule.end[2] - capsule.start[2])
    off_axis = ((x - along * dx) ** 2 + (y - along * dy) ** 2) * (z / camera.focal) ** 2
    inside = capsule.radius**2 - off_axis
    view = depth[top:bottom, left:right]
    np.minimum(view, z - np.sqrt(np.abs(inside)), out=view, where=inside > 0)


def _sensed(depth: Floats, random: SplitMix64) -> NDArray[np.uint16]:
    """Noise that grows with distance, holes (more of them at edges), and stray near pixels."""
    noise = 12**0.5 * (random.uniform(depth.size).reshape(depth.shape) - 0.5)
    chance = random.uniform(depth.size).reshape(depth.shape)
    edge = np.abs(np.diff(depth, axis=1, prepend=depth[:, :1])) > 100
    sensed = depth + noise * 1.5 * (depth / 1000) ** 2
    sensed[chance < np.where(edge, 0.1, 0.005)] = 0
    stray = chance > 1 - 2e-4
    sensed[stray] = depth.min() - 100 * random.uniform(int(stray.sum()))
    frame: NDArray[np.uint16] = sensed.round().astype(np.uint16)
    return frame
