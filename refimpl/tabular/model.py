"""Training a network on rows of features, and asking it (spec/25-table.md)."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.errors import require
from refimpl.network import training
from refimpl.network.mlp import Network, forward, initial_network, layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.network.scaling import Standardiser, fit_standardiser
from refimpl.tabular import schedule as defaults
from refimpl.tabular.settings import DEFAULT, Settings
from refimpl.tabular.targets import Column, Target, numbers, target_of

MAX_TARGET_VALUES = 50_000_000


@dataclass(frozen=True)
class Model:
    """A trained network with its columns and scalings. `schedule` is what `settings` came to."""

    KIND: ClassVar[str] = "table"
    inputs: tuple[str, ...]
    targets: tuple[Target, ...]
    input_scaling: Standardiser
    output_scaling: Standardiser
    network: Network
    errors: Floats
    settings: Settings
    schedule: training.Schedule
    seed: int
    data_hash: str

    def __post_init__(self) -> None:
        inputs, *_, outputs = layer_sizes(self.network)
        require(
            inputs == len(self.inputs) == len(self.input_scaling.mean)
            and outputs == _outputs(self.targets) == len(self.output_scaling.mean),
            "the network does not have an input for each feature and outputs for each target",
        )


@dataclass(frozen=True)
class Prediction:
    """One target's label or quantity for each row, and each class's score for each row."""

    values: list[str] | list[float]
    scores: dict[str, Floats]


def train(
    rows: ArrayLike,
    targets: Mapping[str, Column],
    inputs: Sequence[str] | None = None,
    settings: Settings = DEFAULT,
    seed: int = 0,
    progress: Callable[[int, float, str], None] | None = None,
) -> Model:
    """Learn each named target from rows × features: text as classes, numbers as quantities.

    `inputs` names the features. `progress(epoch, error, run)` follows the "trial" run, which
    chooses the number of epochs, and the "final" one.
    """
    features = numbers(rows, 2, "the features")
    columns, wanted = _encoded(targets, len(features))
    input_scaling, output_scaling = fit_standardiser(features), _output_scaling(columns, wanted)
    patterns, scaled = input_scaling.apply(features), output_scaling.apply(wanted)

    def reporter(run: str) -> Callable[[int, float], None]:
        return lambda epoch, error: progress(epoch, error, run) if progress else None

    random = SplitMix64(seed)
    network = _initial_network(features.shape[1], columns, settings, random)
    schedule = _schedule(network, scaled, settings)
    classes = max(len(column.classes) for column in columns)
    if settings.epochs is None and defaults.can_hold_out(patterns, classes):
        epochs = defaults.best_epochs(
            network, patterns, scaled, schedule, random, reporter("trial")
        )
        schedule = replace(schedule, epochs=epochs)
    run = training.train(network, patterns, scaled, schedule, random, reporter("final"))

    numbered = (f"x{number}" for number in range(1, features.shape[1] + 1))
    return Model(
        inputs=tuple(numbered if inputs is None else map(str, inputs)),
        targets=columns,
        input_scaling=input_scaling,
        output_scaling=output_scaling,
        network=run.network,
        errors=run.errors,
        settings=settings,
        schedule=schedule,
        seed=seed,
        data_hash=hashlib.sha256(np.hstack([features, wanted]).astype("<f8").tobytes()).hexdigest(),
    )


def predict(model: Model, rows: ArrayLike) -> dict[str, Prediction]:
    """Each target's prediction for rows of features in the order of `model.inputs` (TABLE-7)."""
    features = numbers(rows, 2, "the features")
    require(features.shape[1] == len(model.inputs), f"a row needs {len(model.inputs)} features")
    outputs = forward(model.network, model.input_scaling.apply(features))[-1]
    ends = np.cumsum([target.outputs for target in model.targets])
    parts = np.hsplit(model.output_scaling.undo(outputs), ends[:-1])
    return {
        each.name: _decoded(each, part) for each, part in zip(model.targets, parts, strict=True)
    }


def _outputs(targets: Sequence[Target]) -> int:
    return sum(target.outputs for target in targets)


def _encoded(targets: Mapping[str, Column], rows: int) -> tuple[tuple[Target, ...], Floats]:
    complete = targets and all(len(column) == rows for column in targets.values())
    require(complete, "training needs at least one target, with a value for each row")
    columns = tuple(target_of(name, column) for name, column in targets.items())
    require(
        rows * _outputs(columns) <= MAX_TARGET_VALUES,
        f"{rows:,} rows × {_outputs(columns):,} outputs is past the limit of {MAX_TARGET_VALUES:,}",
    )
    return columns, np.hstack([column.encode(targets[column.name]) for column in columns])


def _output_scaling(targets: Sequence[Target], wanted: Floats) -> Standardiser:
    """Quantities are standardised, and classes keep their 0 and 1 (TABLE-2)."""
    is_class = [bool(target.classes) for target in targets for _ in range(target.outputs)]
    fitted = fit_standardiser(wanted)
    return Standardiser(np.where(is_class, 0, fitted.mean), np.where(is_class, 1, fitted.deviation))


def _initial_network(
    inputs: int, targets: Sequence[Target], settings: Settings, random: SplitMix64
) -> Network:
    """Logistic outputs start near the share of one class among them all (TABLE-3)."""
    sizes = [inputs, *settings.hidden, _outputs(targets)]
    fewest = min(len(target.classes) for target in targets)
    output, bias = ("logistic", -math.log(fewest - 1)) if fewest else ("linear", 0.0)
    return initial_network(sizes, settings.activation, output, random, bias)


def _schedule(network: Network, targets: Floats, settings: Settings) -> training.Schedule:
    """The goal is a share of the error left by always answering the mean (TABLE-5)."""
    rule, output = settings.rule, network[-1].activation
    rate, goal, epochs = settings.rate, settings.goal, settings.epochs
    if rate is None:
        rate = defaults.default_rate(rule, layer_sizes(network), output)
    if goal is None:
        goal = defaults.QUANTITY_GOAL if output == "linear" else defaults.CLASS_GOAL
    if epochs is None:
        epochs = defaults.epoch_ceiling(rule, len(targets))
    baseline = training.mean_error(targets - targets.mean(axis=0))
    return training.Schedule(rate, settings.momentum, epochs, goal * baseline, rule)


def _decoded(target: Target, outputs: Floats) -> Prediction:
    if not target.classes:
        return Prediction(outputs[:, 0].tolist(), {})
    scores = target.scores(outputs)
    labels = [target.classes[best] for best in scores.argmax(axis=1)]
    return Prediction(labels, dict(zip(target.classes, scores.T, strict=True)))
