"""Yes or no: is this the bottle? (spec/21-bottle-acceptance.md)"""

from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats, Pixels
from refimpl.bottle.appearance import Appearance, appearance_of
from refimpl.bottle.closeness import MEASURES, Sample, coarse_distances, distances
from refimpl.bottle.features import Features
from refimpl.bottle.model import Model
from refimpl.bottle.recognition import recognise
from refimpl.errors import require
from refimpl.network.acceptance import MIN_SAMPLES, Verdict, confidence
from refimpl.network.hierarchy import Response, votes

RIVALS = 4


@dataclass(frozen=True)
class Classification:
    """Every value between the pixels and the decision. `label` is the paper's answer.

    `votes` are the lower networks' outputs.
    `distances` and `limits`, one for each of MEASURES, and `verdict` concern the claimed kind,
    which is `label` unless another was claimed.
    """

    features: Features
    response: Response
    votes: tuple[Floats, ...]
    label: str
    appearance: Appearance
    distances: Floats
    limits: Floats
    verdict: Verdict

    @property
    def scores(self) -> Floats:
        """The upper network's outputs, in the order of the model's labels."""
        return self.response.scores


def classify(model: Model, image: Pixels, claim: str | None = None) -> Classification:
    """Name the kind in 8-bit gray or RGB pixels, and confirm that name, or `claim`, or not."""
    require(claim in (None, *model.labels), f"the model has no label {claim!r}")
    named = recognise(model, image)
    appearance = appearance_of(image, named.features)
    sample = Sample.of(named.response.joined, appearance)

    kind = model.labels.index(named.label if claim is None else claim)
    apart, verdict = judge(model, kind, sample, named.response.scores)
    lower, limits = votes(model.hierarchy, named.response), model.limits[kind]
    return Classification(
        named.features, named.response, lower, named.label, appearance, apart, limits, verdict
    )


def verify(model: Model, label: str, image: Pixels) -> Verdict:
    """Whether a photograph shows the kind enrolled under `label` (ADMIT-8)."""
    require(label is not None, "verification needs a label")
    return classify(model, image, label).verdict


def judge(model: Model, kind: int, sample: Sample, scores: Floats) -> tuple[Floats, Verdict]:
    """The distances from label number `kind`, and the verdict on that claim (ADMIT-8)."""
    apart = distances(sample, model.views_of(kind))
    objection = _objection(model, kind, sample, scores, apart)
    reason = objection or "the hidden layer, colour and fine detail match the enrolled views"
    sure = float(min(map(confidence, apart, model.limits[kind])))
    return apart, Verdict(not objection, sure, reason)


def look_alikes(model: Model, kind: int, sample: Sample, scores: Floats) -> list[int]:
    """Other high-scoring kinds from which only fine detail separates the sample (ADMIT-9)."""
    rivals = [other for other in np.argsort(-scores, kind="stable").tolist() if other != kind]
    return [
        other
        for other in rivals[:RIVALS]
        if (coarse_distances(sample, model.views_of(other)) <= model.limits[kind, :2]).all()
    ]


def _objection(model: Model, kind: int, sample: Sample, scores: Floats, apart: Floats) -> str:
    label, count = model.labels[kind], len(model.enrolment.rows_of(kind))
    if count < MIN_SAMPLES:
        return f"{label} has {count} of the {MIN_SAMPLES} different photographs that it needs"
    if scores.argmax() != kind:
        return f"the network takes it for {model.labels[scores.argmax()]}, not {label}"
    for measure, distance, limit in zip(MEASURES, apart, model.limits[kind], strict=True):
        if distance > limit:
            return f"unlike {label} in {measure} (distance {distance:.3f}, limit {limit:.3f})"
    for other in look_alikes(model, kind, sample, scores):
        if distances(sample, model.views_of(other))[-1] <= apart[-1]:
            return f"its fine detail fits {model.labels[other]} at least as well as {label}"
    return ""
