import json
import math
import re
from fractions import Fraction
from functools import cache
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from refimpl.clauses import clauses
from refimpl.conformance.cases import FROZEN, Exam, exams, fresh_cases, frozen_cases, make_case
from refimpl.conformance.diagnosis import Attempt, diagnose
from refimpl.conformance.judge import first_difference
from refimpl.conformance.ports import Unanswered, command_port
from refimpl.conformance.rounding import given as rounded
from refimpl.conformance.runner import examine
from refimpl.conformance.stage import PROFILES, TooClose
from refimpl.conformance.stages import STAGES
from refimpl.conformance.stages.network import pack, unpack
from refimpl.errors import InputError
from refimpl.files.exchange import Sheet, as_values, parse_sheet, sheet_text
from refimpl.resources import SPEC
from tests.support import assert_example_holds, pins

each_stage = pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
shapes = array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3)
SHEET = b"stage gray 1f 1 case a 1 image int 2 1 2 7 8"


@cache
def exam_of(name):
    return next(exams([name]))


def difference(expected, actual, bound=0.0):
    expected = as_values(expected)
    bounds = {name: np.full(array.shape, bound) for name, array in expected.items()}
    return first_difference(expected, as_values(actual), bounds)


@pins("CONTRACT-8")
def test_worked_example():
    assert_example_holds("26-contract")


@pins("CONTRACT-1")
@given(
    arrays(np.float64, shapes, elements=st.floats(allow_nan=False)),
    arrays(np.int64, shapes, elements=st.integers(-(2**53), 2**53)),
)
def test_the_text_loses_no_bit(reals, whole):
    sheet = parse_sheet(sheet_text(Sheet("s", "0", {"c": {"a": reals, "b": whole}})).encode())
    for written, read in zip((reals, whole), sheet.cases["c"].values(), strict=True):
        assert (read.dtype, read.shape, read.tobytes()) == (
            written.dtype,
            written.shape,
            written.tobytes(),
        )


@pins("CONTRACT-1")
def test_line_breaks_mean_nothing():
    assert parse_sheet(SHEET.replace(b" ", b"\r\n\t")).cases["a"]["image"].tolist() == [[7, 8]]


@pins("CONTRACT-1")
@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        (b"stage", b"\x1b[2J", r"expected 'stage', found '\\x1b\[2J'"),
        (b" 8", b"", "case a: array image: the text ends after 1 of 2 values"),
        (b" 8", b" 8 9", "goes on after its 1 cases"),
        (b" 8", b" 8,5", "expected a number, found '8,5'"),
        (b" 8", b" 8.5", "not a whole number"),
        (b"int", b"double", "expected 'int' or 'real'"),
        (b"2 1 2", b"2 -1 2", "expected a size"),
        (b"2 1 2", b"2 0 99999999999999999999", "too large"),
        (b"2 1 2", b"99 1 2", "a rank of 99"),
        (b"1 case", b"2 case a 0 case", "case a: is there twice"),
        (b"a 1", b"a 2 image int 0 1", "two arrays of one name"),
    ],
)
def test_text_that_breaks_the_form_is_refused_with_its_place(right, wrong, reason):
    with pytest.raises(InputError, match=reason):
        parse_sheet(SHEET.replace(right, wrong))


@pins("CONTRACT-1")
@given(
    st.lists(st.sampled_from([*SHEET.split(), b"0", b"real", b"nan", b"\xff", b"1e999"])),
    st.integers(0, 14),
)
def test_any_text_is_read_or_refused(words, kept):
    try:
        sheet = parse_sheet(b" ".join(SHEET.split()[:kept] + words))
    except InputError as error:
        assert str(error).isprintable()  # noqa: PT017
    else:
        assert sheet_text(sheet).startswith("stage")


@pins("CONTRACT-1")
@each_stage
def test_the_table_of_stages_is_true(stage):
    text = (SPEC / "26-contract.md").read_text(encoding="utf-8")
    text = text.replace("network, ", "`sizes`, `activations`, `weights`†, `biases`†, ")
    text = text.replace(", network |", ", `sizes`, `activations`, `weights`†, `biases`† |")
    (row,) = re.findall(rf"^\| `{stage.name}` \| (\w+) \|(.*)\|(.*)\|$", text, re.M)
    assert row[0] == stage.paper
    assert set(stage.clauses.split()) <= set(clauses())
    cases = exam_of(stage.name).cases
    for cell, values in ((row[1], cases[-1].inputs), (row[2], cases[-1].answer)):
        marked = [(name, "†" * (array.dtype.kind == "f")) for name, array in values.items()]
        assert re.findall(r"`(\w+)`(†?)", cell) == marked
    kinds = {tuple((name, a.dtype.kind) for name, a in case.inputs.items()) for case in cases}
    assert len(kinds) == 1
    assert max(len(case.name) for case in cases) < 64


@pins("CONTRACT-2")
def test_answers_to_other_cases_are_not_judged():
    (result,) = examine(lambda _: exam_of("otsu").answers, exams(["otsu"], seed=1))
    assert (result.outcome, "for other cases" in result.reason) == ("malformed", True)


@pins("CONTRACT-2", "CONTRACT-4")
def test_the_frozen_cases_are_those_of_their_manifest():
    stamps = {
        name: Exam(each, tuple(frozen_cases(each))).inputs.stamp for name, each in STAGES.items()
    }
    assert json.loads((FROZEN / "manifest.json").read_text())["stamps"] == stamps


