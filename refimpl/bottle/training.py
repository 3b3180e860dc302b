"""From labelled photographs to a model (spec/13-bottle.md)."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from refimpl.arrays import Floats, Integers, Pixels
from refimpl.bottle.appearance import SIDE, THUMBNAIL
from refimpl.bottle.closeness import Sample, limits_of
from refimpl.bottle.enrolment import Enrolment, View, enrol, named, view_of
from refimpl.bottle.model import Model
from refimpl.bottle.settings import DEFAULT, Settings
from refimpl.errors import require
from refimpl.network import training
from refimpl.network.hierarchy import architecture, hidden_units, respond, train_hierarchy
from refimpl.network.mlp import Network, initial_network, weight_shapes
from refimpl.network.random import SplitMix64

Progress: TypeAlias = Callable[[int, float, str], None]

MAX_BYTES = 2_000_000_000


def train(
    images: Iterable[Pixels],
    labels: Sequence[str],
    settings: Settings = DEFAULT,
    seed: int = 0,
    progress: Progress | None = None,
    names: Sequence[str] | None = None,
) -> Model:
    """Learn labelled photographs, which are read one at a time and not kept.

    `progress` gets (epoch, error, the network's sizes). `names` are what messages call the images.
    """
    _require_room(labels, settings)
    return fit(enrol(_views(images, labels, names, settings)), settings, seed, progress)


def add(
    model: Model,
    images: Iterable[Pixels],
    labels: Sequence[str],
    progress: Progress | None = None,
    names: Sequence[str] | None = None,
) -> Model:
    """The model that training on the old photographs and these would give (BOTTLE-8)."""
    old = [model.labels[owner] for owner in model.enrolment.owners]
    _require_room([*old, *labels], model.settings)
    views = chain(model.enrolment.views(), _views(images, labels, names, model.settings))
    return fit(enrol(views), model.settings, model.seed, progress)


def fit(enrolment: Enrolment, settings: Settings, seed: int, progress: Progress | None) -> Model:
    """Train the hierarchy, then set each kind's limits of acceptance."""
    random, curves = SplitMix64(seed), []

    def fit_network(patterns: Floats, upper: bool) -> Network:
        run = train_network(patterns, enrolment.owners, upper, settings, random, progress)
        curves.append(run.errors)
        return run.network

    hierarchy = train_hierarchy(enrolment.vectors, fit_network)
    hidden = respond(hierarchy, enrolment.vectors).joined
    samples = Sample.of(hidden, enrolment.appearance)
    kinds = map(enrolment.rows_of, range(len(enrolment.labels)))
    limits = np.array([limits_of(samples[rows], settings.allowance) for rows in kinds])
    content = ascii((enrolment.labels, enrolment.owners.tolist(), enrolment.digests))
    data_hash = hashlib.sha256(content.encode()).hexdigest()
    return Model(settings, seed, data_hash, hierarchy, tuple(curves), enrolment, hidden, limits)


def train_network(
    patterns: Floats,
    owners: Integers,
    upper: bool,
    settings: Settings,
    random: SplitMix64,
    progress: Progress | None = None,
) -> training.Training:
    """One MLP of the hierarchy, aimed at 1 for the kind and 0 for the rest (BOTTLE-3)."""
    (count, inputs), kinds = patterns.shape, int(owners.max()) + 1
    sizes = (inputs, hidden_units(inputs, settings.hidden_share), kinds)
    network = initial_network(sizes, "logistic", "logistic", random, -math.log(kinds - 1))
    targets = training.class_targets(owners, kinds, 0, 1)
    name = "-".join(map(str, sizes))
    report = (lambda epoch, error: progress(epoch, error, name)) if progress else None
    schedule = settings.schedule(count, inputs, upper)
    return training.train(network, patterns, targets, schedule, random, report)


def _require_room(labels: Sequence[str], settings: Settings) -> None:
    """Refuse a model too large to store before any photograph is read, not after training."""
    shapes = architecture([size**2 for size in settings.sizes], settings.hidden_share)
    layers = [each for shape in shapes for each in weight_shapes((*shape, len(set(labels)) or 1))]
    per_view = 8 * (sum(inputs for inputs, _ in shapes) + 3 * THUMBNAIL**2) + SIDE**2
    size = 8 * sum(map(math.prod, layers)) + len(labels) * per_view
    require(
        size <= MAX_BYTES,
        f"a model of {len(labels):,} photographs would be past the limit of {MAX_BYTES:,} bytes",
    )


def _views(
    images: Iterable[Pixels], labels: Sequence[str], names: Sequence[str] | None, settings: Settings
) -> list[View]:
    require(len(labels), "there are no photographs to learn")
    return [view_of(*each, settings) for each in named(images, labels, names)]
