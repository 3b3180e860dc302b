"""How far a photograph is from a kind's views, and how far it may be (ADMIT-1 to ADMIT-7)."""

from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats, Integers, Mask
from refimpl.bottle.appearance import Appearance, Detail
from refimpl.bottle.sliding import SLIDE, mismatches, turns
from refimpl.network.acceptance import MIN_SAMPLES

MEASURES = ("hidden layer", "colour", "fine detail")
TIMES_USUAL = np.array([1.8, 1.5, 1.55])
TIGHTEST = np.array([0.055, 0.12, 0.45])
LOOSEST = np.array([0.15, 0.3, 2.0])
WIDEST_TURN = 10
ACROSS_A_GAP = np.array([np.inf, np.inf, 0.42])


@dataclass(frozen=True)
class Sample:
    """What is compared: the joined hidden outputs and the appearance, of one view or a stack."""

    hidden: Floats
    colour: Floats
    detail: Detail

    @classmethod
    def of(cls, hidden: Floats, appearance: Appearance) -> "Sample":
        return cls(hidden, appearance.colour, appearance.detail)

    def __getitem__(self, rows: int | range | Mask) -> "Sample":
        index = slice(rows.start, rows.stop) if isinstance(rows, range) else rows  # not a copy
        return Sample(self.hidden[index], self.colour[index], self.detail[index])


def coarse_distances(sample: Sample, views: Sample) -> Floats:
    """The distances in the hidden layer and in colour, each to its own closest view (ADMIT-1)."""
    return np.array([_closest(sample.hidden, views.hidden), _closest(sample.colour, views.colour)])


def distances(sample: Sample, views: Sample, slide: int = SLIDE) -> Floats:
    """One for each of MEASURES. That in detail is the worst patch's: one digit must be enough."""
    worst = mismatches(sample.detail, views.detail, slide).max()
    return np.append(coarse_distances(sample, views), worst)


def limits_of(views: Sample, allowance: float) -> Floats:
    """A kind's limits, from each of its views' distances to the others."""
    n = len(views.hidden)
    if n < MIN_SAMPLES:
        return np.zeros(len(MEASURES))
    # A view is twice as far from its neighbours as a photograph between them can be.
    left_out = [distances(views[i], views[np.arange(n) != i], 2 * SLIDE) for i in range(n)]
    return allowance * limits_from(np.array(left_out), turns(views.detail))


def limits_from(left_out: Floats, turned: Integers) -> Floats:
    """Multiples of the usual distances, and tighter for few views (ADMIT-6, ADMIT-7)."""
    n = len(left_out)
    counted = np.where(turned[:, None] > WIDEST_TURN, np.minimum(left_out, ACROSS_A_GAP), left_out)
    limits: Floats = np.clip(TIMES_USUAL * np.median(counted, axis=0), TIGHTEST, LOOSEST)
    return limits * (n / (n + 1) if n >= MIN_SAMPLES else 0)


def has_gaps(views: Sample) -> bool:
    """Whether most views are turned too far from the others to cover the angles between."""
    return len(views.detail) >= MIN_SAMPLES and bool(np.median(turns(views.detail)) > WIDEST_TURN)


def _closest(one: Floats, many: Floats) -> float:
    return float(np.sqrt(np.square(many - one).reshape(len(many), -1).mean(axis=1).min()))
