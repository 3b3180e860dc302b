"""Small synthetic bottle models that several test modules share."""

from functools import cache

import numpy as np

from refimpl import bottle
from refimpl.synthetic.bottles import catalogue, views

SMALL = bottle.Settings(sizes=(8, 16))
TINY = bottle.Settings(element=1, label_side=8, sizes=(4,), epochs=1)
KINDS = catalogue(6)  # kinds 2 and 3 are two doses of one brand
BRANDS = (KINDS[0], KINDS[1], KINDS[2], KINDS[4])


def block(x, y):
    """A tiny photograph: a gray square with one bright pixel."""
    gray = np.pad(np.full((4, 4), 60, np.uint8), 1)
    gray[y, x] = 255
    return gray


@cache
def photographs(kinds, split):
    """Images and labels. Training has every second view."""
    chosen = [each for each in views(kinds, split) if split == "test" or each.angle % 10 == 0]
    return [each.image for each in chosen], [each.label for each in chosen]


@cache
def model_of(kinds):
    return bottle.train(*photographs(kinds, "train"), SMALL)
