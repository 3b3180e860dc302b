"""`trace` and `compare`."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from refimpl import bottle, signature
from refimpl.files.depth import read_depth, write_depth
from refimpl.files.exchange import array_text, as_values, read_values
from refimpl.files.images import write_image
from refimpl.files.models import load_model, save_model
from refimpl.files.trajectories import write_trajectory
from refimpl.network.mlp import forward
from refimpl.network.random import SplitMix64
from refimpl.synthetic import signatures
from refimpl.synthetic.bottles import catalogue, photograph
from refimpl.synthetic.depth import render
from tests.support import run


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Holds each kind of model, and for each kind of input NAME.* its trace NAME."""
    home = tmp_path_factory.mktemp("traces")
    images = [photograph(kind, 0, 1, (96, 72)) for kind in catalogue(3)]
    settings = bottle.Settings(sizes=(6, 10), epochs=3)
    save_model(home / "bottle.npz", bottle.train(images, ["a", "b", "c"], settings))
    write_image(home / "bottle.png", images[1])
    random = SplitMix64(0)
    samples = signatures.samples(signatures.writers(random), 2, random)
    model = signature.train(samples.paths, samples.labels, signature.Settings(epochs=3))
    save_model(home / "signature.npz", model)
    write_trajectory(home / "signature.csv", samples.paths[3])
    write_depth(home / "frame.png", render(np.array([0, -50, 900]), 0, random))
    for kind, file in (
        ("bottle", "bottle.png"),
        ("signature", "signature.csv"),
        ("signature", "frame.png"),
    ):
        output = (home / file).with_suffix("")
        assert run("trace", home / f"{kind}.npz", home / file, "-o", output).status == 0
    return home


def compared(home, kind, tmp_path, values, *options):
    for name, array in as_values(values).items():
        (tmp_path / f"{name}.txt").write_text(array_text(name, array))
    done = run("compare", home / kind, tmp_path, *options)
    return done.status, " ".join((done.out + done.err).split())


def test_a_trace_holds_what_classify_prints(home):
    (printed,) = run(
        "bottle", "classify", home / "bottle.npz", home / "bottle.png", "--json"
    ).objects
    values = read_values(home / "bottle")
    assert values["response.scores"].tolist() == list(printed["scores"].values())
    assert values["features.box"].tolist() == list(printed["box"])
    assert json.loads((home / "bottle" / "words.json").read_text())["label"] == printed["label"]


@pytest.mark.parametrize("kind", ["bottle", "signature", "frame"])
def test_a_trace_agrees_with_its_copy(home, kind, tmp_path):
    copy = shutil.copytree(home / kind, tmp_path / "copy")
    assert run("compare", home / kind, copy).status == 0


@pytest.mark.parametrize("kind", ["bottle", "signature"])
@pytest.mark.parametrize("every", [1, 2, 3])
def test_single_precision_agrees_only_under_its_profile_whatever_is_left_out(
    home, kind, every, tmp_path
):
    values = list(read_values(home / kind).items())[::every]
    single = {name: np.float32(a) if a.dtype.kind == "f" else a for name, a in values}
    assert compared(home, kind, tmp_path, single, "--profile", "float32")[0] == 0
    assert compared(home, kind, tmp_path, single)[0] == 1


def test_the_first_wrong_stage_is_named_and_not_those_it_spoils(home, tmp_path):
    values = read_values(home / "bottle")
    values["features.vectors.1"] = values["features.decimated.1"].ravel() / 255
    values["response.scores"] *= 2
    status, text = compared(home, "bottle", tmp_path, values)
    assert status == 1
    assert text.startswith("The traces part in stage vector at features.vectors.1[0]")
    assert "mistake scaled-by-255" in text


