import doctest
import hashlib
import math
import struct
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refimpl import tabular
from refimpl.network.metrics import Rate
from refimpl.network.mlp import Layer, initial_network, layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.network.training import Schedule
from refimpl.tabular import Settings, evaluate, predict, schedule, train
from refimpl.tabular.evaluation import ClassResult
from refimpl.tabular.targets import Target
from tests.strategies import as_lists, assert_same_network, examples_for, refusal, seeds
from tests.support import assert_example_holds, listing, pins

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]
UNTRAINED = Settings(rate=1e-300, epochs=1)


def passing_through(column, width=1):
    """A model of `column` whose outputs are its features."""
    rows = np.tile([[-1.0], [1.0]], (len(column) // 2, width))
    model = train(rows, {"t": column}, settings=UNTRAINED)
    return replace(model, network=(Layer(np.eye(width), np.zeros(width), "linear"),))


@pins("TABLE-1", "TABLE-4", "TABLE-5", "TABLE-7")
def test_worked_example():
    assert_example_holds("25-table")


@pins("TABLE-1", "TABLE-7")
def test_the_example_in_the_package_holds():
    assert doctest.testmod(tabular) == (0, 3)


@pins("TABLE-1")
@pytest.mark.parametrize("classes", [("a", "b"), ("B", "a", "b")])
def test_outputs_equal_the_listing(classes):
    expected = [listing.class_outputs(index, len(classes)) for index in range(len(classes))]
    assert Target("t", classes).encode(classes).tolist() == expected


@pins("TABLE-1", "TABLE-2", "TABLE-3")
def test_several_targets_of_both_kinds():
    targets = {"three": ["b", "a", "B", "a"], "size": [10, 30, 30, 10], "two": list("nyyy")}
    model = train(XOR, targets)
    assert [each.classes for each in model.targets] == [("B", "a", "b"), (), ("n", "y")]
    assert model.output_scaling.mean.tolist() == [0, 0, 0, 20, 0]
    assert model.output_scaling.deviation.tolist() == [1, 1, 1, 10, 1]
    assert [layer.activation for layer in model.network] == ["bipolar", "linear"]
    answers = predict(model, XOR)
    assert (answers["three"].values, answers["two"].values) == (targets["three"], targets["two"])
    assert answers["size"].values == pytest.approx(targets["size"], abs=0.5)


@pins("TABLE-2")
def test_units_do_not_matter_and_later_rows_are_scaled_alike():
    rows, y, brief = np.array(XOR), np.array([0, 1, 1, 3]), Settings(epochs=20)
    plain = predict(train(rows, {"y": y}, settings=brief), rows)["y"].values
    other = rows * [1e6, 1e-6] + [5e6, 0]
    model = train(other, {"y": 1000 * y + 7}, settings=brief)
    assert predict(model, other[3:])["y"].values == pytest.approx([1000 * plain[3] + 7])


@pins("TABLE-3")
def test_classes_get_logistic_outputs_that_start_at_their_share():
    model = train(XOR, {"t": list("abcd")}, settings=UNTRAINED, seed=5)
    start = listing.initial_network([2, 32, 4], "bipolar", "logistic", [5], -math.log(3))
    assert layer_sizes(model.network) == (2, 32, 4)
    assert as_lists(model.network)[-1] == start[-1]


@pins("TABLE-3", "TABLE-4", "TABLE-5")
def test_a_quantity_gets_a_linear_output_that_starts_at_zero():
    deep = Settings(hidden=(1, 40), goal=9)
    for rule, rate, epochs in [("momentum", 0.3 / 40, 32_768), ("rprop", 0.01, 1024)]:
        plan = train(XOR, {"t": [0, 1, 1, 0]}, settings=replace(deep, rule=rule)).schedule
        assert plan == Schedule(rate, 0.7, epochs, 4.5, rule)
    model = train(XOR, {"t": [0, 1, 1, 0]}, settings=UNTRAINED)
    start = listing.initial_network([2, 32, 1], "bipolar", "linear", [0], 0)
    assert_same_network(model.network, start)
    assert predict(model, XOR)["t"].scores == {}


@pins("TABLE-1", "TABLE-2")
def test_the_model_records_what_it_came_from():
    model = train([[1], [2]], {"t": ["b", "a"]}, ["age"], UNTRAINED, 7)
    assert (model.inputs, model.settings, model.seed) == (("age",), UNTRAINED, 7)
    assert model.data_hash == hashlib.sha256(struct.pack("<4d", 1, 1, 2, 0)).hexdigest()
    for change in [{"inputs": ("age", "sex")}, {"targets": model.targets * 2}]:
        with refusal("the network does not have an input for each feature and ... target"):
            replace(model, **change)


@pins("TABLE-4")
@given(st.lists(st.integers(1, 400), min_size=2), st.sampled_from(["linear", "logistic"]))
def test_the_rate_equals_the_listing(sizes, output):
    assert schedule.default_rate("momentum", sizes, output) == listing.table_rate(sizes, output)
    assert schedule.default_rate("rprop", sizes, output) == 0.01


@pins("TABLE-5")
@given(st.integers(1, 20_000) | st.sampled_from([3124, 3125, 12_499, 12_500]))
def test_the_ceiling_equals_the_listing(rows):
    assert schedule.epoch_ceiling("momentum", rows) == listing.table_ceiling(rows)
    assert schedule.epoch_ceiling("rprop", rows) == 1024


@pins("TABLE-5")
@pytest.mark.parametrize(
    ("column", "goal", "expected"),
    [(list("aaab"), None, 0.005 * 3 / 32), ([0, 0, 0, 9], None, 1e-4 / 2), ([0, 0, 0, 9], 0, 0)],
)
def test_the_goal_is_a_share_of_the_variance(column, goal, expected):
    model = train(XOR, {"t": column}, settings=replace(UNTRAINED, goal=goal))
    assert model.schedule.goal == pytest.approx(expected)


@pins("TABLE-5")
def test_each_output_has_its_own_mean():
    model = train(XOR, {"t": list("aabc")}, settings=replace(UNTRAINED, goal=1))
    assert model.schedule.goal == (1 / 4 + 3 / 16 + 3 / 16) / 2


@pins("TABLE-6")
def test_progress_follows_the_trial_and_then_the_final_run():
    heard, rows = [], np.arange(30.0)[:, None]
    quick = Settings(hidden=(2, 2), rule="rprop", goal=9)
    model = train(rows, {"t": rows[:, 0]}, None, quick, 0, lambda *news: heard.append(news))
    (epoch, error, run), final = heard
    assert (epoch, run, final) == (8, "trial", (1, *model.errors, "final"))
    assert error > 0


@pins("TABLE-6")
@settings(max_examples=12)
@given(seeds, st.sampled_from([0, 0.1, 0.17]))
def test_the_trial_equals_the_listing(seed, goal):
    network = initial_network([3, 3, 2, 1], "bipolar", "linear", SplitMix64(seed))
    x, t = examples_for(network, 11, seed)
    plan = Schedule(0.05, 0.7, 64, goal)
    best = schedule.best_epochs(network, x, t, plan, SplitMix64(seed), lambda *_: None)
    lists = as_lists(network), x.tolist(), t.tolist()
    assert best == listing.trial_epochs(*lists, 0.05, 0.7, 64, goal, [seed])


@pins("TABLE-6")
def test_the_trials_rounds_double_up_to_the_ceiling():
    network, rounds = initial_network([1, 1], "bipolar", "linear", SplitMix64(0)), {}
    examples, plan = examples_for(network, 5, 0), Schedule(0.01, 0, 32)
    schedule.best_epochs(network, *examples, plan, SplitMix64(0), rounds.__setitem__)
    assert list(rounds) == [8, 16, 32]


@pins("TABLE-6")
def test_the_trial_keeps_noise_from_being_learnt():
    def error(seed, epochs):
        random = np.random.default_rng(seed)
        x = random.normal(size=(1100, 8))
        y = x[:, 0] + random.normal(size=1100)
        model = train(x[:100], {"y": y[:100]}, settings=Settings(rule="rprop", epochs=epochs))
        return evaluate(model, x[100:], {"y": y[100:]})["y"].rmse

    chosen, longest = (np.mean([error(seed, n) for seed in range(6)]) for n in (None, 1024))
    assert chosen < 1.2 < 1.5 < longest  # the noise alone gives 1


@pins("TABLE-6")
def test_when_there_is_no_trial():
    rows = np.arange(64.0).reshape(32, 2)
    truth_table = np.array(list(product((0.0, 1.0), repeat=5)))
    assert schedule.can_hold_out(rows[:30], 6)
    assert schedule.can_hold_out(truth_table[[0, *range(31)]], 2)
    assert schedule.can_hold_out(truth_table + np.eye(32, 5) / 2, 2)
    assert not schedule.can_hold_out(rows[:29], 0)
    assert not schedule.can_hold_out(rows, 7)
    assert not schedule.can_hold_out(truth_table, 2)


@pins("TABLE-7")
@pytest.mark.parametrize(("column", "width"), [("ab", 1), ("abcc", 3)])
def test_the_class_equals_the_listing(column, width):
    outputs = list(product([0.25, 0.5, 0.75], repeat=width))
    answer = predict(passing_through(list(column), width), outputs)["t"]
    assert answer.values == [column[listing.class_of_outputs(row)] for row in outputs]
    assert answer.scores[column[-1]].tolist() == [row[-1] for row in outputs]


@pins("TABLE-7", "TABLE-8")
def test_a_quantity_is_measured_in_its_own_unit():
    result = evaluate(passing_through([10, 30]), [[0], [1]], {"t": [21, 37]})["t"]
    assert (result.rmse, result.deviation) == (5, 8)


@pins("TABLE-8")
def test_classes_are_measured_for_the_positive_one():
    model, rows = passing_through(["ill", "well"]), [[0.1], [0.6], [0.7], [0.8], [0.9]]
    truth = {"t": ["ill", "ill", "well", "new", "well"]}
    result = evaluate(model, rows, truth)["t"]
    assert result.accuracy == Rate(3, 5)
    assert (result.detection.positive, result.detection.roc.area) == ("well", 5 / 6)
    ill = evaluate(model, rows, truth, positive="ill")["t"].detection
    assert (ill.as_labelled.sensitivity, ill.as_labelled.specificity) == (Rate(1, 2), Rate(3, 3))
    assert (ill.roc.best_cut, ill.at_best_cut.sensitivity) == (0.4, Rate(2, 2))
    assert result.confusion == {
        "ill": {"ill": 1, "well": 1},
        "new": {"well": 1},
        "well": {"well": 2},
    }
    for only in ("ill", "well"):
        assert evaluate(model, rows, {"t": [only] * 5})["t"].detection is None
    assert evaluate(model, rows[:2], {"t": ["ill", "new"]})["t"].detection is None


@pins("TABLE-8")
def test_three_classes_have_no_positive_one_by_default():
    result = evaluate(passing_through(list("abcc"), 3), np.eye(3), {"t": list("abb")})["t"]
    assert result == ClassResult(Rate(2, 3), {"a": {"a": 1}, "b": {"b": 1, "c": 1}}, None)


@pins("TABLE-7", "TABLE-8")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[1, 2]], {"t": [1]}), "a row needs 1 features"),
        (([1], {"t": [1]}), "the features must be a 2-dimensional ..."),
        (([[1]], {}), "'t' needs a value for each row"),
        (([[1]], {"t": ["a"]}), "'t' must be a 1-dimensional ..."),
        (([[1]], {"t": [1]}, "ill"), "the model has no class called 'ill'"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(arguments, cause):
    with refusal(cause):
        evaluate(passing_through([10, 30]), *arguments)


@pins("TABLE-3", "TABLE-5")
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hidden": (3, 0)}, "a hidden layer needs at least one unit"),
        ({"goal": -0.1}, "goal cannot be negative"),
        ({"activation": "relu"}, "activation must be bipolar or logistic"),
    ],
)
def test_settings_are_checked(change, cause):
    with refusal(cause):
        Settings(**change)


