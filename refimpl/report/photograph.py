"""A lesson's stages from a photograph to the networks' vectors."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from refimpl.arrays import Floats, Integers, Mask, Pixels
from refimpl.bottle import Features, Settings, extract
from refimpl.bottle.features import binarise
from refimpl.imaging import contour, decimation, morphology, resample, threshold
from refimpl.imaging.gray import to_gray
from refimpl.report.drawing import Axes, box, canvas, dots, line, picture, raster, words
from refimpl.report.lesson import Stage, formulas, number
from refimpl.report.page import Html, Varying, figure, row, tag, viewer

MOST_STEPS = 2000
MOST_POINTED = 7500  # pixels, over all sizes: each costs the page about 130 bytes
_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)
_CHANGES = np.array([(20, 26, 36), (255, 140, 40), (70, 160, 255), (255, 255, 255)], np.uint8)
_CUTTERS: dict[str, list[Callable[..., object]]] = {
    "backdrop": [threshold.against_backdrop, threshold.backdrop],
    "otsu": [threshold.otsu],
    "fixed": [],
}
_ZOOM, _REACH = 40, 3


def photograph_stages(image: Pixels, found: Features, settings: Settings) -> list[Stage]:
    """The paper's steps 1 to 3, as `found` recorded them."""
    return [
        _gray(image, found),
        _threshold(found, settings),
        _morphology(found, settings.element),
        _contour(found),
        _label(image, found),
        _decimation(found),
    ]


def outlined(image: Pixels, found: Features) -> Html:
    """The photograph with its contour and rectangle."""
    shapes = line(found.contour + 0.5, "c1"), box(*found.box, "bright")
    return picture(image, "the contour and its rectangle", shapes)


def _gray(image: Pixels, found: Features) -> Stage:
    x, y = found.box.x + found.box.width // 2, found.box.y + found.box.height // 2
    red, green, blue = np.broadcast_to(image[y, x], 3)
    weighted = f"(299 × {red} + 587 × {green} + 114 × {blue} + 500) // 1000"
    marker, (height, width) = dots([x + 0.5, y + 0.5], "large.c1"), found.gray.shape
    return Stage(
        "Gray",
        "The networks never see colour. Green counts most, because the eye finds it brightest.",
        row(
            figure(picture(image, "the photograph", marker), f"{width} × {height} pixels."),
            figure(picture(found.gray, "in gray", marker), "One level a pixel, from 0 to 255."),
        ),
        [f"gray at the dot ({x}, {y}) = {weighted} = {found.gray[y, x]}"],
        "GRAY-1 GRAY-2",
        [to_gray, extract],
    )


def _threshold(found: Features, settings: Settings) -> Stage:
    levels, cut, mask = found.binary.levels, found.binary.threshold, found.binary.mask
    least, parts = threshold.LEAST_MARGIN, threshold.CONTRAST_PARTS
    level, working, clause = {
        "backdrop": (
            "distance from the backdrop",
            f"max({least}, largest level // {parts}) + 2 × grain = "
            f"max({least}, {levels.max()} // {parts}) + 2 × {threshold.grain(found.gray)}",
            "THRESHOLD-3 THRESHOLD-4 THRESHOLD-5",
        ),
        "otsu": ("level", "Otsu's best cut", "THRESHOLD-6"),
        "fixed": ("level", "the setting", ""),
    }[settings.threshold]
    return Stage(
        "Threshold",
        "One cut through the histogram decides, pixel by pixel, what may be bottle.",
        row(
            figure(picture(levels, level), f"Each pixel's {level}."),
            figure(_histogram(np.bincount(levels.ravel()), cut, level), "Orange is foreground."),
            figure(picture(mask, "the mask"), f"White is above {cut}: {mask.sum():,} pixels."),
        ),
        [f"threshold = {working} = {cut}"],
        f"THRESHOLD-1 THRESHOLD-2 {clause}",
        [*_CUTTERS[settings.threshold], binarise, threshold.above],
    )


def _histogram(counts: Integers, cut: int, name: str) -> Html:
    axes = Axes((0, max(len(counts), 256)), (-0.3, math.log10(counts.max()) + 0.3), log=True)
    bars = [
        line(axes.place(level + 0.5, [0, counts[level]]), "c1" if level > cut else "c0")
        for level in np.flatnonzero(counts)
    ]
    ends = axes.place(cut + 1, [0, 1.8 * counts.max()])
    mark = line(ends, "dashed.c5"), words(ends[1, 0] + 6, ends[1, 1] + 10, f"cut: {cut}", "start")
    return axes.chart(name, "pixels", bars, mark)


