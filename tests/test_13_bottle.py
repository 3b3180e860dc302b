import hashlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl import bottle
from refimpl.errors import InputError
from refimpl.files.images import read_image
from refimpl.network.mlp import layer_sizes
from refimpl.network.training import Schedule
from refimpl.records import flatten
from tests.bottle_support import BRANDS, KINDS, SMALL, TINY, block, model_of, photographs
from tests.strategies import assert_same_network, grays, refusal
from tests.support import assert_example_holds, listing, pins, real_data


def assert_same_model(one, other):
    unnamed = (
        {name: leaf for name, leaf in flatten(each).items() if ".names." not in name}
        for each in (one, other)
    )
    np.testing.assert_equal(*unnamed)


@pins("BOTTLE-1", "BOTTLE-2")
def test_worked_example():
    assert_example_holds("13-bottle")


@pins("BOTTLE-1", "BOTTLE-2")
@given(grays, st.sampled_from([1, 3]))
def test_the_vectors_equal_the_listing(gray, element):
    box, vectors = listing.bottle_vectors(gray.tolist(), element, 16, [3, 7])
    settings = bottle.Settings(element=element, label_side=16, sizes=(3, 7))
    if box is None:
        with pytest.raises(InputError, match="no foreground"):
            bottle.extract(gray, settings)
    else:
        features = bottle.extract(gray, settings)
        assert list(features.box) == box
        np.testing.assert_allclose(np.hstack(features.vectors), np.hstack(vectors), atol=1e-12)


@pins("BOTTLE-1")
def test_the_record_holds_each_stage():
    gray = np.zeros((30, 40), np.uint8)
    gray[8:20, 10:30], gray[12, 15], gray[26, 36] = 200, 0, 200
    features = bottle.extract(gray)
    masks = features.binary.mask, features.closed, features.opened
    assert [mask.sum() for mask in masks] == [240, 241, 240]
    assert (features.gray is gray, len(features.contour)) == (True, 60)
    assert [len(each) for each in features.levels] == [256, 128, 64, 32, 16]
    assert [len(each) for each in features.decimated] == [10, 30, 50]


@pins("BOTTLE-1")
@pytest.mark.parametrize(
    ("changes", "box"),
    [
        ({}, (1, 1, 3, 1)),
        ({"threshold": "fixed"}, (2, 1, 2, 1)),
        ({"threshold": "fixed", "level": 128}, (3, 1, 1, 1)),
        ({"threshold": "otsu"}, (1, 1, 3, 1)),
    ],
)
def test_each_threshold_on_dark_and_light_backdrops(changes, box):
    gray = np.pad(np.array([[127, 128, 160]], np.uint8), ((1, 1), (1, 5)))
    settings = bottle.Settings(element=1, **changes)
    assert bottle.extract(gray, settings).box == box
    assert bottle.extract(255 - gray, replace(settings, invert=True)).box == box


@pins("BOTTLE-1")
def test_the_rectangle_holds_on_real_frames():
    noise = np.random.default_rng(0).normal
    for file in sorted(real_data("coil-20-frames").glob("*/*.png")):
        gray = read_image(file)
        box = np.array(bottle.extract(gray).box)
        # The reflection is under 50, and the objects' dimmest faces are over it.
        y, x = np.nonzero(gray > 50)
        assert abs(box - [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]).max() <= 5, file
        across, down = (np.linspace(0, 40, side) for side in gray.shape[::-1])
        for other in (
            255 - gray,
            gray + noise(0, 10, gray.shape),
            gray + across,
            (gray.T + down).T,
        ):
            moved = bottle.extract(np.clip(other, 0, 255).round().astype(np.uint8)).box
            assert abs(moved - box).max() <= 5, file


@pins("BOTTLE-2")
@pytest.mark.parametrize("level", [0, 128, 255])
@pytest.mark.parametrize("noise", [0, 10])
def test_an_empty_frame_gets_no_label(level, noise):
    frame = np.random.default_rng(0).normal(level, noise, (240, 320)).clip(0, 255)
    with refusal("no foreground region: nothing stands out from the background"):
        bottle.classify(model_of(BRANDS), frame.astype(np.uint8))


