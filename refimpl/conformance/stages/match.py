"""The stages of the signature match."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from refimpl import signature
from refimpl.arrays import Floats
from refimpl.conformance.rounding import running
from refimpl.conformance.stage import Draw, Named, Stage, require_clear
from refimpl.conformance.stages.signature import blank_model, drawn_path
from refimpl.signature.alignment import turned, turns, warp
from refimpl.signature.decision import judge
from refimpl.signature.match import NEIGHBOURS, Enrolment, compare, limits_of
from refimpl.signature.outline import POINTS, outline_of

SHAPE_ERROR = 30_000  # units of roundoff, as the match's Tolerance derives


def outlines(paths: list[Floats]) -> dict[str, Floats]:
    """The paths' shapes and paces, cut to multiples of 1/1024."""
    found = [outline_of(path) for path in paths]
    parts = {"shapes": [each.shape for each in found], "paces": [each.pace for each in found]}
    return {name: np.round(np.array(part) * 1024) / 1024 for name, part in parts.items()}


def _attempts(draw: Draw, count: int) -> list[Floats]:
    """One scrawl, written less carefully each time."""
    path = drawn_path(draw, 30)
    return [path + drawn_path(draw, 30) * (k + 1) / 32 for k in range(count)]


def _match_case(draw: Draw, samples: int = 3) -> dict[str, Any]:
    found = outlines(_attempts(draw, samples + 1))
    first = {"shape": found["shapes"][0], "pace": found["paces"][0]}
    return first | {name: part[1:] for name, part in found.items()}


def _verify_case(draw: Draw) -> Named:
    case, others = _match_case(draw, 5), outlines(_attempts(draw, 5))
    both = {name: [case[name], others[name]] for name in others}
    return case | both | {"claim": draw.int(0, 3) // 3, "limits": draw.reals(0.05, 0.3, 2, 2)}


def _one_label(shapes: Floats, paces: Floats) -> Enrolment:
    return Enrolment(np.zeros(len(shapes), np.int64), shapes, paces)


def _distances(shape: Floats, pace: Floats, shapes: Floats, paces: Floats) -> Floats:
    return compare(shape, pace, _one_label(shapes, paces)).distances.ravel()


def _outline(path: Floats) -> Named:
    outline = outline_of(path)
    return {"shape": outline.shape, "pace": outline.pace}


def _distance_errors(shape: Floats, shapes: Floats, paces: Floats, u: float) -> Floats:
    """The bounds of (shape, rhythm) against one label, whose closest samples must be clear."""
    warped = np.sort(warp(turned(shape, turns(shape, shapes)), shapes)[-1, -1]) / (2 * POINTS)
    require_clear(np.diff(warped[NEIGHBOURS - 1 : NEIGHBOURS + 1]), 2 * SHAPE_ERROR * u)
    return np.array([SHAPE_ERROR * u, 200 * (1 + np.abs(paces).max()) * u])


def _limits_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    if not out.limits.any():
        return {}
    errors = [
        _distance_errors(shape, np.delete(case.shapes, k, axis=0), case.paces, u)
        for k, shape in enumerate(case.shapes)
    ]
    return {"limits": signature.Settings().allowance * np.max(errors, axis=0)}


def _verify(
    shape: Floats, pace: Floats, claim: int, shapes: Floats, paces: Floats, limits: Floats
) -> Named:
    classes, each = paces.shape[:2]
    enrolment = Enrolment(np.arange(classes).repeat(each), *map(np.concatenate, (shapes, paces)))
    statistics = np.zeros((classes * each, 3, 10))
    model = replace(blank_model(classes), enrolment=enrolment, statistics=statistics, limits=limits)
    match = compare(shape, pace, enrolment)
    verdict = judge(model, match, claim)
    return {
        "nearest": match.nearest,
        "accepted": verdict.accepted,
        "confidence": verdict.confidence,
    }


def _verify_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    labels = list(zip(case.shapes, case.paces, strict=True))
    found = np.array([_distances(case.shape, case.pace, *label) for label in labels])
    errors = np.max([_distance_errors(case.shape, *label, u) for label in labels], axis=0)
    confidences, doubt = (1 / (1 + found / case.limits)).min(axis=1), (errors / case.limits).max()
    require_clear(found[case.claim] - case.limits[case.claim], errors)
    require_clear(np.diff(np.sort(found[:, 0])[:2]), 2 * errors[0])
    if out.nearest != case.claim:
        require_clear(confidences[out.nearest] - confidences[case.claim], 2 * doubt)
    return {"confidence": doubt}


STAGES = (
    Stage(
        "outline",
        "extensions",
        "MATCH-1 MATCH-2 MATCH-3",
        fresh=lambda draw: {"path": drawn_path(draw, draw.int(15, 40))},
        reference=_outline,
        bound=running("outline"),
        uses="interpolate",
    ),
    Stage(
        "match",
        "extensions",
        "MATCH-4 MATCH-5 MATCH-7",
        fresh=_match_case,
        reference=lambda **case: {"distances": _distances(**case)},
        bound=lambda case, out, u: {
            "distances": _distance_errors(case.shape, case.shapes, case.paces, u)
        },
    ),
    Stage(
        "match-limits",
        "extensions",
        "MATCH-8",
        fresh=lambda draw: outlines(_attempts(draw, 5)),
        reference=lambda shapes, paces: {
            "limits": limits_of(_one_label(shapes, paces), 0, signature.Settings())
        },
        bound=_limits_bound,
        uses="match",
    ),
    Stage(
        "signature-verify",
        "extensions",
        "MATCH-7 MATCH-9",
        fresh=_verify_case,
        reference=_verify,
        bound=_verify_bound,
        uses="match",
    ),
)
