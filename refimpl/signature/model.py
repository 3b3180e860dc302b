"""A signature model: the paper's network and the enrolled samples (spec/19-signature.md)."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats, Integers
from refimpl.errors import naming, require
from refimpl.network import training
from refimpl.network.mlp import Network, constant_network, initial_network, layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.network.scaling import Standardiser, fit_standardiser
from refimpl.signature.match import Enrolment, limits_of
from refimpl.signature.measurement import features_of, statistics_of
from refimpl.signature.outline import outline_of
from refimpl.signature.path import as_path
from refimpl.signature.settings import DEFAULT, SCRIBBLE, Settings

Progress: TypeAlias = Callable[[int, float], None]

FEATURES = 30


@dataclass(frozen=True)
class Model:
    """It holds biometric samples: `enrolment` has the shape and timing of every signature.

    `statistics` are the samples' own, before Factor, which lets `add` train again without their
    files. `limits[label]` is (shape, rhythm), and `errors` is the learning curve.
    """

    KIND: ClassVar[str] = "signature"

    settings: Settings
    seed: int
    data_hash: str
    labels: tuple[str, ...]
    reference_range: float
    scaling: Standardiser
    network: Network
    errors: Floats
    statistics: Floats
    enrolment: Enrolment
    limits: Floats

    def __post_init__(self) -> None:
        classes, owners = len(self.labels), self.enrolment.owners
        require(
            layer_sizes(self.network) == (FEATURES, self.settings.hidden, classes)
            and self.scaling.mean.shape == (FEATURES,)
            and self.reference_range > 0,
            "the network does not fit the features and labels",
        )
        require(
            set(owners.tolist()) == set(range(len(set(self.labels))))
            and (self.statistics.shape, self.limits.shape) == ((len(owners), 3, 10), (classes, 2)),
            "the enrolled samples do not fit the labels",
        )

    @property
    def counts(self) -> dict[str, int]:
        """How many different samples each label has."""
        return dict(zip(self.labels, np.bincount(self.enrolment.owners).tolist(), strict=True))


@dataclass(frozen=True)
class _Sample:
    label: str
    statistics: Floats
    shape: Floats
    pace: Floats


def train(
    samples: Sequence[ArrayLike],
    labels: Sequence[str],
    settings: Settings = DEFAULT,
    seed: int = 0,
    progress: Progress | None = None,
) -> Model:
    """Learn labelled paths, each rows of (x, y, z) or (x, y). `progress` gets (epoch, error)."""
    paths = checked_paths(samples, labels)
    require(
        settings.reject in (None, SCRIBBLE, *labels),
        f"no sample has the label {settings.reject!r}, which is to be rejected",
    )
    return _fit(
        _reduce(paths, labels, settings), _hash("", paths, labels), settings, seed, progress
    )


def add(
    model: Model,
    samples: Sequence[ArrayLike],
    labels: Sequence[str],
    progress: Progress | None = None,
) -> Model:
    """The model that training on the old samples and then these would give (SIGN-8)."""
    paths = checked_paths(samples, labels)
    names = [model.labels[owner] for owner in model.enrolment.owners]
    old = map(_Sample, names, model.statistics, model.enrolment.shapes, model.enrolment.paces)
    together = [*old, *_reduce(paths, labels, model.settings)]
    return _fit(
        together, _hash(model.data_hash, paths, labels), model.settings, model.seed, progress
    )


def train_network(
    inputs: Floats,
    owners: Integers,
    settings: Settings,
    seed: int,
    progress: Progress | None = None,
) -> training.Training:
    """The network, aimed at +1 for the class and -1 for the rest (SIGN-1 to SIGN-4)."""
    random = SplitMix64(seed)
    sizes = (FEATURES, settings.hidden, int(owners.max()) + 1)
    if settings.initial_weight is None:
        network = initial_network(sizes, "bipolar", "bipolar", random)
    else:
        network = constant_network(sizes, "bipolar", settings.initial_weight)
    targets = training.class_targets(owners, sizes[-1], -1, 1)
    return training.train(network, inputs, targets, settings.schedule(), random, progress)


def fit_scaling(features: Floats, settings: Settings) -> Standardiser:
    """Standardisation, or a scaling that changes nothing (SIGN-2)."""
    if settings.standardise:
        return fit_standardiser(features)
    return Standardiser(np.zeros(FEATURES), np.ones(FEATURES))


def checked_paths(samples: Sequence[ArrayLike], labels: Sequence[str]) -> list[Floats]:
    """The samples as paths. A refusal names the sample by its place, from 0."""
    require(0 < len(samples) == len(labels), "give one or more paths, and a label for each")
    require(all(isinstance(label, str) for label in labels), "labels must be text")
    paths = []
    for place, sample in enumerate(samples):
        with naming(f"sample {place}"):
            paths.append(as_path(sample))
    return paths


def _reduce(paths: Sequence[Floats], labels: Sequence[str], settings: Settings) -> list[_Sample]:
    parts = zip(labels, statistics_of(paths, settings), map(outline_of, paths), strict=True)
    return [_Sample(str(label), values, each.shape, each.pace) for label, values, each in parts]


def _fit(
    given: list[_Sample], data_hash: str, settings: Settings, seed: int, progress: Progress | None
) -> Model:
    samples = _distinct(given)
    labels = tuple(sorted({each.label for each in samples}))
    numbers = {label: number for number, label in enumerate(labels)}
    owners = np.array([numbers[each.label] for each in samples])

    statistics = np.array([each.statistics for each in samples])
    reference_range = float(statistics[0, :, 0].max()) or 1.0  # STAT-8
    features = features_of(statistics, reference_range, settings)
    scaling = fit_scaling(features, settings)
    run = train_network(scaling.apply(features), owners, settings, seed, progress)

    shapes, paces = [each.shape for each in samples], [each.pace for each in samples]
    enrolment = Enrolment(owners, np.array(shapes), np.array(paces))
    limits = [
        np.zeros(2) if label == settings.reject else limits_of(enrolment, number, settings)
        for label, number in numbers.items()
    ]
    return Model(
        settings,
        seed,
        data_hash,
        labels,
        reference_range,
        scaling,
        run.network,
        run.errors,
        statistics,
        enrolment,
        np.array(limits),
    )


def _distinct(samples: list[_Sample]) -> list[_Sample]:
    """A copy of a sample would pass for a writer who never varies (SIGN-8)."""
    by_content = {
        (each.label, each.statistics.tobytes(), each.shape.tobytes()): each for each in samples
    }
    return list(by_content.values())


def _hash(earlier: str, paths: Sequence[Floats], labels: Sequence[str]) -> str:
    digest = hashlib.sha256(earlier.encode())
    for path, label in zip(paths, labels, strict=True):
        digest.update(f"{str(label)!a} {len(path)}".encode() + path.astype("<f8").tobytes())
    return digest.hexdigest()
