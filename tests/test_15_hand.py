from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from refimpl.errors import InputError
from refimpl.files.depth import read_depth
from refimpl.network.random import SplitMix64
from refimpl.signature import LITERAL, Settings, find_hand
from refimpl.signature.hand import (
    Hand,
    fingertip,
    hand_band,
    is_hand_sized,
    nearest_depth,
    touches_edge,
    usual_focal,
    usual_rank,
)
from refimpl.synthetic.depth import Camera, render
from tests.strategies import drawn, refusal
from tests.support import assert_example_holds, listing, pins, real_data

levels = st.sampled_from([0, 600, 1000, 1010, 1079, 1080, 1081, 3000])
frames = arrays(np.uint16, st.tuples(st.integers(1, 12), st.integers(1, 12)), elements=levels)


def scene(top=100, left=150, height=30, width=20):
    """A block at 1 m before a wall. A pixel there is 1000 / 285 = 3.5 mm wide."""
    depth = np.full((240, 320), 3000, np.uint16)
    depth[top : top + height, left : left + width] = 1000
    return depth


def kinect(pose):
    return [read_depth(file) for file in sorted((real_data("kinect2") / pose).glob("*.png"))]


def assert_equals_the_listing(depth, focal):
    hand = find_hand(depth, Settings(focal=focal))
    tip, point = (each and list(each) for each in (hand.tip, hand.point))
    assert (hand.state, hand.length, tip, point) == listing.find_hand(depth.tolist(), focal)


@pins("HAND-2", "HAND-3", "HAND-10")
def test_worked_example():
    assert_example_holds("15-hand")


@pins("HAND-1", "HAND-2", "HAND-3", "HAND-4", "HAND-5", "HAND-6", "HAND-7", "HAND-8", "HAND-10")
@given(frames, st.sampled_from([30.0, 50.0, 90.0]), st.sampled_from(["u2", "i4", "f4", "f8"]))
def test_equals_the_listing(depth, focal, kind):
    assert_equals_the_listing(depth.astype(kind), focal)
    assert_equals_the_listing(np.pad(depth, 1).astype(kind), focal)


@pins("HAND-7", "HAND-8")
@pytest.mark.parametrize("openness", [0, 1])
def test_a_rendered_hand_equals_the_listing(openness):
    depth = render(np.array([0, -60, 600.0]), openness, SplitMix64(1), Camera(160, 120, 142.5))
    assert_equals_the_listing(depth, 142.5)


@pins("HAND-3")
@given(st.integers(0, 999), st.integers(1, 60))
def test_sampling_the_frame_first_does_not_change_the_rank(seed, rank):
    depth = np.random.default_rng(seed).integers(0, 3000, (40, 40))
    assert nearest_depth(depth, rank) == np.sort(depth[depth > 0])[rank - 1]


@pins("HAND-1")
@pytest.mark.parametrize("nothing", [0, -5, np.nan, np.inf])
def test_no_reading_is_never_near(nothing):
    depth = scene().astype(np.float32)
    depth[:90] = nothing
    assert find_hand(depth).tip == (159, 100, 1000)
    assert find_hand(np.full((240, 320), nothing)).state == "none"


@pins("HAND-1")
@pytest.mark.parametrize(
    ("shape", "kind"), [((3, 4, 3), "uint8"), ((0, 4), "uint16"), ((3, 4), "bool")]
)
def test_what_is_not_rows_of_depths_is_refused(shape, kind):
    with refusal(f"expected rows of depths, got {kind} of shape {shape}"):
        find_hand(np.ones(shape, kind))


@pins("HAND-3", "HAND-4", "HAND-5")
def test_the_record_holds_each_step_that_was_reached():
    assert find_hand(0 * scene()) == Hand("none", 285)
    for height, width, state in [(30, 20, "closed"), (2, 150, "open"), (170, 110, "none")]:
        hand = find_hand(scene(60, 100, height, width))
        assert (hand.state, hand.focal, hand.nearest) == (state, 285, 1000)
        assert (hand.band.sum(), len(hand.contour)) == (height * width, 2 * (height + width) - 4)
        assert hand.area == pytest.approx((height - 1) * (width - 1) * (1000 / 285) ** 2)


@pins("HAND-5")
def test_each_edge_of_the_frame_counts():
    touching = [
        [touches_edge(np.array([[x, y]]), np.ones((3, 4))) for x in range(4)] for y in range(3)
    ]
    assert touching == drawn("####", "#..#", "####").tolist()


@pins("HAND-1", "HAND-2", "HAND-3")
@pytest.mark.parametrize("kind", ["u2", "f4"])
def test_the_least_readings_count(kind):
    depth = np.array([[0, 1, 81, 82]], kind)
    assert hand_band(depth, 81).tolist() == [[False, True, True, False]]
    assert [nearest_depth(depth, rank) for rank in (3, 4)] == [82, None]


