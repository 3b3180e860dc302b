import tracemalloc
from itertools import repeat

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl import signature
from refimpl.network.random import SplitMix64
from refimpl.signature import LITERAL, Settings, StrokeCutter
from refimpl.signature.strokes import Sighting, cut, steady_part
from refimpl.synthetic.depth import sequence
from tests.signature_support import study
from tests.support import assert_example_holds, listing, pins

POSES = {"O": ("open", 250.0), "h": ("closed", 170.0), "c": ("closed", 120.0)}
runs = st.tuples(st.sampled_from("Ohcc."), st.integers(1, 17))
scripts = st.lists(runs, max_size=12).map(lambda each: "".join(pose * n for pose, n in each))


def hands(script):
    """O is open, h half open, c closed and a dot no hand. The tip's x is the frame's number."""
    return [
        Sighting(*POSES[pose], (frame, frame % 3, 900)) if pose in POSES else Sighting()
        for frame, pose in enumerate(script)
    ]


def cuts(script, **changes):
    return [(s.first, s.last, s.ending) for s in cut(hands(script), Settings(**changes))]


@pins("STROKE-1", "STROKE-4", "STROKE-5")
def test_worked_example():
    assert_example_holds("16-strokes")


@pins("STROKE-1", "STROKE-2", "STROKE-3", "STROKE-4", "STROKE-5", "STROKE-6")
@given(scripts)
def test_equals_the_listing(script):
    expected = listing.cut_strokes(hands(script))
    assert cuts(script) == [(first, last, ending) for first, last, _, ending in expected]
    for stroke, (_, _, path, _) in zip(cut(hands(script)), expected, strict=True):
        assert stroke.path == pytest.approx(np.array(path))


@pins("STROKE-1", "STROKE-2")
def test_a_signature_arrives_with_the_third_open_frame():
    cutter = StrokeCutter()
    answers = [cutter.push(hand) for hand in hands("O" + "c" * 12 + "OOOO")]
    assert [frame for frame, stroke in enumerate(answers) if stroke] == [15]
    assert cutter.finish() is None


@pins("STROKE-2")
def test_flicker_neither_splits_nor_starts_a_signature():
    script = "OcO" + "c" * 10 + "OO" + "c" * 10 + "OOO"
    assert cuts(script) == [(3, 24, "opened")]
    assert cuts("cccO" + "c" * 10) == [(0, 13, "unfinished")]
    assert [(each.first, each.last) for each in cut(hands(script), LITERAL)] == [(3, 12), (15, 24)]


@pins("STROKE-3")
def test_the_other_endings():
    assert cuts("c" * 10 + "." * 14 + "c" * 10) == [(0, 33, "unfinished")]
    assert cuts("c" * 10 + "." * 15 + "c" * 10) == [(0, 9, "lost"), (25, 34, "unfinished")]
    assert cuts("c" * 3610) == [(0, 3599, "too long"), (3600, 3609, "unfinished")]


@pins("STROKE-3")
def test_an_hour_of_frames_needs_no_more_memory_than_two_minutes():
    def peak(frames):
        tracemalloc.start()
        sum(1 for _ in cut(repeat(hands("c")[0], frames)))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(108_000) < 1.5 * peak(3600)


@pins("STROKE-4")
def test_half_open_frames_are_trimmed_from_the_ends_only():
    script = "hh" + "c" * 10 + "h" + "c" * 10 + "hhh"
    assert cuts(script) == [(2, 22, "unfinished")]
    assert cuts(script, trim=0) == [(0, 25, "unfinished")]
    assert cuts("c" * 30 + "h" * 14) == [(0, 33, "unfinished")]
    assert steady_part(np.array([11.0, 10, 10, 10, 11.1]), 9) == slice(0, 4)


@pins("STROKE-4")
def test_a_stroke_keeps_its_untrimmed_frames():
    [stroke] = cut(hands("Oh" + "c" * 10))
    assert (stroke.frames.tolist(), stroke.lengths.tolist()) == (
        [*range(1, 12)],
        [170] + [120] * 10,
    )
    assert stroke.points[:2].tolist() == [[1, 1, 900], [2, 2, 900]]


@pins("STROKE-1", "STROKE-6")
def test_tracking_and_recording_use_the_settings():
    frames = [np.pad(np.full((2, 2), 900), ((1, 3), (x, 6 - x))) for x in (1, 4)]
    [tracked], [recorded] = (
        signature.track(frames, LITERAL),
        signature.record(frames, LITERAL).strokes,
    )
    assert tracked.path.tolist() == recorded.path.tolist() == [[1, 1, 900], [4, 1, 900]]


@pins("STROKE-5")
def test_gaps_keep_the_timing():
    [stroke] = cut(hands("ccccc...cOcccccc"))
    assert stroke.path[:, 0] == pytest.approx(np.arange(16))


@pins("STROKE-6")
def test_a_twitch_or_a_still_finger_is_no_signature():
    assert cuts("c" * 9 + "OOO") == []
    assert list(cut(hands("c") * 30)) == []


@pins("STROKE-1", "STROKE-4")
def test_rendered_frames_give_back_the_path_without_the_jump():
    path = study(0).test.paths[-31]
    recording = signature.record(sequence([path], SplitMix64(0)))
    [stroke] = recording.strokes
    [untrimmed] = cut(recording.sightings, Settings(trim=0))
    misses = [np.linalg.norm(each.path[-1] - path[-1]) for each in (stroke, untrimmed)]
    assert abs(len(stroke.path) - len(path)) <= 2
    assert misses[0] < min(8, misses[1])
