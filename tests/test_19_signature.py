import hashlib
import struct
from dataclasses import replace

import numpy as np
import pytest

from refimpl import signature
from refimpl.errors import InputError
from refimpl.network.metrics import Rate
from refimpl.network.mlp import layer_sizes
from refimpl.network.scaling import Standardiser
from refimpl.records import flatten
from refimpl.signature import LITERAL, Settings
from tests.signature_support import DIGITS, UNTRAINED, air_digits, few, study, trained
from tests.strategies import as_lists, refusal
from tests.support import assert_example_holds, listing, pins


def network_accuracy(model, paths, labels):
    answers = [signature.classify(model, path).label for path in paths]
    return np.mean(np.array(answers) == labels)


@pins("SIGN-5", "SIGN-7")
def test_worked_example():
    assert_example_holds("19-signature")


@pins("SIGN-1", "SIGN-2", "SIGN-3", "SIGN-4", "SIGN-5")
@pytest.mark.parametrize("seed", [0, 7])
def test_equals_the_listing(seed):
    paths, labels = few(3, ("zi", "leaf", "moon"))
    model = signature.train(paths, labels, Settings(epochs=4), seed)
    owners = [2] * 3 + [0] * 3 + [1] * 3
    parts = listing.train_signatures([path.tolist() for path in paths], owners, 3, 4, seed)
    for path in study(0).test.paths[::30]:
        winner, scores = listing.classify_signature(path.tolist(), *parts)
        result = signature.classify(model, path)
        assert result.scores == pytest.approx(scores, abs=1e-9)
        assert result.label == ("leaf", "moon", "zi")[winner]
        assert result.hidden == pytest.approx(
            listing.forward(as_lists(model.network), result.inputs)[0]
        )


@pins("SIGN-1", "SIGN-4")
def test_the_papers_network_reaches_the_papers_accuracy():
    assert layer_sizes(trained().network) == (30, 9, 5)
    assert network_accuracy(trained(), study(0).test.paths, study(0).test.labels) >= 145 / 150


@pins("SIGN-2", "SIGN-3")
def test_real_digits():
    model = signature.train(*air_digits("train", DIGITS[:5]))
    assert network_accuracy(model, *air_digits("test", DIGITS[:5])) >= 0.82


@pins("SIGN-2")
def test_literal_inputs_are_the_features_themselves():
    paths, labels = few(2)
    result = signature.classify(signature.train(paths, labels, LITERAL), paths[0])
    assert result.inputs.tolist() == result.measurement.features.tolist()


@pins("SIGN-3")
def test_from_weights_of_one_the_nine_hidden_units_stay_one():
    hidden, output = signature.train(*few(4), Settings(initial_weight=1, epochs=20)).network
    assert np.abs(hidden.weights - 1).max() > 1e-6
    assert np.ptp(hidden.weights, axis=0).max() < 1e-12
    assert np.ptp(output.weights, axis=1).max() < 1e-12


@pins("SIGN-3")
def test_in_the_listing_they_stay_equal_to_the_last_bit():
    random = np.random.default_rng(0)
    patterns, targets = random.normal(size=(10, 30)), 2 * np.eye(5)[np.arange(10) % 5] - 1
    network = [
        ([[1.0] * inputs for _ in range(units)], [1.0] * units, "bipolar")
        for inputs, units in [(30, 9), (9, 5)]
    ]
    listing.train(network, patterns.tolist(), targets.tolist(), 0.1, 0.0, 100, 0.0, [0])
    [weights] = {tuple(row) for row in network[0][0]}
    assert np.ptp(weights) > 0.1


@pins("SIGN-5")
def test_the_first_of_equal_outputs_wins():
    hidden, output = trained().network
    silent = replace(output, weights=0 * output.weights, biases=0 * output.biases)
    model = replace(trained(), network=(hidden, silent))
    assert signature.classify(model, study(0).test.paths[-1]).label == "leaf"


@pins("SIGN-6")
def test_the_false_class_may_have_any_label_that_exists():
    paths, labels = few(5)
    model = signature.train(paths, labels, replace(UNTRAINED, reject="zi"))
    assert [bool(signature.verify(model, labels[k], paths[k])) for k in (0, -1)] == [True, False]
    with pytest.raises(InputError, match="'junk'"):
        signature.train(paths, labels, Settings(reject="junk"))


@pins("SIGN-6", "SIGN-7")
def test_error_rate_far_and_frr_are_three_things():
    leaf, zi, scribble = few(1, ("leaf", "zi", "scribble"))[0]
    claimed = ["leaf", "leaf", "zi", "zi", "scribble", "scribble"]
    result = signature.evaluate(trained(), [leaf, zi, zi, scribble, scribble, leaf], claimed)
    assert result.error_rate == Rate(3, 6)
    assert (result.network_far, result.network_frr) == (Rate(1, 2), Rate(1, 4))
    assert result.confusion["zi"] == {"scribble": 1, "zi": 1}
    assert signature.evaluate(trained(), [leaf], ["scribble"]).network_far == Rate(1, 1)


