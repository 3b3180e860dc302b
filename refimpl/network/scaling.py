"""Features brought to mean 0 and deviation 1 (spec/14-standardisation.md)."""

from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats
from refimpl.errors import require

CONSTANT = 1e-9


@dataclass(frozen=True)
class Standardiser:
    """The mean and deviation of each column of the training rows."""

    mean: Floats
    deviation: Floats

    def __post_init__(self) -> None:
        require(
            self.mean.ndim == 1
            and self.mean.shape == self.deviation.shape
            and (self.deviation > 0).all(),
            "scaling needs a mean and a positive deviation for each column",
        )

    def apply(self, rows: Floats) -> Floats:
        """How many deviations each value lies from its column's mean (SCALE-1)."""
        return (rows - self.mean) / self.deviation

    def undo(self, rows: Floats) -> Floats:
        """Back to the columns' own units."""
        return rows * self.deviation + self.mean


def fit_standardiser(rows: Floats) -> Standardiser:
    """A column that varies by no more than rounding is centred but not stretched (SCALE-2)."""
    mean, deviation = rows.mean(axis=0), rows.std(axis=0)
    constant = deviation <= CONSTANT * np.abs(mean)
    return Standardiser(mean, np.where(constant, np.where(mean == 0, 1.0, np.abs(mean)), deviation))
