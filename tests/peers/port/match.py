import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from .signature import along


def outline_of(path):
    path = path - path[0]
    stride, kept = 0.03 * np.linalg.norm(path, axis=1).max(), [0]
    for frame, point in enumerate(path):
        if np.linalg.norm(point - path[kept[-1]]) > stride:
            kept.append(frame)
    lengths = np.linalg.norm(np.diff(path[kept], axis=0), axis=1)
    travelled = np.insert(lengths.cumsum(), 0, 0)
    rows = np.column_stack([path[kept], np.array(kept, path.dtype)])
    even = along(np.linspace(0, travelled[-1], 48), travelled, rows)
    places = even[:, :3] - even[:, :3].mean(axis=0)
    places /= np.sqrt((places**2).sum(axis=1).mean())
    steps = np.gradient(places, axis=0)
    directions = steps / np.linalg.norm(steps, axis=1, keepdims=True).clip(min=0.001)
    pace = np.log(np.gradient(even[:, 3]))
    return np.hstack([places, directions]), pace - pace.mean()


def turn_onto(shape, other):
    a, b = shape[:, :3], other[:, :3]
    spread = (a + b).T @ (a + b) / 48
    system = (spread.trace() + 0.04) * np.eye(3, dtype=a.dtype) - spread
    g = np.linalg.solve(system, 2 * np.cross(a, b).mean(axis=0))
    largest = math.tan(math.radians(22.5))
    turn = Rotation.from_quat([*(g * largest / max(np.linalg.norm(g), largest)), 1])
    return (shape.reshape(-1, 3) @ turn.as_matrix().T.astype(a.dtype)).reshape(shape.shape)


def warped_distance(shape, other):
    costs = np.minimum(cdist(shape, other), 1).astype(shape.dtype)
    totals = np.full((49, 49), np.inf, shape.dtype)
    totals[0, 0] = 0
    for i in range(48):
        for j in range(max(i - 16, 0), min(i + 17, 48)):
            ways = totals[i, j] + costs[i, j], totals[i, j + 1], totals[i + 1, j]
            totals[i + 1, j + 1] = costs[i, j] + min(ways)
    return totals[-1, -1] / 96


def label_distances(shape, pace, shapes, paces):
    turned = np.array([turn_onto(shape, other) for other in shapes])
    listed = np.argsort(((turned - shapes) ** 2).sum(axis=(1, 2)), kind="stable")[:32]
    warped = np.array([warped_distance(turned[k], shapes[k]) for k in listed])
    closest = np.argsort(warped, kind="stable")[:2]
    return np.array([warped[closest].mean(), abs(paces[listed[closest]] - pace).mean()])


def label_limits(shapes, paces):
    n = len(shapes)
    if n < 5:
        return np.zeros(2)
    left_out = [
        label_distances(shapes[k], paces[k], np.delete(shapes, k, 0), np.delete(paces, k, 0))
        for k in range(n)
    ]
    limits = 1.3 * np.sort(left_out, axis=0)[19 * (n - 1) // 20].clip(min=0.02)
    limits[0] = min(limits[0], 0.36)
    return limits * n / (n + 1)


def answer_verify(_, shape, pace, shapes, paces, claim, limits):
    found = np.array(
        [label_distances(shape, pace, *own) for own in zip(shapes, paces, strict=True)]
    )
    nearest, confidences = found[:, 0].argmin(), (limits / (limits + found)).min(axis=1)
    accepted = (found[claim] <= limits[claim]).all() and confidences[nearest] <= confidences[claim]
    return {"nearest": nearest, "accepted": accepted, "confidence": confidences[claim]}


ANSWERS = {
    "outline": lambda _, path: dict(zip(["shape", "pace"], outline_of(path), strict=True)),
    "match": lambda _, **case: {"distances": label_distances(**case)},
    "match-limits": lambda _, **case: {"limits": label_limits(**case)},
    "signature-verify": answer_verify,
}