@pins("SIGN-7")
def test_without_a_false_class_the_network_has_no_far_or_frr():
    paths, labels = few(2)
    model = signature.train(paths, labels, Settings(epochs=9))
    result = signature.evaluate(model, [*paths, paths[0]], [*labels, "zi"])
    assert (result.correct, result.nearest) == (Rate(4, 5), Rate(4, 5))
    assert (result.network_far, result.network_frr) == (Rate(0, 0), Rate(0, 0))


@pins("SIGN-4", "SIGN-8")
def test_the_model_records_its_run_and_its_data():
    heard, settings = [], Settings(epochs=2, points=3, factor="axis")
    first = signature.train(
        [[[0, 0], [0.5, 0]]], ["a"], settings, progress=lambda *news: heard.append(news)
    )
    second = signature.add(first, [[[0, 0], [4, 2]]], ["b"], lambda *news: heard.append(news))
    assert heard == [*enumerate(first.errors, 1), *enumerate(second.errors, 1)]
    assert (second.seed, second.reference_range) == (0, 0.5)
    assert signature.classify(second, [[0, 0], [4, 2]]).measurement.factor.tolist() == [
        1 / 8,
        1 / 4,
        1,
    ]
    assert (
        first.data_hash
        == hashlib.sha256(b"'a' 2" + struct.pack("<6d", 0, 0, 0, 0.5, 0, 0)).hexdigest()
    )
    content = first.data_hash.encode() + b"'b' 2" + struct.pack("<6d", 0, 0, 0, 4, 2, 0)
    assert second.data_hash == hashlib.sha256(content).hexdigest()


@pins("SIGN-8")
def test_adding_equals_training_on_everything():
    paths, labels = few(6, ("zi", "leaf"))
    whole = signature.train(paths, labels, Settings(epochs=3), 5)
    part = signature.train(paths[:4], labels[:4], Settings(epochs=3), 5)
    added = signature.add(part, paths[4:], labels[4:])
    assert added.data_hash != part.data_hash
    np.testing.assert_equal(flatten(replace(added, data_hash=whole.data_hash)), flatten(whole))


@pins("SIGN-8")
def test_a_copy_counts_once():
    paths, labels = few(2)
    assert signature.train(paths * 3, labels * 3, UNTRAINED).counts == {"leaf": 2, "zi": 2}


@pins("SIGN-1")
def test_bad_training_data_is_named():
    paths, labels = few(1)
    with refusal("give one or more paths, and a label for each"):
        signature.train(paths, labels[:1])
    with pytest.raises(InputError, match="sample 1: the fingertip does not move"):
        signature.train([paths[0], np.ones((9, 3))], labels)
    with refusal("give one or more paths..."):
        signature.train([], [])
    with refusal("labels must be text"):
        signature.train(paths, ["a", 2])


@pins("SIGN-1")
def test_a_model_whose_parts_do_not_fit_is_refused():
    model = signature.train(*few(1), UNTRAINED)
    narrow = Standardiser(np.zeros(3), np.ones(3))
    for change in [{"settings": Settings(hidden=8)}, {"scaling": narrow}, {"reference_range": 0}]:
        with refusal("the network does not fit the features and labels"):
            replace(model, **change)
    for change in [{"limits": np.zeros((4, 2))}, {"labels": ("zi", "zi")}]:
        with refusal("the enrolled samples do not fit the labels"):
            replace(model, **change)
    for change in [{"owners": np.zeros(2)}, {"paces": np.zeros((2, 47))}]:
        with refusal("each enrolled sample needs a label, a shape and a pace"):
            replace(model.enrolment, **change)


@pins("SIGN-1", "SIGN-4")
@pytest.mark.parametrize(
    ("name", "fine", "wrong", "need"),
    [
        *((name, [1], [0], "must be above 0") for name in ("rank", "settle", "patience", "hidden")),
        *(
            (name, [0.1], [0], "must be above 0")
            for name in ("band", "open_length", "allowance", "ceiling", "rate")
        ),
        ("focal", [1, 100_000], [0.9, 100_001], "must be from 1 to 100,000"),
        ("trim", [0], [-1], "cannot be negative"),
        ("min_frames", [2], [1], "must be at least 2"),
        ("points", [2, 10_000], [1, 10_001], "must be from 2 to 10,000"),
        ("factor", [], ["mean"], "must be common or axis or off"),
    ],
)
def test_settings_are_checked(name, fine, wrong, need):
    for value in fine:
        assert getattr(Settings(**{name: value}), name) == value
    for value in wrong:
        with refusal(f"{name} {need}"):
            Settings(**{name: value})
