import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.network.diagnostics import diagnose, predictive_values, roc_curve
from refimpl.network.metrics import Rate
from tests.strategies import refusal
from tests.support import assert_example_holds, listing, pins

bits, shares = st.integers(0, 1), st.floats(0, 1)
score = st.sampled_from([0.0, 0.25, 0.5]) | st.floats(-2, 2)


@st.composite
def cases(draw):
    present = draw(st.permutations([0, 1, *draw(st.lists(bits, max_size=12))]))
    return present, [draw(score) for _ in present]


@pins("DIAG-1", "DIAG-2", "DIAG-3", "DIAG-4", "DIAG-5")
def test_worked_example():
    assert_example_holds("24-diagnostics")


@pins("DIAG-1")
def test_the_poultry_figures_come_out_of_their_counts():
    result = diagnose([1] * 44 + [0] * 33, [1] * 42 + [0] * 33 + [1] * 2)
    assert str(result.sensitivity) == "42/44 = 95.5% (84.5-99.4)"
    assert str(result.specificity) == "31/33 = 93.9% (79.8-99.3)"
    assert str(result.accuracy).startswith("73/77 = 94.8%")
    assert result.prevalence == 44 / 77


@pins("DIAG-1")
@given(st.lists(st.tuples(bits, bits), min_size=1))
def test_counts_equal_the_listing(pairs):
    present, called = zip(*pairs, strict=True)
    result, counts = diagnose(present, called), listing.diagnostic_counts(present, called)
    assert (result.sensitivity, result.specificity) == (Rate(*counts[:2]), Rate(*counts[2:]))


@pins("DIAG-1")
def test_any_true_value_is_a_call():
    assert diagnose([2, 0], [2, 0]).accuracy == Rate(2, 2)


@pins("DIAG-2")
def test_the_poultry_predictive_values():
    positive, negative = diagnose([1] * 4 + [0] * 5, [1] * 5 + [0] * 4).predictive_values(0.44)
    assert (f"{positive:.0%}", f"{negative:.0%}") == ("80%", "100%")


@pins("DIAG-2")
@given(shares, shares, shares)
def test_predictive_values_equal_the_listing(s, c, p):
    assert predictive_values(s, c, p) == listing.predictive_values(s, c, p)


@pins("DIAG-2")
def test_a_call_that_is_never_made_has_no_predictive_value():
    assert predictive_values(0, 1, 0.25) == (None, 0.75)
    assert diagnose([1], [1]).predictive_values(0.5) == (None, None)


@pins("DIAG-3", "DIAG-4", "DIAG-5")
@given(cases())
def test_the_curve_equals_the_listing(case):
    roc, curve = roc_curve(*case), listing.roc_curve(*case)
    assert list(zip(roc.cuts, roc.true_positives, roc.false_positives, strict=True)) == curve
    assert (roc.area, roc.best_cut) == (listing.roc_area(curve), listing.best_cut(curve))


@pins("DIAG-4")
@given(cases())
def test_the_area_is_the_share_of_pairs_in_order(case):
    rows = list(zip(*case, strict=True))
    pairs = [(a > b) + (a == b) / 2 for p, a in rows if p for q, b in rows if not q]
    assert roc_curve(*case).area == sum(pairs) / len(pairs)


@pins("DIAG-5")
def test_the_highest_of_equally_good_cuts_is_best():
    assert roc_curve([1, 0, 1, 0], [4, 3, 2, 1]).best_cut == 4


@pins("DIAG-1", "DIAG-2", "DIAG-3")
@pytest.mark.parametrize(
    ("measure", "arguments", "cause"),
    [
        (diagnose, ([], []), "each case needs one truth and one call"),
        (diagnose, ([1, 0], [1]), "... one call"),
        (predictive_values, (1, 0.8, 1.1), "a rate or prevalence must be from 0 to 1"),
        (predictive_values, (-0.1, 0.8, 0.44), "... from 0 to 1"),
        (roc_curve, ([1, 1], [0.1, 0.2]), "a ROC curve needs cases with and without the condition"),
        (roc_curve, ([0, 0], [0.1, 0.2]), "a ROC curve needs ..."),
        (roc_curve, ([1, 0], [0.1]), "each case needs a score"),
        (roc_curve, ([1, 0], [0.1, float("nan")]), "each case needs a score"),
    ],
)
def test_what_has_no_answer_is_refused(measure, arguments, cause):
    with refusal(cause):
        measure(*arguments)
