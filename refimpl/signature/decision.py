"""From a path to a name, and a yes or no (spec/19-signature.md, spec/22-signature-match.md)."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.errors import require
from refimpl.network.acceptance import MIN_SAMPLES, Verdict, confidence
from refimpl.network.mlp import forward
from refimpl.signature.match import CONTENDERS, Match, compare
from refimpl.signature.measurement import Measurement, measure
from refimpl.signature.model import Model
from refimpl.signature.outline import Outline, outline_of
from refimpl.signature.path import as_path


@dataclass(frozen=True)
class Classification:
    """Every value between a path and the decision.

    `label` is the paper's answer, from `scores`, which are in the order of the model's labels.
    `nearest` is the match's answer. `verdict` says whether `label` is confirmed.
    """

    measurement: Measurement
    inputs: Floats
    hidden: Floats
    scores: Floats
    label: str
    outline: Outline
    match: Match
    nearest: str
    verdict: Verdict


def classify(model: Model, sample: ArrayLike) -> Classification:
    """Name a path of rows (x, y, z) or (x, y), and confirm the name or not (SIGN-5, MATCH-10)."""
    measurement = measure(sample, model.reference_range, model.settings)
    inputs = model.scaling.apply(measurement.features)
    hidden, scores = forward(model.network, inputs)
    winner = int(scores.argmax())

    outline = outline_of(measurement.path)
    match = compare(outline.shape, outline.pace, model.enrolment)
    label, nearest = model.labels[winner], model.labels[match.nearest]
    verdict = judge(model, match, winner)
    if verdict and label != nearest:
        verdict = Verdict(False, verdict.confidence, f"the path is closer to {nearest}")
    return Classification(
        measurement, inputs, hidden, scores, label, outline, match, nearest, verdict
    )


def verify(model: Model, label: str, sample: ArrayLike) -> Verdict:
    """Whether a path is the signature enrolled under `label`. The network has no say (MATCH-9)."""
    claim = number_of(model, label)
    outline = outline_of(as_path(sample))
    return judge(model, compare(outline.shape, outline.pace, model.enrolment), claim)


def number_of(model: Model, label: str) -> int:
    """The place of a label among the model's. One that it does not know is refused."""
    require(label in model.labels, f"the model has no label {label!r}")
    return model.labels.index(label)


def judge(model: Model, match: Match, claim: int) -> Verdict:
    """The verdict on the claim that a matched path is label number `claim`'s (MATCH-9)."""
    objection = _objection(model, match, claim)
    reason = objection or "shape and timing match the enrolled samples"
    return Verdict(objection is None, _confidence(model, match, claim), reason)


def _objection(model: Model, match: Match, claim: int) -> str | None:
    label, count = model.labels[claim], int((model.enrolment.owners == claim).sum())
    (shape, rhythm), (shape_limit, rhythm_limit) = match.distances[claim], model.limits[claim]
    if label == model.settings.reject:
        return f"{label} is the class of false signatures"
    if count < MIN_SAMPLES:
        return f"{label} has {count} of the {MIN_SAMPLES} different samples that it needs"
    if math.isinf(shape):
        return f"the shape is not {label}'s ({CONTENDERS} other labels are closer)"
    if shape > shape_limit:
        return f"the shape is not {label}'s (distance {shape:.3f}, limit {shape_limit:.3f})"
    if rhythm > rhythm_limit:
        return f"the timing is not {label}'s (distance {rhythm:.3f}, limit {rhythm_limit:.3f})"
    if _confidence(model, match, match.nearest) > _confidence(model, match, claim):
        return f"the path is closer to {model.labels[match.nearest]}"
    return None


def _confidence(model: Model, match: Match, label: int) -> float:
    return float(min(map(confidence, match.distances[label], model.limits[label])))
