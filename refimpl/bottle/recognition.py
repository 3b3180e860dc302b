"""The paper's answer: which kind a photograph shows (spec/13-bottle.md)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from refimpl.arrays import Floats, Pixels
from refimpl.batches import Item, in_threads
from refimpl.bottle.features import Features, extract
from refimpl.bottle.model import Model
from refimpl.errors import naming
from refimpl.network.hierarchy import Response, respond

_BATCH = 256


@dataclass(frozen=True)
class Recognition:
    """Every value between the pixels and the paper's answer, `label`."""

    features: Features
    response: Response
    label: str


def recognise(model: Model, image: Pixels) -> Recognition:
    """The paper's method alone. It names a kind even for a bottle never enrolled (STACK-5)."""
    features = extract(image, model.settings)
    response = respond(model.hierarchy, features.vectors)
    return Recognition(features, response, model.labels[response.scores.argmax()])


def recognise_all(model: Model, images: Iterable[Pixels]) -> list[str]:
    """Just the labels, of many photographs."""
    return _labels(model, (extract(image, model.settings).vectors for image in images))


def recognise_files(
    model: Model, files: Iterable[Item], read: Callable[[Item], Pixels]
) -> list[str]:
    """The same, of files that several threads `read` and reduce. A refusal names its file."""

    def vectors_of(file: Item) -> tuple[Floats, ...]:
        with naming(file):
            return extract(read(file), model.settings).vectors

    return _labels(model, in_threads(vectors_of, files))


def _labels(model: Model, vectors: Iterator[tuple[Floats, ...]]) -> list[str]:
    """A batch shares each product with the weights."""
    labels = []
    while batch := list(islice(vectors, _BATCH)):
        scores = respond(model.hierarchy, list(map(np.array, zip(*batch, strict=True)))).scores
        labels += [model.labels[winner] for winner in scores.argmax(axis=1)]
    return labels
