"""The signature paper's stages, from a depth frame to a name."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from refimpl import signature
from refimpl.arrays import Floats, Integers
from refimpl.conformance.rounding import running
from refimpl.conformance.stage import Draw, Named, Stage, require_clear
from refimpl.conformance.stages.imaging import interpolation_error
from refimpl.conformance.stages.network import drawn_network, forward_errors, parameters, unpack
from refimpl.network.scaling import Standardiser, fit_standardiser
from refimpl.signature import hand
from refimpl.signature.model import train_network
from refimpl.signature.path import as_path, resample
from refimpl.signature.statistics import FACTOR_POWERS, apply_factors, describe, factors
from refimpl.signature.strokes import Sighting, cut

STATES: list[hand.State] = ["none", "closed", "open"]
ENDINGS = ["opened", "lost", "too long", "unfinished"]


def drawn_path(draw: Draw, rows: int) -> Floats:
    """A smooth scrawl about the origin."""
    velocity = draw.ints(-12, 12, rows + 5, 3).cumsum(axis=0)
    path = (velocity[5:] - velocity[:-5]).cumsum(axis=0)
    centred: Floats = (path - path.sum(axis=0) // rows) / [4, 4, 8]
    return centred


def drawn_frame(draw: Draw, fingers: int) -> Integers:
    """A hand at 600 mm, for a focal length of 60, before a wall with holes in it."""
    depth = np.where(draw.ints(0, 20, 30, 32), 2000, 0)
    x, y = draw.int(2, 16), draw.int(2, 8)
    near = draw.ints(600, 660, 30, 32)
    parts = [np.s_[y + 9 : y + 17, x : x + 13]]
    parts += [np.s_[y + k % 2 : y + 9, x + 3 * k : x + 3 * k + 2] for k in range(fingers)]
    for part in parts:
        depth[part] = near[part]
    return depth


@cache
def blank_model(classes: int, hidden: int = 9) -> signature.Model:
    """A model whose every part that matters is about to be replaced by a case's."""
    paths = [[[0, 0], [1, k]] for k in range(classes)]
    settings = signature.Settings(epochs=1, hidden=hidden)
    return signature.train(paths, [f"{k:04}" for k in range(classes)], settings)


def statistics_errors(resampled: Floats, statistics: Floats, carried: Any, u: float) -> Floats:
    """The table in the statistics' Tolerance, for points that are themselves within `carried`."""
    e = (len(resampled) + 2) * np.abs(resampled).max(axis=0) * u + 2 * carried
    span, deviation, skewness, kurtosis = statistics[:, [0, 4, 8, 9]].T
    weights = np.full((3, 10), 3.0)
    weights[:, 2] = weights[:, 3] = 6 * span
    shape = np.column_stack([8 * (1 + np.abs(skewness)), 16 * (kurtosis + 3)])
    weights[:, 8:] = shape / np.where(span > 0, deviation, 1)[:, None]
    errors: Floats = weights * (e * (span > 0))[:, None]
    return errors


def _stream(draw: Draw) -> Named:
    runs = [(2, 3), (1, draw.int(8, 14)), (0, draw.int(0, 4)), (1, 6), (2, draw.int(1, 4)), (1, 14)]
    states = np.concatenate([np.full(length, state) for state, length in runs])
    lengths = draw.reals(118, 124, len(states)) + 50 * (draw.ints(0, 3, len(states)) == 0)
    return {"states": states, "lengths": lengths, "points": drawn_path(draw, len(states))}


def _hand(depth: Integers, focal: float) -> Named:
    found = hand.find_hand(depth, signature.Settings(focal=focal))
    parts = {"length": found.length, "tip": found.tip, "point": found.point} if found.tip else {}
    return {"state": STATES.index(found.state), **parts}


