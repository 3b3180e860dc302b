import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.network.acceptance import ErrorRates, Verdict, confidence, error_rates
from refimpl.network.metrics import Rate, accuracy, confusion, equal_error_rate, rmse
from tests.support import assert_example_holds, listing, pins

confidences = st.lists(st.integers(0, 9), min_size=1)


@pins("METRIC-1", "METRIC-3", "METRIC-5", "METRIC-6")
def test_worked_example():
    assert_example_holds("20-metrics")


@pins("METRIC-1", "METRIC-2")
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_confusion_and_accuracy_equal_the_listing(pairs):
    true, predicted = zip(*pairs, strict=True)
    matrix, table = listing.confusion_matrix(true, predicted, 3), confusion(true, predicted)
    assert [[table.get(a, {}).get(b, 0) for b in range(3)] for a in range(3)] == matrix
    assert accuracy(true, predicted) == np.trace(matrix) / len(pairs)


@pins("METRIC-3")
@given(st.integers(0, 30), st.integers(0, 30))
def test_the_interval_equals_the_listing(count, misses):
    expected = listing.exact_interval(count, count + misses)
    assert Rate(count, count + misses).interval == pytest.approx(expected, abs=1e-12)


@pins("METRIC-3")
def test_the_poultry_study_and_a_large_trial():
    assert str(Rate(42, 44)) == "42/44 = 95.5% (84.5-99.4)"
    assert Rate(0, 100_000).interval == pytest.approx((0, 1 - 0.025**1e-5), abs=1e-12)
    assert (Rate(0, 0).value, str(Rate(0, 0))) == (None, "no trials")


@pins("METRIC-4")
def test_rates_are_counted_over_claims():
    yes, no = Verdict(True, 0.9, ""), Verdict(False, 0.1, "")
    assert error_rates([yes, yes, yes, no], [yes, no]) == ErrorRates(Rate(1, 2), Rate(1, 4), 0.5)
    assert error_rates([yes], []) == ErrorRates(Rate(0, 0), Rate(0, 1), None)


@pins("METRIC-5")
def test_confidence_is_a_half_at_the_limit_and_nothing_without_one():
    assert [confidence(distance, 0.25) for distance in (0, 0.25, 0.75)] == [1, 0.5, 0.25]
    assert confidence(0, 0) == 0


@pins("METRIC-1", "METRIC-2")
@pytest.mark.parametrize("measure", [confusion, accuracy])
def test_a_missing_answer_is_an_error(measure):
    with pytest.raises(ValueError, match="shorter"):
        measure(["a", "b"], ["a"])


@pins("METRIC-5")
@given(confidences, confidences)
def test_the_equal_error_rate_equals_the_listing(genuine, impostor):
    expected = listing.equal_error_rate(genuine, impostor)
    assert equal_error_rate(genuine, impostor) == pytest.approx(expected, abs=1e-15)


@pins("METRIC-6")
def test_rmse():
    assert rmse(np.array([2.0, 1]), np.array([3.0, 8])) == 5
