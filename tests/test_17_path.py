import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl import signature
from refimpl.signature.path import as_path, resample
from tests.signature_support import walks
from tests.strategies import refusal
from tests.support import assert_example_holds, listing, pins


@pins("PATH-2", "PATH-3")
def test_worked_example():
    assert_example_holds("17-path")


@pins("PATH-1", "PATH-2", "PATH-3")
@given(walks() | walks(columns=2), st.integers(2, 60))
def test_equals_the_listing(path, points):
    assert listing.is_usable_path(path.tolist())
    assert resample(as_path(path), points).tolist() == listing.resample_path(path.tolist(), points)


@pins("PATH-2", "PATH-3")
@given(walks())
def test_fifty_even_steps_in_time(path):
    times = np.linspace(0, len(path) - 1, 50)
    expected = [np.interp(times, np.arange(len(path)), axis) for axis in path.T]
    assert pytest.approx(np.array(expected)) == signature.measure(path, 1).resampled.T


@pins("PATH-1")
def test_a_missing_z_is_zero():
    assert as_path([[1, 2], [3, 4]]).tolist() == [[1, 2, 0], [3, 4, 0]]


@pins("PATH-4")
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ([], "a path needs 2 or more rows of x, y or x, y, z, not shape (0,)"),
        ([[1, 2, 3]], "... not shape (1, 3)"),
        ([[1, 2, 3, 4], [5, 6, 7, 8]], "... not shape (2, 4)"),
        ([[1, 2], [np.nan, 3]], "the path has a value that is not finite, or past 1e50"),
        ([[1, 2], [1e51, 3]], "... past 1e50"),
        ([[1, 2], [1, 2], [1, 2]], "the fingertip does not move"),
        ([[0, 0], [1e-51, 0]], "... does not move"),
    ],
)
def test_what_has_no_shape_is_refused(path, cause):
    assert not listing.is_usable_path(path)
    with refusal(cause):
        signature.measure(path, 1)
    with refusal(cause):
        signature.features([[[0, 0], [1, 1]], path], 1)


@pins("PATH-4")
@pytest.mark.parametrize("path", ["a.csv", [[1, 2], [3]]])
def test_what_is_not_rows_of_numbers_is_refused(path):
    with refusal("a path must be rows of numbers"):
        as_path(path)


@pins("PATH-2", "PATH-4")
@pytest.mark.parametrize("size", [1 / 1e50, 1e50])
def test_the_smallest_and_the_largest_path_are_allowed(size):
    assert resample(as_path([[0, 0], [size, 0]])).shape == (50, 3)
