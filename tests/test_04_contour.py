import pytest
from hypothesis import given, settings

from refimpl.imaging.contour import Box, bounding_box, longest_contour, outer_contours, probe_order
from tests.strategies import drawn, masks
from tests.support import assert_example_holds, listing, pins


def contours_of(*rows):
    return [contour.tolist() for contour in outer_contours(drawn(*rows))]


@pins("CONTOUR-4", "CONTOUR-6")
def test_worked_example():
    assert_example_holds("04-contour")


@pins("CONTOUR-1", "CONTOUR-2", "CONTOUR-3", "CONTOUR-4", "CONTOUR-5", "CONTOUR-6")
@settings(max_examples=300)
@given(masks)
def test_equals_the_listing(mask):
    rows = mask.astype(int).tolist()
    assert [each.tolist() for each in outer_contours(mask)] == listing.outer_contours(rows)
    if mask.any():
        longest = longest_contour(mask)
        assert longest.tolist() == listing.longest_contour(rows)
        assert list(bounding_box(longest)) == listing.bounding_box(longest.tolist())


@pins("CONTOUR-2")
def test_a_hole_has_no_contour_but_its_island_has():
    ring, island = contours_of("#####", "#...#", "#.#.#", "#...#", "#####")
    assert (len(ring), island) == (16, [[2, 2]])


@pins("CONTOUR-2")
def test_a_peak_inside_a_hole_starts_nothing():
    assert list(map(len, contours_of("#####", "#...#", "#.#.#", "#####"))) == [14]


@pins("CONTOUR-3")
def test_the_walk_goes_down_first():
    assert contours_of("##", "##") == [[[0, 0], [0, 1], [1, 1], [1, 0]]]


@pins("CONTOUR-3")
@pytest.mark.parametrize(("arrival", "first"), [(0, 7), (1, 7), (6, 5), (7, 5)])
def test_probes_start_on_the_right_hand(arrival, first):
    assert probe_order(arrival) == [(first + turn) % 8 for turn in range(8)]


@pins("CONTOUR-4")
def test_a_thin_line_is_walked_out_and_back():
    assert contours_of("###") == [[[0, 0], [1, 0], [2, 0], [1, 0]]]
    assert contours_of("##") == [[[0, 0], [1, 0]]]


@pins("CONTOUR-5", "CONTOUR-6")
def test_length_beats_area_and_the_first_of_equals_wins():
    mask = drawn("###.######", "###.......", "###.######")
    assert bounding_box(longest_contour(mask)) == Box(x=4, y=0, width=6, height=1)


@pins("CONTOUR-5")
def test_an_empty_mask_has_no_longest_contour():
    assert longest_contour(drawn("..", "..")) is None
