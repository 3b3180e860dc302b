import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl import signature
from refimpl.signature import Settings, measure
from refimpl.signature.statistics import describe, factors
from tests.signature_support import UNTRAINED, few, walks
from tests.support import assert_example_holds, listing, pins

shifts = st.tuples(*[st.floats(-1e5, 1e5)] * 3)
scales = st.floats(-40, 40).map(lambda power: 10.0**power)
BOX = [[0, 0, 0], [40, 10, 0]]


def near(expected, within=1e-9):
    return pytest.approx(expected, rel=within, abs=within)


@pins("STAT-1", "STAT-6")
def test_worked_example():
    assert_example_holds("18-statistics")


@pins("STAT-1", "STAT-2", "STAT-3", "STAT-4", "STAT-5", "STAT-6", "STAT-7")
@given(walks() | walks(columns=2))
def test_equals_the_listing(path):
    assert measure(path, 200).features == near(listing.path_features(path.tolist(), 200))


@pins("STAT-1")
@given(st.lists(walks(), max_size=6))
def test_a_batch_equals_its_paths_one_by_one(paths):
    paths += [path[::-1, :2] for path in paths]
    expected = np.reshape([measure(path, 200).features for path in paths], (-1, 30))
    assert signature.features(paths, 200) == near(expected)


@pins("STAT-1", "STAT-3", "STAT-4")
def test_by_hand():
    # The mean is 1, and d is -1, -1, -1 and 3: m2 = 3, m3 = 6, m4 = 21.
    expected = [4, 0, 3, 4, 3**0.5, 2, 1.5, 1, 6 / 3**1.5, 21 / 9 - 3]
    assert describe(np.array([[0.0, 4, 0, 0]]))[0] == near(expected)


@pins("STAT-2")
@given(walks())
def test_quartiles_invert_the_cumulative_distribution(path):
    low, high = np.percentile(path, [25, 75], axis=0, method="inverted_cdf")
    assert describe(path.T)[:, 1] == near(high - low)


@pins("STAT-1", "STAT-6", "STAT-7")
@given(walks() | walks(columns=2), shifts, scales, st.sampled_from(["common", "axis"]))
def test_any_shift_and_any_positive_scale_change_nothing(path, shift, scale, factor):
    moved, settings = (path + shift[: path.shape[1]]) * scale, Settings(factor=factor)
    assert measure(moved, 1, settings).features == near(measure(path, 1, settings).features, 1e-6)


@pins("STAT-1")
@given(walks())
def test_a_path_drawn_backwards_has_the_same_features(path):
    assert measure(path[::-1], 1).features == near(measure(path, 1).features)


@pins("STAT-5")
@given(walks(), st.integers(0, 2), st.floats(-1e3, 1e3), st.sampled_from([0, 1e-13]))
def test_a_flat_axis_gives_zeros(path, axis, level, rounding):
    path[:, axis] = level + rounding * path[:, axis]
    for factor in ("common", "axis"):
        features = measure(path, 200, Settings(factor=factor)).features.reshape(3, 10)
        assert np.isfinite(features).all()
        assert features[axis].tolist() == [0] * 10


@pins("STAT-5")
def test_flat_is_a_billionth_of_the_same_paths_largest_range():
    ranges = np.array([[4, 4e-9, 5e-9], [4e-9, 4e-9, 0]])
    assert describe(ranges[..., None] * [0, 1])[..., 0].tolist() == [[4, 0, 5e-9], [4e-9, 4e-9, 0]]


@pins("STAT-1")
def test_a_far_origin_costs_no_digits():
    values = np.array([[0.0, 1, 1]])
    assert describe(values + 2.0**52).tolist() == describe(values).tolist()


@pins("STAT-7")
@pytest.mark.parametrize(
    ("rule", "ranges"), [("common", [200, 50, 0]), ("axis", [200, 200, 0]), ("off", [40, 10, 0])]
)
def test_the_readings_of_factor(rule, ranges):
    assert measure(BOX, 200, Settings(factor=rule)).features[::10] == near(ranges)


@pins("STAT-6", "STAT-7")
def test_the_record_and_a_long_batch_follow_the_settings():
    settings = Settings(points=3, factor="axis")
    record = measure(BOX, 200, settings)
    assert (record.path.tolist(), record.resampled[1].tolist()) == (BOX, [20, 5, 0])
    assert (record.statistics[:, 0].tolist(), record.factor.tolist()) == ([40, 10, 0], [5, 20, 1])
    assert factors(record.statistics, 200).tolist() == [5, 5, 5]
    assert (signature.features([BOX] * 300, 200, settings) == record.features).all()


@pins("STAT-8")
def test_the_reference_range_is_the_first_samples():
    paths, labels = few(1)
    assert signature.train([BOX, *paths], ["z", *labels], UNTRAINED).reference_range == 40


@pins("STAT-8")
def test_a_first_sample_that_resamples_to_a_point_gives_a_reference_range_of_one():
    there_and_back = [[0, 0], [5, 0], [0, 0]]
    assert (
        signature.train([there_and_back], ["a"], Settings(points=2, epochs=1)).reference_range == 1
    )
