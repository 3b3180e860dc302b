"""`refimpl table`, as a user runs it."""

import csv
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from refimpl.files.models import load_model
from refimpl.network.mlp import layer_sizes
from refimpl.tabular import Model
from tests.support import ROOT, run

XOR = "a,b,xor\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(command, text, *options):
    """Run a command on `text`, saved as t.csv, with the model m.npz."""
    Path("t.csv").write_bytes(text.encode())
    places = ["t.csv", "-o", "m.npz"] if command == "train" else ["m.npz", "t.csv"]
    return run("table", command, *places, *options)


def train(text, *options):
    return table("train", text, "--target", text.partition("\n")[0].split(",")[-1], *options)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("rule", [[], ["--rule", "rprop"]])
def test_xor_is_learnt_as_classes_and_as_numbers(seed, rule):
    assert "classification into 2 classes" in train(XOR, "--classes", "--seed", seed, *rule).out
    assert table("predict", XOR).out == "row,xor\n2,0\n3,1\n4,1\n5,0\n"
    assert "regression" in train(XOR, "--seed", seed, *rule).out
    assert table("evaluate", XOR, "--json").objects[0]["rmse"] < 0.01


def test_the_same_table_and_seed_give_the_same_file(tmp_path):
    def model(text, seed):
        table("train", text, "--target", "xor", "--seed", seed, "--set", "epochs=3")
        return (tmp_path / "m.npz").read_bytes()

    indexed = ";a;xor;b\r\n7;0,0;0;0\r\n8;0;1;1\r\n9;1;1;0\r\n10;1;0;1\r\n"
    assert model(XOR, 1) == model(f"\ufeffTruth table\n\n{indexed}", 1) != model(XOR, 2)


def test_columns_are_matched_by_name():
    train("id,a,b,only a\nw,0,0,no\nx,0,1,no\ny,1,0,yes\nz,1,1,no\n", "--ignore", "id")
    (answer,) = table("predict", "B;note;A\n0;hello;1\n", "--json").objects
    assert (answer["row"], answer["predictions"]) == (2, {"only a": "yes"})
    assert answer["scores"]["only a"] == pytest.approx({"no": 0, "yes": 1}, abs=0.1)
    missing = table("predict", "a,c\n1,0\n")
    assert (missing.status, missing.out) == (2, "")
    assert "t.csv: has no column called 'b'" in missing.err


def test_evaluate_gives_the_poultry_measures():
    train("x,ill\n0,0\n1,1\n", "--classes")
    flocks = "x,ill\n" + "1,1.0\n" * 42 + "0,1.0\n" * 2 + "0,0.0\n" * 31 + "1,0.0\n" * 2
    text = table("evaluate", flocks).out
    for figure in ("42/44 = 95.5% (84.5-99.4)", "31/33 = 93.9% (79.8-99.3)", "73/77 = 94.8%"):
        assert figure in text
    nine = "x,ill\n" + "1,1\n" * 4 + "1,0\n" + "0,0\n" * 4
    assert "79.7% positive, 100.0% negative" in table("evaluate", nine, "--prevalence", 0.44).out
    (result,) = table("evaluate", nine, "--json", "--positive", 0).objects
    assert (result["accuracy"], result["auc"], result["sensitivity"]["count"]) == (8 / 9, 0.9, 4)
    assert result["roc"]["true_positive_rates"] == [0, 0.8, 1]
    assert result["roc"]["false_positive_rates"] == [0, 0, 1]


def test_a_label_that_training_never_saw_is_pointed_out():
    train("x,kind\n0,a\n1,b\n")
    outcome = table("evaluate", "x,kind\n0,A\n1,b\n", "--json")
    assert (outcome.objects[0]["accuracy"], outcome.err[-4:]) == (0.5, ": A\n")


def test_labels_stay_text_in_a_spreadsheet():
    text = 'x,@kind\n0,=1+1\n1,"b,\x1b"\n2,-\n3,-1\n'
    train(text)
    cells = [row[1] for row in csv.reader(table("predict", text).out.splitlines())]
    assert cells == ["'@kind", "'=1+1", r"b,\x1b", "-", "-1"]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (XOR + "1,,0\n", [], "t.csv: row 6, column 'b': the cell is empty"),
        (XOR + "1,one,0\n", [], "t.csv: row 6, column 'b': 'one' is not a finite number"),
        (XOR + "1,1,n/a\n", [], "t.csv: row 6, column 'xor': 'n/a' is not a number"),
        ("a,y\n1,5%\n2,7%\n", [], "row 2, column 'y': '5%' is not a finite number"),
        ("name,a,y\nKim,1,2\nLee,2,3\n", [], "row 2, column 'name': .*--ignore"),
        ("a,,y\n1,2,3\n4,5,6\n", [], "column 2 has values but no name"),
        ("a,a,y\n1,2,3\n4,5,6\n", [], "2 columns called 'a'"),
        ("y\n1\n2\n", [], "no column of features"),
        ("a,y\n1,b\n2,b\n", [], "t.csv: 'y' has only one class"),
        (XOR, ["--ignore", "c"], "no column called 'c'"),
        (XOR, ["--hidden", "3,0"], "at least one unit"),
        (XOR, ["--hidden", "99999,99999"], "past the limit"),
        (XOR, ["--set", "rate=50"], "diverged"),
        (XOR, ["-o", "t.csv"], "exists and is not a model"),
    ],
)
def test_bad_input_is_one_line_and_no_model(tmp_path, text, options, cause):
    outcome = train(text, *options)
    assert outcome.status == 2
    assert re.search(cause, outcome.err.splitlines()[-1])
    assert [file.read_text() for file in tmp_path.iterdir()] == [text]


# Made-up tables: features, classes (0 for quantities), and the network that each must give.
STUDIES = {
    "flocks.csv": (16, 2, (16, 3, 1)),
    "ecg.csv": (150, 51, (150, 100, 50, 51)),
    "eeg.csv": (8, 2, (8, 16, 8, 1)),
    "defects.csv": (5, 4, (5, 32, 4)),
    "holograms.csv": (16, 2, (16, 100, 4)),
    "tracks.csv": (20, 6, (20, 300, 150, 6)),
    "traffic.csv": (3, 0, (3, 32, 2)),
}


@pytest.mark.parametrize("name", STUDIES)
def test_each_related_network_trains_by_its_documented_command(tmp_path, name):
    manual = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
    command = shlex.split(re.search(rf"`refimpl (table train {name} [^`]+)`", manual)[1])
    targets = [command[at + 1] for at, word in enumerate(command) if word == "--target"]
    inputs, classes, sizes = STUDIES[name]

    random = np.random.default_rng(0)
    kinds = np.arange(2 * max(classes, 12)) % (classes or 12)
    x = 3 * random.normal(size=(51, inputs))[kinds] + random.normal(size=(len(kinds), inputs))
    y = [(kinds + k) % classes if classes else x[:, k] + x[:, 2] for k in range(len(targets))]
    header = ",".join([*(f"f{k}" for k in range(inputs)), *targets])
    np.savetxt(name, np.column_stack([x, *y]), "%g", ",", header=header)

    assert run(*command).status == 0
    model = tmp_path / command[command.index("-o") + 1]
    assert layer_sizes(load_model(model, Model).network) == sizes
    results = run("table", "evaluate", model, name, "--json").objects
    assert [each["target"] for each in results] == targets
    for each in results:
        assert each["accuracy"] > 0.95 if classes else each["rmse"] < 0.05 * each["deviation"]
