"""`refimpl signature ...`, run as a user would."""

import shutil
import unicodedata

import numpy as np
import pytest
from PIL import Image

from refimpl.files.depth import write_depth
from refimpl.files.models import load_model
from refimpl.files.trajectories import read_trajectory
from refimpl.network.random import SplitMix64
from refimpl.signature import Model
from refimpl.synthetic import depth as synthetic_depth
from refimpl.synthetic.depth import render, sequence
from tests.signature_support import study
from tests.support import run

QUICK = ("--set", "epochs=2")


def signature(*arguments):
    return run("signature", *arguments)


def first(data, part, label):
    return min((data / part / label).iterdir())


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("signatures") / "data"
    assert signature("synth", folder).status == 0
    return folder


@pytest.fixture(scope="module")
def model(data):
    assert signature("train", data / "train", "-o", data / "model.npz").status == 0
    return data / "model.npz"


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    """Two signatures, in files whose numbers have no leading zeros."""
    folder = tmp_path_factory.mktemp("frames")
    for number, frame in enumerate(sequence(study(0).one_each()[2:], SplitMix64(0))):
        write_depth(folder / f"frame{number}.pgm", frame)
    return folder


@pytest.fixture
def small(data, tmp_path):
    """A function that makes a data folder from {label: (synthetic label, count)}."""

    def make(name, labels):
        for label, (source, count) in labels.items():
            (tmp_path / name / label).mkdir(parents=True)
            for file in sorted((data / "train" / source).iterdir())[:count]:
                shutil.copy(file, tmp_path / name / label)
        return tmp_path / name

    return make


def test_synth_writes_the_papers_counts_and_spares_a_full_folder(data):
    counts = [len(list((data / part).glob("*/*.csv"))) for part in ("train", "test", "forged")]
    assert counts == [300, 150, 120]
    again = signature("synth", data)
    assert (again.status, "already holds files" in again.err) == (2, True)


def test_synth_renders_frames_on_request(tmp_path, monkeypatch):
    monkeypatch.setattr(synthetic_depth, "_poses", lambda path: [(path[0], 1.0)])  # one frame each
    assert signature("synth", tmp_path / "d", "--depth", "--seed", 1).status == 0
    found = signature("hand", *(tmp_path / "d" / "depth").iterdir(), "--json").objects
    assert [each["state"] for each in found] == ["open"] * 4


@pytest.mark.parametrize("part", ["test", "shifted", "scaled"])
def test_evaluate(model, data, part):
    [result] = signature("evaluate", model, data / part, "--json").objects
    assert result["accuracy"] >= 145 / 150
    assert result["confusion"]["zi"] == {"zi": 30}
    assert (result["far"]["count"], result["far"]["total"], result["frr"]["total"]) == (0, 30, 120)


def test_evaluate_with_only_unknown_labels(model, small):
    folder = small("strangers", {"someone": ("scribble", 3)})
    [result] = signature("evaluate", model, folder, "--json").objects
    assert (result["accuracy"], result["eer"], result["far"]["total"]) == (None, None, 3)
    assert "0/3" in signature("evaluate", model, folder).out


def test_classify_answers_each_file_and_exits_with_the_worst(model, data, tmp_path):
    genuine, forged = first(data, "test", "zi"), first(data, "forged", "zi")
    (tmp_path / "still.csv").write_text("x,y,z\n1,2,3\n1,2,3\n")
    outcome = signature("classify", model, tmp_path / "still.csv", genuine, forged, "--json")
    still, good, bad = outcome.objects
    assert outcome.status == 2
    assert still["error"] == f"{tmp_path / 'still.csv'}: the fingertip does not move"
    assert (good["label"], good["nearest"], good["accepted"]) == ("zi", "zi", True)
    assert max(good["scores"], key=good["scores"].get) == "zi"
    assert (bad["nearest"], bad["accepted"]) == ("zi", False)
    assert good["confidence"] > 0.5 > bad["confidence"]
    assert [signature("classify", model, file).status for file in (genuine, forged)] == [0, 1]


