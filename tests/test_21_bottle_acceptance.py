from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refimpl import bottle
from refimpl.bottle.appearance import appearance_of, detail_of, thumbnail
from refimpl.bottle.closeness import Sample, distances, limits_from, limits_of
from refimpl.bottle.decision import look_alikes
from refimpl.bottle.sliding import ink, mismatches, turns
from refimpl.errors import InputError
from refimpl.imaging.gray import to_gray
from refimpl.imaging.resample import resize
from refimpl.network.metrics import Rate
from refimpl.synthetic.bottles import photograph
from tests.bottle_support import BRANDS, KINDS, SMALL, TINY, block, model_of, photographs
from tests.strategies import refusal, seeds
from tests.support import assert_example_holds, listing, pins

DOSES = KINDS[1:4]


def as_tuple(sample):
    return sample.hidden.tolist(), sample.colour.ravel().tolist(), sample.detail.tolist()


def sample_of(result):
    return Sample.of(result.response.joined, result.appearance)


def unseen(kind):
    return photographs((kind,), "test")[0]


@pins("ADMIT-6", "ADMIT-7", "ADMIT-8", "ADMIT-9")
def test_worked_example():
    assert_example_holds("21-bottle-acceptance")


@pins("ADMIT-2")
@settings(max_examples=5)
@given(seeds)
def test_the_thumbnail_equals_the_listing(seed):
    pixels = np.random.default_rng(seed).integers(0, 256, (7, 90, 3), np.uint8)
    np.testing.assert_allclose(thumbnail(pixels).ravel(), listing.thumbnail(pixels.tolist()))
    np.testing.assert_allclose(thumbnail(pixels[..., 0]), thumbnail(pixels[..., [0, 0, 0]]))


@pins("ADMIT-3")
def test_the_detail_equals_the_listing():
    label = bottle.extract(unseen(KINDS[0])[0]).levels[1].copy()
    label[:40, :40], label[20, 20] = 0, 1e4  # a lone glint, to reach the clamp
    label[88:, 44:84], label[107:110, 63:66] = 1e3, 0  # and a lone dot
    detail = detail_of(label)
    assert detail.tolist() == listing.detail_of(label.tolist())
    assert (detail.min(), detail.max()) == (-127, 127)


@pins("ADMIT-3")
def test_the_detail_comes_from_the_whole_label_however_small():
    features = bottle.extract(block(2, 2), TINY)
    detail = appearance_of(block(2, 2), features).detail
    assert np.array_equal(detail, detail_of(resize(features.levels[0], 128)))


@pins("ADMIT-2", "ADMIT-3")
def test_black_has_no_colour_or_detail():
    assert not thumbnail(np.zeros((3, 3), np.uint8)).any()
    assert not detail_of(np.zeros((128, 128))).any()


@pins("ADMIT-1", "ADMIT-4", "ADMIT-5")
def test_the_distances_equal_the_listing():
    model = model_of(BRANDS)
    result = bottle.classify(model, unseen(KINDS[0])[2])
    views = model.views_of(model.labels.index(result.label))
    lists = [as_tuple(views[i]) for i in range(7)]
    expected = listing.view_distances(as_tuple(sample_of(result)), lists, 10)
    np.testing.assert_allclose(result.distances, expected, rtol=1e-12)


@pins("ADMIT-4")
@settings(max_examples=4)
@given(seeds)
def test_the_choice_of_views_equals_the_listing(seed):
    detail, *views = np.random.default_rng(seed).integers(-127, 128, (7, 128, 128), np.int8)
    expected = listing.detail_distance(detail.tolist(), [view.tolist() for view in views], 1)
    assert mismatches(detail, np.array(views), 1).max() == pytest.approx(expected, rel=1e-12)


@pins("ADMIT-4")
def test_ink_equals_the_listing():
    one, other = np.random.default_rng(0).integers(-127, 128, (2, 128, 128), np.int8)
    expected = listing.ink_difference(one.tolist(), other.tolist())
    assert np.square(ink(one) - ink(other)).sum() == expected


@pins("ADMIT-4")
@pytest.mark.parametrize(("place", "fits"), [(1, True), (3, True), (5, True), (7, False)])
def test_of_equally_inked_views_the_first_three_are_taken(place, fits):
    detail = np.ones((128, 128), np.int8)
    views = np.array([0 * detail, -detail] * 20)
    views[place] = detail
    assert (mismatches(detail, views, 1).max() == 0) == fits


@pins("ADMIT-5")
@pytest.mark.parametrize(
    ("down", "across", "fits"),
    [
        (1, 10, True),
        (-1, -10, True),
        (2, 0, False),
        (-2, 0, False),
        (0, 11, False),
        (0, -11, False),
    ],
)
def test_how_far_a_patch_may_slide(down, across, fits):
    view = np.pad(np.random.default_rng(0).integers(-99, 99, (64, 64), np.int8), 32)
    errors = mismatches(np.roll(view, (down, across), (0, 1)), view[None])
    assert (errors.shape, errors.max() == 0) == ((19, 13), fits)


