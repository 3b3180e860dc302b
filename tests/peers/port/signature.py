import math
from statistics import median_low

import cv2
import numpy as np

from .imaging import longest_contour

NONE, CLOSED, OPEN = range(3)
OPENED, LOST, TOO_LONG, UNFINISHED = range(4)
FACTOR_POWERS = np.array([1, 1, 2, 2, 1, 1, 1, 1, 0, 0], np.int8)


def find_hand(depth, focal, real=np.float64):
    """(state, length, tip, point) in a frame of 16-bit millimetres."""
    rank, readings = math.ceil(750 * focal**2 / 1e6), depth[depth > 0]
    if len(readings) < rank:
        return NONE, None, None, None
    nearest = int(np.partition(readings, rank - 1)[rank - 1])
    band = cv2.inRange(depth, 1, nearest + 80)
    contour = longest_contour(band)
    pixel = real(nearest) / real(focal)
    left, top, width, height = cv2.boundingRect(contour)
    at_edge = 0 in (left, top, depth.shape[1] - left - width, depth.shape[0] - top - height)
    if not (2500 if at_edge else 200) <= cv2.contourArea(contour) * pixel**2 <= 30_000:
        return NONE, None, None, None
    length = len(contour) * pixel * real(0.285)
    x, radius = median_low(contour[contour[:, 1] == top, 0].tolist()), int(12 / pixel)
    window = np.s_[top : top + radius + 1, max(x - radius, 0) : x + radius + 1]
    tip = np.array([x, top, median_low(depth[window][band[window] > 0].tolist())], real)
    middle = (np.array(depth.shape[::-1], real) - 1) / 2
    point = np.append((tip[:2] - middle) * tip[2] / real(focal), tip[2])
    return OPEN if length >= 200 else CLOSED, length, tip, point


def closed_runs(states):
    """Each signature's closed frames, and how it ended."""
    drawn, opened = [], 0
    for frame, state in enumerate(states):
        if state == CLOSED:
            drawn, opened = [*drawn, frame], 0
        elif state == OPEN:
            drawn, opened = drawn if len(drawn) >= 3 else [], opened + 1
        ends = drawn and [opened >= 3, frame - drawn[-1] >= 15, frame - drawn[0] >= 3599]
        if any(ends):
            yield drawn, ends.index(True)
            drawn = []
    if drawn:
        yield drawn, UNFINISHED


def cut_strokes(states, lengths, points):
    for drawn, ending in closed_runs(states):
        sizes = np.array([lengths[frame] for frame in drawn])
        steady = np.flatnonzero(sizes <= 1.1 * median_low(sizes))
        kept = drawn[min(steady[0], 10) : max(steady[-1] + 1, len(drawn) - 10)]
        tips = np.array([points[frame] for frame in kept])
        if len(kept) >= 10 and np.ptp(tips, axis=0).any():
            yield kept[0], kept[-1], ending, along(np.arange(kept[0], kept[-1] + 1), kept, tips)


def along(wanted, known, rows):
    return np.column_stack([np.interp(wanted, known, axis) for axis in rows.T]).astype(rows.dtype)


def resample(path, points=50):
    if len(path) < 2 or not np.ptp(path, axis=0).any():
        raise ValueError("no shape")
    if path.shape[1] == 2:
        path = np.pad(path, [(0, 0), (0, 1)])
    return along(np.linspace(0, len(path) - 1, points), np.arange(len(path)), path)


def describe(resampled):
    from scipy import stats

    ranges = np.ptp(resampled, axis=0)
    moving = ranges > 1e-9 * ranges.max()
    x = resampled[:, moving]
    statistics = np.zeros((3, 10), resampled.dtype)
    statistics[moving] = np.column_stack(
        [
            ranges[moving],
            np.subtract(*np.percentile(x, [75, 25], axis=0, method="inverted_cdf")),
            x.var(axis=0),
            x.var(axis=0, ddof=1),
            x.std(axis=0),
            x.std(axis=0, ddof=1),
            np.abs(x - x.mean(axis=0)).mean(axis=0),
            stats.sem(x),
            stats.skew(x),
            stats.kurtosis(x),
        ]
    )
    return statistics


def apply_factor(statistics, reference_range):
    largest = statistics[:, 0].max()
    factor = reference_range / largest if largest else largest + 1
    return (statistics * factor**FACTOR_POWERS).ravel()


def features(path, reference_range):
    return apply_factor(describe(resample(path)), reference_range)


def fit_standardiser(rows):
    means, deviations = rows.mean(axis=0), rows.std(axis=0)
    constant = deviations <= 1e-9 * abs(means)
    return means, np.where(constant, abs(means) + (means == 0), deviations)


def answer_hand(real, depth, focal):
    found = find_hand(np.uint16(depth), focal, real.type)
    names = ["state", "length", "tip", "point"]
    return {name: value for name, value in zip(names, found, strict=True) if value is not None}


def answer_strokes(_, states, lengths, points):
    strokes = list(cut_strokes(states, lengths, points))
    paths = [row for stroke in strokes for row in stroke[3]]
    return {"cuts": [stroke[:3] for stroke in strokes], "paths": paths}


def answer_track(real, frames, focal):
    hands = [find_hand(np.uint16(depth), focal, real.type) for depth in frames]
    states, lengths, _, points = zip(*hands, strict=True)
    return answer_strokes(real, states, lengths, points)


def answer_standardise(_, rows, row):
    means, deviations = fit_standardiser(rows)
    return {"means": means, "deviations": deviations, "x": (row - means) / deviations}


ANSWERS = {
    "hand": answer_hand,
    "strokes": answer_strokes,
    "track": answer_track,
    "path": lambda _, path, points: {"resampled": resample(path, points)},
    "statistics": lambda _, resampled: {"statistics": describe(resampled)},
    "factor": lambda _, **case: {"features": apply_factor(**case)},
    "standardise": answer_standardise,
}
