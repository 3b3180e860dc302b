"""Seeded in-air signatures: three cursive words, the paper's 子, scribbles and forgeries.

Paths are in millimetres, as a camera sees them: x to the right, y down, z away from the lens.
"""

from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from refimpl.arrays import Floats
from refimpl.imaging.resample import aligned_ends, interpolate
from refimpl.network.random import SplitMix64
from refimpl.signature.settings import SCRIBBLE

FRAMES = 100  # the paper's mean length of a path
SIZE = 220.0
DISTANCE = 1000.0
ARM = 600.0

# Points that the finger passes, as "x,y" with y up. A point given twice is a sharp corner.
SHAPES = {
    "leaf": "0,1 10,10 16,28 13,36 9,26 10,6 15,0 23,5 27,12 24,15 21,8 26,0 34,5 43,14 43,14 "
    "36,11 34,3 38,1 44,13 44,13 44,3 49,1 58,16 61,32 57,35 54,20 53,-14 57,-17 59,-8 54,1 68,4",
    "moon": "0,8 5,16 8,10 7,0 7,0 11,13 16,15 16,0 16,0 20,13 25,15 25,3 30,2 35,13 41,15 35,10 "
    "36,1 42,4 41,14 48,12 55,15 49,9 51,1 57,4 55,14 62,13 65,15 64,0 64,0 69,13 74,14 74,2 "
    "80,1 72,-8 35,-9 6,-13",
    "sky": "0,0 8,9 11,18 11,18 15,6 11,0 5,2 5,2 19,4 28,24 28,38 23,30 21,0 21,0 26,14 33,15 "
    "31,9 25,8 25,8 32,1 38,4 42,16 42,16 42,4 47,2 53,16 53,16 50,-12 43,-24 39,-17 50,-4 64,4",
    "zi": "12,52 26,54 42,55 42,55 35,46 28,40 28,40 31,28 31,12 28,0 28,0 19,6 19,6 8,18 0,28 "
    "0,28 28,30 58,30",
}


@dataclass(frozen=True)
class Writer:
    """A shape, and the habits with which one hand draws it."""

    knots: Floats
    rhythm: Floats  # the log of the time spent between each two knots, against an even hand
    lean: Floats  # how depth changes with x and with y


def writer_of(shape: Floats, random: SplitMix64) -> Writer:
    """A new writer of a shape. The time for a piece differs by about 35% between writers."""
    knots = (shape - shape.mean(axis=0)) * [1, -1] * SIZE / np.ptp(shape, axis=0).max()
    return Writer(knots, 0.35 * random.normal(len(knots) - 1), 0.15 * random.normal(2))


def writers(random: SplitMix64) -> dict[str, Writer]:
    """One writer for each of the four signatures."""
    return {label: writer_of(_knots(text), random) for label, text in SHAPES.items()}


