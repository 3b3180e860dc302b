import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.experiments import bottle_counts
from refimpl.network.cost import classifying_count, coefficients, learning_count, paper_count
from refimpl.network.hierarchy import architecture
from tests.support import assert_example_holds, listing, pins

counts = st.integers(1, 10**5)


@pins("COST-1", "COST-4")
def test_worked_example():
    assert_example_holds("12-cost")


@pins("COST-1", "COST-4")
@given(st.lists(st.tuples(counts, counts), min_size=1), counts, counts)
def test_equals_the_listing(networks, classes, views):
    assert paper_count(networks, views) == listing.paper_count(networks, views)
    assert classifying_count(networks, classes) == listing.classifying_count(networks, classes)
    expected = listing.learning_count(networks, classes, views)
    assert learning_count(networks, classes, views) == expected


@pins("COST-1", "COST-2")
def test_reproduce_finds_every_count_equal_and_would_notice_218_units(monkeypatch):
    assert [section.holds for section in bottle_counts.count_sections()] == [True] * 3
    monkeypatch.setattr(bottle_counts, "NETWORKS", [*bottle_counts.NETWORKS[:3], (875, 218)])
    assert not bottle_counts.count_sections()[0].holds


@pins("COST-2")
def test_the_equations():
    assert coefficients([25, 20, 15]) == pytest.approx((0.25, 7.14e-6, 1.14e-6), abs=5e-9)


@pins("COST-3")
def test_the_experiment_saves_less_than_the_equations():
    saving = 1 - paper_count(architecture([100, 900, 2500])) / paper_count([(65536, 16384)])
    assert round(100 * saving, 2) == 99.82
