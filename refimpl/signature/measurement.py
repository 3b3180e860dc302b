"""From a path to the paper's 30 features: resample, describe, apply Factor."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.signature.path import as_path, as_rows, require_usable, resample
from refimpl.signature.settings import DEFAULT, Settings
from refimpl.signature.statistics import NAMES, apply_factors, describe, factors

_STACK = 128  # paths at a time: enough to hide NumPy's overhead, few enough to stay in the cache


@dataclass(frozen=True)
class Measurement:
    """Every value between a path and its features. `statistics` is 3 × 10, before Factor."""

    path: Floats
    resampled: Floats
    statistics: Floats
    factor: Floats
    features: Floats


def measure(points: ArrayLike, reference_range: float, settings: Settings = DEFAULT) -> Measurement:
    """The features of one path, brought to the size `reference_range` (R1)."""
    path = as_path(points)
    resampled = resample(path, settings.points)
    statistics = describe(resampled.T)
    factor = factors(statistics, reference_range, settings.factor)
    return Measurement(path, resampled, statistics, factor, apply_factors(statistics, factor))


def features(
    paths: Sequence[ArrayLike], reference_range: float, settings: Settings = DEFAULT
) -> Floats:
    """A row of 30 features for each path: what `measure` gives, but many times faster."""
    return features_of(statistics_of(paths, settings), reference_range, settings)


def features_of(statistics: Floats, reference_range: float, settings: Settings) -> Floats:
    """Rows of features from a stack of statistics."""
    return apply_factors(statistics, factors(statistics, reference_range, settings.factor))


def statistics_of(paths: Sequence[ArrayLike], settings: Settings) -> Floats:
    """The 3 × 10 statistics of each path, before Factor."""
    statistics = np.empty((len(paths), 3, len(NAMES)))
    for places, stack in _stacks([as_rows(path) for path in paths]):
        require_usable(stack.mT)
        statistics[places] = describe(resample(stack, settings.points).mT.copy())
    return statistics


def _stacks(paths: Sequence[Floats]) -> Iterator[tuple[list[int], Floats]]:
    """Paths of equal length, with their places in the list."""
    by_length = defaultdict(list)
    for place, path in enumerate(paths):
        by_length[len(path)].append(place)
    for places in by_length.values():
        for start in range(0, len(places), _STACK):
            some = places[start : start + _STACK]
            yield some, np.array([paths[place] for place in some])
