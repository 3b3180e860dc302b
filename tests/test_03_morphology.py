import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.errors import InputError
from refimpl.imaging import morphology
from refimpl.imaging.region import surroundings
from tests.strategies import drawn, masks
from tests.support import assert_example_holds, listing, pins


@pins("MORPH-1", "MORPH-4")
def test_worked_example():
    assert_example_holds("03-morphology")


@pins("MORPH-2", "MORPH-3", "MORPH-4")
@pytest.mark.parametrize("name", ["dilate", "erode", "opening", "closing"])
@given(masks, st.sampled_from([1, 3, 5, 7, 15]))
def test_equals_the_listing(name, mask, side):
    expected = getattr(listing, name)(mask.astype(int).tolist(), side)
    assert getattr(morphology, name)(mask, side).tolist() == expected


@pins("MORPH-2")
def test_a_pixel_dilates_to_the_square():
    grown = morphology.dilate(drawn("....", "....", "..#.", "...."), 3)
    assert np.array_equal(grown, drawn("....", ".###", ".###", ".###"))


@pins("MORPH-2")
@pytest.mark.parametrize("side", [0, 2, -1])
def test_a_square_without_a_centre_is_refused(side):
    with pytest.raises(InputError, match="odd"):
        morphology.erode(drawn("#"), side)


@pins("MORPH-3")
def test_the_frame_does_not_erode():
    assert np.array_equal(morphology.erode(drawn("###.", "###."), 3), drawn("##..", "##.."))


@pins("MORPH-4")
def test_only_the_surroundings_of_the_foreground_are_worked_on():
    mask = np.zeros((9, 12), bool)
    mask[0, 5] = mask[3, 7] = True
    assert surroundings(mask, 2) == (slice(0, 6), slice(3, 10))
