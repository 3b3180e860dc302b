import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from refimpl.network.scaling import Standardiser, fit_standardiser
from tests.strategies import refusal, shapes
from tests.support import assert_example_holds, listing, pins


@pins("SCALE-1", "SCALE-2")
def test_worked_example():
    assert_example_holds("14-standardisation")


@pins("SCALE-1", "SCALE-2")
@given(arrays(np.int16, shapes, elements=st.integers(-99, 99)))
def test_equals_the_listing_and_can_be_undone(whole):
    rows = whole / 4
    fitted, scaler = listing.fit_standardiser(rows.tolist()), fit_standardiser(rows)
    np.testing.assert_allclose([scaler.mean, scaler.deviation], fitted, atol=1e-12)
    np.testing.assert_allclose(scaler.apply(rows[0]), listing.standardise(rows[0], *fitted))
    np.testing.assert_allclose(scaler.undo(scaler.apply(rows)), rows, atol=1e-12)


@pins("SCALE-2")
def test_rounding_is_not_stretched_but_small_units_are():
    rows = np.array([[0.1 + 0.2, 1e-20, 1e6 + 1], [0.3, 3e-20, 1e6 - 1]])
    np.testing.assert_allclose(fit_standardiser(rows).apply(rows[0]), [0, -1, 1], atol=1e-12)


@pins("SCALE-1")
@pytest.mark.parametrize("deviation", [[0.0], [1.0, 1.0]])
def test_unusable_deviations_are_refused(deviation):
    with refusal("scaling needs a mean and a positive deviation for each column"):
        Standardiser(np.zeros(1), np.array(deviation))
