import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from refimpl.imaging.resample import aligned_ends, interpolate, pixel_centres, resize
from tests.strategies import grays
from tests.support import assert_example_holds, listing, pins

counts = st.integers(1, 40)


@pins("INTERP-1", "INTERP-3", "INTERP-4")
def test_worked_example():
    assert_example_holds("05-interpolation")


@pins("INTERP-1", "INTERP-2")
@given(st.lists(st.floats(-1e3, 1e3), min_size=1), st.lists(st.floats(-2, 12), min_size=1))
def test_equals_the_listing_and_numpy(values, positions):
    result = interpolate(np.array(values), np.array(positions))
    assert result.tolist() == listing.interpolate(values, positions)
    np.testing.assert_allclose(result, np.interp(positions, range(len(values)), values), atol=1e-11)


@pins("INTERP-1")
def test_any_axis_can_be_interpolated():
    cube, halfway = np.arange(8.0).reshape(2, 2, 2), np.array([0.5, 1.0])
    for axis in (0, 1, 2, -1):
        expected = np.stack([cube.mean(axis), cube.take(1, axis)], axis)
        assert np.array_equal(interpolate(cube, halfway, axis), expected)


@pins("INTERP-3", "INTERP-4")
@given(counts, counts)
def test_positions_equal_the_listing(source, target):
    assert pixel_centres(source, target).tolist() == listing.pixel_centres(source, target)
    assert aligned_ends(source, target).tolist() == listing.aligned_ends(source, target)


@pins("INTERP-4")
def test_a_path_keeps_its_ends_exactly():
    assert aligned_ends(143, 50)[[0, -1]].tolist() == [0, 142]


@pins("INTERP-5")
@given(grays, st.integers(1, 16))
def test_resize_equals_the_listing(gray, side):
    np.testing.assert_allclose(resize(gray, side), listing.resize(gray.tolist(), side), atol=1e-12)
