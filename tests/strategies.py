"""Hypothesis strategies, conversions between product and listings, and shared assertions."""

import re

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from refimpl.errors import InputError
from refimpl.network.mlp import initial_network
from refimpl.network.random import SplitMix64

seeds = st.integers(0, 2**64 - 1)
shapes = array_shapes(min_dims=2, max_dims=2, max_side=12)
grays = arrays(np.uint8, shapes, fill=st.nothing()) | arrays(np.uint8, shapes)
masks = st.builds(
    lambda shape, density, seed: np.random.default_rng(seed).random(shape) < density,
    shapes,
    st.sampled_from([0.05, 0.3, 0.5, 0.7, 0.95]),
    seeds,
)
activations = st.sampled_from(["logistic", "bipolar", "linear"])
networks = st.builds(
    initial_network,
    st.lists(st.integers(1, 5), min_size=2, max_size=4),
    st.sampled_from(["logistic", "bipolar"]),
    activations,
    seeds.map(SplitMix64),
    st.floats(-1, 1),
)


def as_lists(network):
    return [(each.weights.tolist(), each.biases.tolist(), each.activation) for each in network]


def examples_for(network, count, seed):
    """Patterns and targets of the right widths."""
    random = np.random.default_rng(seed)
    widths = network[0].weights.shape[1], len(network[-1].biases)
    return tuple(random.uniform(-1, 1, (count, width)) for width in widths)


def assert_same_network(network, lists, within=1e-12):
    for layer, (weights, biases, activation) in zip(network, lists, strict=True):
        np.testing.assert_allclose(layer.weights, weights, rtol=0, atol=within)
        np.testing.assert_allclose(layer.biases, biases, rtol=0, atol=within)
        assert layer.activation == activation


def refusal(message):
    """Expect an `InputError` with just this message, in which `...` stands for any text."""
    pattern = ".*".join(map(re.escape, message.split("...")))
    return pytest.raises(InputError, match=f"^{pattern}$")


def drawn(*rows):
    """A mask from rows of `#` and `.`."""
    return np.array([[mark == "#" for mark in row] for row in rows])
