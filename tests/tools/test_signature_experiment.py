"""The signature paper's experiments, on a seed that no other test uses."""

import pytest

from refimpl.experiments import signature as experiment


@pytest.fixture(scope="module")
def results():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiment, "HIDDEN_SIZES", (1, 9))
        return experiment.reproduce(seed=1)


def rows(results, title):
    [section] = [each for each in results.sections if each.title.startswith(title)]
    return section.rows


def test_every_table_is_whole_and_holds(results):
    for section in results.sections:
        assert section.holds
        assert {len(row) for row in section.rows} == {len(section.header)}


def test_the_papers_example(results):
    assert rows(results, "Statistics of A")[2][1:] == ("20000", "20000", "200", "20000")


def test_the_sweep_trains_the_same_network_as_the_model(results):
    by_hidden = results.accuracy_by_hidden
    assert by_hidden[1] < 145 / 150 <= by_hidden[9] == results.evaluation.accuracy


def test_the_literal_reading_is_no_better_than_chance(results):
    _, accuracy, units = rows(results, "Initial weights")[-1]
    assert (accuracy.partition(" ")[0], units) == ("30/150", "1")


def test_depth_frames_give_each_name(results):
    assert [row[1] for row in rows(results, "From rendered")] == list(results.data.writers)
