"""Each activation y = f(z), beside its slope f'(z) written in terms of y (MLP-2, BACKPROP-2)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from refimpl.arrays import Floats

# NumPy converts a Python number anew at each use, which costs a small layer more than its sum.
HALF: Floats = np.array(0.5)
ONE: Floats = np.array(1.0)


class Activation(NamedTuple):
    """A unit's output from its weighted sum, and the slope there from that output."""

    value: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


def logistic(z: Floats) -> Floats:
    """1 / (1 + exp(-z)), from 0 to 1, in a form that cannot overflow."""
    return HALF + HALF * np.tanh(HALF * z)


def logistic_slope(y: Floats) -> Floats:
    return y * (ONE - y)


def bipolar(z: Floats) -> Floats:
    """The logistic curve stretched to run from -1 to 1."""
    return np.tanh(HALF * z)


def bipolar_slope(y: Floats) -> Floats:
    return HALF * (ONE - y * y)


def linear(z: Floats) -> Floats:
    """The sum itself, for an output that is a quantity."""
    return z


def linear_slope(y: Floats) -> Floats:
    return ONE


ACTIVATIONS = {
    "logistic": Activation(logistic, logistic_slope),
    "bipolar": Activation(bipolar, bipolar_slope),
    "linear": Activation(linear, linear_slope),
}