def test_one_dumped_value_is_enough_in_either_order_and_form(home, tmp_path):
    image = read_values(home / "bottle")["input"]
    np.save(tmp_path / "features.gray.npy", np.uint8((image @ [114, 587, 299] + 500) // 1000))
    assert "bgr-order" in run("compare", tmp_path, home / "bottle").out


def test_a_network_is_diagnosed_with_the_models_own_weights(home, tmp_path):
    first = load_model(home / "signature.npz", signature.Model).network[0]
    inputs = read_values(home / "signature")["inputs"]
    (hidden,) = forward((replace(first, biases=0 * first.biases),), inputs)
    assert (
        "mistake no-bias"
        in compared(home, "signature", tmp_path, {"inputs": inputs, "hidden": hidden})[1]
    )


def test_a_gap_in_the_ports_trace_is_pointed_out(home, tmp_path):
    _, text = compared(home, "signature", tmp_path, {"measurement.features": np.zeros(30)})
    assert "left out: measurement.resampled, measurement.statistics" in text


def test_a_different_input_is_not_blamed_on_a_stage(home, tmp_path):
    values = read_values(home / "bottle")
    values["input"][2, 3, 1] += 1
    assert "part at input at input[2][3][1]" in compared(home, "bottle", tmp_path, values)[1]


@pytest.mark.parametrize("wrong", [np.zeros(3), np.full(30, np.nan)])
def test_a_malformed_value_is_a_difference(home, tmp_path, wrong):
    status, text = compared(home, "signature", tmp_path, {"inputs": wrong})
    assert (status, "part at inputs" in text) == (1, True)


def test_a_misspelt_name_is_not_passed_over_in_silence(home, tmp_path):
    status, text = compared(home, "signature", tmp_path, {"score": [0.0]})
    assert (status, "no file is named like a value" in text) == (2, True)
    scores = read_values(home / "signature")["scores"]
    status, text = compared(home, "signature", tmp_path, {"scores": scores})
    assert (status, "no such value: score" in text) == (0, True)


def test_an_edited_trace_cannot_serve_as_the_reference(home, tmp_path):
    copy = shutil.copytree(home / "signature", tmp_path / "copy")
    (copy / "scores.txt").write_text("scores real 1 5 0 0 0 0 0")
    assert run("compare", home / "signature", copy).status == 1
    done = run("compare", copy, home / "signature")
    assert (done.status, "give refimpl's folder first" in done.err) == (2, True)


def test_a_frames_trace_holds_what_hand_prints_under_the_cameras_options(home, tmp_path):
    np.save(file := tmp_path / "metres.npy", read_depth(home / "frame.png") / 1000)
    camera = "--focal", 300, "--unit", 1000
    assert run("trace", home / "signature.npz", file, "-o", tmp_path / "t", *camera).status == 0
    (printed,), values = (
        run("signature", "hand", file, "--json", *camera).objects,
        read_values(tmp_path / "t"),
    )
    assert (printed["state"], values["state"]) == ("closed", 1)
    assert all(
        values[name].tolist() == printed[name] for name in ("length", "tip", "point", "focal")
    )
    assert (
        run("compare", tmp_path / "t", shutil.copytree(tmp_path / "t", tmp_path / "u")).status == 0
    )


def test_a_mistake_in_a_frame_is_diagnosed(home, tmp_path):
    length = float(len(read_values(home / "frame")["contour"]))
    status, text = compared(home, "frame", tmp_path, {"length": length})
    assert (status, "in stage hand" in text, "unscaled-length" in text) == (1, True, True)


def test_a_wrong_band_is_found(home, tmp_path):
    status, text = compared(
        home, "frame", tmp_path, {"band": 1 - read_values(home / "frame")["band"]}
    )
    assert (status, "The traces part at band" in text) == (1, True)


@pytest.mark.parametrize(
    ("array", "name"), [(np.zeros((6, 8), int), "state"), (np.eye(3), "scores")]
)
def test_an_array_is_a_frame_unless_it_has_a_paths_columns(home, tmp_path, array, name):
    np.save(tmp_path / "a.npy", array)
    run("trace", home / "signature.npz", tmp_path / "a.npy", "-o", tmp_path / "t")
    assert name in read_values(tmp_path / "t")
    assert (
        run("compare", tmp_path / "t", shutil.copytree(tmp_path / "t", tmp_path / "u")).status == 0
    )


def test_bad_input_is_one_line(home, tmp_path):
    write_image(tmp_path / "blank.png", np.zeros((9, 9), np.uint8))
    for arguments, reason in [
        (
            ("trace", home / "bottle.npz", tmp_path / "blank.png", "-o", tmp_path / "t"),
            "blank.png: no foreground",
        ),
        (("trace", home / "bottle.npz", home / "bottle.png", "-o", home), "already holds files"),
        (("compare", tmp_path, tmp_path), "neither folder"),
        (("compare", home / "bottle", tmp_path / "absent"), "absent: No such file"),
    ]:
        done = run(*arguments)
        assert (done.status, reason in done.err, done.err.count("\n")) == (2, True, 1)
