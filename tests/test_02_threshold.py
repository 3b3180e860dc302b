import numpy as np
import pytest
from hypothesis import given

from refimpl.imaging.threshold import above, against_backdrop, backdrop, grain, otsu
from tests.strategies import grays
from tests.support import assert_example_holds, listing, pins


def scene(behind, thing):
    gray = np.full((20, 30), behind, np.uint8)
    gray[5:15, 10:20] = thing
    return gray


@pins("THRESHOLD-3", "THRESHOLD-6")
def test_worked_example():
    assert_example_holds("02-threshold")


@pins("THRESHOLD-1", "THRESHOLD-2")
def test_a_level_equal_to_the_threshold_is_background():
    assert above(np.array([[126, 127, 128]], np.uint8), 127).mask.tolist() == [[0, 0, 1]]


@pins("THRESHOLD-3", "THRESHOLD-4", "THRESHOLD-5")
@given(grays)
def test_equals_the_listing(gray):
    binary = against_backdrop(gray)
    assert binary.levels.dtype == np.int16
    assert binary.levels.tolist() == listing.backdrop_levels(gray.tolist())
    assert (binary.threshold, binary.mask.tolist()) == listing.against_backdrop(gray.tolist())


@pins("THRESHOLD-3")
@pytest.mark.parametrize(
    ("behind", "thing", "threshold", "pixels"),
    [(0, 255, 31, 100), (240, 40, 25, 100), (25, 42, 16, 100), (25, 41, 16, 0), (25, 8, 16, 100)],
)
def test_dark_and_light_objects_stand_out(behind, thing, threshold, pixels):
    binary = against_backdrop(scene(behind, thing))
    assert (binary.threshold, binary.mask.sum()) == (threshold, pixels)


@pins("THRESHOLD-4")
def test_the_plane_is_found_though_the_object_touches_the_border():
    y, x = np.mgrid[:20, :30]
    plane = 90 + 2 * x - 3 * y
    gray = plane.astype(np.uint8)
    gray[:, 12:18] = 255
    across, down = backdrop(gray)
    assert np.array_equal(across + down[:, None], plane)
    assert across.dtype == down.dtype == np.int16


@pins("THRESHOLD-5")
def test_noise_clipped_at_black_still_raises_the_threshold():
    noise = np.random.default_rng(0).normal(0, 10, (200, 200))
    gray = np.clip(noise, 0, 255).astype(np.uint8)
    assert grain(gray) >= 7
    assert against_backdrop(gray).mask.mean() < 0.002


@pins("THRESHOLD-6")
@given(grays)
def test_otsu_equals_the_listing(gray):
    assert otsu(gray) == listing.otsu(gray.tolist())


@pins("THRESHOLD-6")
@pytest.mark.parametrize(
    ("levels", "threshold"), [([0, 100, 200], 0), ([7, 7], 255), ([254, 255], 254), ([0, 1], 0)]
)
def test_otsu_ties_and_flat_images(levels, threshold):
    assert otsu(np.array([levels], np.uint8)) == threshold
