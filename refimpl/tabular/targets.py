"""Target columns as outputs of the network, and back (TABLE-1, TABLE-2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.errors import InputError, require
from refimpl.network.training import class_targets

Column: TypeAlias = Sequence[str] | Sequence[float] | Floats
LARGEST = 1e100


@dataclass(frozen=True)
class Target:
    """A column to be predicted: one of `classes`, or a quantity if there are none."""

    name: str
    classes: tuple[str, ...]

    def __post_init__(self) -> None:
        require(len(self.classes) != 1, f"{self.name!r} has only one class; two are needed")

    @property
    def outputs(self) -> int:
        return len(self.classes) if len(self.classes) > 2 else 1

    def encode(self, column: Column) -> Floats:
        """Rows × outputs. Two classes share one output, which is 1 for the second."""
        if not self.classes:
            return numbers(column, 1, repr(self.name))[:, None]
        index = {label: at for at, label in enumerate(self.classes)}
        indices = [index[str(label)] for label in column]
        return class_targets(indices, len(index), 0, 1)[:, -self.outputs :]

    def scores(self, outputs: Floats) -> Floats:
        """Rows × classes, from this target's outputs."""
        return np.hstack([1 - outputs, outputs]) if len(self.classes) == 2 else outputs


def target_of(name: str, column: Column) -> Target:
    """Text is a class, and a number is a quantity."""
    is_text = all(isinstance(cell, str) for cell in column)
    return Target(name, tuple(sorted(set(map(str, column)))) if is_text else ())


def numbers(values: ArrayLike, dimensions: int, name: str) -> Floats:
    """`values` as float64, refused unless they are numbers whose squares can be summed."""
    message = f"{name} must be a {dimensions}-dimensional array of numbers within ±{LARGEST:g}"
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(message) from error
    require(array.ndim == dimensions and array.size and (abs(array) <= LARGEST).all(), message)
    return array
