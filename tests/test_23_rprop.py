import numpy as np
from hypothesis import given

from refimpl.network.mlp import constant_network
from refimpl.network.random import SplitMix64
from refimpl.network.rprop import RpropWeights
from refimpl.network.training import Schedule, train
from tests.strategies import as_lists, assert_same_network, examples_for, networks, seeds
from tests.support import assert_example_holds, listing, pins


def moves(first_stride, downhills):
    weights = RpropWeights(constant_network([1, 1], "linear", 0)[0], first_stride)
    places = [0.0]
    for downhill in downhills:
        weights.add_update(np.array([[downhill]]), np.ones((1, 1)))
        places.append(weights.w.item())
    return np.diff(places)


@pins("RPROP-2", "RPROP-3")
def test_worked_example():
    assert_example_holds("23-rprop")


@pins("RPROP-1", "RPROP-2", "RPROP-3")
@given(networks, seeds)
def test_a_run_equals_the_listing(network, seed):
    patterns, targets = examples_for(network, 5, seed)
    run = train(network, patterns, targets, Schedule(0.1, 0, 8, rule="rprop"), SplitMix64(0))
    lists = as_lists(network)
    errors = listing.train_rprop(lists, patterns.tolist(), targets.tolist(), 0.1, 8, 0)
    assert_same_network(run.network, lists)
    np.testing.assert_allclose(run.errors, errors, atol=1e-12)


@pins("RPROP-2", "RPROP-3")
def test_strides_stay_within_their_limits():
    np.testing.assert_allclose(moves(45, [1, 1, 1]), [45, 50, 50])
    np.testing.assert_allclose(moves(1.5e-6, [1, -1, -1]), [1.5e-6, 0, -1e-6])