def _require_clear_hand(depth: Integers, focal: float, u: float) -> None:
    found = hand.find_hand(depth, signature.Settings(focal=focal))
    pixels = hand.RANK_AREA * focal**2 / hand.PAPER_DISTANCE**2
    radius = hand.TIP_RADIUS * focal / (found.nearest or np.pi)
    values = np.array([pixels, radius, found.length or 0, *[found.area or 0] * 3])
    limits = [*values[:2].round(), 200, hand.FINGERTIP_AREA, hand.FIST_AREA, hand.LARGEST_AREA]
    require_clear(values - limits, 4 * u * values)


def _hand_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    _require_clear_hand(case.depth, case.focal, u)
    return {"length": 4 * u * out.length, "point": 4 * u * abs(out.point)} if out.state else {}


def _strokes_answer(found: Iterable[signature.Stroke]) -> Named:
    strokes = list(found)
    cuts = [(each.first, each.last, ENDINGS.index(each.ending)) for each in strokes]
    return {
        "cuts": np.array(cuts, np.int64).reshape(-1, 3),
        "paths": np.concatenate([np.zeros((0, 3)), *(each.path for each in strokes)]),
    }


def _strokes(states: Integers, lengths: Floats, points: Floats) -> Named:
    tips = [hand.Point(*point) for point in points]
    return _strokes_answer(cut(map(Sighting, [STATES[code] for code in states], lengths, tips)))


