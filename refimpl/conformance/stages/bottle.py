"""The bottle paper's hierarchy, and its pipeline whole."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from refimpl import bottle
from refimpl.arrays import Floats, Integers
from refimpl.bottle.training import train_network
from refimpl.conformance.rounding import running
from refimpl.conformance.stage import Draw, Named, Stage, require_clear
from refimpl.conformance.stages.imaging import chain_error, resize_error, scene
from refimpl.conformance.stages.network import (
    drawn_network,
    forward_errors,
    parameters,
    unpack,
)
from refimpl.network.cost import paper_count
from refimpl.network.hierarchy import Hierarchy, architecture, respond, train_hierarchy
from refimpl.network.mlp import Network, initial_network
from refimpl.network.random import SplitMix64


def drawn_hierarchy(draw: Draw, lengths: list[int], hidden: list[int], kinds: int) -> Named:
    """A case of the stage `hierarchy`."""
    shapes = [[a, b, kinds] for a, b in zip([*lengths, sum(hidden[:-1])], hidden, strict=True)]
    networks = [drawn_network(draw, shape, [0, 0]) for shape in shapes]
    return {
        "shapes": shapes,
        **{
            part: np.concatenate([each[part] for each in networks])
            for part in ("weights", "biases")
        },
        "vectors": draw.reals(0, 1, sum(lengths)),
    }


def _split(values: Floats, lengths: Any) -> list[Floats]:
    return np.split(values, np.cumsum(lengths)[:-1], axis=-1)


def _architecture(lengths: Integers, views: int) -> Named:
    shapes = architecture(lengths.tolist())
    return {"hidden": [units for _, units in shapes], "count": paper_count(shapes, views)}


def _given(
    shapes: Integers, weights: Floats, biases: Floats, vectors: Floats
) -> tuple[Hierarchy, list[Floats]]:
    matrices = _split(weights, (shapes[:, 1:] * shapes[:, :-1]).sum(axis=1))
    parts = zip(shapes, matrices, _split(biases, shapes[:, 1:].sum(axis=1)), strict=True)
    *lower, upper = (unpack(sizes, np.array([0, 0]), *rest) for sizes, *rest in parts)
    return Hierarchy(tuple(lower), upper), _split(vectors, shapes[:-1, 0])


def _response(hierarchy: Hierarchy, vectors: Any) -> Named:
    response = respond(hierarchy, vectors)
    return {
        "joined": response.joined,
        "scores": response.scores,
        "winner": response.scores.argmax(),
    }


def _response_bound(
    hierarchy: Hierarchy, vectors: Any, errors: Any, out: SimpleNamespace, u: float
) -> Named:
    lower = zip(hierarchy.lower, vectors, errors, strict=True)
    joined = np.concatenate([forward_errors(*each, u)[0] for each in lower])
    scores = forward_errors(hierarchy.upper, out.joined, joined, u)[-1]
    require_clear(np.diff(np.sort(out.scores)[-2:]), 2 * scores.max())
    return {"joined": joined, "scores": scores}


def _train(lengths: Integers, vectors: Floats, owners: Integers, epochs: int, seed: int) -> Named:
    settings, random = bottle.Settings(epochs=epochs), SplitMix64(seed)

    def fit(patterns: Floats, upper: bool) -> Network:
        return train_network(patterns, owners, upper, settings, random).network

    hierarchy = train_hierarchy(_split(vectors, lengths), fit)
    return parameters(sum(hierarchy.lower, ()) + hierarchy.upper)


def _seeded(
    image: Integers, sizes: Integers, kinds: int, seed: int
) -> tuple[bottle.Features, Hierarchy]:
    features = bottle.extract(image.astype(np.uint8), bottle.Settings(sizes=tuple(sizes.tolist())))
    random = SplitMix64(seed)
    *lower, upper = (
        initial_network((*shape, kinds), "logistic", "logistic", random)
        for shape in architecture((sizes**2).tolist())
    )
    return features, Hierarchy(tuple(lower), upper)


def _pipeline(**case: Any) -> Named:
    features, hierarchy = _seeded(**case)
    vectors = np.concatenate(features.vectors)
    return {"box": features.box, "vectors": vectors, **_response(hierarchy, features.vectors)}


def _pipeline_bound(case: SimpleNamespace, out: SimpleNamespace, u: float) -> Named:
    features, hierarchy = _seeded(**vars(case))
    largest, side = int(features.gray.max()), len(features.levels[0])
    label = resize_error(features.box.width, features.box.height, largest, u)
    errors = [
        2 * (label + chain_error(side, len(image), largest, u)) / (image.max() or 1) + 4 * u
        for image in features.decimated
    ]
    vectors = {"vectors": np.repeat(errors, case.sizes**2)}
    return vectors | dict(_response_bound(hierarchy, features.vectors, errors, out, u))


STAGES = (
    Stage(
        "architecture",
        "bottle",
        "STACK-2 STACK-3 COST-1",
        fresh=lambda draw: {"lengths": draw.ints(3, 60, 3) ** 2, "views": draw.int(1, 20)},
        reference=_architecture,
    ),
    Stage(
        "hierarchy",
        "bottle",
        "STACK-1 STACK-5",
        fresh=lambda draw: drawn_hierarchy(draw, [9, 25, 49], [2, 6, 12, 5], draw.int(13, 20)),
        reference=lambda **case: _response(*_given(**case)),
        bound=lambda case, out, u: _response_bound(
            *_given(**vars(case)), np.zeros(len(case.shapes) - 1), out, u
        ),
        uses="forward",
    ),
    Stage(
        "bottle-train",
        "bottle",
        "STACK-4 BOTTLE-3 BOTTLE-4 BOTTLE-5",
        fresh=lambda draw: {
            "lengths": [9, 16],
            "vectors": draw.reals(0, 1, 4, 25),
            "owners": [0, 1, 1, 2],
            "epochs": 2,
            "seed": draw.int(0, 2**32 - 1),
        },
        reference=_train,
        bound=running("bottle-train"),
        uses="initial-weights entropy-train architecture hierarchy",
    ),
    Stage(
        "bottle-pipeline",
        "bottle",
        "BOTTLE-1 BOTTLE-2",
        fresh=lambda draw: {
            "image": scene(draw)[:, :, None] * draw.ints(12, 16, 3) // 16,
            "sizes": [6, 10, 15],
            "kinds": 5,
            "seed": draw.int(0, 2**32 - 1),
        },
        reference=_pipeline,
        bound=_pipeline_bound,
        uses="gray threshold morphology rectangle decimate vector "
        "initial-weights architecture hierarchy",
    ),
)
