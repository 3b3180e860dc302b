"""A training run: epochs of `step` until the error is small (spec/09-backpropagation.md)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.errors import require
from refimpl.network.activation import linear_slope
from refimpl.network.backpropagation import Weights, step
from refimpl.network.deferred import fastest_weights
from refimpl.network.lockstep import LockstepWeights, starts_in_lockstep
from refimpl.network.mlp import Network, layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.network.rprop import RpropWeights
from refimpl.settings import require_choices

DIVERGED = 1e6
STALLED = 0.9


@dataclass(frozen=True)
class Schedule:
    """How to train. Under Rprop, `rate` is the first stride and `momentum` is not used."""

    rate: float
    momentum: float
    epochs: int
    goal: float = 0.0
    rule: Literal["momentum", "rprop"] = "momentum"
    loss: Literal["squared", "entropy"] = "squared"
    patience: int = 0

    def __post_init__(self) -> None:
        require(self.rate > 0, "rate must be above 0")
        require(0 <= self.momentum < 1, "momentum must be at least 0 and below 1")
        require(self.epochs > 0, "epochs must be at least 1")
        require_choices(self)

    def ends(self, errors: Sequence[float]) -> bool:
        """Whether these epochs' errors have met the goal, or stalled (BACKPROP-6, BACKPROP-9)."""
        earlier, recent = errors[: -self.patience], errors[-self.patience :]
        return errors[-1] < self.goal or (bool(earlier) and min(recent) > STALLED * min(earlier))


@dataclass(frozen=True)
class Training:
    """A trained network and the mean error of each epoch that it took."""

    network: Network
    errors: Floats


def train(
    network: Network,
    patterns: Floats,
    targets: Floats,
    schedule: Schedule,
    random: SplitMix64,
    progress: Callable[[int, float], None] | None = None,
) -> Training:
    """Train a copy of `network` on rows of patterns and targets (BACKPROP-5 to BACKPROP-7)."""
    inputs, *_, outputs = layer_sizes(network)
    require(
        len(patterns)
        and (patterns.shape[1:], targets.shape) == ((inputs,), (len(patterns), outputs)),
        f"training needs rows of {inputs} inputs, and as many rows of {outputs} targets",
    )
    layers = learning_layers(network, schedule)
    errors: list[float] = []
    ceiling = DIVERGED * (1 + mean_error(targets))
    with np.errstate(over="ignore", invalid="ignore"):  # divergence is reported once, below
        for number in range(1, schedule.epochs + 1):
            if schedule.rule == "rprop":
                errors.append(mean_error(step(layers, patterns, targets)))
            else:
                errors.append(epoch(layers, patterns, targets, random))
            require(errors[-1] < ceiling, f"training diverged in epoch {number}: lower the rate")
            if progress:
                progress(number, errors[-1])
            if schedule.ends(errors):
                break
        trained = tuple(layer.layer() for layer in layers)
    bounded = all(np.abs(each.weights).max() < DIVERGED for each in trained)
    require(bounded, "training diverged, and its weights ran away: lower the rate")
    return Training(trained, np.array(errors))


def learning_layers(network: Network, schedule: Schedule) -> Sequence[Weights]:
    """The network's layers, ready for `step` under the schedule's rule and loss."""
    layers: Sequence[Weights]
    if schedule.rule == "rprop":
        layers = [RpropWeights(layer, schedule.rate) for layer in network]
    elif starts_in_lockstep(network):
        layers = [LockstepWeights(layer, schedule.rate, schedule.momentum) for layer in network]
    else:
        layers = fastest_weights(network, schedule.rate, schedule.momentum)
    if schedule.loss == "entropy":
        require(network[-1].activation == "logistic", "cross-entropy needs logistic outputs")
        layers[-1].slope = linear_slope  # this loss's derivative cancels the slope (BACKPROP-8)
    return layers


def epoch(
    layers: Sequence[Weights], patterns: Floats, targets: Floats, random: SplitMix64
) -> float:
    """One update for each pattern, in a fresh order. Returns the mean error met on the way."""
    order = random.permutation(len(patterns))
    layers[0].foresee(patterns, order)
    return mean_error(np.array([step(layers, patterns[i], targets[i]) for i in order.tolist()]))


def mean_error(misses: Floats) -> float:
    """Half the squared error of a pattern, averaged over rows of target - output (BACKPROP-1)."""
    return 0.5 * float(np.square(misses).sum()) / len(misses)


def class_targets(indices: Sequence[int] | Integers, classes: int, off: float, on: float) -> Floats:
    """A row for each pattern: `on` at its class's output and `off` at the others."""
    return np.where(np.asarray(indices)[:, None] == np.arange(classes), float(on), float(off))