@pins("BOTTLE-3", "BOTTLE-4", "BOTTLE-5", "BOTTLE-6")
def test_training_equals_the_listing():
    images, labels = (each[::7] for each in photographs(BRANDS, "train"))
    heard = []
    settings = bottle.Settings(sizes=(3, 4), epochs=5)
    model = bottle.train(images, labels, settings, 9, lambda *news: heard.append(news))
    vectors = [view.vectors for view in model.enrolment.views()]
    lower, upper = listing.fit_hierarchy(vectors, model.enrolment.owners.tolist(), 5, 9)
    for ours, expected in zip(model.hierarchy.lower, lower, strict=True):
        assert_same_network(ours, expected)
    assert_same_network(model.hierarchy.upper, upper)
    assert (model.seed, model.settings, len(heard)) == (9, settings, 15)
    assert heard[-1] == (5, model.errors[-1][-1], "6-2-4")


@pins("BOTTLE-4", "BOTTLE-5", "BOTTLE-6")
def test_the_schedules():
    schedule = bottle.Settings().schedule
    assert schedule(1300, 100, False) == Schedule(0.05, 0.7, 500, 0.005, "momentum", "entropy", 30)
    assert schedule(9000, 2500, True) == Schedule(0.01, 0.7, 500, 0.002, "momentum", "entropy", 20)
    assert bottle.LITERAL.schedule(1300, 2500, False) == Schedule(0.1, 0.7, 500, 0.005)
    assert bottle.LITERAL.schedule(1300, 16, False).rate == 0.5
    assert [schedule(patterns, 1, False).patience for patterns in (1, 2)] == [40_000, 20_000]
    assert bottle.Settings(rate=3).schedule(1, 1, False).rate == 3


@pins("BOTTLE-6")
def test_the_upper_network_has_its_own_goal():
    settings = replace(TINY, epochs=3, lower_goal=9, upper_goal=0)
    model = bottle.train([block(2, 2), block(4, 2)], "ab", settings)
    assert list(map(len, model.errors)) == [1, 3]


@pins("BOTTLE-3", "BOTTLE-6")
def test_the_defaults_train_two_kinds_from_one_photograph_each():
    images, labels = (each[3:14:7] for each in photographs(BRANDS, "train"))
    model = bottle.train(images, labels)
    assert bottle.recognise_all(model, images) == labels
    assert all(len(errors) < 500 for errors in model.errors)


@pins("BOTTLE-1", "STACK-5")
def test_unseen_angles_are_named_one_by_one_and_in_a_batch():
    images, labels = photographs(BRANDS, "test")
    model = model_of(BRANDS)
    assert [bottle.recognise(model, image).label for image in images] == labels
    assert bottle.recognise_all(model, iter(images)) == labels
    assert bottle.recognise_files(model, range(len(images)), images.__getitem__) == labels
    with refusal("black.png: no foreground ..."):
        bottle.recognise_files(model, ["black.png"], lambda _: 0 * images[0])


@pins("STACK-5")
def test_a_batch_may_be_of_any_length():
    images = [block(2, 2), block(4, 2)]
    model = bottle.train(images, "ab", replace(TINY, epochs=99))
    assert bottle.recognise_all(model, images * 130) == ["a", "b"] * 130


@pins("BOTTLE-7", "BOTTLE-8")
def test_the_model_records_its_run_and_its_data():
    heard, images = [], [block(2, 2), block(4, 2), block(2, 4), block(4, 4)]
    model = bottle.train(images[:2], "ab", TINY)
    model = bottle.add(model, images[2:3], "c", names=["c.png"])
    model = bottle.add(model, images[3:], "d", lambda *news: heard.append(news))
    assert (model.seed, model.enrolment.names) == (0, ("image 0", "image 1", "c.png", "image 0"))
    assert heard == [(1, *model.errors[0], "16-4-4"), (1, *model.errors[1], "4-1-4")]
    content = repr((tuple("abcd"), [0, 1, 2, 3], model.enrolment.digests))
    assert model.data_hash == hashlib.sha256(content.encode()).hexdigest()


@pins("BOTTLE-3")
def test_the_hidden_share_sets_every_hidden_layer():
    model = bottle.train([block(2, 2), block(4, 2)], "ab", replace(TINY, hidden_share=0.5))
    assert list(map(layer_sizes, (*model.hierarchy.lower, model.hierarchy.upper))) == [
        (16, 8, 2),
        (8, 4, 2),
    ]


@pins("BOTTLE-3", "BOTTLE-8")
def test_a_model_too_large_to_store_is_refused_beforehand(monkeypatch):
    # 16-8-2 and 8-4-2 have 184 weights. A view has 16 + 8 + 192 numbers and 128 × 128 bytes.
    monkeypatch.setattr("refimpl.bottle.training.MAX_BYTES", 8 * 184 + 2 * (8 * 216 + 128**2))
    images, settings = [block(2, 2), block(4, 2)], replace(TINY, hidden_share=0.5)
    model = bottle.train(images, "ab", settings)
    with refusal("a model of 3 photographs would be past the limit of 37,696 bytes"):
        bottle.add(model, [None], "a")
    monkeypatch.setattr("refimpl.bottle.training.MAX_BYTES", 37_695)
    with refusal("a model of 2 photographs ..."):
        bottle.train(images, "ab", settings)