def _morphology(found: Features, side: int) -> Stage:
    mask, closed = found.binary.mask, found.closed
    masks = [
        mask,
        morphology.dilate(mask, side),
        closed,
        morphology.erode(closed, side),
        found.opened,
    ]
    steps = (
        "Dilate: cracks fill.",
        "Erode: back to size.",
        "Erode: specks go.",
        "Dilate: back to size.",
    )
    pictures = (
        figure(_changes(*pair, step), step)
        for step, pair in zip(steps, pairwise(masks), strict=True)
    )
    before, between, after = (int(each.sum()) for each in masks[::2])
    return Stage(
        "Morphology",
        f"A {side} × {side} square tidies the mask: a closing, then an opening. "
        "Each step adds the orange pixels or removes the blue ones.",
        row(pictures),
        [
            f"closing = erode(dilate(mask)): pixels = {before} + {between - before} = {between}",
            f"opening = dilate(erode(closed)): pixels = {between} − {between - after} = {after}",
        ],
        "MORPH-1 MORPH-2 MORPH-3 MORPH-4",
        [morphology.closing, morphology.opening, morphology.dilate, morphology.erode],
    )


def _changes(before: Mask, after: Mask, description: str) -> Html:
    every = 1 + max(before.shape) // 700
    return picture(_CHANGES[2 * before[::every, ::every] + after[::every, ::every]], description)


def _contour(found: Features) -> Stage:
    count = len(found.contour)
    limit = f" The slider covers its first {MOST_STEPS:,} steps." if count > MOST_STEPS else ""
    return Stage(
        "Contour",
        "The tracer walks round each region with the background on its right hand. It probes its "
        f"neighbours anticlockwise and steps onto the first that is foreground.{limit}",
        _tracer(found.opened, found.contour),
        [],
        "CONTOUR-1 CONTOUR-2 CONTOUR-3 CONTOUR-4 CONTOUR-5",
        [contour.probe_order, contour._walk, contour.longest_contour],
    )


def probes_along(points: Integers) -> list[list[int]]:
    """The directions that the tracer tried at each point of a contour. It took the last."""
    if len(points) == 1:
        return [contour.probe_order(contour.SOUTH)]
    moves = [contour.DIRECTIONS.index((x, y)) for x, y in np.roll(points, -1, axis=0) - points]
    orders = map(contour.probe_order, [contour.SOUTH, *moves[:-1]])
    return [order[: order.index(move) + 1] for order, move in zip(orders, moves, strict=True)]


def _tracer(mask: Mask, points: Integers) -> Html:
    walked, probes = points[:MOST_STEPS], probes_along(points)[:MOST_STEPS]
    moves = [tried[-1] if len(points) > 1 else None for tried in probes]
    here = Varying(f"translate({x} {y})" for x, y in walked)
    whole = line(points + 0.5, "c0"), tag("g", dots([0.5, 0.5], "large.c1"), transform=here)
    story = Varying(
        f"Step {n} of {len(points)}, at ({x}, {y}): probe {len(tried)} finds "
        + ("nothing." if move is None else f"foreground to the {_COMPASS[move]}.")
        for n, ((x, y), tried, move) in enumerate(zip(walked, probes, moves, strict=True), 1)
    )
    return viewer(
        {"Step": len(walked)},
        row(
            figure(picture(mask, "the contour", whole), "The longest contour, and the tracer."),
            figure(_close_up(mask, walked, probes, moves), "Its probes, numbered in order."),
        ),
        formulas([tag("output", story)]),
    )


def _close_up(
    mask: Mask, walked: Integers, probes: list[list[int]], moves: list[int | None]
) -> Html:
    """The mask slides under a fixed tracer."""
    (left, top), (right, bottom) = walked.min(axis=0), walked.max(axis=0) + 2 * _REACH + 1
    near = np.pad(mask, _REACH)[top:bottom, left:right]
    slid = Varying(f"scale({_ZOOM}) translate({left - x} {top - y})" for x, y in walked)
    side, middle = (2 * _REACH + 1) * _ZOOM, (_REACH + 0.5) * _ZOOM
    shapes = [tag("g", raster(near, longest=max(near.shape)), transform=slid)]
    for at in range(0, side + 1, _ZOOM):
        shapes += [line([(at, 0), (at, side)], "thin.c5"), line([(0, at), (side, at)], "thin.c5")]
    for direction, (x, y) in enumerate(middle + _ZOOM * np.array(contour.DIRECTIONS)):
        turns = [tried.index(direction) + 1 if direction in tried else "" for tried in probes]
        styles = Varying(
            "good" if direction == move else "c5" if turn else "unseen"
            for turn, move in zip(turns, moves, strict=True)
        )
        disc = tag("circle.solid", cx=x, cy=y, r=15)
        shapes += [tag("g", disc, words(x, y, Varying(turns), "middle.white"), class_=styles)]
    behind = (middle + _ZOOM * (walked[max(n - 2, 0) : n + 1] - at) for n, at in enumerate(walked))
    tail = Varying(" ".join(f"{x:g},{y:g}" for x, y in points) for points in behind)
    shapes += [tag("polyline.c1", points=tail), tag("circle.solid.c1", cx=middle, cy=middle, r=12)]
    return tag("div.picture", canvas(side, side, "the tracer's neighbours", shapes))


