"""Seeded photographs of invented medicine bottles, in place of the paper's own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Literal, TypeAlias

import numpy as np

from refimpl.arrays import Pixels
from refimpl.errors import require
from refimpl.synthetic.bottle_camera import Shot, render
from refimpl.synthetic.bottle_kinds import Kind, catalogue

__all__ = ["TEST_ANGLES", "TRAIN_ANGLES", "Kind", "View", "catalogue", "photograph", "views"]

Split: TypeAlias = Literal["train", "test"]

TRAIN_ANGLES = tuple(range(-30, 31, 5))
TEST_ANGLES = (-27.5, -17.5, -7.5, 2.5, 12.5, 22.5)
MIN_SIDE, MAX_SIDE = 32, 8192


@dataclass(frozen=True)
class Conditions:
    """A split's angles, and its ranges of light and noise. The two splits' ranges do not meet."""

    angles: tuple[float, ...]
    brightness: tuple[float, float]  # share above or below the usual
    lamp: tuple[float, float]  # degrees to either side of its usual place
    noise: tuple[float, float]  # deviation, in gray levels


CONDITIONS = {
    "train": Conditions(TRAIN_ANGLES, brightness=(0, 0.05), lamp=(0, 6), noise=(1, 2)),
    "test": Conditions(TEST_ANGLES, brightness=(0.06, 0.12), lamp=(7, 12), noise=(2.5, 4)),
}
USUAL_LAMP = -35


@dataclass(frozen=True)
class View:
    label: str
    angle: float
    image: Pixels


def views(kinds: Iterable[Kind], split: Split, seed: int = 0) -> Iterator[View]:
    """Each kind at each of the split's angles. A kind's views do not depend on the other kinds."""
    for kind in kinds:
        for angle in CONDITIONS[split].angles:
            own_seed = Random(f"{seed} {kind.name} {angle}").getrandbits(64)
            yield View(kind.name, angle, photograph(kind, angle, own_seed, split=split))


def photograph(
    kind: Kind, angle: float, seed: int, size: tuple[int, int] = (320, 240), split: Split = "train"
) -> Pixels:
    """An RGB frame of `size` (width, height), with the label turned `angle` degrees to the right.

    The seed alone picks the position, the distance, and light and noise from the split's ranges.
    """
    require(
        all(MIN_SIDE <= side <= MAX_SIDE for side in size),
        f"expected sides of {MIN_SIDE} to {MAX_SIDE} pixels, got {size[0]}×{size[1]}",
    )
    random = np.random.default_rng(seed % 2**64)
    return render(kind, _shot(angle, CONDITIONS[split], random), size, random)


def _shot(angle: float, conditions: Conditions, random: np.random.Generator) -> Shot:
    def either_way(low: float, high: float) -> float:
        return random.uniform(low, high) * (1 if random.random() < 0.5 else -1)

    return Shot(
        angle,
        shift=(either_way(0, 0.06), either_way(0, 0.02)),
        zoom=1 + either_way(0, 0.04),
        brightness=1 + either_way(*conditions.brightness),
        lamp=USUAL_LAMP + either_way(*conditions.lamp),
        noise=random.uniform(*conditions.noise),
    )
