from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refimpl import signature
from refimpl.errors import InputError
from refimpl.network.acceptance import Verdict
from refimpl.network.metrics import Rate, equal_error_rate
from refimpl.network.random import SplitMix64
from refimpl.signature.alignment import turns, warp, warping_path
from refimpl.signature.decision import judge
from refimpl.signature.match import Enrolment, compare, limits_of, shortlist
from refimpl.signature.outline import moving_frames, outline_of
from refimpl.signature.path import resample
from refimpl.synthetic.signatures import forge, sign, turned, writer_of
from tests.signature_support import (
    DIGITS,
    UNTRAINED,
    air_digits,
    few,
    study,
    trained,
    walks,
)
from tests.support import assert_example_holds, listing, pins

GENUINE = list(zip(study(0).test.labels, study(0).test.paths, strict=True))[:120:4]
ZI = GENUINE[-1][1]


@cache
def five_of_each():
    return signature.train(*few(5), UNTRAINED)


def near(expected):
    return pytest.approx(np.array(expected), abs=1e-9)


def listed(paths):
    return [listing.outline_of(path.tolist()) for path in paths]


def match(path, others):
    mine, theirs = outline_of(path), [outline_of(other) for other in others]
    shapes, paces = np.array([each.shape for each in theirs]), np.array([e.pace for e in theirs])
    return compare(mine.shape, mine.pace, Enrolment(np.zeros(len(others), int), shapes, paces))


@pins("MATCH-1", "MATCH-4", "MATCH-5")
def test_worked_example():
    assert_example_holds("22-signature-match")


@pins("MATCH-1", "MATCH-2", "MATCH-3")
@given(walks())
def test_the_outline_equals_the_listing(path):
    [(shape, pace)] = listed([path])
    assert outline_of(path).shape == near(shape)
    assert outline_of(path).pace == near(pace)


@pins("MATCH-4", "MATCH-5", "MATCH-6", "MATCH-7")
@settings(max_examples=15)
@given(walks(), st.lists(walks(), min_size=1, max_size=5))
def test_the_distances_equal_the_listing(path, others):
    expected = listing.label_distances(*listed([path])[0], listed(others))
    assert match(path, others).distances[0] == near(expected)


@pins("MATCH-5", "MATCH-6", "MATCH-7")
def test_a_long_list_and_its_warping_path_equal_the_listing():
    *others, path = few(41, ["scribble"])[0]
    [(shape, pace)], samples, found = listed([path]), listed(others), match(path, others)
    assert found.distances[0] == near(listing.label_distances(shape, pace, samples))
    closest = samples[found.sample][0]
    laid = listing.turn_shape(shape, listing.best_turn(shape, closest))
    assert found.turned == near(laid)
    assert np.reshape(shape, (-1, 3)) @ found.rotation.T == near(np.reshape(laid, (-1, 3)))
    assert (len(found.neighbours), found.neighbours[0]) == (2, found.sample)
    assert found.warping.tolist() == listing.warping_path(laid, closest)


@pins("MATCH-5")
@pytest.mark.parametrize("lag", [-20, -3, 3, 20])
def test_a_lagging_shape_is_warped_as_in_the_listing(lag):
    shape = np.random.default_rng(0).normal(0, 0.2, (48, 6))
    other = shape[np.clip(np.arange(48) - lag, 0, 47)] + 0.01
    totals = warp(shape[None], other[None])[:, :, 0]
    assert (totals[0, 0], np.isfinite(totals[1, 1:]).sum()) == (0, 17)
    assert warping_path(shape, other, totals).tolist() == listing.warping_path(shape, other)


@pins("MATCH-6")
def test_the_shortlist_takes_the_earlier_of_equal_labels():
    rough = np.tile([1.0, 1, 0, 1], 20)  # two samples a label: every second label has a 0
    owners = np.arange(80) // 2
    assert owners[shortlist(rough, owners)].tolist() == np.repeat(range(1, 20, 2), 2).tolist()


@pins("MATCH-6")
def test_only_ten_labels_contend():
    *others, path = few(5, ["zi"])[0] + few(56, ["scribble"])[0]
    model = signature.train(others, [f"{k // 5:02}" for k in range(60)], UNTRAINED)
    enrolled = [listed(others[start : start + 5]) for start in range(0, 60, 5)]
    distances = signature.classify(model, path).match.distances
    assert distances == near(listing.match_distances(*listed([path])[0], enrolled))
    left_out, _ = np.flatnonzero(np.isinf(distances[:, 0]))
    verdict = signature.verify(model, model.labels[left_out], path)
    assert (verdict.accepted, verdict.confidence) == (False, 0)
    assert "10 other labels are closer" in verdict.reason


