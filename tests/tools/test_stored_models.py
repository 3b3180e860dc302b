"""Models written by a release open, whole, in every later one. These files are never rebuilt."""

import json
import zipfile

import pytest

from refimpl import bottle, signature, tabular
from refimpl.files.models import load_model, save_model
from refimpl.resources import FIXTURES
from tests.support import run

FOLDER = FIXTURES / "models" / "format-1"


def leaves(value):
    if isinstance(value, dict):
        return [leaf for key, item in value.items() for leaf in (key, *leaves(item))]
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]


@pytest.mark.parametrize(
    ("kind", "command", "sample"),
    [
        ("bottle", "classify", "bottle.png"),
        ("signature", "classify", "signature.csv"),
        ("table", "predict", "table.csv"),
    ],
)
def test_a_stored_model_gives_its_stored_answers(kind, command, sample, monkeypatch):
    monkeypatch.chdir(FOLDER)
    stored = list(map(json.loads, (FOLDER / f"{kind}.json").read_text().splitlines()))
    answers = run(kind, command, f"{kind}.npz", sample, "--json").objects
    assert leaves(answers) == pytest.approx(leaves(stored), abs=1e-9)


@pytest.mark.parametrize("model", [bottle.Model, signature.Model, tabular.Model])
def test_nothing_in_a_stored_model_is_lost(model, tmp_path):
    def contents(path):
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    stored = FOLDER / f"{model.KIND}.npz"
    save_model(tmp_path / "again.npz", load_model(stored, model))
    assert contents(tmp_path / "again.npz") == contents(stored)
