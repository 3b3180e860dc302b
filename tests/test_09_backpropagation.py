import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.errors import InputError
from refimpl.network.backpropagation import PlainWeights, step
from refimpl.network.mlp import constant_network, forward, initial_network
from refimpl.network.random import SplitMix64
from refimpl.network.training import Schedule, class_targets, mean_error, train
from tests.strategies import as_lists, assert_same_network, examples_for, networks, refusal, seeds
from tests.support import assert_example_holds, listing, pins

LINE = constant_network([1, 1], "linear", 0)
ONE = np.ones((1, 1))


@pins("BACKPROP-1", "BACKPROP-2")
def test_worked_example():
    assert_example_holds("09-backpropagation")


@pins("BACKPROP-1", "BACKPROP-2", "BACKPROP-4")
@given(networks, seeds)
def test_a_step_is_the_gradient_by_finite_differences(network, seed):
    x, target = examples_for(network, 1, seed)
    layers = [PlainWeights(layer, rate=1, momentum=0) for layer in network]
    step(layers, x[0], target[0])

    def error_with(values, index, change):
        kept, values[index] = values[index], values[index] + change
        error = mean_error(target - forward(network, x)[-1])
        values[index] = kept
        return error

    for before, after in zip(network, layers, strict=True):
        for values, moved in [(before.weights, after.w), (before.biases, after.b)]:
            for i in np.ndindex(values.shape):
                gradient = (error_with(values, i, 1e-5) - error_with(values, i, -1e-5)) / 2e-5
                assert values[i] - moved[i] == pytest.approx(gradient, abs=1e-8)


@pins("BACKPROP-3", "BACKPROP-4", "BACKPROP-5")
@given(networks, seeds, st.sampled_from([0, 0.7, 0.95]))
def test_a_run_equals_the_listing(network, seed, momentum):
    patterns, targets = examples_for(network, 5, seed)
    run = train(network, patterns, targets, Schedule(0.1, momentum, 3), SplitMix64(seed))
    lists = as_lists(network)
    errors = listing.train(lists, patterns.tolist(), targets.tolist(), 0.1, momentum, 3, 0, [seed])
    assert_same_network(run.network, lists)
    np.testing.assert_allclose(run.errors, errors, atol=1e-12)


@pins("BACKPROP-6")
def test_training_stops_strictly_under_the_goal_and_reports_each_epoch():
    heard = []  # weight and bias each take a quarter of the miss, so the miss halves
    schedule = Schedule(0.25, 0, epochs=9, goal=0.125)
    run = train(LINE, ONE, ONE, schedule, SplitMix64(0), lambda *news: heard.append(news))
    assert heard == [(1, 0.5), (2, 0.125), (3, 0.03125)]
    assert run.errors.tolist() == [0.5, 0.125, 0.03125]


@pins("BACKPROP-7")
def test_divergence_is_an_error():
    # The miss grows tenfold an epoch: errors 0.5, 50, 5e3, 5e5, 5e7 against a ceiling of 1.5e6.
    with pytest.raises(InputError, match="diverged in epoch 5"):
        train(LINE, ONE, ONE, Schedule(5.5, 0, 9), SplitMix64(0))
    with refusal("training diverged in epoch 1: lower the rate"):  # an error of just 10⁶
        train(
            constant_network([1, 2], "linear", 500),
            ONE,
            np.zeros((1, 2)),
            Schedule(1, 0, 1),
            SplitMix64(0),
        )
    with refusal("training diverged in epoch 1: lower the rate"):  # infinity less infinity
        train(LINE, np.ones((4, 1)), np.full((4, 1), 1e10), Schedule(1e300, 0, 1), SplitMix64(0))
    with refusal("training diverged, and its weights ran away: lower the rate"):
        train(LINE, ONE, 1e10 * ONE, Schedule(1e300, 0, 1), SplitMix64(0))


@pins("BACKPROP-3", "BACKPROP-6")
@pytest.mark.parametrize(
    ("name", "value", "need"),
    [
        ("rate", 0, "above 0"),
        ("momentum", 1, "at least 0 and below 1"),
        ("momentum", -0.1, "at least 0 ..."),
        ("epochs", 0, "at least 1"),
        ("rule", "", "momentum or rprop"),
    ],
)
def test_an_impossible_schedule_is_refused(name, value, need):
    with refusal(f"{name} must be {need}"):
        Schedule(**{"rate": 0.1, "momentum": 0, "epochs": 1, name: value})


@pins("BACKPROP-5")
@pytest.mark.parametrize("shapes", [((0, 1), (0, 1)), ((2, 2), (2, 1)), ((2, 1), (3, 1))])
def test_examples_of_the_wrong_shape_are_refused(shapes):
    with pytest.raises(InputError, match="rows of 1 inputs"):
        train(LINE, *map(np.ones, shapes), Schedule(0.1, 0, 1), SplitMix64(0))


@pins("BACKPROP-1")
def test_class_targets():
    assert class_targets([2, 0], 3, -1, 1).tolist() == [[-1, -1, 1], [1, -1, -1]]


@pins("BACKPROP-8")
@given(seeds)
def test_a_cross_entropy_run_equals_the_listing(seed):
    network = initial_network([3, 4, 2], "logistic", "logistic", SplitMix64(seed))
    x, targets = examples_for(network, 5, seed)
    run = train(network, x, targets, Schedule(0.1, 0.7, 3, loss="entropy"), SplitMix64(1))
    lists = as_lists(network)
    listing.train(lists, x.tolist(), targets.tolist(), 0.1, 0.7, 3, 0, [1], "entropy")
    assert_same_network(run.network, lists)


@pins("BACKPROP-8")
def test_the_cross_entropy_delta_is_the_miss_and_needs_logistic_outputs():
    schedule = Schedule(1, 0, 1, loss="entropy")
    run = train(constant_network([1, 1], "logistic", 0), ONE, ONE, schedule, SplitMix64(0))
    assert run.network[0].weights.tolist() == [[0.5]]
    with refusal("cross-entropy needs logistic outputs"):
        train(LINE, ONE, ONE, schedule, SplitMix64(0))


@pins("BACKPROP-9")
@pytest.mark.parametrize(("patience", "epochs"), [(0, 9), (1, 2), (2, 3), (3, 9)])
def test_training_stops_when_it_stalls(patience, epochs):
    # Each epoch leaves 0.98 of the miss, so 0.9604 of the error: 0.922 in two, 0.886 in three.
    run = train(LINE, ONE, ONE, Schedule(0.01, 0, 9, patience=patience), SplitMix64(0))
    errors = listing.train(as_lists(LINE), [[1]], [[1]], 0.01, 0, 9, 0, [0], patience=patience)
    assert len(run.errors) == len(errors) == epochs


@pins("BACKPROP-9")
@pytest.mark.parametrize(
    ("errors", "stalled"),
    [([1, 0.9, 2], False), ([1, 0.91, 2], True), ([1, 1, 1, 0.5, 1, 1], True)],
)
def test_a_stall_compares_the_least_errors(errors, stalled):
    assert Schedule(1, 0, 9, patience=2).ends(errors) == stalled
