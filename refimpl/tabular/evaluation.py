"""A table model's answers against the truth (TABLE-8)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.errors import require
from refimpl.network.diagnostics import Diagnosis, Roc, diagnose, roc_curve
from refimpl.network.metrics import Rate, confusion, rmse
from refimpl.tabular.model import Model, Prediction, predict
from refimpl.tabular.targets import Column, Target, numbers


@dataclass(frozen=True)
class QuantityResult:
    """The error in the target's own unit, beside the deviation of the true values."""

    rmse: float
    deviation: float


@dataclass(frozen=True)
class Detection:
    """One class against the rest: as the network labels them, and at the best cut in its score."""

    positive: str
    as_labelled: Diagnosis
    roc: Roc
    at_best_cut: Diagnosis


@dataclass(frozen=True)
class ClassResult:
    """`detection` is None unless there is a positive class, and rows both in and out of it."""

    accuracy: Rate
    confusion: dict[str, dict[str, int]]
    detection: Detection | None


def evaluate(
    model: Model, rows: ArrayLike, targets: Mapping[str, Column], positive: str | None = None
) -> dict[str, ClassResult | QuantityResult]:
    """Each target's result. The `positive` class is the second of two, unless one is named."""
    known = [label for target in model.targets for label in target.classes]
    require(positive in (None, *known), f"the model has no class called {positive!r}")
    predictions = predict(model, rows)
    return {
        target.name: _result(
            target, targets.get(target.name, ()), predictions[target.name], positive
        )
        for target in model.targets
    }


def _result(
    target: Target, column: Column, prediction: Prediction, positive: str | None
) -> ClassResult | QuantityResult:
    require(len(column) == len(prediction.values), f"{target.name!r} needs a value for each row")
    if not target.classes:
        values = numbers(column, 1, repr(target.name))
        return QuantityResult(rmse(values, np.array(prediction.values)), float(values.std()))
    true, answers = list(map(str, column)), list(map(str, prediction.values))
    if positive not in target.classes:
        positive = target.classes[1] if len(target.classes) == 2 else None
    table = confusion(true, answers)
    right = Rate(sum(row.get(label, 0) for label, row in table.items()), len(true))
    if positive is None or positive not in table or len(table) == 1:
        return ClassResult(right, table, None)
    return ClassResult(
        right, table, _detection(positive, true, answers, prediction.scores[positive])
    )


def _detection(positive: str, true: list[str], answers: list[str], scores: Floats) -> Detection:
    present = [label == positive for label in true]
    roc = roc_curve(present, scores)
    as_labelled = diagnose(present, [label == positive for label in answers])
    return Detection(positive, as_labelled, roc, diagnose(present, scores >= roc.best_cut))