@pins("MATCH-8", "MATCH-9", "MATCH-10")
def test_limits_and_verdicts_equal_the_listing():
    paths, labels = few(6, ("leaf", "scribble", "zi"))
    model = signature.train(paths, labels, replace(UNTRAINED, reject=None))
    enrolled = [listed(paths[start : start + 6]) for start in (0, 6, 12)]
    limits = [listing.label_limits(samples, False) for samples in enrolled]
    assert model.limits == near(limits)
    for path in (paths[0], ZI, ZI[::-1], forge(study(0).writers["zi"], SplitMix64(0))):
        accepted, confidence, _ = listing.verify_signature(path.tolist(), 2, enrolled, limits)
        verdict, result = signature.verify(model, "zi", path), signature.classify(model, path)
        assert (verdict.accepted, verdict.confidence) == (accepted, pytest.approx(confidence))
        winner = model.labels.index(result.label)
        accepted, _, nearest = listing.confirm_signature(path.tolist(), winner, enrolled, limits)
        assert (result.verdict.accepted, result.nearest) == (accepted, model.labels[nearest])


@pins("MATCH-1", "MATCH-3")
def test_an_even_stroke_has_even_times_and_no_pace_however_far_off():
    line = np.outer(np.arange(11.0), [1, 2, 2])
    outline = outline_of(line)
    assert (outline_of(line + 2.0**50).shape == outline.shape).all()
    assert (outline.times, outline.pace) == (near(np.linspace(0, 10, 48)), near([0] * 48))


@pins("MATCH-1")
def test_a_frame_just_a_stride_away_is_not_kept():
    assert moving_frames(np.outer([50, 53, 54, 150], [1.0, 0, 0])).tolist() == [0, 2, 3]


@pins("MATCH-2")
@given(walks(), st.floats(-1e3, 1e3), st.floats(-30, 30))
def test_shift_and_size_change_nothing(path, shift, power):
    moved = outline_of((path + shift) * 10**power)
    assert moved.shape == pytest.approx(outline_of(path).shape, abs=1e-6)


@pins("MATCH-1", "MATCH-3")
def test_a_trembling_pause_or_a_faster_camera_is_still_accepted():
    pause = ZI[0] + np.random.default_rng(0).normal(0, 1, (15, 3))
    assert signature.verify(trained(), "zi", np.vstack([pause, ZI]))
    assert signature.verify(trained(), "zi", resample(ZI, 4 * len(ZI)))


@pins("MATCH-4")
@pytest.mark.parametrize("axis", range(3))
def test_a_turn_of_thirty_degrees_is_undone_and_one_of_ninety_is_not(axis):
    for degrees in (30, -30):
        for label, path in GENUINE[::5]:
            assert signature.verify(trained(), label, turned(path, axis, degrees))
    [rotation] = turns(outline_of(turned(ZI, axis, 90)).shape, outline_of(ZI).shape[None])
    assert np.degrees(np.arccos((np.trace(rotation) - 1) / 2)) == pytest.approx(45)


@pins("MATCH-5", "MATCH-9")
def test_genuine_signatures_pass_and_backward_ones_do_not():
    assert sum(signature.verify(trained(), *claim).accepted for claim in GENUINE) >= 29
    for label, path in GENUINE:
        verdict = signature.verify(trained(), label, path[::-1])
        assert not verdict
        assert "shape" in verdict.reason


@pins("MATCH-3", "MATCH-9")
def test_the_right_shape_with_another_writers_timing_is_told_apart():
    random = SplitMix64(1)
    forged = [
        signature.verify(trained(), label, forge(study(0).writers[label], random))
        for label, _ in GENUINE * 2
    ]
    genuine = [signature.verify(trained(), *claim).confidence for claim in GENUINE]
    assert equal_error_rate(genuine, [verdict.confidence for verdict in forged]) <= 0.03
    assert sum("timing is not" in verdict.reason for verdict in forged) >= 54


@pins("MATCH-8")
@pytest.mark.parametrize(("count", "place"), [(5, 3), (21, 19)])
def test_the_spread_is_the_distance_nineteen_twentieths_of_the_way_up(count, place):
    # Equal shapes, and paces of k²: a sample's neighbours are the first two of the others.
    paces = np.outer(np.arange(count) ** 2, np.ones(48))
    enrolment = Enrolment(np.zeros(count, int), np.array([outline_of(ZI).shape] * count), paces)
    expected = 1.3 * np.array([0.02, place**2 - 0.5]) * count / (count + 1)
    assert limits_of(enrolment, 0, UNTRAINED) == near(expected)


@pins("MATCH-8")
def test_fewer_samples_lower_the_ceiling():
    loose = [
        signature.train(*few(n, ["scribble"]), replace(UNTRAINED, reject=None)) for n in (5, 9)
    ]
    assert [model.limits[0, 0] for model in loose] == pytest.approx([0.36 * 5 / 6, 0.36 * 9 / 10])


@pins("MATCH-8", "MATCH-9")
def test_four_samples_are_too_few_until_a_fifth_is_added():
    paths, labels = few(5, ["zi"])
    model = signature.train(paths[:4], labels[:4], UNTRAINED)
    assert "4 of the 5" in signature.verify(model, "zi", paths[0]).reason
    assert not signature.verify(model, "zi", paths[0])
    assert signature.verify(signature.add(model, paths[4:], labels[4:]), "zi", paths[0])