def sign(writer: Writer, random: SplitMix64) -> Floats:
    """One signature. Shape, slant, size, place, timing and tremor differ each time."""
    knots = writer.knots + _drift(len(writer.knots), 8, 2, random) * 0.015 * SIZE
    knots = knots @ (np.eye(2) + 0.06 * random.normal(4).reshape(2, 2))
    flat = _spline(knots, _progress(writer, random))
    lean = writer.lean + 0.04 * random.normal(2)
    reach = (flat**2).sum(axis=1) / (2 * ARM)
    depth = DISTANCE + flat @ lean + reach + 3 * _drift(len(flat), 5, 1, random)[:, 0]
    tremor = 0.8 * _drift(len(flat), len(flat) // 2, 3, random)
    return np.column_stack([flat, depth]) + tremor + 20 * random.normal(3)


def forge(writer: Writer, random: SplitMix64) -> Floats:
    """A perfect copy of the writer's shape and lean, drawn with another writer's timing."""
    return sign(replace(writer, rhythm=writer_of(writer.knots, random).rhythm), random)


def scribble(random: SplitMix64) -> Floats:
    """The paper's false signature: a curve through 6 to 17 random points, never the same twice."""
    count = 6 + int(12 * random.uniform(1)[0])
    return sign(writer_of(random.uniform(2 * count).reshape(count, 2), random), random)


def shifted(path: Floats, distance: float) -> Floats:
    """The path of a writer who has stepped `distance` millimetres to the right."""
    moved: Floats = path + np.array([distance, 0.0, 0.0])
    return moved


def scaled(path: Floats, factor: float) -> Floats:
    """The path written `factor` times as large, about its own centre."""
    centre = path.mean(axis=0)
    resized: Floats = centre + factor * (path - centre)
    return resized


def turned(path: Floats, axis: int, degrees: float) -> Floats:
    """The path turned about x, y or z: axis 0, 1 or 2."""
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix: Floats = np.roll([[1, 0, 0], [0, c, s], [0, -s, c]], (axis, axis), (0, 1))
    return path @ matrix


@dataclass(frozen=True)
class Samples:
    """Paths and their labels, in step."""

    paths: tuple[Floats, ...]
    labels: tuple[str, ...]


def samples(people: dict[str, Writer], count: int, random: SplitMix64) -> Samples:
    """`count` signatures by each writer, and as many scribbles."""
    paths = [sign(writer, random) for writer in people.values() for _ in range(count)]
    paths += [scribble(random) for _ in range(count)]
    labels = [label for label in (*people, SCRIBBLE) for _ in range(count)]
    return Samples(tuple(paths), tuple(labels))


@dataclass(frozen=True)
class Study:
    """The paper's five classes, with 60 training and 30 test samples of each.

    `shifted` and `scaled` are new samples, half of them moved each way: 300 mm to either side,
    and to half or twice the size. `forged` has 30 forgeries under each writer's label.
    """

    writers: dict[str, Writer]
    train: Samples
    test: Samples
    shifted: Samples
    scaled: Samples
    forged: Samples

    def parts(self) -> dict[str, Samples]:
        """Each set of samples by its name."""
        return {name: part for name, part in vars(self).items() if isinstance(part, Samples)}

    def one_each(self) -> list[Floats]:
        """A test signature by each writer in turn."""
        return [self.test.paths[self.test.labels.index(label)] for label in self.writers]


def study(seed: int = 0) -> Study:
    """The seed chooses the writers' habits as well as the samples."""
    random = SplitMix64(seed)
    people = writers(random)
    train, test, to_shift, to_scale = (samples(people, n, random) for n in (60, 30, 30, 30))
    victims = tuple(label for label in people for _ in range(30))
    return Study(
        people,
        train,
        test,
        Samples(tuple(map(shifted, to_shift.paths, cycle((-300, 300)))), to_shift.labels),
        Samples(tuple(map(scaled, to_scale.paths, cycle((0.5, 2)))), to_scale.labels),
        Samples(tuple(forge(people[label], random) for label in victims), victims),
    )


def _knots(text: str) -> Floats:
    return np.array([point.split(",") for point in text.split()], dtype=float)


def _drift(length: int, turns: int, axes: int, random: SplitMix64) -> Floats:
    """Noise that changes course about `turns` times along `length` steps."""
    return interpolate(
        random.normal(turns * axes).reshape(turns, axes), aligned_ends(turns, length)
    )


def _progress(writer: Writer, random: SplitMix64) -> Floats:
    """Where along the knots the finger is in each frame. A long piece is drawn faster."""
    lengths = np.linalg.norm(np.diff(writer.knots, axis=0), axis=1)
    pace = writer.rhythm + 0.12 * random.normal(len(lengths))
    times = np.cumsum([0, *np.sqrt(lengths + 0.05 * SIZE) * np.exp(pace)])
    frames = round(FRAMES * np.exp(0.12 * random.normal(1)[0]))
    return np.interp(np.linspace(0, times[-1], frames), times, np.arange(len(times)))


def _spline(knots: Floats, progress: Floats) -> Floats:
    """The Catmull-Rom curve through the knots."""
    piece = np.minimum(progress.astype(int), len(knots) - 2)
    t = (progress - piece)[:, None]
    a, b, c, d = (knots[np.clip(piece + step, 0, len(knots) - 1)] for step in (-1, 0, 1, 2))
    curve: Floats = b + t / 2 * (
        c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))
    )
    return curve
