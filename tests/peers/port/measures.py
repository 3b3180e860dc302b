import numpy as np
from scipy import special


def exact_interval(count, total):
    low = special.betaincinv(count, total - count + 1, 0.025) if count else 0.0
    return low, special.betaincinv(count + 1, total - count, 0.975) if count < total else 1.0


def answer_metrics(real, true, predicted, classes, genuine, impostor):
    matrix = np.bincount(true * classes + predicted, minlength=classes**2).reshape(classes, -1)
    cuts = np.concatenate([genuine, impostor])[:, None]
    frr, far = (
        (genuine < cuts).mean(axis=1, dtype=real),
        (impostor >= cuts).mean(axis=1, dtype=real),
    )
    return {
        "confusion": matrix,
        "accuracy": np.mean(true == predicted, dtype=real),
        "interval": np.array(exact_interval(matrix.trace(), len(true)), real),
        "eer": np.maximum(frr, far).min(),
        "rmse": np.sqrt(np.mean((true - predicted) ** 2, dtype=real)),
    }


def answer_diagnostics(real, present, scores, cut, rates):
    sick, well = scores[present == 1], scores[present == 0]
    if not (len(sick) and len(well)):
        raise ValueError("cases of one kind")
    cuts = np.append(np.inf, np.unique(scores)[::-1])
    hits, alarms = ((side >= cuts[:, None]).sum(axis=1) for side in (sick, well))
    s, c, p = rates
    return {
        "counts": [[(sick >= cut).sum(), len(sick)], [(well < cut).sum(), len(well)]],
        "predictive": [
            s * p / (s * p + (1 - c) * (1 - p)),
            c * (1 - p) / (c * (1 - p) + (1 - s) * p),
        ],
        "curve": np.column_stack([hits, alarms]),
        "area": np.trapezoid(hits.astype(real) / len(sick), alarms.astype(real) / len(well)),
        "best_cut": cuts[1 + np.argmax((hits * len(well) - alarms * len(sick))[1:])],
    }


ANSWERS = {"metrics": answer_metrics, "diagnostics": answer_diagnostics}
