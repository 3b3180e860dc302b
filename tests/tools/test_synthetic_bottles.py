"""The synthetic bottles keep the promises that the experiments rest on."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from refimpl.errors import InputError
from refimpl.imaging.gray import to_gray
from refimpl.synthetic.bottle_kinds import MAX_KINDS
from refimpl.synthetic.bottles import TEST_ANGLES, TRAIN_ANGLES, catalogue, photograph, views

KINDS = catalogue()


def contrast(image):
    """Gray levels above the backdrop, which fills the top rows."""
    gray = to_gray(image).astype(float)
    return gray - gray[:2].mean()


def extent(mask):
    """Left, top, right and bottom, as shares of the frame."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1]) / (mask.shape[::-1] * 2)


def dose_change(kind, angle):
    """Where the photograph changes when only the dose does."""
    one, other = (photograph(replace(kind, dose=d), angle, 0) for d in ("100 mg", "400 mg"))
    return one != other


def test_names_are_unique_and_safe_as_folders():
    names = [kind.name for kind in catalogue(MAX_KINDS)]
    assert len(set(names)) == MAX_KINDS
    assert all(re.fullmatch(r"[a-z]+-\d+mg", name) for name in names)


@pytest.mark.parametrize("count", [1, 3, 8, 99])
def test_a_smaller_catalogue_is_a_prefix_of_a_larger(count):
    assert catalogue(count) == KINDS[:count]


def test_another_seed_gives_other_kinds():
    assert len({KINDS[0], catalogue(1, seed=1)[0], catalogue(1, seed=-1)[0]}) == 3


@pytest.mark.parametrize("count", [-1, 0, MAX_KINDS + 1])
def test_an_impossible_count_is_refused(count):
    with pytest.raises(InputError, match=f"kinds, got {count}"):
        catalogue(count)


def test_a_third_to_a_half_of_the_kinds_share_all_but_the_dose():
    families = Counter(replace(kind, dose="") for kind in KINDS)
    assert len(families) == len({kind.brand for kind in KINDS})
    assert set(families.values()) == {1, 2, 3}
    assert 33 <= sum(size for size in families.values() if size > 1) <= 50


@pytest.mark.parametrize("angle", [-30, 0, 30])
def test_the_dose_shows_in_one_line_of_print(angle):
    for kind in KINDS[:4]:
        _, top, _, bottom = extent(dose_change(kind, angle).any(axis=2))
        assert 0.03 < bottom - top < 0.15


def test_the_label_slides_round_a_still_outline():
    kind = KINDS[1]
    lefts = [extent(dose_change(kind, angle).any(axis=2))[0] for angle in (-30, 0, 30)]
    assert 0 < lefts[1] - lefts[0] < lefts[2] - lefts[1]  # foreshortened towards the left edge
    outlines = [extent(contrast(photograph(kind, angle, 0)) > 20) for angle in (-30, 30, 180)]
    assert np.ptp(outlines, axis=0).max() < 0.005


def test_every_bottle_stands_inside_the_frame_with_a_clear_outline():
    for seed, kind in enumerate(KINDS):
        levels = contrast(photograph(kind, TEST_ANGLES[seed % 6], seed, split="test"))
        left, top, right, bottom = extent(levels > 30)
        assert min(left, top, 1 - right, 1 - bottom) > 0.03
        assert bottom - top > 0.6
        rows = levels[round(top * 240) + 1 : round(bottom * 240) - 1] > 30
        assert rows.any(axis=1).all()
        wall = rows[len(rows) // 2 : -len(rows) // 10]
        for side in (wall, wall[:, ::-1]):
            assert np.ptp(side.argmax(axis=1)) <= 1  # dark print takes no bite out of the wall


@pytest.mark.parametrize("size", [(640, 480), (1600, 1200), (96, 72)])
def test_a_frame_of_another_size_shows_the_same_scene(size):
    image, usual = photograph(KINDS[0], 10, 5, size), photograph(KINDS[0], 10, 5)
    assert (image.shape, image.dtype) == ((size[1], size[0], 3), np.uint8)
    assert extent(contrast(image) > 20) == pytest.approx(extent(contrast(usual) > 20), abs=0.015)
    assert image.mean() == pytest.approx(usual.mean(), abs=1)


@pytest.mark.parametrize("size", [(32, 32), (32, 400), (400, 32)])
def test_the_widest_bottle_fits_any_frame(size):
    widest = max(KINDS, key=lambda kind: kind.design.shape.radius * kind.design.shape.height)
    for seed in range(10):
        left, top, right, bottom = extent(contrast(photograph(widest, 0, seed, size)) > 20)
        assert min(left, top, 1 - right, 1 - bottom) > 0


@pytest.mark.parametrize("size", [(0, 240), (320, 100_000)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(InputError, match="expected sides"):
        photograph(KINDS[0], 0, 0, size)


def test_views_cover_the_papers_angles_and_others_between():
    train, test = (list(views(KINDS[:2], split)) for split in ("train", "test"))
    assert [(view.label, view.angle) for view in train] == [
        (kind.name, angle) for kind in KINDS[:2] for angle in range(-30, 31, 5)
    ]
    assert [view.angle for view in test] == 2 * list(TEST_ANGLES)
    assert all(-30 < angle < 30 and angle not in TRAIN_ANGLES for angle in TEST_ANGLES)


def test_test_views_have_light_and_noise_that_training_never_had():
    train, test = (
        np.array([view.image[:, :40, 0] for view in views(KINDS[:3], split)])
        for split in ("train", "test")
    )
    assert train.std(axis=(1, 2)).max() < test.std(axis=(1, 2)).min()
    seen, unseen = train.mean(axis=(1, 2)), test.mean(axis=(1, 2))
    assert ((unseen < seen.min()) | (unseen > seen.max())).all()


def test_views_depend_on_the_seed_and_not_on_the_other_kinds():
    def last_image(kinds, seed):
        return list(views(kinds, "test", seed))[-1].image

    assert np.array_equal(last_image(KINDS[:2], 0), last_image(KINDS[1:2], 0))
    assert not np.array_equal(last_image(KINDS[1:2], 0), last_image(KINDS[1:2], 1))
