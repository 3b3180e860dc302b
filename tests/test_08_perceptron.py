import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.errors import InputError
from refimpl.network.activation import bipolar, logistic
from refimpl.network.lockstep import starts_in_lockstep
from refimpl.network.mlp import (
    Layer,
    constant_network,
    forward,
    initial_network,
    layer_sizes,
    weight_shapes,
)
from refimpl.network.random import SplitMix64
from refimpl.network.training import Schedule, train
from tests.strategies import as_lists, assert_same_network, examples_for, networks, refusal, seeds
from tests.support import assert_example_holds, listing, pins


@pins("MLP-1", "MLP-3")
def test_worked_example():
    assert_example_holds("08-perceptron")


@pins("MLP-1", "MLP-2", "MLP-3", "MLP-6")
@given(networks, seeds)
def test_one_pattern_and_a_batch_equal_the_listing(network, seed):
    patterns, _ = examples_for(network, 3, seed)
    expected = listing.forward(as_lists(network), patterns[1].tolist())
    alone, batch = forward(network, patterns[1]), forward(network, patterns)
    for want, one, rows in zip(expected, alone, batch, strict=True):
        np.testing.assert_allclose([one, rows[1]], [want, want], atol=1e-14)


@pins("MLP-2")
def test_the_curves_and_their_far_ends():
    z = np.array([-1e6, -np.log(3), 0, np.log(3), 1e6])
    np.testing.assert_allclose(logistic(z), [0, 0.25, 0.5, 0.75, 1], atol=1e-15)
    np.testing.assert_allclose(bipolar(z), [-1, -0.5, 0, 0.5, 1], atol=1e-15)


@pins("MLP-4")
@given(st.lists(st.integers(1, 6), min_size=2, max_size=4), seeds)
def test_initial_weights_equal_the_listing(sizes, seed):
    network = initial_network(sizes, "bipolar", "linear", SplitMix64(seed), -2.0)
    assert_same_network(network, listing.initial_network(sizes, "bipolar", "linear", [seed], -2), 0)
    assert layer_sizes(network) == tuple(sizes)


@pins("MLP-4")
def test_output_biases_are_zero_unless_given():
    assert not initial_network([2, 2], "linear", "linear", SplitMix64(0))[0].biases.any()


@pins("MLP-5")
def test_equal_hidden_units_stay_equal():
    network = constant_network([30, 9, 5], "bipolar", 1)
    assert as_lists(network)[1] == ([[1] * 9] * 5, [1] * 5, "bipolar")
    examples = examples_for(network, 20, 0)
    trained = train(network, *examples, Schedule(0.1, 0.5, 10), SplitMix64(0)).network
    assert np.ptp(trained[0].weights, axis=0).max() == 0 < np.abs(trained[0].weights - 1).min()
    lists = as_lists(network)
    listing.train(lists, *(each.tolist() for each in examples), 0.1, 0.5, 10, 0, [0])
    assert_same_network(trained, lists)


@pins("MLP-5")
@pytest.mark.parametrize(("column", "equal"), [([1], False), ([1, 1], True), ([1, 2], False)])
def test_lockstep_takes_two_or_more_equal_units(column, equal):
    assert starts_in_lockstep([Layer(np.c_[column], np.zeros(len(column)), "linear")]) == equal


@pins("MLP-6")
@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ([10_000, 10_000, 1], "a 10000-10000-1 network is past the limit of 100,000,000 weights"),
        ([3, 0, 1], "a 3-0-1 network lacks inputs or units"),
        ([3], "a 3 network lacks ..."),
    ],
)
def test_impossible_sizes_are_refused(sizes, cause):
    with refusal(cause):
        constant_network(sizes, "logistic", 1)


@pins("MLP-6")
def test_the_largest_network_is_allowed():
    assert weight_shapes([5_000, 20_000]) == [(20_000, 5_000)]


@pins("MLP-1")
def test_malformed_layers_are_refused():
    layer = Layer(np.zeros((2, 3)), np.zeros(2), "linear")
    for network in [(), (layer, layer)]:
        with refusal("the network's layers do not join up"):
            layer_sizes(network)
    with refusal("a layer needs a row of weights and one bias for each unit"):
        Layer(np.zeros((2, 3)), np.zeros(3), "linear")
    with pytest.raises(InputError, match="relu"):
        Layer(np.zeros((2, 3)), np.zeros(2), "relu")