@pins("HAND-7")
@pytest.mark.parametrize(("x", "median"), [(0, 3), (2, 5)])
def test_the_tips_depth_comes_from_within_the_radius(x, median):
    depth = np.array([[3, 1, 5, 6, 9], [4, 8, 2, 7, 9], [9] * 5])
    assert fingertip(depth, depth > 0, np.array([[x, 0]]), 1) == (x, 0, median)


@pins("HAND-5")
def test_the_limits_of_size_are_hand_sized():
    assert all(is_hand_sized(*each) for each in [(200, False), (2500, True), (30_000, True)])


@pins("HAND-2")
def test_the_band_includes_its_far_end():
    depth = scene()
    depth[130, 150:170], depth[131, 150:170] = 1080, 1081
    assert find_hand(depth).band.sum() == 31 * 20


@pins("HAND-3", "HAND-4")
def test_stray_pixels_in_front_and_above_are_passed_over():
    depth = scene()
    depth[10, 10:130:2] = 800
    assert usual_rank(285) == 61
    assert (find_hand(depth).nearest, find_hand(depth).tip) == (1000, (159, 100, 1000))
    assert find_hand(depth, Settings(rank=1)).state == "none"


@pins("HAND-5")
@pytest.mark.parametrize(
    ("block", "state"),
    [
        ((100, 150, 10, 10), "closed"),
        ((230, 150, 10, 10), "none"),
        ((210, 150, 30, 20), "closed"),
        ((100, 100, 1, 70), "none"),
        ((60, 100, 170, 110), "none"),
        ((0, 0, 240, 320), "none"),
    ],
    ids=["fingertip", "floor", "hand at the edge", "wire", "body", "wall"],
)
def test_only_a_hand_sized_region_is_a_hand(block, state):
    assert find_hand(scene(*block)).state == state


@pins("HAND-6", "HAND-7")
def test_the_tip_is_topmost_not_nearest_and_its_depth_ignores_the_edge():
    depth = scene()
    depth[80:100, 152:157], depth[80, 152:157] = 1020, 1075
    assert find_hand(depth).tip == (154, 80, 1020)


@pins("HAND-8")
@pytest.mark.parametrize(("height", "length", "state"), [(81, 198, "closed"), (82, 200, "open")])
def test_two_hundred_points_are_open(height, length, state):
    hand = find_hand(scene(height=height), Settings(focal=364, scale_length=False))
    assert (hand.length, hand.state) == (length, state)


@pins("HAND-8", "HAND-10")
@pytest.mark.parametrize("camera", [Camera(), Camera(512, 424, 364), Camera(640, 480, 570)])
@pytest.mark.parametrize("distance", [500.0, 1000.0, 2000.0])
def test_pose_and_place_hold_at_any_distance_and_focal_length(camera, distance):
    tip = np.array([-40, -90, distance])
    pointing, palm = (find_hand(render(tip, pose, SplitMix64(2), camera)) for pose in (0, 1))
    assert (pointing.state, palm.state) == ("closed", "open")
    assert pointing.point == pytest.approx(tip, abs=12)


@pins("HAND-9")
def test_the_focal_length_is_assumed_only_for_a_kinects_frame():
    assert [usual_focal(*shape) for shape in [(240, 320), (480, 640), (424, 512)]] == [
        285,
        570,
        364,
    ]
    with pytest.raises(InputError, match="--focal"):
        find_hand(np.ones((480, 848)))


@pins("HAND-10")
def test_pixel_coordinates_on_request():
    assert find_hand(scene(), Settings(coordinates="pixels")).point == (159, 100, 1000)
    assert find_hand(scene()).point == pytest.approx((-500 / 285, -19_500 / 285, 1000))


@pins("HAND-5", "HAND-8")
@pytest.mark.parametrize(
    ("pose", "state"),
    [("palm", "open"), ("finger", "closed"), ("fist", "closed"), ("nobody", "none")],
)
def test_real_poses(pose, state):
    assert {find_hand(frame, Settings(focal=364)).state for frame in kinect(pose)} == {state}


@pins("HAND-6")
def test_the_real_tip_is_on_the_raised_finger():
    for frame in kinect("finger"):
        hand = find_hand(frame)
        x, y, z = hand.tip
        widths = hand.band[y : y + 20, x - 25 : x + 25].sum(axis=1) * z / 364
        assert widths.min() > 0
        assert widths.max() < 30  # millimetres: a finger, not the fist below it


@pins("HAND-2", "HAND-8")
def test_the_literal_readings_fail_on_real_frames():
    assert "open" not in {find_hand(frame, LITERAL).state for frame in kinect("palm")}
    unscaled = replace(Settings(), scale_length=False)
    assert {find_hand(frame, unscaled).state for frame in kinect("finger")} == {"open"}