def test_verify_says_why_it_refuses(model, data):
    file = first(data, "test", "sky")
    right, wrong, unknown = (signature("verify", model, name, file) for name in ("sky", "zi", "x"))
    assert (right.status, wrong.status, unknown.status) == (0, 1, 2)
    assert "ACCEPTED sky" in right.out
    assert "REFUSED" in wrong.out
    assert "the shape is not zi's" in wrong.out
    assert unknown.err == f"refimpl: {model}: the model has no label 'x'\n"


def test_a_flat_path_in_metres_from_npy(model, data, tmp_path):
    np.save(tmp_path / "flat.npy", read_trajectory(first(data, "test", "zi"))[:, :2] / 1000)
    assert signature("verify", model, "zi", tmp_path / "flat.npy").status == 0


def test_add_in_place_completes_a_short_label(small, data, tmp_path):
    model, file = tmp_path / "m.npz", first(data, "train", "zi")
    trained = signature("train", small("old", {"자": ("zi", 3)}), "-o", model, *QUICK)
    assert "under 5 different samples and will always be refused: 자" in trained.err
    assert signature("verify", model, "자", file).status == 1
    more = small("new", {"자": ("zi", 6), "sky": ("sky", 5)})
    assert signature("add", model, more, "-o", model).status == 0
    assert load_model(model, Model).counts == {"sky": 5, "자": 6}
    assert signature("verify", model, unicodedata.normalize("NFD", "자"), file).status == 0


def test_reject_and_literal_are_stored(small, tmp_path):
    folder, model = small("d", {"zi": ("zi", 2), "junk": ("scribble", 2)}), tmp_path / "m.npz"
    assert signature("train", folder, "-o", model, "--reject", "scribble").status == 2
    assert signature("train", folder, "-o", model, "--reject", "junk", "--literal").status == 0
    settings = load_model(model, Model).settings
    assert (settings.reject, settings.initial_weight) == ("junk", 1)


@pytest.mark.parametrize("setting", ["points=1", "hidden=0", "factor=each", "focal=0", "rate=0"])
def test_a_bad_setting_is_named(data, tmp_path, setting):
    outcome = signature("train", data / "train", "-o", tmp_path / "m.npz", "--set", setting)
    assert (outcome.status, setting.partition("=")[0] in outcome.err) == (2, True)


def test_hand_in_metres_and_in_eight_bits(tmp_path):
    frame = render(np.array([0, -60, 900.0]), 0, SplitMix64(0))
    write_depth(tmp_path / "mm.png", frame)
    np.save(tmp_path / "m.npy", (frame / 1000).astype(np.float32))
    Image.fromarray((frame / 16).round().astype(np.uint8)).save(tmp_path / "gray.png")
    [exact] = signature("hand", tmp_path / "mm.png", "--json").objects
    assert exact["state"] == "closed"
    for file, *how in [("m.npy", 1000), ("gray.png", 16, "--polarity", "near-dark")]:
        [found] = signature("hand", tmp_path / file, "--json", "--unit", *how).objects
        assert (found["state"], found["tip"]) == ("closed", pytest.approx(exact["tip"], abs=8))
        assert signature("hand", tmp_path / file).status == 2


def test_hand_without_one(tmp_path):
    write_depth(tmp_path / "wall.png", np.full((90, 160), 2000))
    assert "--focal" in signature("hand", tmp_path / "wall.png").err
    [found] = signature("hand", tmp_path / "wall.png", "--focal", 140, "--json").objects
    assert (found["state"], found["tip"]) == ("none", None)


def test_frames_to_names(model, frames, tmp_path):
    tracked = signature("track", frames, "-o", tmp_path / "paths", "--json")
    assert [each["ending"] for each in tracked.objects] == ["opened", "opened"]
    named = signature("classify", model, *sorted((tmp_path / "paths").iterdir()), "--json")
    assert [each["label"] for each in named.objects] == ["sky", "zi"]
    assert named.status == 0


def test_track_reports_a_damaged_frame_and_carries_on(frames, tmp_path):
    damaged = shutil.copytree(frames, tmp_path / "frames")
    (damaged / "frame50.pgm").write_bytes(b"")
    outcome = signature("track", damaged, "-o", tmp_path / "paths")
    assert (outcome.status, "frame50.pgm" in outcome.err) == (2, True)
    assert len(list((tmp_path / "paths").iterdir())) == 2