@pins("ADMIT-5")
def test_the_slide_can_be_widened():
    view = np.pad(np.random.default_rng(0).integers(-99, 99, (64, 64), np.int8), 32)
    sample = Sample(np.ones(1), np.ones(1), np.roll(view, 20, 1))
    assert not distances(sample, Sample(np.ones((1, 1)), np.ones((1, 1)), view[None]), 20).any()


@pins("ADMIT-6")
@pytest.mark.parametrize("count", [4, 5, 7])
@pytest.mark.parametrize("spread", [0, 0.03, 0.1, 9])
def test_the_limits_equal_the_listing(count, spread):
    random, real = np.random.default_rng(0), model_of(BRANDS).views_of(0)
    detail = {0: np.zeros_like(real.detail), 9: random.integers(-127, 127, (7, 128, 128), np.int8)}
    coarse = spread * random.normal(size=(2, 7, 50))
    views = Sample(*coarse, detail.get(spread, real.detail))[range(count)]
    left_out = [distances(views[i], views[np.arange(count) != i], 20) for i in range(count)]
    expected = listing.kind_limits(left_out, turns(views.detail))
    np.testing.assert_allclose(limits_of(views, 2), 2 * np.array(expected))


@pins("ADMIT-6", "ADMIT-7")
@given(seeds, st.integers(4, 8))
def test_the_limits_across_gaps_equal_the_listing(seed, count):
    random = np.random.default_rng(seed)
    left_out, turned = random.random((count, 3)) * [0.1, 0.3, 1], random.integers(9, 13, count)
    np.testing.assert_allclose(limits_from(left_out, turned), listing.kind_limits(left_out, turned))


@pins("ADMIT-7")
@given(seeds, st.integers(2, 6), st.sampled_from([1, 2, 127]))
def test_the_turns_equal_the_listing(seed, count, largest):
    random = np.random.default_rng(seed)
    details = random.integers(-largest, largest + 1, (count, 8, 8), np.int8)
    details[:, random.integers(1, 9) :] = 0  # few values make ties
    assert turns(details).tolist() == listing.view_turns(details.tolist())


@pins("ADMIT-7")
@pytest.mark.parametrize(("other_print", "turn"), [(0, 2), (1, 0)])
def test_a_quarter_of_the_print_must_be_found_again(other_print, turn):
    details = np.zeros((2, 4, 4), np.int8)
    details[0, 0], details[0, 1, 0], details[0, 2, 0] = (1, 0, -1, 0), 1, 1
    details[0, 3, 0] = other_print
    details[1] = -details[0]
    assert turns(details).tolist() == [turn, turn]


@pins("ADMIT-7", "ADMIT-10")
@pytest.mark.parametrize("gap", [10, 30, 72])
def test_views_far_apart_do_not_let_another_dose_in(gap):
    kinds, angles = (KINDS[0], KINDS[2]), gap * np.arange(-2, 3)
    images = [photograph(kind, angle, n) for kind in kinds for n, angle in enumerate(angles)]
    model = bottle.train(images, [kind.name for kind in kinds for _ in angles], SMALL)
    # 128 columns span 150 degrees.
    np.testing.assert_allclose(turns(model.views_of(0).detail), gap * 128 / 150, rtol=0.07)
    assert bottle.review(model).sparse == (model.labels if gap > 12 else ())
    assert bottle.verify(model, KINDS[2].name, photograph(KINDS[2], 2, 9))
    assert not any(bottle.verify(model, KINDS[2].name, image) for image in unseen(KINDS[3]))


@pins("ADMIT-8", "ADMIT-9")
@pytest.mark.parametrize("allowance", [1, 3])
def test_every_verdict_equals_the_listing(allowance):
    model = model_of(DOSES)
    model = replace(model, limits=allowance * model.limits)
    outcomes = set()
    for image in photographs(KINDS[:4], "test")[0]:
        results = [bottle.classify(model, image, label) for label in model.labels]
        apart = [result.distances for result in results]
        for claim, result in enumerate(results):
            expected = listing.admit(claim, result.scores, apart, model.limits[claim])
            assert (result.verdict.accepted, result.verdict.confidence) == expected
            outcomes.add(expected[0])
    assert outcomes == {True, False}


@pins("ADMIT-8")
def test_a_refusal_says_why():
    model, (right, other, brand, _) = model_of(BRANDS), BRANDS
    image = unseen(right)[2]
    verdict = bottle.verify(model, right.name, image)
    assert verdict.reason == "the hidden layer, colour and fine detail match the enrolled views"
    assert bottle.verify(model, right.name, (0.8 * image).astype(np.uint8))
    for label, shown, reason in [
        (other.name, image, f"the network takes it for {right.name}, not {other.name}"),
        (brand.name, unseen(KINDS[3])[2], f"unlike {brand.name} in fine detail (distance "),
        (right.name, to_gray(image), f"unlike {right.name} in colour"),
    ]:
        verdict = bottle.verify(model, label, shown)
        assert not verdict
        assert verdict.confidence < 0.5
        assert verdict.reason.startswith(reason)
    for label, cause in [
        ("pill", "the model has no label 'pill'"),
        (None, "verification needs a label"),
    ]:
        with refusal(cause):
            bottle.verify(model, label, image)


