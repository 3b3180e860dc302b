"""How a model does on labelled photographs, and on those it was trained with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Pixels
from refimpl.bottle.closeness import Sample, has_gaps
from refimpl.bottle.decision import classify, judge, look_alikes
from refimpl.bottle.enrolment import named
from refimpl.bottle.model import Model
from refimpl.errors import naming
from refimpl.network.acceptance import MIN_SAMPLES, ErrorRates, Verdict, error_rates
from refimpl.network.metrics import Rate, confusion, rate_of
from refimpl.network.mlp import forward

CHANGED_DIGIT = 0.75  # about the distance in fine detail that one other digit makes


@dataclass(frozen=True)
class Evaluation:
    """The paper's networks first, then the accept decision (ADMIT-11).

    `correct`, `lower` and `confusion` count the photographs whose label the model knows. Any other
    is an impostor. `misattributed` counts those of enrolled kinds accepted under another's label.
    """

    correct: Rate
    lower: tuple[Rate, ...]
    confusion: dict[str, dict[str, int]]
    verification: ErrorRates
    misattributed: Rate

    @property
    def accuracy(self) -> float | None:
        """The hierarchy's, from 0 to 1, or None if the model knows none of the labels."""
        return self.correct.value


@dataclass(frozen=True)
class Review:
    """What a user should know before relying on a model (BOTTLE-9, ADMIT-10).

    `misfits` holds (name, label, answer) for each training photograph that is named wrongly,
    `look_alikes` the pairs of kinds that the networks cannot tell apart, `too_few` the kinds
    that will always be refused, `sparse` those that may be refused at angles between their views,
    and `unaligned` those on which a changed digit would go unseen.
    """

    misfits: tuple[tuple[str, str, str], ...]
    look_alikes: tuple[tuple[str, str], ...]
    too_few: tuple[str, ...]
    sparse: tuple[str, ...]
    unaligned: tuple[str, ...]


@dataclass(frozen=True)
class _Trial:
    """`answers` has each lower network's label and then the upper's, which `verdict` concerns."""

    truth: str
    answers: list[str]
    verdict: Verdict
    own_verdict: Verdict


def evaluate(
    model: Model,
    images: Iterable[Pixels],
    labels: Sequence[str],
    names: Sequence[str] | None = None,
) -> Evaluation:
    """Classify and verify each photograph. `names` are what messages call them."""
    trials = [_trial(model, *each) for each in named(images, labels, names)]
    known = [each for each in trials if each.truth in model.labels]
    *lower, upper = (
        rate_of([each.answers[network] == each.truth for each in known])
        for network in range(len(model.errors))
    )
    return Evaluation(
        correct=upper,
        lower=tuple(lower),
        confusion=confusion([each.truth for each in known], [each.answers[-1] for each in known]),
        verification=error_rates(
            [each.own_verdict for each in known],
            [each.verdict for each in trials if each.truth not in model.labels],
        ),
        misattributed=rate_of([each.verdict and each.answers[-1] != each.truth for each in known]),
    )


def review(model: Model) -> Review:
    """Put the enrolled views back through the model."""
    enrolment, labels = model.enrolment, model.labels
    scores = forward(model.hierarchy.upper, model.hidden)[-1]
    misfits, pairs = [], set()
    for row, (owner, answer) in enumerate(
        zip(enrolment.owners, scores.argmax(axis=1), strict=True)
    ):
        if answer != owner:
            misfits.append((enrolment.names[row], labels[owner], labels[answer]))
        for other in look_alikes(model, owner, model.samples[row], scores[row]):
            pairs.add((labels[min(owner, other)], labels[max(owner, other)]))
    too_few = (labels[kind] for kind in np.flatnonzero(np.bincount(enrolment.owners) < MIN_SAMPLES))
    unaligned = (labels[kind] for kind in np.flatnonzero(model.limits[:, -1] > CHANGED_DIGIT))
    sparse = (label for kind, label in enumerate(labels) if has_gaps(model.views_of(kind)))
    return Review(
        tuple(sorted(misfits)),
        tuple(sorted(pairs)),
        tuple(too_few),
        tuple(sparse),
        tuple(unaligned),
    )


def _trial(model: Model, image: Pixels, truth: str, name: str) -> _Trial:
    with naming(name):
        result = classify(model, image)
    answers = [model.labels[each.argmax()] for each in (*result.votes, result.scores)]
    own = result.verdict
    if truth in model.labels and truth != result.label:
        sample = Sample.of(result.response.joined, result.appearance)
        _, own = judge(model, model.labels.index(truth), sample, result.scores)
    return _Trial(str(truth), answers, result.verdict, own)
