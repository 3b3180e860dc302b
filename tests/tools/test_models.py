import json
import zipfile
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from refimpl.arrays import Floats, Pixels
from refimpl.errors import InputError, require
from refimpl.files import models
from refimpl.files.models import load_model, save_model
from refimpl.records import flatten
from tests.tools.test_files import damaged, read_or_refuse


@dataclass(frozen=True)
class Part:
    weights: Floats
    rule: Literal["a", "b"]


@dataclass(frozen=True)
class Toy:
    KIND: ClassVar[str] = "toy"
    parts: tuple[Part, ...]
    labels: tuple[str, ...]
    box: tuple[int, float]
    nothing: tuple[int, ...]
    thumbnail: Pixels | None
    cut: float | None
    literal: bool

    def __post_init__(self):
        require(len(self.labels) == 2, "two labels are needed")


@dataclass(frozen=True)
class Other:
    KIND: ClassVar[str] = "other"


WEIGHTS = np.arange(6.0).reshape(2, 3)
TOY = Toy(
    (Part(WEIGHTS, "b"),), ("약", "a.b"), (2**63, 0.1), (), np.zeros((0, 2), np.uint8), None, True
)


def plain(model):
    return {name: np.asarray(leaf).tolist() for name, leaf in flatten(model).items()}


@pytest.fixture
def path(tmp_path):
    save_model(tmp_path / "toy.npz", TOY)
    return tmp_path / "toy.npz"


def repack(path, header=(), values=(), method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    changed = json.loads(members["model.json"]) | dict(header)
    changed["values"].update(values)
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in (members | {"model.json": json.dumps(changed)}).items():
            archive.writestr(name, data)


def test_a_record_flattens_to_dotted_names():
    assert plain(TOY) == {
        "parts.0.weights": [[0, 1, 2], [3, 4, 5]],
        "parts.0.rule": "b",
        "labels.0": "약",
        "labels.1": "a.b",
        "box.0": 2**63,
        "box.1": 0.1,
        "thumbnail": [],
        "cut": None,
        "literal": True,
    }


def test_a_model_reads_back_as_its_own_class(path):
    loaded = load_model(path, Other, Toy)
    assert (type(loaded), loaded.nothing, plain(loaded)) == (Toy, (), plain(TOY))
    assert loaded.parts[0].weights.flags.aligned


def test_numpy_opens_it_without_pickles(path):
    with np.load(path, allow_pickle=False) as archive:
        assert np.array_equal(archive["parts.0.weights"], WEIGHTS)
        assert json.loads(archive["model.json"])["kind"] == "toy"


def test_the_bytes_depend_on_the_model_alone(path):
    by_columns = replace(TOY, parts=(Part(np.asfortranarray(WEIGHTS), "b"),))
    save_model(path.with_name("again"), by_columns)
    assert path.with_name("again").read_bytes() == path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"header": {"format": 2}}, "newer refimpl"),
        ({"header": {"kind": "bottle"}}, "is a bottle model, not a toy model"),
        ({"header": {"values": {}}}, "damaged: parts.0.rule is missing"),
        ({"header": {"arrays": ["gone"]}}, "damaged"),
        ({"values": {"labels.0": 7}}, "labels.0 is missing or of the wrong type"),
        ({"values": {"parts.0.rule": "c"}}, "parts.0.rule"),
        ({"values": {"labels.2": "c"}}, "damaged: two labels are needed"),
        ({"values": {"colour": 1}}, "colour does not belong"),
        ({"method": zipfile.ZIP_BZIP2}, "other than deflate"),
    ],
)
def test_other_newer_and_inconsistent_models_are_refused(path, change, cause):
    repack(path, **change)
    with pytest.raises(InputError, match=rf"toy\.npz: .*{cause}"):
        load_model(path, Toy)


@pytest.mark.parametrize("weights", [WEIGHTS * np.nan, WEIGHTS.astype(int)])
def test_wrong_arrays_are_refused(path, weights):
    save_model(path, replace(TOY, parts=(Part(weights, "a"),)))
    with pytest.raises(InputError, match=r"damaged: parts\.0\.weights"):
        load_model(path, Toy)


def test_somebody_elses_npz_is_refused(path):
    np.savez(path, weights=np.array([{}]))
    with pytest.raises(InputError, match="not a refimpl model"):
        load_model(path, Toy)


def test_the_limit_is_on_the_unpacked_size(path, monkeypatch):
    large = replace(TOY, parts=(Part(np.zeros(100_000), "a"),))
    save_model(path, large)
    repack(path, method=zipfile.ZIP_DEFLATED)
    assert plain(load_model(path, Toy)) == plain(large)
    monkeypatch.setattr(models, "MAX_MODEL_BYTES", 10 * path.stat().st_size)
    before = path.read_bytes()
    with pytest.raises(InputError, match="unpacks to 800,"):
        load_model(path, Toy)
    with pytest.raises(InputError, match="unpacks to 800,"):
        save_model(path, large)
    assert path.read_bytes() == before


@given(st.data())
def test_any_damage_gives_the_same_model_or_one_line(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    path.unlink(missing_ok=True)
    save_model(path, TOY)
    path.write_bytes(data.draw(damaged(path.read_bytes())))
    loaded = read_or_refuse(lambda path: load_model(path, Toy), path)
    assert loaded is None or plain(loaded) == plain(TOY)
