import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.network.backpropagation import PlainWeights
from refimpl.network.deferred import (
    DeferredWeights,
    ForeseeingWeights,
    fastest_weights,
    tail_length,
)
from refimpl.network.mlp import constant_network, initial_network
from refimpl.network.random import SplitMix64
from refimpl.network.training import epoch
from tests.strategies import as_lists, assert_same_network, examples_for, seeds
from tests.support import assert_example_holds, listing, pins


@pins("DEFER-2")
def test_worked_example():
    assert_example_holds("10-deferred-updates")


@pins("DEFER-1", "DEFER-3", "DEFER-4")
@pytest.mark.parametrize("momentum", [0, 0.3, 0.7, 0.9])
@pytest.mark.parametrize("count", [1, 50, 128, 129, 300])
def test_deferred_weights_equal_the_plain(momentum, count):
    network = initial_network([7, 6, 5, 3], "logistic", "bipolar", SplitMix64(count))
    examples = examples_for(network, count, 0)

    def trained(*kinds):
        layers = [kind(each, 0.05, momentum) for kind, each in zip(kinds, network, strict=True)]
        random = SplitMix64(1)
        errors = [epoch(layers, *examples, random) for _ in range(3)]
        return [each.layer() for each in layers], errors

    plain, plain_errors = trained(PlainWeights, PlainWeights, PlainWeights)
    deferred, errors = trained(ForeseeingWeights, DeferredWeights, DeferredWeights)
    assert_same_network(deferred, as_lists(plain), within=1e-12)
    np.testing.assert_allclose(errors, plain_errors, rtol=0, atol=1e-12)


@pins("DEFER-2")
@given(st.integers(1, 300), st.floats(0, 0.9), seeds)
def test_equals_the_listing(steps, momentum, seed):
    (layer,) = network = constant_network([2, 2], "linear", 0.5)
    xs, deltas = examples_for(network, steps, seed)
    weights = DeferredWeights(layer, 0.1, momentum)
    for x, delta in zip(xs, deltas, strict=True):
        weights.multiply(x)
        weights.add_update(delta, x)
    start = layer.weights.tolist()
    expected = listing.deferred_weights(start, deltas, xs, steps // 2, 0.1, momentum)
    np.testing.assert_allclose(weights.layer().weights, expected, rtol=0, atol=1e-12)


@pins("DEFER-3")
def test_the_tail_and_the_choice_of_weights():
    assert [tail_length(momentum) for momentum in (0, 0.25, 0.7, 0.9122)] == [0, 27, 103, 400]
    network = constant_network([2, 100, 80, 99], "logistic", 0)
    kinds = [ForeseeingWeights, DeferredWeights, PlainWeights]
    assert list(map(type, fastest_weights(network, 0.1, 0.9122))) == kinds
    assert list(map(type, fastest_weights(network, 0.1, 0.9124))) == [PlainWeights] * 3
