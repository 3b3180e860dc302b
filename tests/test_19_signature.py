from dataclasses import replace

import numpy as np
import pytest

from refimpl import signature
from refimpl.errors import InputError
from refimpl.network.metrics import Rate
from refimpl.network.mlp import layer_sizes
from refimpl.records import flatten
from refimpl.signature import LITERAL, Settings
from tests.signature_support import DIGITS, UNTRAINED, air_digits, few, study, trained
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
    with pytest.raises(InputError, match="a label for each"):
        signature.train(paths, labels[:1])
    with pytest.raises(InputError, match="sample 1: the fingertip does not move"):
        signature.train([paths[0], np.ones((9, 3))], labels)
    with pytest.raises(InputError, match="do not fit"):
        replace(trained(), limits=np.zeros((4, 2)))
