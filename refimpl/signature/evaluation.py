"""How a model does on labelled paths (SIGN-6, SIGN-7, MATCH-11)."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from refimpl.network.acceptance import ErrorRates, Verdict, error_rates
from refimpl.network.metrics import Rate, confusion, rate_of
from refimpl.signature.decision import classify, judge
from refimpl.signature.model import Model, checked_paths


@dataclass(frozen=True)
class Evaluation:
    """The paper's network first, then the match.

    `correct`, `confusion` and `nearest` count the paths whose label the model knows. The two
    `network_` rates are defined by the false-signature class. In `verification`, a path of that
    class or of an unknown label is an impostor, who wins if accepted under any label.
    `misattributed` counts the enrolled signatures accepted under a label not their own.
    """

    correct: Rate
    confusion: dict[str, dict[str, int]]
    network_far: Rate
    network_frr: Rate
    nearest: Rate
    verification: ErrorRates
    misattributed: Rate

    @property
    def accuracy(self) -> float | None:
        """From 0 to 1, or None if the model knows none of the labels."""
        return self.correct.value

    @property
    def error_rate(self) -> Rate:
        """Every wrong name. The paper calls this its FAR (SIGN-7)."""
        return Rate(self.correct.total - self.correct.count, self.correct.total)


@dataclass(frozen=True)
class _Trial:
    """The verdicts on the path's `own` label, if that is a signature, and on the best `other`."""

    truth: str
    label: str
    nearest: str
    own: Verdict | None
    other: Verdict


def evaluate(model: Model, samples: Sequence[ArrayLike], labels: Sequence[str]) -> Evaluation:
    """Classify and verify each path. Labels that the model does not know are impostors."""
    paths, reject = checked_paths(samples, labels), model.settings.reject
    trials = [_trial(model, *pair) for pair in zip(paths, labels, strict=True)]
    known = [each for each in trials if each.truth in model.labels]
    return Evaluation(
        correct=rate_of([each.label == each.truth for each in known]),
        confusion=confusion([each.truth for each in known], [each.label for each in known]),
        network_far=rate_of([each.label != reject for each in known if each.truth == reject]),
        network_frr=rate_of(
            [each.label == reject for each in known if each.truth != reject]
            if reject in model.labels
            else []
        ),
        nearest=rate_of([each.nearest == each.truth for each in known]),
        verification=error_rates(
            [each.own for each in trials if each.own is not None],
            [each.other for each in trials if each.own is None],
        ),
        misattributed=rate_of([each.other.accepted for each in trials if each.own is not None]),
    )


def _trial(model: Model, path: ArrayLike, truth: str) -> _Trial:
    result = classify(model, path)
    verdicts = {
        label: judge(model, result.match, number)
        for number, label in enumerate(model.labels)
        if label != model.settings.reject
    }
    own = verdicts.pop(truth, None)
    nobody = Verdict(False, 0.0, "no other label is enrolled")
    other = max(
        verdicts.values(), key=lambda each: (each.accepted, each.confidence), default=nobody
    )
    return _Trial(str(truth), result.label, result.nearest, own, other)
