"""What the signature tests share: trained models, real paths, and small made-up inputs."""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from refimpl import signature
from refimpl.signature import Settings
from refimpl.synthetic.signatures import study
from tests.support import real_data

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
UNTRAINED = Settings(epochs=1)  # for tests of the match, in which the network has no say

study = cache(study)


@st.composite
def walks(draw, columns=3):
    """Random walks. Whole-number drawings would sit exactly on the thinning and warping ties."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    return random.normal(size=(draw(st.integers(2, 70)), columns)).cumsum(axis=0)


@cache
def trained():
    return signature.train(study(0).train.paths, study(0).train.labels)


def few(count, labels=("leaf", "zi")):
    """The first `count` training samples of some labels."""
    data = study(0).train
    places = [data.labels.index(label) + k for label in labels for k in range(count)]
    return [data.paths[place] for place in places], [data.labels[place] for place in places]


@cache
def air_digits(part, labels=DIGITS, count=None):
    folder = real_data("air-digits") / part
    files = [file for label in labels for file in sorted((folder / label).glob("*.csv"))]
    files = files[:: 60 // count] if count else files
    paths = [np.loadtxt(file, delimiter=",", skiprows=1) for file in files]
    return paths, [file.parent.name for file in files]