@pins("TABLE-1", "TABLE-2")
def test_the_limits_themselves_are_allowed(monkeypatch):
    monkeypatch.setattr("refimpl.tabular.model.MAX_TARGET_VALUES", 12)
    assert train(1e100 * np.array(XOR), {"t": list("abcc")}, settings=UNTRAINED).errors.size == 1
    with refusal("4 rows × 4 outputs is past the limit of 12"):
        train(XOR, {"t": list("abcd")}, settings=UNTRAINED)


@pins("TABLE-1", "TABLE-2")
@pytest.mark.parametrize(
    ("rows", "targets", "cause"),
    [
        (XOR, {}, "training needs at least one target, with a value for each row"),
        (XOR, {"t": [1, 2]}, "... a value for each row"),
        (XOR, {"t": list("aaaa")}, "'t' has only one class; two are needed"),
        (XOR, {"t": [1, 2, "a", 3]}, "'t' must be a 1-dimensional array of numbers ..."),
        ([[1], [math.nan]], {"t": [1, 2]}, "the features must be ... numbers ..."),
        ([[1], [1e200]], {"t": [1, 2]}, "the features must be ... within ±1e+100"),
        ([1, 2], {"t": [1, 2]}, "the features must be a 2-dimensional ..."),
        (
            np.ones((8000, 1)),
            {"t": list(map(str, range(8000)))},
            "... past the limit of 50,000,000",
        ),
    ],
)
def test_what_cannot_be_learnt_is_refused(rows, targets, cause):
    with refusal(cause):
        train(rows, targets)
