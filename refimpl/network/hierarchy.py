"""Lower networks whose hidden outputs feed an upper one (spec/11-hierarchy.md)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats
from refimpl.network.mlp import Network, forward


@dataclass(frozen=True)
class Hierarchy:
    """Each network has one hidden layer. The paper calls them MLP_L1, MLP_L2, ... and MLP_H."""

    lower: tuple[Network, ...]
    upper: Network


@dataclass(frozen=True)
class Response:
    """What each layer on the way to the scores puts out."""

    hidden: tuple[Floats, ...]
    joined: Floats
    upper_hidden: Floats
    scores: Floats


def respond(hierarchy: Hierarchy, vectors: Sequence[Floats]) -> Response:
    """Pass a vector, or rows of them, through each lower network and on up (STACK-1)."""
    hidden = tuple(map(hidden_outputs, hierarchy.lower, vectors))
    joined = np.concatenate(hidden, axis=-1)
    upper_hidden, scores = forward(hierarchy.upper, joined)
    return Response(hidden, joined, upper_hidden, scores)


def hidden_outputs(network: Network, x: Floats) -> Floats:
    """All that the upper network hears of a lower one (STACK-1)."""
    return forward(network[:1], x)[0]


def votes(hierarchy: Hierarchy, response: Response) -> tuple[Floats, ...]:
    """The lower networks' own outputs, which decide nothing."""
    output_layers = (network[1:] for network in hierarchy.lower)
    return tuple(outputs[0] for outputs in map(forward, output_layers, response.hidden))


def train_hierarchy(vectors: Sequence[Floats], fit: Callable[[Floats, bool], Network]) -> Hierarchy:
    """The lower networks in turn, then the upper, each by `fit(patterns, is_upper)` (STACK-4)."""
    lower = tuple(fit(patterns, False) for patterns in vectors)
    hidden = list(map(hidden_outputs, lower, vectors))
    return Hierarchy(lower, fit(np.concatenate(hidden, axis=-1), True))


def hidden_units(inputs: int, share: float = 0.25) -> int:
    """A share of the inputs, rounded half up and at least 1 (STACK-2, STACK-3)."""
    return max(1, math.floor(inputs * share + 0.5))


def architecture(inputs: Sequence[int], share: float = 0.25) -> list[tuple[int, int]]:
    """(inputs, hidden units) of each lower network, and last of the upper."""
    lower = [(count, hidden_units(count, share)) for count in inputs]
    joined = sum(units for _, units in lower)
    return [*lower, (joined, hidden_units(joined, share))]
