"""`refimpl explain`: the pages hold the pipeline's own numbers, and their arithmetic is true."""

import inspect
import math
import re
import shutil

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis.extra.numpy import arrays

from refimpl import bottle, signature
from refimpl.clauses import clauses
from refimpl.imaging import contour, threshold
from refimpl.report.bottle import bottle_lesson
from refimpl.report.lesson import Lesson, Stage, lesson_page
from refimpl.report.photograph import probes_along
from refimpl.report.signature import signature_lesson
from refimpl.synthetic import bottles
from tests.pages import (
    LABEL,
    LARGEST_PAGE,
    Reading,
    bottle_example,
    signature_example,
    write_inputs,
)
from tests.support import run

FUNCTIONS = {"max": max, "exp": math.exp, "tanh": math.tanh, "sqrt": math.sqrt}
OPERATORS = str.maketrans({"−": "-", "×": "*", "²": "**2"})


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="module")
def built_in(tmp_path_factory):
    return explained(tmp_path_factory.mktemp("built-in"))


def explained(folder, *arguments):
    outcome = run("explain", *arguments, "-o", folder / "page.html")
    assert outcome.status == 0, outcome.err
    return read((folder / "page.html").read_text(encoding="utf-8"))


def read(markup):
    assert len(markup.encode()) < LARGEST_PAGE
    return Reading(markup)


def sums_on(page):
    """(working, result) of every "numbers = number" in a paragraph."""
    for text in page.texts("p"):
        for statement in text.translate(OPERATORS).split("; "):
            *_, working, result = ["", *statement.split(" = ")]
            if re.fullmatch(r"(max|exp|tanh|sqrt|[-+*/(), .\de])+", working):
                yield working, float(result.strip("()"))


def assert_arithmetic_holds(page, at_least):
    sums = list(sums_on(page))
    assert len(sums) >= at_least
    for working, result in sums:
        assert eval(working, dict(FUNCTIONS)) == pytest.approx(result, 3e-3, 2e-3), working


def verdicts(page):
    return [text for _, named, text in page.elements if "verdict" in named.get("class", "")]


def varying(page, name):
    key = f"data-each-{name}"
    return [named[key].split("|") for _, named, _ in page.elements if key in named]


def test_the_built_in_page_accepts_both_and_refuses_another_dose(built_in):
    first, again, other_dose, signed, _ = verdicts(built_in)
    assert first == again
    assert first.startswith("Accepted: coranex-50mg")
    assert other_dose.startswith("Refused — unlike coranex-50mg in fine detail")
    assert signed.startswith("Accepted: leaf")


def test_every_formula_is_true_of_its_numbers(built_in):
    assert_arithmetic_holds(built_in, at_least=90)


def test_the_tiny_network_gathers_speed(built_in):
    errors = [float(p.split()[-1]) for p in built_in.texts("p") if p.startswith("error =")]
    assert errors[1] - errors[2] > errors[0] - errors[1] > 0


def test_units_stay_equal_only_from_weights_of_one(built_in):
    ones, random = (float(p.split()[-1]) for p in built_in.texts("p") if "between two units" in p)
    assert ones < 1e-3 < 0.1 < random


def test_the_source_is_the_installed_code(built_in):
    assert inspect.getsource(threshold.against_backdrop) in built_in.texts("pre")


def test_every_clause_can_be_shown_without_its_markdown():
    stage = Stage("all", "", None, [], " ".join(clauses()), [])
    page = Reading(lesson_page("clauses", Lesson("spec", "", None, [stage])))
    assert "erratum SIGN-3 The weights start at random, not at 1." in page.texts("summary")
    assert [p for p in page.texts("p") if re.search(r"`|\*\*|\]\(|\| ---", p)] == []


def test_a_photograph(inputs, tmp_path):
    page = explained(tmp_path, inputs / "bottles.npz", inputs / "photograph.png")
    result = bottle.classify(*bottle_example())
    assert verdicts(page)[0] == f"Accepted: {LABEL} — {result.verdict.reason}."
    assert f"{result.scores.max():.3f}" in page.texts("td")
    assert_arithmetic_holds(page, at_least=30)


def test_the_four_sources_add_up_to_each_decimated_pixel():
    model, photograph = bottle_example()
    page = read(lesson_page("", bottle_lesson(model, photograph)))
    for small in bottle.extract(photograph).decimated:
        columns = [each for each in varying(page, "text") if len(each) == small.size]
        levels, weights = np.array(columns[0:8:2], float), np.char.lstrip(columns[1:8:2], "× ")
        assert (levels * weights.astype(float)).sum(axis=0) == pytest.approx(small.ravel(), abs=0.6)


