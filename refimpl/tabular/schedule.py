"""The rate, the goal and the number of epochs, where the user gives none (TABLE-4 to TABLE-6)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from refimpl.arrays import Floats
from refimpl.network.mlp import Network, forward
from refimpl.network.random import SplitMix64
from refimpl.network.training import Schedule, mean_error, train

FIRST_STRIDE = 0.01
CLASS_GOAL, QUANTITY_GOAL = 5e-3, 1e-4
UPDATES, RPROP_EPOCHS = 100_000, 1024
FEWEST_ROWS, FEWEST_A_CLASS = 30, 5
FIRST_ROUND = 8


def default_rate(rule: str, sizes: Sequence[int], output_activation: str) -> float:
    """Smaller for wider layers; much smaller for linear outputs, which nothing bounds (TABLE-4)."""
    if rule == "rprop":
        return FIRST_STRIDE
    widest = max(32, *sizes[:-1])
    return 0.3 / widest if output_activation == "linear" else 1 / math.sqrt(widest)


def epoch_ceiling(rule: str, rows: int) -> int:
    """Under momentum, the first of 8, 16, 32, ... that makes enough updates (TABLE-5)."""
    if rule == "rprop":
        return RPROP_EPOCHS
    return max(FIRST_ROUND, 1 << (math.ceil(UPDATES / rows) - 1).bit_length())


def can_hold_out(patterns: Floats, classes: int) -> bool:
    """Whether some rows can be spared, and would say anything about unseen ones (TABLE-6)."""
    rows, inputs = patterns.shape
    truth_table = (
        rows == 2**inputs
        and all(len(np.unique(column)) == 2 for column in patterns.T)
        and len(np.unique(patterns, axis=0)) == rows
    )
    return rows >= max(FEWEST_ROWS, FEWEST_A_CLASS * classes) and not truth_table


def best_epochs(
    network: Network,
    patterns: Floats,
    targets: Floats,
    schedule: Schedule,
    random: SplitMix64,
    progress: Callable[[int, float], None],
) -> int:
    """Of 8, 16, 32, ... epochs, the number that best predicts a fifth of the rows (TABLE-6)."""
    held, kept = np.split(random.permutation(len(patterns)), [len(patterns) // 5])
    errors: dict[int, float] = {}
    done = 0
    while done < schedule.epochs:
        more = replace(schedule, epochs=max(FIRST_ROUND, done))
        run = train(network, patterns[kept], targets[kept], more, random)
        network, done = run.network, done + more.epochs
        errors[done] = mean_error(targets[held] - forward(network, patterns[held])[-1])
        progress(done, errors[done])
        if run.errors[-1] < schedule.goal:
            break
    return min(errors, key=errors.__getitem__)
