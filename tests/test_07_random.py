import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.errors import InputError
from refimpl.network.random import SplitMix64
from tests.strategies import seeds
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


@pins("RANDOM-1")
@pytest.mark.parametrize("seed", [-1, 2**64])
def test_a_seed_out_of_range_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        SplitMix64(seed)