def _label(image: Pixels, found: Features) -> Stage:
    (left, top), (right, bottom) = found.contour.min(axis=0), found.contour.max(axis=0)
    side = len(found.levels[0])
    return Stage(
        "Rectangle and label",
        "The rectangle round the contour is stretched to a square. From here on, where the bottle "
        "stood and how large it looked make no difference.",
        row(
            figure(outlined(image, found), f"The rectangle starts at ({left}, {top})."),
            figure(picture(found.levels[0], "the label"), f"The label: {side} × {side}."),
        ),
        [
            f"width = right − left + 1 = {right} − {left} + 1 = {found.box.width}",
            f"height = bottom − top + 1 = {bottom} − {top} + 1 = {found.box.height}",
        ],
        "CONTOUR-6 DECIMATE-1 DECIMATE-2 INTERP-5",
        [contour.bounding_box, decimation.crop, resample.resize],
    )


def _decimation(found: Features) -> Stage:
    halves = (figure(picture(each, "a halving"), _square(each)) for each in found.levels)
    most = math.isqrt(MOST_POINTED // len(found.decimated))
    pointers = (
        _pointer(decimation.source_level(found.levels, len(small)), small, vector, most)
        for small, vector in zip(found.decimated, found.vectors, strict=True)
    )
    return Stage(
        "Decimation",
        "The label is halved again and again: each new pixel is the mean of four. A last step to "
        "each network's size mixes four pixels unequally. Point at a pixel to see its four.",
        [tag("div.row.many", halves), pointers],
        [],
        "DECIMATE-3 DECIMATE-4 DECIMATE-5 INTERP-1 INTERP-3",
        [resample.blend, decimation.halvings, decimation.decimate, decimation.to_vector],
    )


def _pointer(source: Floats, small: Floats, vector: Floats, most: int) -> list[Html]:
    size = len(small)
    offered = np.linspace(0, size - 1, min(size, most)).round().astype(int)
    y, x = (each.ravel() for each in np.meshgrid(offered, offered, indexing="ij"))
    before, after, share = resample.neighbours(
        resample.pixel_centres(len(source), size), len(source)
    )
    sides = (before, 1 - share), (after, share)
    corners = [
        _corner(110 * i, 110 * j, source[rows[y], columns[x]], down[y] * across[x])
        for j, (rows, down) in enumerate(sides)
        for i, (columns, across) in enumerate(sides)
    ]
    marks = box(Varying(x), Varying(y), 1, 1, "c1"), box(0, 0, size, size, "surface")
    four = box(Varying(before[x]), Varying(before[y]), 2, 2, "c1")
    where = ["pixel (", tag("span", Varying(x)), ", ", tag("span", Varying(y)), ")"]
    total, scaled = Varying(map(number, small[y, x])), Varying(map(number, vector[y * size + x]))
    largest = f"; over the largest, {number(small.max())}, it is the input "
    return [
        tag("h3", f"From {_square(source)} to {_square(small)}"),
        viewer(
            {"Row": len(offered), "Column": len(offered)},
            row(
                figure(picture(small, "the result", marks), f"{size**2:,} inputs. Point here."),
                figure(picture(source, "its source", four), "The four sources."),
                figure(canvas(220, 220, "the four sources", corners), "Each level × its weight."),
            ),
            formulas(
                [[where, " = their sum = ", tag("output", total), largest, tag("span", scaled)]]
            ),
            start=0.5,
        ),
    ]


def _corner(x: int, y: int, levels: Floats, weights: Floats) -> Html:
    shade = Varying("#" + f"{round(level):02x}" * 3 for level in levels.tolist())
    return tag(
        "g",
        tag("g", box(x + 1, y + 1, 108, 108, "shade"), color=shade),
        box(x + 17, y + 33, 76, 44, "plate"),
        words(x + 55, y + 46, Varying(map(number, levels))),
        words(x + 55, y + 65, Varying(f"× {weight:.3f}" for weight in weights), "middle.c1"),
    )


def _square(image: Floats) -> str:
    return f"{len(image)} × {len(image)}"