@pins("BOTTLE-3")
def test_each_photograph_needs_a_label():
    with pytest.raises(ValueError, match="shorter"):
        bottle.train([block(2, 2)] * 3, "ab", TINY)
    with pytest.raises(ValueError, match="shorter"):
        bottle.evaluate(bottle.train([block(2, 2)] * 2, "ab", TINY), [block(2, 2)] * 2, "a")


@pins("BOTTLE-7")
def test_order_and_copies_make_no_difference():
    images, labels = photographs(BRANDS, "train")
    model = bottle.train(images[::-1] + images[:3], labels[::-1] + labels[:3], SMALL)
    assert_same_model(model, model_of(BRANDS))
    assert list(model.labels) == sorted(set(labels))
    assert hashlib.sha256(b"(240, 320, 3)" + images[0].tobytes()).hexdigest() in (
        model.enrolment.digests
    )
    assert model.data_hash != model_of(BRANDS[:2]).data_hash


@pins("BOTTLE-8")
def test_adding_gives_the_model_of_one_training():
    grown = bottle.add(model_of(BRANDS[:2]), *photographs(BRANDS[2:], "train"))
    assert_same_model(grown, model_of(BRANDS))


@pins("BOTTLE-9")
def test_a_photograph_that_cannot_be_fitted_is_named():
    (first, *_, last), _ = photographs(BRANDS, "train")
    model = bottle.train([first, first, last], "abc", SMALL, names=["1.png", "2.png", "3.png"])
    assert bottle.review(model).misfits in [(("1.png", "a", "b"),), (("2.png", "b", "a"),)]
    assert bottle.review(model_of(BRANDS)).misfits == ()


@pins("BOTTLE-2", "BOTTLE-3")
def test_what_cannot_be_trained_is_refused():
    image, blank = photographs(KINDS[:1], "train")[0][0], np.zeros((9, 9), np.uint8)
    for images, labels, cause in [
        ([], [], "there are no photographs to learn"),
        ([image], ["a"], "training needs photographs of at least two kinds"),
        ([image, blank], ["a", "b"], "image 1: no foreground ..."),
        ([image, image], ["a", 2], "image 1: its label must be text"),
    ]:
        with refusal(cause):
            bottle.train(images, labels)
    with pytest.raises(InputError, match="65536-16384-2 network is past the limit"):
        bottle.train([blank, blank], ["a", "b"], bottle.Settings(sizes=(256,)))


@pins("BOTTLE-1")
@pytest.mark.parametrize(
    ("name", "fine", "wrong", "need"),
    [
        ("level", [0, 255], [-1, 256], "from 0 to 255"),
        ("element", [1, 255], [-1, 4, 257], "odd, from 1 to 255"),
        ("label_side", [1, 2048], [0, 2049], "from 1 to 2048"),
        ("sizes", [(1, 256)], [(), (0,), (257,)], "one or more numbers from 1 to label_side"),
        ("hidden_share", [0.01, 16], [0, 16.5], "above 0 and at most 16"),
        ("allowance", [0.1], [0], "above 0"),
        ("threshold", [], ["mean"], "backdrop or fixed or otsu"),
        ("epochs", [1], [0], "at least 1"),
    ],
)
def test_settings_are_checked(name, fine, wrong, need):
    for value in fine:
        assert getattr(bottle.Settings(**{"sizes": (1,), name: value}), name) == value
    for value in wrong:
        with refusal(f"{name} must be {need}"):
            bottle.Settings(**{name: value})


@pins("BOTTLE-3")
def test_a_model_whose_parts_do_not_fit_is_refused():
    model, other = model_of(BRANDS), model_of(BRANDS[:2])
    for name in ("hierarchy", "enrolment", "hidden", "limits"):
        with refusal("the networks do not fit the settings and labels"):
            replace(model, **{name: getattr(other, name)})
    with refusal("the networks do not fit ..."):
        replace(model, errors=())
    for name in ("labels", "owners", "names", "digests", "vectors", "appearance"):
        with refusal("the enrolled views do not fit the labels"):
            replace(model.enrolment, **{name: getattr(other.enrolment, name)})
