"""`export`, as text and as a C header."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from refimpl import bottle, signature, tabular
from refimpl.files.exchange import read_values
from refimpl.files.models import save_model
from refimpl.synthetic.bottles import catalogue, photograph
from tests.support import run

LABELS = ['"};\\ */ ??/\n%s', "약병1"]


@pytest.fixture(scope="module")
def models():
    images = [photograph(kind, 0, 1, (96, 72)) for kind in catalogue(2)]
    paths = [[[0, 0], [1, 2], [5, 1]], [[0, 0], [3, 1], [1, 9]]]
    return {
        "bottle": bottle.train(images, LABELS, bottle.Settings(sizes=(4, 6), epochs=1)),
        "signature": signature.train(paths, LABELS, signature.Settings(epochs=1), seed=2**64 - 1),
        "table": tabular.train([[0.0], [1.0]], {"y": LABELS}, settings=tabular.Settings(epochs=1)),
    }


def exported(model, tmp_path, *options):
    save_model(tmp_path / "model.npz", model)
    folder = tmp_path / ("out" + "".join(options))
    assert run("export", tmp_path / "model.npz", folder, *options).status == 0
    return folder


def test_the_text_holds_every_bit_of_the_weights_and_the_settings(models, tmp_path):
    folder = exported(models["bottle"], tmp_path)
    values, words = read_values(folder), json.loads((folder / "words.json").read_text())
    assert np.array_equal(
        values["hierarchy.upper.1.weights"], models["bottle"].hierarchy.upper[1].weights
    )
    assert (values["settings.sizes"].tolist(), values["settings.momentum"]) == ([4, 6], 0.7)
    assert (words["labels"], words["settings.threshold"]) == (LABELS, "backdrop")


@pytest.mark.parametrize(
    ("kind", "sample"), [("bottle", "appearance.detail"), ("signature", "shapes")]
)
def test_enrolled_samples_leave_the_model_only_on_request(models, kind, sample, tmp_path):
    plain = read_values(exported(models[kind], tmp_path))
    whole = read_values(exported(models[kind], tmp_path, "--with-enrolment"))
    assert not [name for name in plain if name.startswith(("enrolment", "statistics"))]
    assert {f"enrolment.{sample}", "limits", *plain} <= set(whole)


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
@pytest.mark.parametrize(("real", "precision"), [("double", np.float64), ("float", np.float32)])
@pytest.mark.parametrize(
    ("kind", "labels", "layer"),
    [
        ("bottle", "labels", "hierarchy_upper"),
        ("signature", "labels", "network"),
        ("table", "targets_0_classes", "network"),
    ],
)
def test_the_header_compiles_and_labels_stay_text(
    models, kind, labels, layer, real, precision, tmp_path
):
    model = models[kind]
    folder = exported(model, tmp_path, "--c", "--with-enrolment")
    (folder / "main.c").write_text(
        '#include <stdio.h>\n#include "model.h"\n'
        f'int main(void) {{ printf("%s|%s|%.17g", {kind}_{labels}[0], {kind}_{labels}[1], '
        f"{kind}_{layer}_0_weights[1][0]); }}\n"
    )
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-DREFIMPL_REAL={real}"]
    subprocess.run(["cc", *strict, "-o", "main", "main.c"], cwd=folder, check=True)
    *printed, weight = subprocess.check_output([folder / "main"]).decode().split("|")
    network = model.hierarchy.upper if kind == "bottle" else model.network
    assert (printed, float(weight)) == (LABELS, precision(network[0].weights[1, 0]))


def test_a_folder_with_files_is_left_alone(models, tmp_path):
    save_model(tmp_path / "model.npz", models["table"])
    assert run("export", tmp_path / "model.npz", tmp_path).status == 2
    assert [path.name for path in tmp_path.iterdir()] == ["model.npz"]