def _strokes_bound(_: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    return {"paths": interpolation_error(out.paths, u) if out.paths.size else 0.0}


def _track_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    for depth in case.frames:
        _require_clear_hand(depth, case.focal, u)
    for stroke in signature.track(case.frames, signature.Settings(focal=case.focal)):
        median = np.sort(stroke.lengths)[(len(stroke.lengths) - 1) // 2]
        require_clear(stroke.lengths - 1.1 * median, 10 * u * stroke.lengths)
    return _strokes_bound(case, out, u)


def _path_errors(path: Floats, u: float) -> Floats:
    return np.array([interpolation_error(axis, u) for axis in as_path(path).T])


def _standardise(rows: Floats, row: Floats) -> Named:
    scaling = fit_standardiser(rows)
    return {"means": scaling.mean, "deviations": scaling.deviation, "x": scaling.apply(row)}


def _standardise_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    n, largest = len(case.rows), np.abs(case.rows).max(axis=0)
    deviations = (2 * n + 8) * largest * u
    x = (1 + abs(out.x)) * deviations / out.deviations + 2 * u * abs(out.x)
    return {"means": (n + 1) * largest * u, "deviations": deviations, "x": x}


def _train(patterns: Floats, owners: Integers, epochs: int, seed: int) -> Named:
    run = train_network(patterns, owners, signature.Settings(epochs=epochs), seed)
    return parameters(run.network)


def _pipeline_case(draw: Draw) -> Named:
    usual = np.tile([200, 80, 4000, 4000, 60, 60, 50, 9, 0, -1], 3)
    return {
        "path": drawn_path(draw, draw.int(20, 70)),
        "reference_range": draw.reals(200, 300),
        "means": usual + draw.reals(-1, 1, 30),
        "deviations": abs(usual) / 2 + draw.reals(0.5, 1, 30),
        **drawn_network(draw, [30, 9, 5], [1, 1]),
    }


def _classified(case: SimpleNamespace) -> tuple[signature.Model, signature.Classification]:
    model = replace(
        blank_model(int(case.sizes[2]), int(case.sizes[1])),
        reference_range=case.reference_range,
        scaling=Standardiser(case.means, case.deviations),
        network=unpack(case.sizes, case.activations, case.weights, case.biases),
    )
    return model, signature.classify(model, case.path)


def _pipeline(**case: Any) -> Named:
    model, seen = _classified(SimpleNamespace(**case))
    winner = model.labels.index(seen.label)
    return {"features": seen.measurement.features, "scores": seen.scores, "winner": winner}


def _pipeline_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    model, seen = _classified(case)
    measured = seen.measurement
    errors = statistics_errors(
        measured.resampled, measured.statistics, _path_errors(case.path, u), u
    )
    drift = errors[:, 0].max() / measured.statistics[:, 0].max() * np.tile(FACTOR_POWERS, 3)
    features = apply_factors(errors, measured.factor) + (drift + 8 * u) * abs(out.features)
    inputs = (features + u * abs(case.means)) / case.deviations + 3 * u * abs(seen.inputs)
    scores = forward_errors(model.network, seen.inputs, inputs, u)[-1]
    require_clear(np.diff(np.sort(out.scores)[-2:]), 2 * scores.max())
    return {"features": features, "scores": scores}


STAGES = (
    Stage(
        "hand",
        "signature",
        "HAND-1 HAND-2 HAND-3 HAND-4 HAND-5 HAND-6 HAND-7 HAND-8 HAND-10",
        fresh=lambda draw: {"depth": drawn_frame(draw, draw.int(1, 4)), "focal": 60.0},
        reference=_hand,
        bound=_hand_bound,
        uses="contours",
    ),
    Stage(
        "strokes",
        "signature",
        "STROKE-1 STROKE-2 STROKE-3 STROKE-4 STROKE-5 STROKE-6",
        fresh=_stream,
        reference=_strokes,
        bound=_strokes_bound,
    ),
    Stage(
        "track",
        "signature",
        "HAND-8 STROKE-1",
        fresh=lambda draw: {
            "frames": [drawn_frame(draw, fingers) for fingers in [4] + [1] * 12 + [4] * 3],
            "focal": 60.0,
        },
        reference=lambda frames, focal: _strokes_answer(
            signature.track(frames, signature.Settings(focal=focal))
        ),
        bound=_track_bound,
        uses="hand strokes",
    ),
    Stage(
        "path",
        "signature",
        "PATH-1 PATH-2 PATH-3 PATH-4 INTERP-4",
        fresh=lambda draw: {"path": drawn_path(draw, draw.int(10, 120)), "points": 50},
        reference=lambda path, points: {"resampled": resample(as_path(path), points)},
        bound=lambda case, out, u: {"resampled": _path_errors(case.path, u)},
        uses="interpolate",
    ),
    Stage(
        "statistics",
        "signature",
        "STAT-1 STAT-2 STAT-3 STAT-4 STAT-5",
        fresh=lambda draw: {"resampled": drawn_path(draw, 50)},
        reference=lambda resampled: {"statistics": describe(resampled.T)},
        bound=lambda case, out, u: {
            "statistics": statistics_errors(case.resampled, out.statistics, 0.0, u)
        },
    ),
    Stage(
        "factor",
        "signature",
        "STAT-6 STAT-7",
        fresh=lambda draw: {
            "statistics": draw.reals(1, 300, 3, 10),
            "reference_range": draw.reals(50, 500),
        },
        reference=lambda statistics, reference_range: {
            "features": apply_factors(statistics, factors(statistics, reference_range))
        },
        bound=lambda case, out, u: {"features": 8 * u * abs(out.features)},
    ),
    Stage(
        "standardise",
        "signature",
        "SCALE-1 SCALE-2",
        fresh=lambda draw: {"rows": draw.reals(-50, 99, 12, 6), "row": draw.reals(-50, 99, 6)},
        reference=_standardise,
        bound=_standardise_bound,
    ),
    Stage(
        "signature-train",
        "signature",
        "SIGN-1 SIGN-3 SIGN-4",
        fresh=lambda draw: {
            "patterns": draw.reals(-1, 1, 3, 30),
            "owners": [2, 0, 1],
            "epochs": 1,
            "seed": draw.int(0, 2**32 - 1),
        },
        reference=_train,
        bound=running("signature-train"),
        uses="initial-weights train",
    ),
    Stage(
        "signature-pipeline",
        "signature",
        "SIGN-1 SIGN-2 SIGN-5",
        fresh=_pipeline_case,
        reference=_pipeline,
        bound=_pipeline_bound,
        uses="path statistics factor standardise forward",
    ),
)
