import math
from itertools import product

import cv2
import numpy as np
import torch

from .imaging import decimate, interpolate, resize, vectors_of
from .network import LOGISTIC, SplitMix64, arrays_of, build, initial, layer_outputs, train


def hidden_units(inputs):
    return max(1, (int(inputs) + 2) // 4)


def join_hidden(lower, vectors):
    return torch.cat([layer_outputs(m[:2], x)[0] for m, x in zip(lower, vectors, strict=True)], -1)


def respond(lower, upper, vectors):
    joined = join_hidden(lower, vectors)
    scores = layer_outputs(upper, joined)[-1]
    return {"joined": joined, "scores": scores, "winner": scores.argmax(-1)}


def fit_network(patterns, owners, goal, epochs, stream):
    (count, inputs), kinds = patterns.shape, int(max(owners)) + 1
    sizes, real = [inputs, hidden_units(inputs), kinds], patterns.dtype
    model = initial(sizes, LOGISTIC, stream, real, -math.log(kinds - 1))
    rate, patience = min(0.05, inputs**-0.5), max(20, 40_000 // count)
    targets = np.eye(kinds, dtype=real)[owners]
    train(model, patterns, targets, stream, rate, 0.7, epochs, goal, True, patience)
    return model


def fit_hierarchy(vectors, owners, epochs=500, seed=0):
    """`vectors` has, for each size, a row for each photograph."""
    stream = SplitMix64(seed)
    lower = [fit_network(patterns, owners, 0.005, epochs, stream) for patterns in vectors]
    return lower, fit_network(join_hidden(lower, vectors).numpy(), owners, 0.002, epochs, stream)


def thumbnail(pixels):
    small = decimate(resize(pixels, 64), 8).ravel()
    return small / (small.mean() or 1)


def detail_of(label):
    def mean(image, side):
        return cv2.blur(image, (side, side), borderType=cv2.BORDER_REPLICATE)

    x = np.arange(128, dtype=label.dtype)
    columns = 63.5 + 64 * np.sin(math.radians(75) * (x - 63.5) / 64)
    flat = np.array([interpolate(row, columns) for row in label])
    strokes = mean(flat, 3) - mean(flat, 7)
    contrast = mean(abs(strokes), 15) + (0.05 * flat.mean() or 1)
    return np.floor(32 * strokes / contrast + 0.5).clip(-127, 127).astype(int)


def most_alike(detail, views):
    def ink(image):
        return abs(image).reshape(len(image) // 4, 4, -1, 4).sum(axis=(1, 3))

    return np.array(sorted(views, key=lambda view: ((ink(view) - ink(detail)) ** 2).sum())[:3])


def turn_of(detail, others):
    side, mean = len(detail), (detail + others.sum(axis=0)) // (len(others) + 1)
    moving = torch.tensor(detail - mean, dtype=torch.float64)
    closest = torch.tensor(most_alike(detail, others) - mean, dtype=torch.float64)
    slid = torch.nn.functional.conv1d(closest, moving[None], padding=side - 1).amax((0, 1))
    best = torch.maximum(slid, slid.flip(0))[side - 1 :]
    return int(best.argmax()) if 4 * best.max() >= moving.square().sum() else 0


def detail_distance(detail, views, slide):
    wide = np.pad(most_alike(detail, views), [(0, 0), (0, 0), (slide, slide)])
    moves = product(range(3, 6), range(8, 9 + 2 * slide))
    moved = np.concatenate([wide[:, y : y + 120 : 2, x : x + 112 : 2] for y, x in moves])
    squares = torch.tensor((moved - detail[4:-4:2, 8:-8:2]) ** 2, dtype=torch.float32)
    sums = torch.nn.functional.avg_pool2d(squares, (6, 8), (3, 4), divisor_override=1)
    return math.sqrt(sums.amin(0).max() / torch.tensor(48, dtype=torch.float64)) / 32


def split(values, lengths):
    return np.split(values, np.cumsum(lengths)[:-1], axis=-1)


def answer_architecture(_, lengths, views):
    hidden = list(map(hidden_units, lengths))
    inputs, hidden = [*lengths, sum(hidden)], [*hidden, hidden_units(sum(hidden))]
    return {"hidden": hidden, "count": views * np.dot(inputs, hidden)}


def answer_hierarchy(_, shapes, weights, biases, vectors):
    weights = split(weights, [a * b + b * c for a, b, c in shapes])
    biases = split(biases, [b + c for _, b, c in shapes])
    *lower, upper = map(build, shapes, [[LOGISTIC] * 2] * len(shapes), weights, biases)
    return respond(lower, upper, split(vectors, shapes[:-1, 0]))


def answer_train(_, lengths, vectors, **run):
    lower, upper = fit_hierarchy(split(vectors, lengths), **run)
    return arrays_of(sum([*lower[1:], upper], lower[0]))


def answer_pipeline(real, image, sizes, kinds, seed):
    box, vectors = vectors_of(np.uint8(image), sizes.tolist(), real)
    stream, inputs = SplitMix64(seed), list(map(len, vectors))
    *lower, upper = (
        initial([count, hidden_units(count), kinds], LOGISTIC, stream, real)
        for count in [*inputs, sum(map(hidden_units, inputs))]
    )
    return {"box": box, "vectors": np.concatenate(vectors), **respond(lower, upper, vectors)}


def answer_distances(real, joined, colour, detail, joineds, colours, details, slide):
    pairs = (joined, joineds), (colour, colours)
    coarse = [np.sqrt(((many - one) ** 2).mean(axis=1)).min() for one, many in pairs]
    return {"distances": np.array([*coarse, detail_distance(detail, details, slide)], real)}


def answer_turns(_, details):
    return {"turns": [turn_of(each, np.delete(details, i, 0)) for i, each in enumerate(details)]}


def answer_limits(real, left_out, turns):
    left_out[turns > 10, 2] = left_out[turns > 10, 2].clip(None, 0.42)
    times, tightest, loosest = np.array(
        [[1.8, 1.5, 1.55], [0.055, 0.12, 0.45], [0.15, 0.3, 2]], real
    )
    n = len(left_out)
    return {
        "limits": (times * np.median(left_out, axis=0)).clip(tightest, loosest)
        * n
        / (n + 1)
        * (n >= 5)
    }


def answer_verify(_, claim, scores, distances, limits):
    if not limits.any():
        return {"accepted": False, "confidence": 0.0}
    own = distances[claim]
    rivals = distances[[k for k in np.argsort(-scores, kind="stable") if k != claim][:4]]
    alike = (rivals <= [*limits[:2], own[2]]).all(axis=1).any()
    accepted = scores.argmax() == claim and (own <= limits).all() and not alike
    return {"accepted": accepted, "confidence": (limits / (limits + own)).min()}


ANSWERS = {
    "architecture": answer_architecture,
    "hierarchy": answer_hierarchy,
    "bottle-train": answer_train,
    "bottle-pipeline": answer_pipeline,
    "colour": lambda real, pixels: {"colour": thumbnail(pixels.astype(real))},
    "detail": lambda _, label: {"detail": detail_of(label)},
    "view-distances": answer_distances,
    "view-turns": answer_turns,
    "bottle-limits": answer_limits,
    "bottle-verify": answer_verify,
}
