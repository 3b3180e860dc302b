"""Small synthetic bottle models that several test modules share."""

from functools import cache

from refimpl import bottle
from refimpl.synthetic.bottles import catalogue, views

SMALL = bottle.Settings(sizes=(8, 16))
KINDS = catalogue(6)  # kinds 2 and 3 are two doses of one brand
BRANDS = (KINDS[0], KINDS[1], KINDS[2], KINDS[4])


@cache
def photographs(kinds, split):
    """Images and labels. Training has every second view."""
    chosen = [each for each in views(kinds, split) if split == "test" or each.angle % 10 == 0]
    return [each.image for each in chosen], [each.label for each in chosen]


@cache
def model_of(kinds):
    return bottle.train(*photographs(kinds, "train"), SMALL)