@pins("MATCH-9")
def test_the_false_class_is_never_accepted_and_an_unknown_one_is_an_error():
    enrolled = study(0).train.paths[-1]
    verdict = signature.verify(trained(), "scribble", enrolled)
    assert (verdict.accepted, verdict.confidence) == (False, 0)
    assert not signature.classify(trained(), enrolled).verdict
    with pytest.raises(InputError, match="no label 'sun'"):
        signature.verify(trained(), "sun", enrolled)


@pins("MATCH-9")
def test_two_writers_of_one_shape_are_each_accepted_as_themselves_only():
    random = SplitMix64(3)
    first = study(0).writers["sky"]
    people = {"a": first, "b": replace(first, rhythm=writer_of(first.knots, random).rhythm)}
    labels = ["a", "b"] * 20
    model = signature.train([sign(people[label], random) for label in labels], labels, UNTRAINED)
    result = signature.evaluate(model, [sign(people[label], random) for label in labels], labels)
    assert result.verification.frr.count <= 3
    assert result.misattributed.count == 0


@pins("MATCH-9")
def test_a_claim_within_its_limits_yields_to_a_nearer_and_surer_label():
    lax = replace(trained(), limits=np.full((5, 2), 9.0))
    assert signature.verify(lax, "sky", ZI).reason == "the path is closer to zi"


@pins("MATCH-9")
@pytest.mark.parametrize(
    ("zi", "leaf", "confidence", "reason"),
    [
        ((1, 2), (9, 9), 0.5, "shape and timing match the enrolled samples"),
        ((1, 2), (0.5, 2), 0.5, "shape and timing match the enrolled samples"),
        ((1, 2), (0.5, 1), 0.5, "the path is closer to leaf"),
        ((3, 6), (9, 9), 0.25, "the shape is not zi's (distance 3.000, limit 1.000)"),
        ((1, 6), (9, 9), 0.25, "the timing is not zi's (distance 6.000, limit 2.000)"),
    ],
)
def test_verdicts_by_hand(zi, leaf, confidence, reason):
    model = replace(five_of_each(), limits=np.array([[1.0, 2], [1, 2]]))
    found = SimpleNamespace(distances=np.array([leaf, zi]), nearest=int(zi < leaf))
    assert judge(model, found, 1) == Verdict("match" in reason, confidence, reason)


@pins("MATCH-11")
def test_with_one_label_there_is_no_other_to_be_taken_for():
    paths, labels = few(5, ["zi"])
    result = signature.evaluate(signature.train(paths, labels, UNTRAINED), paths[:1], ["zi"])
    assert (result.verification.frr, result.misattributed) == (Rate(0, 1), Rate(0, 1))


@pins("MATCH-10")
def test_the_networks_label_is_confirmed_when_it_is_the_nearest():
    result = signature.classify(trained(), ZI)
    assert (result.label, result.nearest, result.verdict.accepted) == ("zi", "zi", True)


@pins("MATCH-7")
def test_the_nearest_label_is_the_nearest_in_shape_not_in_rhythm():
    own, other = outline_of(ZI), outline_of(ZI[::-1])
    shapes, paces = np.array([other.shape, own.shape]), np.array([own.pace, other.pace])
    assert compare(own.shape, own.pace, Enrolment(np.arange(2), shapes, paces)).nearest == 1


@pins("MATCH-10")
def test_the_networks_label_is_refused_when_another_is_nearer():
    hidden, output = trained().network
    always_leaf = replace(output, biases=output.biases + np.array([99, -99, -99, -99, -99]))
    limits = np.array([[9.0, 9.0]] + [[0.01, 0.01]] * 4)
    model = replace(trained(), network=(hidden, always_leaf), limits=limits)
    result = signature.classify(model, ZI)
    assert signature.verify(model, "leaf", ZI)
    assert (result.label, result.nearest) == ("leaf", "zi")
    confidence = signature.verify(model, "leaf", ZI).confidence
    assert result.verdict == Verdict(False, confidence, "the path is closer to zi")
    assert result.outline.shape == near(listed([ZI])[0][0])


@pins("MATCH-11")
def test_unknown_labels_and_scribbles_are_impostors_under_any_label():
    paths = [ZI, ZI, ZI, ZI[::-1], *study(0).test.paths[120:]]
    result = signature.evaluate(trained(), paths, ["zi", "sky", "?", "?", *["scribble"] * 30])
    assert (result.verification.far, result.verification.frr) == (Rate(1, 32), Rate(1, 2))
    assert (result.misattributed, result.correct.total) == (Rate(1, 2), 32)


@pins("MATCH-7")
def test_nearest_on_ten_real_digits():
    model = signature.train(*air_digits("train"), UNTRAINED)
    assert signature.evaluate(model, *air_digits("test")).nearest.value >= 0.98


@pins("MATCH-8", "MATCH-11")
@pytest.mark.parametrize(("count", "most_refused"), [(None, 0.1), (5, 0.8)])
def test_five_real_digits_against_the_other_five(count, most_refused):
    model = signature.train(*air_digits("train", DIGITS[5:], count), UNTRAINED)
    rates = signature.evaluate(model, *air_digits("test")).verification
    assert rates.far.value <= 0.05
    assert rates.frr.value <= most_refused
