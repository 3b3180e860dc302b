"""A lesson's stages from depth frames to a fingertip's path."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from refimpl.report.drawing import (
    BOTTOM,
    TOP,
    Axes,
    board,
    box,
    dots,
    legend,
    line,
    picture,
    span,
    trail,
)
from refimpl.report.lesson import Stage, formulas, number
from refimpl.report.page import Content, Html, figure, row, slides
from refimpl.signature import (
    Hand,
    Recording,
    Settings,
    Stroke,
    StrokeCutter,
    find_hand,
    hand,
    strokes,
)

FRAMES_SHOWN = 24
_LEAD = 8  # frames before and after the signature, in which the hand is still open


@dataclass(frozen=True)
class Footage:
    """A recording, the signature in it to explain, and a way to fetch a frame by its number."""

    recording: Recording
    stroke: Stroke
    frame: Callable[[int], hand.Depth]
    settings: Settings


def frame_stages(footage: Footage) -> list[Stage]:
    """The hand in a sample of the frames, and where the recording was cut."""
    return [_hand(footage), _cuts(footage)]


def glimpses(footage: Footage) -> dict[str, Content]:
    """The frame in the middle of the signature, for an overview."""
    depth = footage.frame(footage.stroke.frames[len(footage.stroke.frames) // 2])
    found = find_hand(depth, footage.settings)
    return {"depth frame": _shaded(depth, found), "hand and tip": _close_up(found)}


def _hand(footage: Footage) -> Stage:
    stroke, count = footage.stroke, len(footage.recording.sightings)
    ends = max(stroke.first - _LEAD, 0), min(stroke.last + _LEAD, count - 1)
    numbers = np.unique(np.linspace(*ends, FRAMES_SHOWN).round().astype(int)).tolist()
    return Stage(
        "Hand and fingertip",
        "The hand is whatever is nearest the camera. Its contour's topmost pixel is the fingertip, "
        "and the contour's length tells a writing hand from an open one.",
        slides("Frame", [_frame(footage, n) for n in numbers], start=0.5),
        [],
        "HAND-2 HAND-3 HAND-4 HAND-6 HAND-8 HAND-10",
        [find_hand, hand.hand_band, hand.fingertip, hand.in_millimetres],
    )


def _frame(footage: Footage, n: int) -> Content:
    depth = footage.frame(n)
    found = find_hand(depth, footage.settings)
    band = np.zeros(depth.shape, bool) if found.band is None else found.band
    return [
        row(
            figure(_shaded(depth, found), f"Frame {n}: nearer is brighter."),
            figure(picture(band, "the band"), "The band of nearest depths."),
            figure(_close_up(found), "The contour and the tip."),
        ),
        formulas(_working(found, footage.settings)),
    ]


def _shaded(depth: hand.Depth, found: Hand) -> Html:
    near = np.where(depth > 0, 255 * (found.nearest or 1) / np.maximum(depth, 1.0), 0)
    return picture(near, "a depth frame", longest=320)


def _close_up(found: Hand) -> Html:
    """The band round the contour, in a window 240 mm high so that hands can be compared."""
    if found.band is None or found.contour is None or found.nearest is None:
        return board("no hand")
    high = min(int(240 * found.focal / found.nearest), len(found.band)) + 1
    wide = 4 * high // 3
    middle = (found.contour.min(axis=0) + found.contour.max(axis=0)) // 2
    left, top = corner = middle - [wide // 2, high // 2]
    window = np.pad(found.band, wide)[top + wide :, left + wide :][:high, :wide]
    tip = None if found.tip is None else dots(found.tip[:2] - corner + 0.5, "large.c1")
    return picture(window, "the hand", line(found.contour - corner + 0.5, "bright", most=400), tip)


def _working(found: Hand, settings: Settings) -> list[str]:
    if found.nearest is None or found.contour is None or found.length is None or found.tip is None:
        return ["This frame shows nothing of the size of a hand."]
    nearest, band = number(found.nearest), number(settings.band)
    scale = f" × {nearest} / {number(found.focal)} × {hand.PAPER_FOCAL / hand.PAPER_DISTANCE}"
    return [
        f"the band's far end, in mm = L + {band} = {nearest} + {band} = "
        + number(found.nearest + settings.band),
        f"length = {len(found.contour)}{scale * settings.scale_length} = {number(found.length)}",
        f"the hand is {found.state} (open from {number(settings.open_length)}), "
        f"with its tip at ({found.tip.x}, {found.tip.y}), {number(found.tip.z)} mm away",
    ]


def _cuts(footage: Footage) -> Stage:
    sightings, stroke, limit = (
        footage.recording.sightings,
        footage.stroke,
        footage.settings.open_length,
    )
    seen = np.array([(n, each.length) for n, each in enumerate(sightings) if each.length])
    axes = Axes((0, len(sightings)), (0, span([limit, *seen[:, 1]])[1]))
    spans = []
    for each in footage.recording.strokes:
        left, right = axes.place([each.first, each.last], 0)[:, 0].round(1)
        spans += [
            box(left, TOP, right - left, BOTTOM - TOP, "tint.c1" if each is stroke else "tint.c5")
        ]
    shapes = spans, line(axes.place(axes.x, limit), "dashed.c2"), dots(axes.place(*seen.T), "c0")
    names = legend(["length", "this signature", f"open from {number(limit)}"])
    return Stage(
        "Cutting",
        "A closed hand draws and an open hand ends the signature, so the length of the contour "
        "over time says where to cut.",
        row(
            figure([axes.chart("frame", "contour length", shapes), names]),
            figure(trail(stroke.path), "The fingertip between the cuts."),
        ),
        [
            f"frames in the path = last − first + 1 = {stroke.last} − {stroke.first} + 1 = "
            f"{len(stroke.path)}",
            f"ending: {stroke.ending}; signatures in the recording: {len(spans)}",
        ],
        "STROKE-1 STROKE-2 STROKE-3 STROKE-4 STROKE-5",
        [StrokeCutter.push, strokes.steady_part, strokes.fill_gaps],
    )
