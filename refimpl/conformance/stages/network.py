"""The stages of the perceptron and its training. A network travels as four flat arrays."""

from collections.abc import Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.conformance.rounding import LIBRARY, running
from refimpl.conformance.stage import Draw, Named, Stage
from refimpl.network.backpropagation import PlainWeights, step
from refimpl.network.mlp import Layer, Network, forward, initial_network, layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.network.training import Schedule, mean_error, train

STEEPEST = {"logistic": 0.25, "bipolar": 0.5, "linear": 1.0}
CODES = list(STEEPEST)


def unpack(sizes: Integers, activations: Integers, weights: Floats, biases: Floats) -> Network:
    """The network that a case's four arrays stand for (CONTRACT-8)."""
    matrices = np.split(weights, np.cumsum(sizes[1:] * sizes[:-1])[:-1])
    vectors = np.split(biases, np.cumsum(sizes[1:-1]))
    return tuple(
        Layer(matrix.reshape(len(vector), -1), vector, CODES[code])
        for matrix, vector, code in zip(matrices, vectors, activations, strict=True)
    )


def pack(network: Network) -> Named:
    """The four arrays of a network."""
    codes = [CODES.index(layer.activation) for layer in network]
    return {"sizes": layer_sizes(network), "activations": codes, **parameters(network)}


def drawn_network(draw: Draw, sizes: Sequence[int], activations: Sequence[int]) -> dict[str, Any]:
    """The four arrays, with weights small enough to leave the units unsaturated."""
    weights = [draw.reals(-2 / a**0.5, 2 / a**0.5, a * b) for a, b in pairwise(sizes)]
    return {
        "sizes": sizes,
        "activations": activations,
        "weights": np.concatenate(weights),
        "biases": draw.reals(-1, 1, sum(sizes[1:])),
    }


def forward_errors(network: Network, x: Floats, error: Any, u: float) -> list[Floats]:
    """The bound on each layer's outputs, where `x` is itself within `error`."""
    errors = []
    for layer, y in zip(network, forward(network, x), strict=True):
        size = np.abs(layer.weights)
        rounding = (len(x) + 3) * u * (size @ np.abs(x) + np.abs(layer.biases))
        carried = size @ np.broadcast_to(error, x.shape)
        x, error = y, STEEPEST[layer.activation] * (rounding + carried) + LIBRARY * u
        errors.append(error)
    return errors


def parameters(network: Network) -> dict[str, Any]:
    """All the weights, and all the biases."""
    return {
        "weights": np.concatenate([layer.weights for layer in network], axis=None),
        "biases": np.concatenate([layer.biases for layer in network]),
    }


def _shallow(draw: Draw, inputs: int) -> dict[str, Any]:
    return drawn_network(draw, [inputs, *draw.ints(2, 5, 2)], [draw.int(0, 1)] * 2)


def _deep(draw: Draw, inputs: int) -> dict[str, Any]:
    return drawn_network(draw, [inputs, *draw.ints(2, 5, 3)], [draw.int(0, 1)] * 2 + [2])


def _with_pattern(draw: Draw, network: dict[str, Any]) -> Named:
    return network | {"x": draw.reals(-1, 1, network["sizes"][0])}


def _with_step(draw: Draw, network: dict[str, Any]) -> Named:
    return {
        **_with_pattern(draw, network),
        "target": draw.reals(0, 1, network["sizes"][-1]),
        "rate": draw.reals(0.1, 0.5),
        "momentum": 0.7,
        "weight_changes": draw.reals(-0.1, 0.1, len(network["weights"])),
        "bias_changes": draw.reals(-0.1, 0.1, len(network["biases"])),
    }


def _with_run(draw: Draw, network: dict[str, Any], **schedule: float) -> Named:
    inputs, *_, outputs = network["sizes"]
    data = {"patterns": draw.reals(-1, 1, 4, inputs), "targets": draw.reals(0, 1, 4, outputs)}
    return network | data | schedule


def _random(seed: int, count: int) -> Named:
    stream = SplitMix64(seed)
    draws = stream.integers(count)
    return {
        "draws": np.column_stack([draws >> 32, draws & 0xFFFFFFFF]),
        "uniform": stream.uniform(count),
        "order": stream.permutation(count),
    }


def _initial(sizes: Integers, seed: int, output_bias: float) -> Named:
    random = SplitMix64(seed)
    return parameters(initial_network(sizes.tolist(), "linear", "linear", random, output_bias))


def _forward(x: Floats, **network: Any) -> Named:
    return {"outputs": np.concatenate(forward(unpack(**network), x))}


