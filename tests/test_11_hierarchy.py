import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.network.hierarchy import (
    Hierarchy,
    architecture,
    hidden_units,
    respond,
    train_hierarchy,
    votes,
)
from refimpl.network.mlp import initial_network
from refimpl.network.random import SplitMix64
from tests.strategies import as_lists, seeds
from tests.support import assert_example_holds, listing, pins


def random_hierarchy(inputs, random):
    *lower, upper = (
        initial_network((*shape, 3), "logistic", "logistic", random)
        for shape in architecture(inputs)
    )
    return Hierarchy(tuple(lower), upper)


@pins("STACK-1", "STACK-5")
def test_worked_example():
    assert_example_holds("11-hierarchy")


@pins("STACK-1", "STACK-5")
@given(st.lists(st.integers(1, 12), min_size=1, max_size=4), seeds)
def test_equals_the_listing(inputs, seed):
    random = SplitMix64(seed)
    hierarchy, vectors = random_hierarchy(inputs, random), list(map(random.uniform, inputs))
    lower, upper = list(map(as_lists, hierarchy.lower)), as_lists(hierarchy.upper)
    response = respond(hierarchy, vectors)
    np.testing.assert_allclose(response.joined, listing.join_hidden(lower, vectors))
    np.testing.assert_allclose(response.scores, listing.hierarchy_scores(lower, upper, vectors))
    np.testing.assert_allclose(response.upper_hidden, listing.forward(upper, response.joined)[0])
    assert response.scores.argmax() == listing.winner(response.scores)
    last = [response.hidden[-1], votes(hierarchy, response)[-1]]
    for ours, expected in zip(last, listing.forward(lower[-1], vectors[-1]), strict=True):
        np.testing.assert_allclose(ours, expected)


@pins("STACK-2", "STACK-3")
def test_the_papers_sizes():
    assert architecture([100, 900, 2500]) == [(100, 25), (900, 225), (2500, 625), (875, 219)]
    assert architecture([100], 0.5) == [(100, 50), (50, 25)]


@pins("STACK-3")
@pytest.mark.parametrize(("inputs", "units"), [(1, 1), (9, 2), (10, 3), (14, 4)])
def test_halves_round_up(inputs, units):
    assert hidden_units(inputs) == listing.hidden_units(inputs, 0.25) == units


@pins("STACK-4")
def test_the_upper_network_learns_last_from_the_hidden_outputs():
    ready = random_hierarchy([4, 8], SplitMix64(0))
    vectors, calls = [np.eye(4)[:2], np.eye(8)[:2]], []

    def fit(patterns, upper):
        calls.append((patterns.tolist(), upper))
        return [*ready.lower, ready.upper][len(calls) - 1]

    assert train_hierarchy(vectors, fit) == ready
    inputs = [*vectors, respond(ready, vectors).joined]
    assert calls == list(zip((each.tolist() for each in inputs), [False, False, True], strict=True))