@pins("ADMIT-3", "ADMIT-8")
def test_a_distance_equal_to_its_limit_is_accepted():
    model, image = model_of(BRANDS), unseen(BRANDS[0])[2]
    apart = bottle.classify(model, image).distances
    result = bottle.classify(replace(model, limits=np.tile(apart, (4, 1))), image)
    assert (result.verdict.accepted, result.verdict.confidence) == (True, 0.5)
    assert result.limits.tolist() == apart.tolist()
    assert np.array_equal(result.appearance.detail, detail_of(result.features.levels[1]))


@pins("ADMIT-9")
def test_look_alikes_are_among_the_four_highest_scores_and_the_first_of_equals():
    model = bottle.train([block(2, 2)] * 20, [f"{kind:02}" for kind in range(20)], TINY)
    model = replace(model, limits=np.tile([1.0, 0, 0], (20, 1)))
    assert look_alikes(model, 3, model.samples[3], np.arange(20) % 2) == [1, 5, 7, 9]


@pins("ADMIT-9")
def test_a_look_alike_that_fits_just_as_well_is_a_refusal():
    images = [block(x, y) for x in (2, 3, 4) for y in (2, 3)][:5]
    model = bottle.train(images * 2, "aaaaabbbbb", TINY)
    result = bottle.classify(model, images[0])
    other = "b" if result.label == "a" else "a"
    assert (
        result.verdict.reason == f"its fine detail fits {other} at least as well as {result.label}"
    )


@pins("ADMIT-9")
def test_the_wrong_dose_is_refused_even_under_loose_limits():
    model = model_of(DOSES)
    loose = replace(model, limits=5 * model.limits)
    images, labels = photographs(DOSES[1:], "test")
    results = [bottle.classify(loose, image) for image in images]
    wrong = [each for each, label in zip(results, labels, strict=True) if each.label != label]
    assert wrong
    assert all(each.verdict.reason.startswith("its fine detail fits") for each in wrong)


@pins("ADMIT-8", "ADMIT-10")
def test_a_kind_with_four_views_is_reported_and_refused():
    images, labels = (each[3:12] for each in photographs(BRANDS, "train"))
    model = bottle.train(images, labels, SMALL)
    assert bottle.review(model).too_few == (labels[0],)
    verdict = bottle.verify(model, labels[0], images[0])
    assert (verdict.accepted, verdict.confidence) == (False, 0)
    assert "has 4 of the 5" in verdict.reason
    assert bottle.verify(model, labels[-1], images[-1]).confidence == pytest.approx(1)


@pins("ADMIT-10")
def test_look_alikes_are_reported():
    assert bottle.review(model_of(DOSES)).look_alikes == ((KINDS[2].name, KINDS[3].name),)
    assert bottle.review(model_of(BRANDS)).look_alikes == ()


@pins("ADMIT-10")
def test_a_limit_on_detail_above_three_quarters_is_reported():
    model = bottle.train([block(2, 2), block(4, 2)], "ab", TINY)
    assert bottle.review(
        replace(model, limits=np.array([[1, 1, 0.75], [0, 0, 0.76]]))
    ).unaligned == ("b",)


@pins("ADMIT-11")
def test_only_the_upper_network_answers():
    model, image, label = model_of(BRANDS), unseen(BRANDS[0])[2], BRANDS[0].name
    wrong = 99.0 * (np.array(model.labels) != label)
    lower = tuple(
        (hidden, replace(output, biases=wrong - 50)) for hidden, output in model.hierarchy.lower
    )
    result = bottle.evaluate(
        replace(model, hierarchy=replace(model.hierarchy, lower=lower)), [image], [label]
    )
    assert (result.correct, *result.lower) == (Rate(1, 1), Rate(0, 1), Rate(0, 1))
    assert (result.confusion, result.misattributed) == ({label: {label: 1}}, Rate(0, 1))
    with refusal("black.png: no foreground ..."):
        bottle.evaluate(model, [0 * image], [label], ["black.png"])


@pins("ADMIT-11")
def test_evaluation_counts_each_kind_of_mistake():
    first, second, *_ = (kind.name for kind in BRANDS)
    image, stranger = unseen(BRANDS[0])[2], unseen(KINDS[5])[2]
    labels = [first, first, second, "unknown", "unknown", "unknown"]
    result = bottle.evaluate(model_of(BRANDS), [image] * 4 + [stranger] * 2, labels)
    assert (result.correct, *result.lower) == (Rate(2, 3),) * 3
    assert result.accuracy == 2 / 3
    assert result.confusion == {first: {first: 2}, second: {first: 1}}
    rates = result.verification
    assert (rates.frr, rates.far, result.misattributed) == (Rate(1, 3),) * 3
    assert rates.eer == pytest.approx(1 / 3)
    with pytest.raises(InputError, match=r"^image 0: no foreground"):
        bottle.evaluate(model_of(BRANDS), [0 * image], [first])