def _forward_bound(case: SimpleNamespace, _: SimpleNamespace, u: float) -> Named:
    network = unpack(case.sizes, case.activations, case.weights, case.biases)
    return {"outputs": np.concatenate(forward_errors(network, case.x, 0.0, u))}


def _step(sizes: Integers, activations: Integers, **case: Any) -> Named:
    network = unpack(sizes, activations, case["weights"], case["biases"])
    changes = unpack(sizes, activations, case["weight_changes"], case["bias_changes"])
    layers = [PlainWeights(layer, case["rate"], case["momentum"]) for layer in network]
    for layer, change in zip(layers, changes, strict=True):
        layer.dw, layer.db = change.weights, change.biases
    miss = step(layers, case["x"], case["target"])
    return {"error": mean_error(miss[None]), **parameters(tuple(each.layer() for each in layers))}


def _run(schedule: Schedule, seed: int, patterns: Floats, targets: Floats, **network: Any) -> Named:
    run = train(unpack(**network), patterns, targets, schedule, SplitMix64(seed))
    return {"errors": run.errors, **parameters(run.network)}


STAGES = (
    Stage(
        "random",
        "both",
        "RANDOM-1 RANDOM-2 RANDOM-3",
        fresh=lambda draw: {"seed": draw.int(0, 2**32 - 1), "count": draw.int(5, 40)},
        reference=_random,
        bound=lambda case, out, u: {"uniform": 0.0 if u <= 2**-53 else u},
    ),
    Stage(
        "initial-weights",
        "both",
        "MLP-4",
        fresh=lambda draw: {
            "sizes": draw.ints(2, 12, 3),
            "seed": draw.int(0, 2**32 - 1),
            "output_bias": draw.reals(-5, 0),
        },
        reference=_initial,
        bound=lambda case, out, u: {"weights": 5 * u, "biases": u * abs(out.biases)},
        uses="random forward",
    ),
    Stage(
        "forward",
        "both",
        "MLP-1 MLP-2 MLP-3",
        fresh=lambda draw: _with_pattern(draw, _shallow(draw, draw.int(20, 100))),
        reference=_forward,
        bound=_forward_bound,
    ),
    Stage(
        "step",
        "both",
        "BACKPROP-1 BACKPROP-2 BACKPROP-3 BACKPROP-4",
        fresh=lambda draw: _with_step(draw, _shallow(draw, draw.int(5, 30))),
        reference=_step,
        bound=running("step"),
        uses="forward",
    ),
    Stage(
        "train",
        "both",
        "BACKPROP-3 BACKPROP-5 BACKPROP-6 BACKPROP-7",
        fresh=lambda draw: _with_run(
            draw,
            _shallow(draw, 3),
            rate=0.1,
            momentum=0.7,
            epochs=3,
            goal=0.0,
            seed=draw.int(0, 999),
        ),
        reference=lambda rate, momentum, epochs, goal, **case: _run(
            Schedule(rate, momentum, epochs, goal), **case
        ),
        bound=running("train"),
        uses="step random",
    ),
    Stage(
        "entropy-train",
        "bottle",
        "BACKPROP-8 BACKPROP-9",
        fresh=lambda draw: _with_run(
            draw,
            drawn_network(draw, [3, 3, 2], [0, 0]),
            rate=0.1,
            momentum=0.7,
            epochs=3,
            patience=draw.int(1, 2),
            seed=draw.int(0, 999),
        ),
        reference=lambda rate, momentum, epochs, patience, **case: _run(
            Schedule(rate, momentum, epochs, loss="entropy", patience=patience), **case
        ),
        bound=running("entropy-train"),
        uses="train",
    ),
    Stage(
        "deep-forward",
        "extensions",
        "MLP-6",
        fresh=lambda draw: _with_pattern(draw, _deep(draw, draw.int(20, 100))),
        reference=_forward,
        bound=_forward_bound,
        uses="forward",
    ),
    Stage(
        "deep-step",
        "extensions",
        "MLP-6 BACKPROP-2",
        fresh=lambda draw: _with_step(draw, _deep(draw, draw.int(5, 30))),
        reference=_step,
        bound=running("step"),
        uses="step",
    ),
    Stage(
        "rprop",
        "extensions",
        "RPROP-1 RPROP-2 RPROP-3",
        fresh=lambda draw: _with_run(draw, _deep(draw, 3), first_stride=0.125, epochs=6, goal=0.0),
        reference=lambda first_stride, epochs, goal, **case: _run(
            Schedule(first_stride, 0.0, epochs, goal, "rprop"), 0, **case
        ),
        bound=running("rprop"),
        uses="step",
    ),
)
