"""Each known mistake is caught, and is named as itself and as no other."""

from functools import cache

import pytest

from refimpl.clauses import clauses
from refimpl.conformance.cases import exams
from refimpl.conformance.mistake import function_source, listing_with
from refimpl.conformance.mistakes import MISTAKES
from refimpl.conformance.runner import examine
from refimpl.conformance.stages import STAGES
from refimpl.files.exchange import Sheet

BY_NAME = {mistake.name: mistake for mistake in MISTAKES}
each_mistake = pytest.mark.parametrize("mistake", MISTAKES, ids=BY_NAME)


@cache
def exam_of(stage):
    return next(exams([stage]))


def port_with(*names):
    """The listings with these mistakes. The refusals, which they lack, are the reference's."""
    listing = listing_with(BY_NAME[name] for name in names)

    def answer(stage, case):
        try:
            return case.answer if "refused" in case.answer else stage.listed(case.inputs, listing)
        except IndexError:  # C would read on, past the array's end
            return {name: 0 * array for name, array in case.answer.items()}

    @cache
    def answers(stage):
        return {case.name: answer(STAGES[stage], case) for case in exam_of(stage).cases}

    return lambda sheet: Sheet(sheet.stage, sheet.stamp, answers(sheet.stage))


def named(port, *stages, profile="float64"):
    results = examine(port, map(exam_of, stages), profile)
    return [[mistake.name for mistake in result.mistakes] for result in results]


def test_there_are_enough_and_no_name_is_used_twice():
    assert len(BY_NAME) == len(MISTAKES) >= 30


@each_mistake
def test_it_edits_the_listing_and_cites_a_clause(mistake):
    sources = {function: function_source(function) for function, _, _ in mistake.edits}
    for function, right, wrong in mistake.edits:
        assert right in sources[function]
        sources[function] = sources[function].replace(right, wrong)
    assert mistake.clause in clauses()


@each_mistake
def test_it_is_caught_and_named_under_both_profiles(mistake):
    port = port_with(mistake.name)
    assert named(port, mistake.stage) == [[mistake.name]]
    (single,) = examine(port, [exam_of(mistake.stage)], "float32")
    if mistake.name == "single-precision-weights":
        assert single.outcome == "pass"
    else:
        assert single.mistakes == (mistake,)
        assert any(not name.startswith("seed-") for name in single.failure.cases)


def test_two_mistakes_in_one_stage_are_both_named():
    both = ["n-for-n-minus-1", "kurtosis-without-3"]
    assert named(port_with(*both), "statistics") == [both]


def test_a_mistake_is_named_again_in_the_stages_built_on_it():
    port = port_with("no-bias", "nesterov-momentum")
    both = ["no-bias", "nesterov-momentum"]
    assert named(port, "forward", "step", "train") == [["no-bias"], both, both]


def test_one_mistake_fails_no_stage_that_is_not_built_on_it():
    results = examine(port_with("bgr-order"), map(exam_of, ["gray", "threshold", "label"]))
    assert [result.outcome for result in results] == ["fail", "pass", "pass"]


@pytest.mark.parametrize("stage", sorted({mistake.stage for mistake in MISTAKES}))
def test_no_mistake_is_named_for_answers_that_none_explains(stage):
    right = exam_of(stage).answers
    wrong = {
        case: {name: a + 1000 for name, a in each.items()} for case, each in right.cases.items()
    }
    (result,) = examine(lambda _: Sheet(stage, right.stamp, wrong), [exam_of(stage)])
    assert (result.outcome, result.mistakes) == ("fail", ())
