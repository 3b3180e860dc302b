"""The stages that measure results."""

from dataclasses import astuple
from types import SimpleNamespace

from refimpl.arrays import Floats, Integers
from refimpl.conformance.stage import Draw, Named, Stage
from refimpl.network.diagnostics import diagnose, predictive_values, roc_curve
from refimpl.network.metrics import Rate, accuracy, confusion, equal_error_rate, rmse


def _metrics_case(draw: Draw) -> Named:
    true = draw.ints(0, 3, draw.int(20, 60))
    return {
        "true": true,
        "predicted": (true + draw.ints(0, 4, len(true)) // 4) % 4,
        "classes": 4,
        "genuine": draw.ints(6, 16, 15) / 16,
        "impostor": draw.ints(0, 10, 20) / 16,
    }


def _metrics(
    true: Integers, predicted: Integers, classes: int, genuine: Floats, impostor: Floats
) -> Named:
    actual, answers, labels = (list(map(str, each)) for each in (true, predicted, range(classes)))
    counts = confusion(actual, answers)
    return {
        "confusion": [[counts.get(row, {}).get(column, 0) for column in labels] for row in labels],
        "accuracy": accuracy(actual, answers),
        "interval": Rate(int((true == predicted).sum()), len(true)).interval,
        "eer": equal_error_rate(genuine, impostor),
        "rmse": rmse(true.astype(float), predicted.astype(float)),
    }


def _metrics_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    n = len(case.true)
    interval = 2**-50 + 16 * n * u
    return {"accuracy": u, "interval": interval, "eer": 2 * u, "rmse": (n + 4) * u * out.rmse}


def _diagnostics_case(draw: Draw) -> Named:
    present = draw.ints(0, 1, 30)
    present[:2] = 0, 1
    scores = (draw.ints(0, 10, 30) + 4 * present) / 16
    return {"present": present, "scores": scores, "cut": 0.5, "rates": draw.reals(0.1, 0.9, 3)}


def _diagnostics(present: Integers, scores: Floats, cut: float, rates: Floats) -> Named:
    curve = roc_curve(present, scores)
    return {
        "counts": astuple(diagnose(present, scores >= cut)),
        "predictive": predictive_values(*rates),
        "curve": list(zip(curve.true_positives, curve.false_positives, strict=True)),
        "area": curve.area,
        "best_cut": curve.best_cut,
    }


STAGES = (
    Stage(
        "metrics",
        "extensions",
        "METRIC-1 METRIC-2 METRIC-3 METRIC-5 METRIC-6",
        fresh=_metrics_case,
        reference=_metrics,
        bound=_metrics_bound,
    ),
    Stage(
        "diagnostics",
        "extensions",
        "DIAG-1 DIAG-2 DIAG-3 DIAG-4 DIAG-5",
        fresh=_diagnostics_case,
        reference=_diagnostics,
        bound=lambda case, out, u: {
            "predictive": 8 * u * out.predictive,
            "area": (len(out.curve) + 4) * u,
            "best_cut": u * abs(out.best_cut),
        },
    ),
)
