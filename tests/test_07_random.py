import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.network.random import SplitMix64
from tests.strategies import refusal, seeds
from tests.support import assert_example_holds, listing, pins


@pins("RANDOM-1", "RANDOM-3")
def test_worked_example():
    assert_example_holds("07-random")


@pins("RANDOM-1", "RANDOM-2")
def test_equals_java_splittable_random():
    random = SplitMix64(1234567)
    assert random.integers(2).tolist() == [6457827717110365317, 3203168211198807973]
    assert random.uniform(1).tolist() == [0.5322073040624192]


@pins("RANDOM-1", "RANDOM-2", "RANDOM-3")
@given(seeds, st.integers(0, 20))
def test_one_stream_equals_the_listing(seed, count):
    random, stream = SplitMix64(seed), [seed]
    assert random.permutation(count).tolist() == listing.next_permutation(stream, count)
    assert random.uniform(count).tolist() == [listing.next_uniform(stream) for _ in range(count)]
    assert random.integers(count).tolist() == [listing.next_draw(stream) for _ in range(count)]


@pins("RANDOM-2")
def test_normal_numbers_are_box_muller_on_pairs_of_uniform_ones():
    pairs = SplitMix64(5).uniform(6).reshape(3, 2)
    expected = [math.sqrt(-2 * math.log(1 - u)) * math.cos(math.tau * v) for u, v in pairs]
    assert SplitMix64(5).normal(3) == pytest.approx(expected)


@pins("RANDOM-1")
@pytest.mark.parametrize("seed", [-1, 2**64])
def test_a_seed_out_of_range_is_refused(seed):
    with refusal(f"the seed must be from 0 to 2^64 - 1, not {seed}"):
        SplitMix64(seed)
