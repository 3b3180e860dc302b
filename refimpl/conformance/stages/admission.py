"""The stages that accept or refuse a bottle."""

from types import SimpleNamespace

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.bottle.appearance import SIDE, STEPS, box_mean, detail_of, thumbnail, unrolled
from refimpl.bottle.closeness import Sample, distances, limits_from
from refimpl.bottle.sliding import turns
from refimpl.conformance.stage import BOTH_SIDES, Draw, Named, Stage, spec_listing
from refimpl.conformance.stages.imaging import chain_error, resize_error, scene

STROKE_ERROR = 4_000  # times Mu, as the acceptance's Tolerance derives


def _print(draw: Draw, low: int, high: int) -> Integers:
    return draw.ints(low, high, 32, 32).repeat(4, axis=0).repeat(4, axis=1)


def _colour_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    height, width, _ = case.pixels.shape
    largest = case.pixels.max() / (case.pixels.mean() or 1)
    error = resize_error(width, height, largest, u) + chain_error(64, 8, largest, u)
    return {"colour": (error + 200 * u) * (1 + out.colour)}


def _detail_bound(case: SimpleNamespace, _: SimpleNamespace, u: float) -> Named:
    """One step for a value within its rounding error of a half, and none for the rest."""
    flat = unrolled(case.label)
    strokes = box_mean(flat, 3) - box_mean(flat, 7)
    contrast = box_mean(np.abs(strokes), 15) + (0.05 * flat.mean() or 1.0)
    steps = STEPS * strokes / contrast
    error = (STEPS + np.abs(steps)) * STROKE_ERROR * case.label.max() * u / contrast
    return {"detail": (np.abs(steps % 1 - 0.5) <= BOTH_SIDES * error) / BOTH_SIDES}


def _views_case(draw: Draw) -> Named:
    detail = _print(draw, -9, 9)
    moved = [np.roll(detail, (draw.int(-1, 1), draw.int(-12, 12)), (0, 1)) for _ in range(4)]
    return {
        "joined": draw.reals(0, 1, 20),
        "colour": draw.reals(0, 2, 192),
        "detail": detail,
        "joineds": draw.reals(0, 1, 4, 20),
        "colours": draw.reals(0, 2, 4, 192),
        "details": moved + draw.ints(-3, 3, 4, SIDE, SIDE),
        "slide": 10 * draw.int(1, 2),
    }


def _distances(
    joined: Floats,
    colour: Floats,
    detail: Integers,
    joineds: Floats,
    colours: Floats,
    details: Integers,
    slide: int,
) -> Named:
    sample = Sample(joined, colour, detail.astype(np.int8))
    return {
        "distances": distances(sample, Sample(joineds, colours, details.astype(np.int8)), slide)
    }


def _turns_case(draw: Draw) -> Named:
    """Windows on one band of print, before a pattern that does not move."""
    band, starts = draw.ints(-99, 99, 24, 64), draw.ints(0, 40, draw.int(5, 7))
    return {"details": [band[:, x : x + 24] for x in starts] + draw.ints(-28, 28, 24, 24)}


def _limits_case(draw: Draw) -> Named:
    n = draw.int(5, 13)
    return {"left_out": draw.reals(0, 1, n, 3) * [0.125, 0.25, 2], "turns": draw.ints(4, 14, n)}


def _verify_case(draw: Draw) -> Named:
    scores = draw.reals(0, 1, 6)
    return {
        "claim": scores.argmax(),
        "scores": scores,
        "distances": draw.reals(0, 1, 6, 3) * [0.125, 0.25, 1]
        + (scores < scores.max())[:, None] / 16,
        "limits": draw.reals(0.75, 1, 3) * [0.125, 0.25, 1],
    }


STAGES = (
    Stage(
        "colour",
        "extensions",
        "ADMIT-2",
        fresh=lambda draw: {"pixels": scene(draw)[:, :, None] * draw.ints(4, 16, 3) // 16},
        reference=lambda pixels: {"colour": thumbnail(pixels.astype(np.uint8)).ravel()},
        bound=_colour_bound,
        uses="decimate",
    ),
    Stage(
        "detail",
        "extensions",
        "ADMIT-3",
        fresh=lambda draw: {"label": _print(draw, 0, 255) * 1.0},
        reference=lambda label: {"detail": detail_of(label)},
        bound=_detail_bound,
    ),
    Stage(
        "view-distances",
        "extensions",
        "ADMIT-1 ADMIT-4 ADMIT-5",
        fresh=_views_case,
        reference=_distances,
        bound=lambda case, out, u: {
            "distances": (np.array([len(case.joined), len(case.colour), 0]) + 4) * u * out.distances
        },
    ),
    Stage(
        "view-turns",
        "extensions",
        "ADMIT-4 ADMIT-7",
        fresh=_turns_case,
        reference=lambda details: {"turns": turns(details.astype(np.int8))},
    ),
    Stage(
        "bottle-limits",
        "extensions",
        "ADMIT-6 ADMIT-7",
        fresh=_limits_case,
        reference=lambda left_out, turns: {"limits": limits_from(left_out, turns)},
        bound=lambda case, out, u: {"limits": 6 * u * out.limits},
    ),
    # The product takes whole views where this stage takes distances, so the listing answers for it.
    Stage(
        "bottle-verify",
        "extensions",
        "ADMIT-8 ADMIT-9",
        fresh=_verify_case,
        reference=lambda **case: spec_listing().answer_bottle_verify(**case),
        bound=lambda case, out, u: {"confidence": 3 * u},
    ),
)