@pins("CONTRACT-3")
def test_a_port_gets_the_stage_as_an_argument_and_the_cases_as_input():
    sheet = exam_of("otsu").inputs
    echoed = command_port(["sh", "-c", 'test "$0" = otsu && cat'])(sheet)
    assert sheet_text(echoed) == sheet_text(sheet)


@pins("CONTRACT-4")
@each_stage
def test_the_frozen_answers_are_the_references(stage):
    for case in frozen_cases(stage):
        now = make_case(stage, case.name, case.inputs)
        bounds = stage.bounds(case.inputs, case.answer, "float64")
        assert first_difference(case.answer, now.answer, bounds) is None
        assert ("refused" in case.answer) == case.name.startswith("refuse-")


@pins("CONTRACT-4")
@each_stage
def test_fresh_cases_follow_the_seed(stage):
    first = exam_of(stage.name).cases[len(frozen_cases(stage))].inputs
    same, other = (next(fresh_cases(stage, seed)).inputs for seed in (0, 1))
    assert difference(first, same) is None
    assert difference(first, other)


@pins("CONTRACT-5")
@each_stage
def test_the_listing_passes_although_it_sums_in_another_order(stage):
    answered = [case for case in exam_of(stage.name).cases if "refused" not in case.answer]
    slow = stage.name in ("bottle-pipeline", "detail", "view-distances")
    for case in answered[-1:] if slow else answered:
        bounds = stage.bounds(case.inputs, case.answer, "float64")
        assert first_difference(case.answer, stage.listed(case.inputs), bounds) is None


@pins("CONTRACT-5")
@pytest.mark.parametrize(
    "actual",
    [
        {"a": [1.0, 2.26]},
        {"a": [1.0, math.nan]},
        {"a": [math.inf, 2.0]},
        {"a": [[1.0, 2.0]]},
        {"a": [1.0]},
        {"a": []},
        {"b": [1.0, 2.0]},
        {},
        {"a": [1.0, 2.0], "refused": 1},
    ],
)
def test_what_never_passes(actual):
    assert difference({"a": [1.0, 2.0]}, actual, bound=0.25)


@pins("CONTRACT-5")
def test_what_passes():
    assert difference({"a": [1.0, 2.0]}, {"debug": 5, "a": [1, 2.25]}, bound=0.25) is None
    assert difference({"a": np.zeros((0, 2))}, {"a": []}) is None


@pins("CONTRACT-5")
def test_the_bound_is_twice_the_documents():
    stage = STAGES["interpolate"]
    case = make_case(stage, "", {"values": [1.0, -8.0, 2.0], "positions": [0.5]})
    for profile, u in PROFILES.items():
        assert stage.bounds(case.inputs, case.answer, profile)["result"] == 2 * (6 * 3 + 5) * 8 * u


@pins("CONTRACT-6")
def test_a_case_that_stops_training_by_a_hair_is_not_used():
    stage = STAGES["train"]
    case = next(islice(fresh_cases(stage, 0), 1))
    with pytest.raises(TooClose):
        make_case(stage, "", case.inputs | {"goal": case.answer["errors"][0] + 1e-8})


@pins("CONTRACT-7")
@given(
    st.lists(
        st.floats(-1024, 1024, width=32).filter(lambda x: abs(x) > 1e-3), min_size=5, max_size=5
    )
)
def test_a_running_bound_covers_float32_in_every_order(values):
    weight, *terms = values
    bounded = sum(rounded(term, PROFILES["float32"]) * weight for term in terms) / 3
    exact = sum(map(Fraction, terms)) * Fraction(weight) / 3
    for order in permutations(np.float32(terms) * np.float32(weight)):
        single = (order[0] + order[1] + order[2] + order[3]) / np.float32(3)
        assert abs(Fraction(float(single)) - exact) <= bounded.error
    assert bounded.error < 1e-6 * sum(abs(term * weight) for term in terms)


@pins("CONTRACT-8")
def test_a_network_is_four_arrays():
    flat = as_values(
        {
            "sizes": [3, 2, 1],
            "activations": [1, 2],
            "weights": np.arange(8.0),
            "biases": [7.0, 8, 9],
        }
    )
    first, second = unpack(**flat)
    assert (first.weights.tolist(), first.activation) == ([[0, 1, 2], [3, 4, 5]], "bipolar")
    assert (second.weights.tolist(), second.biases.tolist()) == ([[6, 7]], [9])
    assert difference(flat, pack((first, second))) is None


@pins("CONTRACT-9")
def test_a_port_that_keeps_hanging_is_given_up():
    def port(sheet):
        if sheet.stage == "otsu":
            return exam_of("otsu").answers
        raise Unanswered("time-out", "")

    results = examine(port, map(exam_of, ["gray", "otsu", "vector", "random", "otsu"]))
    assert [each.outcome for each in results] == [
        "time-out",
        "pass",
        "time-out",
        "time-out",
        "not run",
    ]


@pins("CONTRACT-10")
def test_a_mistake_that_fits_only_some_cases_is_not_named():
    stage = STAGES["fixed-threshold"]

    def attempt(gray, mask):
        case = make_case(stage, "", {"gray": [gray], "threshold": 5})
        return Attempt(
            case, as_values({"mask": [mask]}), stage.bounds(case.inputs, case.answer, "float64")
        )

    inclusive, stray = attempt([5], [1]), attempt([4, 9], [1, 1])
    assert [each.name for each in diagnose(stage, [inclusive]).mistakes] == ["inclusive-threshold"]
    assert diagnose(stage, [inclusive, stray]).mistakes == ()
