"""`refimpl bottle`, run as a user would."""

import shutil
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from PIL import Image

from refimpl import bottle
from refimpl.errors import InputError
from refimpl.files.images import write_image
from refimpl.synthetic.bottles import catalogue
from refimpl.synthetic.bottles import photograph as shot
from tests.support import ROOT, real_data, run

SMALL = ("--set", "sizes=8,16")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Three synthetic brands, and a model of them."""
    folder = tmp_path_factory.mktemp("bottles") / "data"
    assert run("bottle", "synth", folder, "--kinds", 3).status == 0
    trained = run("bottle", "train", folder / "train", "-o", folder / "model.npz", *SMALL)
    assert (trained.status, "warning" in trained.err) == (0, False)
    assert "3 kinds from 39 photographs" in trained.out
    assert "64-16-3 epoch 1: error" in trained.err
    return folder


@pytest.fixture
def photograph(data):
    return min((data / "test").glob("*/+02.5.png"))


def test_classify_names_and_accepts(data, photograph):
    label = photograph.parent.name
    result = run("bottle", "classify", data / "model.npz", photograph, "--json")
    (answer,) = result.objects
    assert (result.status, answer["input"], answer["label"]) == (0, str(photograph), label)
    assert max(answer["scores"], key=answer["scores"].get) == label
    assert (answer["accepted"], answer["confidence"] > 0.5, len(answer["box"])) == (True, True, 4)
    assert f"ACCEPTED {label}" in run("bottle", "classify", data / "model.npz", photograph).out


def test_verify_exits_0_for_the_right_label_1_for_another_and_2_for_none(data, photograph):
    right, wrong, _ = sorted(each.name for each in (data / "test").iterdir())
    outcomes = [
        run("bottle", "verify", data / "model.npz", label, photograph)
        for label in (right, wrong, "aspirin")
    ]
    assert [each.status for each in outcomes] == [0, 1, 2]
    assert "REFUSED" in outcomes[1].out
    assert "model.npz: has no label 'aspirin'" in outcomes[2].err


def test_unusable_files_do_not_stop_the_others(data, photograph, tmp_path):
    blank, cut = tmp_path / "blank.png", tmp_path / "cut.png"
    Image.new("L", (64, 64), 30).save(blank)
    cut.write_bytes(photograph.read_bytes()[:999])
    result = run("bottle", "classify", data / "model.npz", blank, photograph, cut, "--json")
    first, second, third = result.objects
    assert (result.status, second["accepted"], set(third)) == (2, True, {"input", "error"})
    assert first["error"].startswith(f"{blank}: no foreground")


def test_evaluate(data):
    (result,) = run("bottle", "evaluate", data / "model.npz", data / "test", "--json").objects
    assert result["accuracy"] == 1
    assert result["confusion"] == {each.name: {each.name: 6} for each in (data / "test").iterdir()}
    plain = run("bottle", "evaluate", data / "model.npz", data / "test").out
    assert "lower network, 16 x 16" in plain


def test_add_needs_no_old_photographs_and_gives_the_same_file(data, tmp_path):
    old, new, model = tmp_path / "old", tmp_path / "new", tmp_path / "model.npz"
    shutil.copytree(data / "train", old)
    new.mkdir()
    shutil.move(min(old.iterdir()), new)
    run("bottle", "train", old, "-o", model, *SMALL)
    shutil.rmtree(old)
    assert run("bottle", "add", model, new, "-o", model).status == 0
    assert model.read_bytes() == (data / "model.npz").read_bytes()


def test_training_warns_of_what_it_could_not_learn(data, photograph, tmp_path):
    name = unicodedata.normalize("NFD", "약병")
    for label in ("a", name):
        (tmp_path / "in" / label).mkdir(parents=True)
        shutil.copy(photograph, tmp_path / "in" / label / "one.PNG")
    result = run("bottle", "train", tmp_path / "in", "-o", tmp_path / "m.npz", *SMALL)
    assert "without fitting 1 of the photographs" in result.err
    assert "/one.PNG is taken for " in result.err
    assert "always be refused: a, 약병" in result.err


def test_a_photograph_without_a_bottle_stops_training(data, tmp_path):
    shutil.copytree(data / "test", tmp_path / "in")
    blank = min((tmp_path / "in").iterdir()) / "blank.png"
    Image.new("L", (64, 64)).save(blank)
    result = run("bottle", "train", tmp_path / "in", "-o", tmp_path / "m.npz")
    assert (result.status, (tmp_path / "m.npz").exists()) == (2, False)
    assert f"{blank.parent.name}/blank.png: no foreground" in result.err


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("size=3", "no setting is called 'size'"),
        ("sizes=a", "whole number"),
        ("rate=inf", "finite"),
    ],
)
def test_a_bad_setting_is_refused(data, tmp_path, setting, cause):
    result = run("bottle", "train", data / "train", "-o", tmp_path / "m.npz", "--set", setting)
    assert result.status == 2
    assert cause in result.err


def test_synth_leaves_a_folder_in_use_alone(data):
    assert run("bottle", "synth", data, "--kinds", 1).status == 2
    assert (data / "model.npz").exists()


def test_one_bottle_in_many_forms_gets_one_label(data, photograph, tmp_path):
    image = Image.open(photograph)
    forms = dict.fromkeys(("a.bmp", "a.tif", "a.webp", "a.jpg"), image)
    forms["cmyk.jpg"] = image.convert("CMYK")
    forms["deep.png"] = Image.fromarray(np.array(image.convert("L"), np.uint16) * 257)
    forms["large.jpg"] = image.resize((4608, 3456))
    for name, form in forms.items():
        form.save(tmp_path / name)
    result = run("bottle", "classify", data / "model.npz", *tmp_path.iterdir(), "--json")
    assert [each["label"] for each in result.objects] == [photograph.parent.name] * len(forms)


def test_python_dash_m_is_the_command(data, photograph):
    command = [
        sys.executable,
        "-m",
        "refimpl",
        "bottle",
        "classify",
        data / "model.npz",
        photograph,
    ]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert done.stdout == run(*command[3:]).out


def test_the_defaults_learn_real_photographs(tmp_path):
    coil = real_data("coil-100")
    trained = run("bottle", "train", coil / "train", "-o", tmp_path / "coil.npz")
    assert int(trained.out.split("upper ")[1]) <= 70
    (result,) = run("bottle", "evaluate", tmp_path / "coil.npz", coil / "test", "--json").objects
    assert result["accuracy"] >= 0.995
    assert result["misattributed"]["count"] == 0


def test_sizes_above_the_details_own_can_be_verified(data, photograph, tmp_path):
    settings = ["--set", "sizes=130", "--set", "hidden_share=0.001", "--set", "epochs=1"]
    assert run("bottle", "train", data / "test", "-o", tmp_path / "m.npz", *settings).status == 0
    (answer,) = run("bottle", "classify", tmp_path / "m.npz", photograph, "--json").objects
    assert "error" not in answer


def test_too_many_photographs_are_refused_before_any_is_read():
    with pytest.raises(InputError, match="40,000 photographs would be past the limit"):
        bottle.train([], ["a", "b"] * 20_000)


def test_training_warns_of_views_too_far_apart(tmp_path):
    for kind, step in zip(catalogue(2), (30, 10), strict=True):
        for i in range(5):
            write_image(tmp_path / "in" / f"{step}" / f"{i}.png", shot(kind, step * (i - 2), i))
    result = run("bottle", "train", tmp_path / "in", "-o", tmp_path / "m.npz", *SMALL)
    assert result.err.endswith("at most 10 degrees apart: 30\n")


def test_training_warns_of_print_that_does_not_slide(data, tmp_path):
    shutil.copytree(min((data / "train").iterdir()), tmp_path / "in" / "bottle")
    for i, noise in enumerate(np.random.default_rng(0).integers(80, 256, (5, 40, 40), np.uint8)):
        write_image(tmp_path / "in" / "box" / f"{i}.png", np.pad(noise, 9))
    result = run("bottle", "train", tmp_path / "in", "-o", tmp_path / "m.npz", *SMALL)
    assert result.err.endswith("another dose could pass for them: box\n")


def test_a_model_never_replaces_a_photograph_or_a_folder(data, photograph):
    before = photograph.read_bytes()
    for output, cause in [(photograph, "exists and is not a model"), (data, "is a folder")]:
        result = run("bottle", "train", data / "train", "-o", output)
        assert (result.status, result.err.count("\n")) == (2, 1)
        assert f"{output}: {cause}" in result.err
    assert photograph.read_bytes() == before


def test_training_that_diverges_gives_no_model(data, tmp_path):
    model = tmp_path / "m.npz"
    result = run("bottle", "train", data / "test", "-o", model, *SMALL, "--set", "rate=1e9")
    assert (result.status, "diverged" in result.err, model.exists()) == (2, True, False)


def test_an_error_stays_on_one_line_whatever_the_file_is_called(photograph):
    result = run("bottle", "classify", "two\nlines\x1b[2J.npz", photograph)
    assert result.err.startswith(r"refimpl: two\nlines\x1b[2J.npz: ")
    assert result.err.count("\n") == 1
