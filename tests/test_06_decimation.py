import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.imaging.contour import Box
from refimpl.imaging.decimation import crop, decimate, halve, halvings, source_level, to_vector
from refimpl.imaging.resample import resize
from tests.strategies import grays, seeds
from tests.support import assert_example_holds, listing, pins


@pins("DECIMATE-4", "DECIMATE-5")
def test_worked_example():
    assert_example_holds("06-decimation")


@pins("DECIMATE-1", "DECIMATE-2")
@given(grays, st.data())
def test_the_label_equals_the_listing(gray, data):
    y, x = (data.draw(st.integers(0, side - 1)) for side in gray.shape)
    height, width = (data.draw(st.integers(1, side)) for side in gray[y:, x:].shape)
    box = Box(x, y, width, height)
    expected = listing.cut_label(gray.tolist(), box, 8)
    np.testing.assert_allclose(resize(crop(gray, box), 8), expected, atol=1e-12)


@pins("DECIMATE-3", "DECIMATE-4")
@pytest.mark.parametrize(("size", "last"), [(10, 16), (30, 32), (50, 64), (16, 16), (256, 256)])
def test_the_chains(size, last):
    levels = halvings(np.zeros((256, 256)), 10)
    assert list(map(len, levels)) == [256, 128, 64, 32, 16]
    assert len(source_level(levels, size)) == last


@pins("DECIMATE-4", "DECIMATE-5")
@given(st.integers(1, 40), st.integers(1, 12), seeds)
def test_the_vector_equals_the_listing(side, size, seed):
    label = np.random.default_rng(seed).uniform(0, 255, (side, side))
    expected = listing.to_vector(listing.decimate(label.tolist(), size))
    vector = to_vector(decimate(halvings(label, size), size))
    np.testing.assert_allclose(vector, expected, atol=1e-14)


@pins("DECIMATE-4")
def test_halving_an_even_side_takes_the_mean_of_each_four():
    assert halve(np.array([[1.0, 2], [3, 10]])).tolist() == [[4]]


@pins("DECIMATE-5")
def test_black_stays_zero_and_light_cancels():
    assert to_vector(np.zeros((2, 2))).tolist() == [0, 0, 0, 0]
    assert to_vector(np.array([[1.0, 2], [0, 4]]) / 16).tolist() == [0.25, 0.5, 0, 1]