@given(arrays(bool, (5, 6)))
def test_the_tracer_is_shown_probing_background_until_it_steps(mask):
    points = contour.longest_contour(mask)
    assume(points is not None)
    framed = np.pad(mask, 1)
    for (x, y), tried in zip(points, probes_along(points), strict=True):
        seen = [framed[y + 1 + dy, x + 1 + dx] for dx, dy in np.take(contour.DIRECTIONS, tried, 0)]
        assert seen == [False] * (len(seen) - 1) + [len(points) > 1]


@pytest.mark.parametrize(
    "settings",
    [
        {"threshold": "otsu", "sizes": (1, 128), "hidden_share": 0.001},
        {"threshold": "fixed", "level": 40, "sizes": (8,), "label_side": 20, "element": 1},
    ],
)
def test_other_bottle_settings(settings):
    model, photograph = bottle_example(epochs=2, **settings)
    page = read(lesson_page("", bottle_lesson(model, photograph[..., 0])))
    assert_arithmetic_holds(page, at_least=8)


def test_a_large_ragged_photograph_still_makes_a_small_page():
    photograph = bottles.photograph(bottles.catalogue(1)[0], 0, 0).repeat(8, 0).repeat(8, 1)
    blots = np.random.default_rng(0).integers(0, 256, (200, 200, 3), dtype=np.uint8)
    photograph[160:1760, 480:2080] = blots.repeat(8, 0).repeat(8, 1)
    page = read(lesson_page("", bottle_lesson(bottle_example()[0], photograph)))
    assert verdicts(page)[0].startswith("Refused")
    assert any("first 2,000 steps" in text for text in page.texts("p"))


def test_a_path(inputs, tmp_path):
    page = explained(tmp_path, inputs / "signatures.npz", inputs / "path.csv")
    model, path, _ = signature_example()
    features = signature.classify(model, path).measurement.features.reshape(3, 10)
    shown = [text for _, named, text in page.elements if named.get("class") == "c0" and text][:30]
    assert np.array([each.replace("−", "-") for each in shown], float) == pytest.approx(
        features.T.ravel(), rel=1e-3
    )
    assert verdicts(page)[0].startswith(f"Accepted: {LABEL}")


@pytest.mark.parametrize(
    "path",
    [
        [[0, 0], [0, 1]],
        [[0, 0, 0], [0, 0, 1e40]],
        np.random.default_rng(0).normal(size=(20_000, 3)),
    ],
    ids=["two points", "towards the camera", "very long"],
)
def test_odd_paths_are_drawn_and_refused(path):
    markup = lesson_page("", signature_lesson(signature_example()[0], path))
    assert verdicts(read(markup))[0].startswith("Refused")
    assert not re.search(
        r'[ ",M]-?(nan|inf)\b[ ",]', re.sub("<pre.*?</pre>", "", markup, flags=re.S)
    )


def test_a_literal_model_with_too_few_samples():
    _, *paths = signature_example()
    model = signature.train(paths, ["one", "two"], signature.LITERAL)
    page = read(lesson_page("", signature_lesson(model, paths[0])))
    assert "of the 5 different samples" in verdicts(page)[0]


def test_the_second_signature_in_a_folder_of_frames(inputs, tmp_path):
    page = explained(tmp_path, inputs / "signatures.npz", inputs / "frames", "--signature", 2)
    assert page.texts("bdi")[0] == "zi"
    assert {"open", "closed"} == set(re.findall(r"the hand is (\w+) \(", page.texts("main")[0]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bottles.npz"], "give a MODEL and a FILE"),
        (["bottles.npz", "path.csv"], "path.csv: "),
        (["bottles.npz", "frames"], "frames: "),
        (["signatures.npz", "photograph.png"], "photograph.png: "),
        (["signatures.npz", "absent.csv"], "absent.csv: No such file"),
        (["path.csv", "path.csv"], "path.csv: is not a refimpl model"),
        (["signatures.npz", "frames", "--signature", "3"], "--signature must be from 1 to 2"),
        (["signatures.npz", "frames", "--focal", "20"], "frames: no signature was found"),
    ],
)
def test_bad_input_gives_one_line_and_no_page(inputs, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(inputs)
    outcome = run("explain", *arguments, "-o", tmp_path / "page.html")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert not (tmp_path / "page.html").exists()


def test_the_page_never_replaces_an_input(inputs, tmp_path):
    path = shutil.copy(inputs / "path.csv", tmp_path)
    outcome = run("explain", inputs / "signatures.npz", path, "-o", path)
    assert outcome.status == 2
    assert (tmp_path / "path.csv").read_bytes() == (inputs / "path.csv").read_bytes()
