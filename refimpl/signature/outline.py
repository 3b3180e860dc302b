"""A path's shape and rhythm, free of its place, size and speed (spec/22-signature-match.md)."""

import math
from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.imaging.resample import interpolate

POINTS = 48
STRIDE = 0.03
SHORTEST = 1e-3


@dataclass(frozen=True)
class Outline:
    """48 even steps along a path.

    `times` says in which frame the finger passed each. A row of `shape` is a place and a
    direction, six numbers. `pace` is the log of the time taken there, less its mean.
    """

    times: Floats
    shape: Floats
    pace: Floats


def outline_of(path: Floats) -> Outline:
    """The outline of a checked path (MATCH-1 to MATCH-3)."""
    moved = path - path[0]
    frames = moving_frames(moved)
    steps = even_steps(moved[frames])
    times = interpolate(frames.astype(np.float64), steps)
    places = centred(interpolate(moved[frames], steps))
    pace = np.log(np.gradient(times))
    return Outline(times, np.hstack([places, directions(places)]), pace - pace.mean())


def moving_frames(path: Floats) -> Integers:
    """Frames in which the finger is a stride from the last one kept (MATCH-1)."""
    points = path.tolist()
    stride = STRIDE * float(np.linalg.norm(path - path[0], axis=1).max())
    kept = [0]
    for frame, point in enumerate(points):
        if math.dist(point, points[kept[-1]]) > stride:
            kept.append(frame)
    return np.array(kept)


def even_steps(points: Floats) -> Floats:
    """Positions among the points that are equally far apart along the curve (MATCH-1)."""
    along = np.append(0.0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    return np.interp(np.linspace(0, along[-1], POINTS), along, np.arange(len(points)))


def centred(points: Floats) -> Floats:
    """The points about their mean, at a root-mean-square distance of 1 (MATCH-2)."""
    offsets: Floats = points - points.mean(axis=0)
    return offsets / (math.sqrt(np.square(offsets).sum() / len(points)) or 1.0)


def directions(places: Floats) -> Floats:
    """Unit vectors along the curve, and next to nothing where it doubles back (MATCH-2)."""
    steps: Floats = np.gradient(places, axis=0)
    lengths: Floats = np.linalg.norm(steps, axis=1, keepdims=True)
    return steps / np.maximum(lengths, SHORTEST)
