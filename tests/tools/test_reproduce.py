"""`refimpl reproduce bottle`, on a catalogue small enough for a test."""

from dataclasses import replace
from functools import cache

from refimpl.bottle import Settings
from refimpl.experiments import bottle
from tests.support import run


@cache
def results():
    return bottle.reproduce(kinds=4, settings=Settings(label_side=64, sizes=(6, 10, 16)))


def test_the_two_catalogues_and_their_figures():
    brands, doses = results().brands, results().doses
    assert [len({kind.brand for kind in each.kinds}) for each in (brands, doses)] == [4, 3]
    assert (brands.rate().count, brands.rate().total) == (24, 24)
    assert [rate.total for rate in doses.by_angle().values()] == [4] * 6
    assert sum(doses.confusion[name].get(name, 0) for name in doses.confusion) == doses.rate().count


def test_the_command_prints_the_papers_figures_beside_ours(monkeypatch):
    small = results()
    monkeypatch.setattr(bottle, "reproduce", lambda *_: small)
    outcome = run("reproduce", "bottle")
    assert outcome.status == 0
    assert "25,468,625  25,468,625" in outcome.out
    assert "within 70" in outcome.out


def test_a_figure_that_must_match_and_does_not_is_exit_1(monkeypatch):
    wrong = replace(results(), sections=(replace(results().sections[0], holds=False),))
    monkeypatch.setattr(bottle, "reproduce", lambda *_: wrong)
    outcome = run("reproduce", "bottle")
    assert (outcome.status, "DOES NOT MATCH" in outcome.out) == (1, True)
