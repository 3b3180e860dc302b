"""What a model keeps of its training photographs."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats, Integers, Pixels
from refimpl.bottle.appearance import SIDE, THUMBNAIL, Appearance, appearance_of
from refimpl.bottle.features import extract
from refimpl.bottle.settings import Settings
from refimpl.errors import naming, require


@dataclass(frozen=True)
class View:
    """One photograph, reduced. `digest` is a hash of its pixels, and `name` is for messages."""

    label: str
    name: str
    digest: str
    vectors: tuple[Floats, ...]
    appearance: Appearance


@dataclass(frozen=True)
class Enrolment:
    """Views stacked one a row, in order of label. `owners` holds the number of each one's label."""

    labels: tuple[str, ...]
    owners: Integers
    names: tuple[str, ...]
    digests: tuple[str, ...]
    vectors: tuple[Floats, ...]
    appearance: Appearance

    def __post_init__(self) -> None:
        count = len(self.names)
        require(
            self.owners.shape == (count,) == (len(self.digests),)
            and self.owners.tolist() == sorted(self.owners.tolist())
            and set(self.owners.tolist()) == set(range(len(set(self.labels))))
            and all(rows.shape[:-1] == (count,) for rows in self.vectors)
            and self.appearance.colour.shape == (count, THUMBNAIL, THUMBNAIL, 3)
            and self.appearance.detail.shape == (count, SIDE, SIDE),
            "the enrolled views do not fit the labels",
        )

    def rows_of(self, kind: int) -> range:
        """The rows of label number `kind`."""
        return range(*np.searchsorted(self.owners, [kind, kind + 1]))

    def views(self) -> Iterator[View]:
        """The views that `enrol` stacked."""
        for row, owner in enumerate(self.owners):
            looks = Appearance(self.appearance.colour[row], self.appearance.detail[row])
            vectors = tuple(rows[row] for rows in self.vectors)
            yield View(self.labels[owner], self.names[row], self.digests[row], vectors, looks)


def named(
    images: Iterable[Pixels], labels: Sequence[str], names: Sequence[str] | None
) -> Iterator[tuple[Pixels, str, str]]:
    """Each image with its label and its name for messages, which by default is its place."""
    names = [f"image {place}" for place in range(len(labels))] if names is None else names
    return zip(images, labels, names, strict=True)


def view_of(image: Pixels, label: str, name: str, settings: Settings) -> View:
    """Reduce one training photograph. A refusal carries its name."""
    with naming(name):
        require(isinstance(label, str), "its label must be text")
        features = extract(image, settings)
    digest = hashlib.sha256(f"{image.shape}".encode() + image.tobytes()).hexdigest()
    return View(str(label), name, digest, features.vectors, appearance_of(image, features))


def enrol(given: Iterable[View]) -> Enrolment:
    """Views in an order that depends only on their content, and each only once (BOTTLE-7)."""
    distinct = {(view.label, view.digest): view for view in given}
    views = [distinct[key] for key in sorted(distinct)]
    numbers = {label: n for n, label in enumerate(dict.fromkeys(view.label for view in views))}
    require(len(numbers) > 1, "training needs photographs of at least two kinds")
    return Enrolment(
        labels=tuple(numbers),
        owners=np.array([numbers[view.label] for view in views], dtype=np.int64),
        names=tuple(view.name for view in views),
        digests=tuple(view.digest for view in views),
        vectors=tuple(map(np.array, zip(*(view.vectors for view in views), strict=True))),
        appearance=Appearance(
            colour=np.array([view.appearance.colour for view in views]),
            detail=np.array([view.appearance.detail for view in views]),
        ),
    )
