"""Cutting a stream of hands into signatures, one frame at a time (spec/16-strokes.md)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.imaging.resample import interpolate
from refimpl.signature.hand import Depth, Hand, Point, State, find_hand
from refimpl.signature.settings import DEFAULT, Settings

Ending: TypeAlias = Literal["opened", "lost", "too long", "unfinished"]

MAX_FRAMES = 3600
UNSTEADY = 1.1


class Sighting(NamedTuple):
    """The part of a `Hand` that cutting needs. `Sighting()` is a frame that was dropped."""

    state: State = "none"
    length: float | None = None
    point: Point | None = None


@dataclass(frozen=True)
class Stroke:
    """One signature. `frames`, `lengths` and `points` are its closed frames before trimming.

    `path` has a row for every frame from `first` to `last`, both counted from 0.
    """

    frames: Integers
    lengths: Floats
    points: Floats
    first: int
    last: int
    path: Floats
    ending: Ending


@dataclass(frozen=True)
class Recording:
    """A whole stream: what each frame showed, and where it was cut."""

    sightings: tuple[Sighting, ...]
    strokes: tuple[Stroke, ...]


class StrokeCutter:
    """`push` each frame's hand as it arrives, and `finish` when the stream ends."""

    def __init__(self, settings: Settings = DEFAULT) -> None:
        self._settings = settings
        self._frame = -1
        self._opened = 0
        self._drawn: dict[int, Sighting] = {}

    def push(self, hand: Hand | Sighting) -> Stroke | None:
        """The signature that this frame ends, if it ends one (STROKE-1 to STROKE-3)."""
        self._frame += 1
        if hand.state == "closed":
            self._drawn[self._frame] = _sighting(hand)
            self._opened = 0
        elif hand.state == "open":
            self._opened += 1
            if len(self._drawn) < self._settings.settle:
                self._drawn.clear()
        ending = self._ending()
        return self._cut(ending) if ending else None

    def finish(self) -> Stroke | None:
        """The signature that was still being drawn, if any (STROKE-3)."""
        return self._cut("unfinished")

    def _ending(self) -> Ending | None:
        if not self._drawn:
            return None
        if self._opened >= self._settings.settle:
            return "opened"
        if self._frame - next(reversed(self._drawn)) >= self._settings.patience:
            return "lost"
        return "too long" if self._frame - next(iter(self._drawn)) + 1 >= MAX_FRAMES else None

    def _cut(self, ending: Ending) -> Stroke | None:
        drawn, self._drawn = self._drawn, {}
        return _stroke(drawn, ending, self._settings) if drawn else None


def cut(hands: Iterable[Hand | Sighting], settings: Settings = DEFAULT) -> Iterator[Stroke]:
    """Each signature as soon as it ends. Memory does not grow with the stream."""
    cutter = StrokeCutter(settings)
    yield from filter(None, map(cutter.push, hands))
    if last := cutter.finish():
        yield last


def track(frames: Iterable[Depth], settings: Settings = DEFAULT) -> Iterator[Stroke]:
    """The signatures in a stream of depth frames, each as soon as it ends."""
    return cut((find_hand(frame, settings) for frame in frames), settings)


def record(frames: Iterable[Depth], settings: Settings = DEFAULT) -> Recording:
    """Like `track`, but keeps what every frame showed."""
    sightings = tuple(_sighting(find_hand(frame, settings)) for frame in frames)
    return Recording(sightings, tuple(cut(sightings, settings)))


def steady_part(lengths: Floats, trim: int) -> slice:
    """All but the frames at either end in which the hand is partly open (STROKE-4)."""
    steady = lengths <= UNSTEADY * np.sort(lengths)[(len(lengths) - 1) // 2]
    head, tail = (min(int(side.argmax()), trim) for side in (steady, steady[::-1]))
    return slice(head, len(lengths) - tail)


def fill_gaps(frames: Integers, points: Floats) -> Floats:
    """A point for every frame from the first to the last, on straight lines (STROKE-5)."""
    every = np.arange(frames[0], frames[-1] + 1)
    return interpolate(points, np.interp(every, frames, np.arange(len(frames))))


def _stroke(drawn: dict[int, Sighting], ending: Ending, settings: Settings) -> Stroke | None:
    frames = np.array(list(drawn))
    lengths = np.array([each.length for each in drawn.values()], dtype=np.float64)
    points = np.array([each.point for each in drawn.values()], dtype=np.float64)
    part = steady_part(lengths, settings.trim)
    kept = frames[part]
    if len(kept) < settings.min_frames or (points[part] == points[part][0]).all():  # STROKE-6
        return None
    path = fill_gaps(kept, points[part])
    return Stroke(frames, lengths, points, int(kept[0]), int(kept[-1]), path, ending)


def _sighting(hand: Hand | Sighting) -> Sighting:
    return Sighting(hand.state, hand.length, hand.point)
