"""Measures of a test for a condition, and of its score (spec/24-diagnostics.md)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats, Integers
from refimpl.errors import require
from refimpl.network.metrics import Rate


@dataclass(frozen=True)
class Diagnosis:
    """How often the test is right: where the condition is present, and where absent (DIAG-1)."""

    sensitivity: Rate
    specificity: Rate

    @property
    def accuracy(self) -> Rate:
        present, absent = self.sensitivity, self.specificity
        return Rate(present.count + absent.count, present.total + absent.total)

    @property
    def prevalence(self) -> float:
        """The share of these cases that have the condition."""
        return self.sensitivity.total / self.accuracy.total

    def predictive_values(self, prevalence: float) -> tuple[float | None, float | None]:
        """What this test's calls would be worth where `prevalence` have the condition."""
        if self.sensitivity.value is None or self.specificity.value is None:
            return None, None
        return predictive_values(self.sensitivity.value, self.specificity.value, prevalence)


@dataclass(frozen=True)
class Roc:
    """At each cut, from infinity down: the cases of each kind that score at least that."""

    cuts: Floats
    true_positives: Integers
    false_positives: Integers

    @property
    def area(self) -> float:
        """Trapezoids under the curve, summed in whole numbers (DIAG-4)."""
        hits, alarms = self.true_positives, self.false_positives
        return int(np.diff(alarms) @ (hits[1:] + hits[:-1])) / int(2 * hits[-1] * alarms[-1])

    @property
    def best_cut(self) -> float:
        """The score with the most sensitivity + specificity; the highest in a tie (DIAG-5)."""
        hits, alarms = self.true_positives[1:], self.false_positives[1:]
        return float(self.cuts[1:][np.argmax(hits * alarms[-1] - alarms * hits[-1])])


def diagnose(present: ArrayLike, called: ArrayLike) -> Diagnosis:
    """Count the cases, given for each whether it has the condition and whether the test says so."""
    has, says = np.asarray(present, bool), np.asarray(called, bool)
    require(has.size and has.shape == says.shape, "each case needs one truth and one call")
    return Diagnosis(
        Rate(int((has & says).sum()), int(has.sum())),
        Rate(int((~has & ~says).sum()), int((~has).sum())),
    )


def predictive_values(
    sensitivity: float, specificity: float, prevalence: float
) -> tuple[float | None, float | None]:
    """The chance that a positive call is right, and a negative; None if never made (DIAG-2)."""
    shares = (sensitivity, specificity, prevalence)
    require(all(0 <= share <= 1 for share in shares), "a rate or prevalence must be from 0 to 1")
    return (
        _share(sensitivity * prevalence, (1 - specificity) * (1 - prevalence)),
        _share(specificity * (1 - prevalence), (1 - sensitivity) * prevalence),
    )


def roc_curve(present: ArrayLike, scores: ArrayLike) -> Roc:
    """One point for each distinct score, after the point where nothing is called (DIAG-3)."""
    has, values = np.asarray(present, bool), np.asarray(scores, np.float64)
    require(has.shape == values.shape and np.isfinite(values).all(), "each case needs a score")
    require(has.any() and not has.all(), "a ROC curve needs cases with and without the condition")
    cuts = np.append(np.inf, np.unique(values)[::-1])
    return Roc(cuts, _at_least(values[has], cuts), _at_least(values[~has], cuts))


def _share(right: float, wrong: float) -> float | None:
    return right / (right + wrong) if right + wrong else None


def _at_least(scores: Floats, cuts: Floats) -> Integers:
    return len(scores) - np.searchsorted(np.sort(scores), cuts)
