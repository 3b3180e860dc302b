"""How far a path is from each label, and how far it may be (spec/22-signature-match.md)."""

from dataclasses import dataclass

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.errors import require
from refimpl.network.acceptance import MIN_SAMPLES
from refimpl.signature.alignment import turned, turns, warp, warping_path
from refimpl.signature.outline import POINTS
from refimpl.signature.settings import Settings

CONTENDERS = 10
SHORTLIST = 32
NEIGHBOURS = 2
LEAST_SPREAD = 0.02


@dataclass(frozen=True)
class Enrolment:
    """The outlines of the enrolled samples. `owners` holds the number of each one's label."""

    owners: Integers
    shapes: Floats
    paces: Floats

    def __post_init__(self) -> None:
        count = self.owners.size
        require(
            (self.owners.shape, self.owners.dtype.kind) == ((count,), "i")
            and (self.shapes.shape, self.paces.shape) == ((count, POINTS, 6), (count, POINTS)),
            "each enrolled sample needs a label, a shape and a pace",
        )

    def only(self, samples: Integers) -> "Enrolment":
        """Some of the samples, as those of a single label."""
        return Enrolment(np.zeros_like(samples), self.shapes[samples], self.paces[samples])


@dataclass(frozen=True)
class Match:
    """One outline against an enrolment.

    `distances[label]` is (shape, rhythm), the mean over that label's `neighbours`; it is infinite
    for a label that was not shortlisted. The other fields concern the closest sample of the
    `nearest` label: its number, the `rotation` that gives the `turned` shape, and the `warping`.
    """

    neighbours: Integers
    distances: Floats
    nearest: int
    sample: int
    rotation: Floats
    turned: Floats
    warping: Integers


def compare(shape: Floats, pace: Floats, enrolment: Enrolment) -> Match:
    """Turn, shortlist, warp, and average each label's closest samples (MATCH-4 to MATCH-7)."""
    rotations = turns(shape, enrolment.shapes)
    copies = turned(shape, rotations)
    gaps = (copies - enrolment.shapes).reshape(len(copies), -1)
    listed = shortlist(np.vecdot(gaps, gaps), enrolment.owners)
    totals = warp(copies[listed], enrolment.shapes[listed])
    warped = totals[-1, -1] / (2 * POINTS)

    best = smallest_of_each(warped, enrolment.owners[listed], NEIGHBOURS)
    neighbours, owners = listed[best], enrolment.owners[listed[best]]
    rhythm = np.abs(enrolment.paces[neighbours] - pace).mean(axis=1)
    distances = np.full((enrolment.owners.max() + 1, 2), np.inf)
    for owner in set(owners.tolist()):
        distances[owner] = warped[best][owners == owner].mean(), rhythm[owners == owner].mean()

    nearest = int(distances[:, 0].argmin())
    pair = best[owners == nearest][0]
    sample = int(listed[pair])
    copy, rotation = copies[sample].copy(), rotations[sample].copy()  # a view would keep them all
    warping = warping_path(copy, enrolment.shapes[sample], totals[:, :, pair])
    return Match(neighbours, distances, nearest, sample, rotation, copy, warping)


def shortlist(rough: Floats, owners: Integers) -> Integers:
    """The roughly closest samples of the roughly closest labels (MATCH-6)."""
    contenders = np.argsort(rough[smallest_of_each(rough, owners, 1)], kind="stable")[:CONTENDERS]
    listed = smallest_of_each(rough, owners, SHORTLIST)
    return listed[np.isin(owners[listed], contenders)]


def smallest_of_each(values: Floats, owners: Integers, count: int) -> Integers:
    """Where each owner's `count` smallest values are: by owner, then value, then place."""
    order = np.lexsort((values, owners))
    grouped = owners[order]
    return order[np.arange(len(order)) - np.searchsorted(grouped, grouped) < count]


def limits_of(enrolment: Enrolment, owner: int, settings: Settings) -> Floats:
    """The largest (shape, rhythm) distances at which a label is accepted (MATCH-8)."""
    own = np.flatnonzero(enrolment.owners == owner)
    n = len(own)
    if n < MIN_SAMPLES:
        return np.zeros(2)
    left_out = [
        compare(enrolment.shapes[i], enrolment.paces[i], enrolment.only(own[own != i])).distances[0]
        for i in own
    ]
    spread = np.maximum(np.sort(left_out, axis=0)[19 * (n - 1) // 20], LEAST_SPREAD)
    limits: Floats = np.minimum(settings.allowance * spread, [settings.ceiling, np.inf])
    return limits * (n / (n + 1))
