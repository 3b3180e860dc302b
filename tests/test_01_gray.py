import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from refimpl.errors import InputError
from refimpl.imaging.gray import to_gray
from tests.support import assert_example_holds, listing, pins

photographs = arrays(np.uint8, st.tuples(st.integers(1, 6), st.integers(1, 6), st.just(3)))


@pins("GRAY-2")
def test_worked_example():
    assert_example_holds("01-gray")


@pins("GRAY-1", "GRAY-2")
@given(photographs)
def test_equals_the_listing(image):
    assert to_gray(image).tolist() == listing.to_gray(image.tolist())


@pins("GRAY-2")
def test_every_colour_follows_the_formula():
    green, blue = np.mgrid[:256, :256]
    for red in range(256):
        image = np.dstack([np.full_like(green, red), green, blue]).astype(np.uint8)
        assert np.array_equal(to_gray(image), (299 * red + 587 * green + 114 * blue + 500) // 1000)


@pins("GRAY-1")
def test_gray_is_used_as_it_is():
    assert to_gray(np.array([[0, 7, 255]], np.uint8)).tolist() == [[0, 7, 255]]


@pins("GRAY-3")
@pytest.mark.parametrize(
    ("shape", "kind"),
    [((0, 3), "u1"), ((4,), "u1"), ((2, 2, 4), "u1"), ((2, 2), "u2"), ((2, 2, 3), "f8")],
)
def test_other_images_are_refused(shape, kind):
    with pytest.raises(InputError, match="8-bit"):
        to_gray(np.zeros(shape, kind))
