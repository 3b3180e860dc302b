"""`conform`, `cases` and `answer`, and the Python call."""

import json
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from refimpl.clauses import clauses
from refimpl.conformance import answer, check
from refimpl.errors import InputError
from refimpl.files.exchange import Sheet, parse_sheet, sheet_text
from tests.support import run

REFERENCE = [sys.executable, "-m", "refimpl", "answer"]
SOME = "gray,otsu,interpolate"


@pytest.fixture(scope="module")
def golden(tmp_path_factory):
    folder = tmp_path_factory.mktemp("golden")
    assert run("cases", folder, "--stages", SOME, "--seed", 5, "--with-answers").status == 0
    return folder


@pytest.fixture
def folder(golden, tmp_path):
    return shutil.copytree(golden, tmp_path / "a folder")


def edit_answers(folder, stage, change):
    path = folder / "answers" / f"{stage}.txt"
    sheet = parse_sheet(path.read_bytes())
    cases = {name: change(values) for name, values in sheet.cases.items()}
    path.write_text(sheet_text(Sheet(stage, sheet.stamp, cases)))


def spoil_otsu(folder):
    edit_answers(folder, "otsu", lambda values: {"threshold": values["threshold"] + 3})


def words(text):
    return " ".join(text.split())


def test_the_reference_conforms_in_every_stage(tmp_path):
    assert run("cases", tmp_path, "--seed", 9).status == 0
    assert list((tmp_path / "answers").iterdir()) == []
    for path in (tmp_path / "inputs").iterdir():
        (tmp_path / "answers" / path.name).write_text(answer(path.stem, path.read_bytes()))
    done = run("conform", "--answers", tmp_path)
    assert (done.status, "CONFORMS in all" in done.out, "seed 9" in done.out) == (0, True, True)


def test_a_launched_port_conforms_in_what_it_claims_and_no_more():
    done = run("conform", "--stages", "otsu,gray", "--", *REFERENCE)
    assert done.status == 0
    assert "stages only: gray, otsu (" in done.out


def test_a_group_is_claimed_by_name(tmp_path):
    run("cases", tmp_path, "--stages", "signature,otsu", "--with-answers")
    assert "only: the group signature, otsu (" in run("conform", "--answers", tmp_path).out


@pytest.mark.parametrize(
    ("script", "verdict", "reason"),
    [
        ("true", "no answer", "wrote nothing"),
        ("false", "crash", "exited with status 1"),
        (
            "echo case one; printf 'no\\033 memory' >&2; kill -9 $$",
            "crash",
            "signal 9, in or after case one. > no memory",
        ),
        ("sleep 60", "time-out", "stopped after 0.3 s"),
        ("echo rubbish", "malformed", "expected 'stage', found 'rubbish'"),
        ("head -n 1 | sed 's/ [0-9]*$/ 0/'", "malformed", "not both asked and answered"),
        ("cat", "fail", "no such array among: gray"),
        ("echo unsupported", "unsupported", "Stages: 1 unsupported"),
    ],
)
def test_a_broken_port_gets_its_own_verdict_and_the_reason(script, verdict, reason):
    limit = 0.3 if verdict == "time-out" else 20
    done = run("conform", "--stages", "otsu", "--timeout", limit, "--", "sh", "-c", script)
    assert done.status == 1
    assert words(done.out).startswith(f"otsu {verdict}")
    assert reason in words(done.out)
    assert "DOES NOT CONFORM" in done.out


@pytest.mark.parametrize("script", ["yes", "yes >&2"])
def test_endless_output_is_cut_off(script):
    done = run("conform", "--stages", "otsu", "--", "sh", "-c", script)
    assert (done.status, "limit of 16 MiB" in done.out) == (1, True)


def test_what_a_hanging_port_started_is_stopped_too(tmp_path):
    script = f"sleep 60 & echo $! > {tmp_path}/pid; wait"
    run("conform", "--stages", "otsu", "--timeout", 0.5, "--", "sh", "-c", script)
    listed = subprocess.run(
        ["ps", "-o", "stat=", "-p", (tmp_path / "pid").read_text().strip()], capture_output=True
    )
    assert listed.stdout.strip()[:1] in (b"", b"Z")


def test_the_same_fault_is_explained_once():
    assert run("conform", "--stages", SOME, "--", "true").out.count("wrote nothing") == 1


def test_the_rerun_command_runs_the_failing_case_alone():
    first = run(
        "conform", "--stages", SOME, "--seed", 4, "--profile", "float32", "--", "sh", "-c", "cat"
    )
    _, _, *again = shlex.split(next(line for line in first.out.splitlines() if "rerun" in line))
    assert words(" ".join(again)).startswith(
        "conform --stages gray --profile float32 --seed 4 --case"
    )
    assert "1 of 1 case wrong" in run(*again).out


def test_one_case_certifies_nothing():
    done = run("conform", "--stages", "gray", "--case", "primaries", "--", *REFERENCE)
    assert (done.status, "CONFORMS" in done.out, "certifies nothing" in done.out) == (
        0,
        False,
        True,
    )


def test_answers_may_be_npy_files(folder):
    text = folder / "answers" / "interpolate.txt"
    for case, values in parse_sheet(text.read_bytes()).cases.items():
        (text.with_suffix("") / case).mkdir(parents=True)
        np.save(text.with_suffix("") / case / "result.npy", np.float32(values["result"]))
    assert "keep one" in words(run("conform", "--answers", folder).out)
    text.unlink()
    assert run("conform", "--answers", folder, "--profile", "float32").status == 0
    done = run("conform", "--answers", folder)
    assert (done.status, "those of single precision" in words(done.out)) == (1, True)


def test_a_missing_or_oversized_answer_does_not_pass(folder):
    (folder / "answers" / "otsu.txt").unlink()
    with (folder / "answers" / "gray.txt").open("ab") as file:
        file.truncate(2**24 + 1)
    (record,) = run("conform", "--answers", folder, "--json").objects
    assert [each["verdict"] for each in record["stages"]] == ["malformed", "no answer", "pass"]


@pytest.mark.parametrize(
    ("change", "hint"),
    [
        (lambda x: float(f"{x:g}"), "as %g prints them"),
        (lambda x: float(f"{x:f}"), "as %f prints them"),
        (lambda x: np.nan, "NaN or infinite"),
        (lambda x: x + 1, "No known mistake reproduces these answers (1 tried). clauses INTERP-1"),
    ],
)
def test_without_a_known_mistake_it_says_what_it_can(folder, change, hint):
    edit_answers(folder, "interpolate", lambda v: {"result": np.vectorize(change)(v["result"])})
    assert hint in words(run("conform", "--answers", folder).out)


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ('"seed": 5', '"seed": 6', "is not that of its cases"),
        ('"seed": 5', '"seed": "5"', "is damaged"),
        ('"version": 1', '"version": 99', "is for version 99"),
        ("{", "", "was not written by"),
    ],
)
def test_a_changed_manifest_is_refused(folder, right, wrong, reason):
    path = folder / "manifest.json"
    path.write_text(path.read_text().replace(right, wrong))
    done = run("conform", "--answers", folder)
    assert (done.status, reason in done.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("conform", "give -- COMMAND... or --answers DIR"),
        ("conform --answers {} -- true", "give -- COMMAND"),
        ("conform --answers {}/inputs", "manifest.json: No such file"),
        ("conform --answers {} --stages label", "written without stage label"),
        ("conform --answers {} --seed 6", "another --seed"),
        ("conform --stages grey -- true", "no stage is called 'grey'"),
        ("conform --stages , -- true", "no stage is called ','"),
        ("conform --stages gray --case x -- true", "has no case 'x'"),
        ("conform --seed -1 -- true", "the seed must be"),
        ("conform --timeout 0 -- true", "above 0"),
        ("conform -- {}/absent", "absent: No such file"),
        ("cases {}", "already holds files"),
    ],
)
def test_bad_usage_is_one_line(golden, arguments, reason):
    done = run(*arguments.format(golden).split())
    assert (done.status, reason in done.err, done.err.count("\n")) == (2, True, 1)


@pytest.mark.parametrize(
    ("cases", "reason"),
    [
        (b"", "the text ends"),
        (b"stage otsu 0 0", "of stage otsu"),
        (b"stage gray 0 1 case a 0", "do not hold"),
    ],
)
def test_the_reference_refuses_a_bad_sheet(cases, reason):
    with pytest.raises(InputError, match=reason):
        answer("gray", cases)


def test_the_record_accounts_for_every_clause(folder):
    (before,) = run("conform", "--answers", folder, "--json").objects
    spoil_otsu(folder)
    (record,) = run("conform", "--answers", folder, "--json").objects
    covered = {each["clause"]: each for each in record["clauses"]}
    assert {*covered, *record["not_covered"]} == {c for c in clauses() if "CONTRACT" not in c}
    assert (covered["GRAY-1"]["verdict"], covered["GRAY-1"]["paper"]) == (
        "pass",
        clauses()["GRAY-1"].source,
    )
    assert covered["THRESHOLD-6"]["verdict"] == "fail"
    assert (record["not_covered"]["MORPH-1"], record["not_covered"]["DEFER-1"]) == (
        "not claimed",
        "no stage",
    )
    assert (before["conforms"], record["conforms"], record["seed"]) == (True, False, 5)
    assert [
        before[f"{part}_sha256"] == record[f"{part}_sha256"]
        for part in ("spec", "cases", "answers")
    ] == [True, True, False]


def test_the_record_gives_the_worst_error_as_a_share_of_its_bound(folder):
    # The case "one-sample" has the value 7 and the bound 2 × 11 × 7u, the least beside its size.
    nudge = 11 * 7 * 2.0**-24
    edit_answers(
        folder, "interpolate", lambda v: {"result": v["result"] + nudge * (v["result"] == 7)}
    )
    (record,) = run("conform", "--answers", folder, "--json", "--profile", "float32").objects
    assert [stage["worst_share"] for stage in record["stages"]] == [0, 0, 0.5]


def test_junit_keeps_failures_and_errors_apart(folder, tmp_path):
    spoil_otsu(folder)
    (folder / "answers" / "gray.txt").write_bytes(b"<\x00\x1b&")
    assert run("conform", "--answers", folder, "--junit", tmp_path / "r.xml").status == 1
    suite = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [[part.tag for part in test] for test in suite.iter("testcase")] == [
        ["error"],
        ["failure"],
        [],
    ]
    assert json.loads(suite.find(".//property[@name='seed']").get("value")) == 5


def test_one_call_checks_a_function():
    check("fixed-threshold", lambda gray, threshold: {"mask": gray > threshold})
    with pytest.raises(AssertionError, match="inclusive-threshold"):
        check("fixed-threshold", lambda gray, threshold: {"mask": gray >= threshold})
    with pytest.raises(InputError, match="return a dictionary of mask"):
        check("fixed-threshold", lambda gray, threshold: gray > threshold)


def test_a_function_refuses_by_raising_value_error():
    def gray(image, refuses=True):
        if image.size == 0 or image.shape[2:] == (4,):
            if refuses:
                raise ValueError
            return {"gray": image}
        return {"gray": (image @ [299, 587, 114] + 500) // 1000 if image.ndim == 3 else image}

    check("gray", gray)
    with pytest.raises(AssertionError, match="expected  a refusal"):
        check("gray", lambda image: gray(image, refuses=False))
    with pytest.raises(ValueError, match="cannot reshape"):
        check("gray", lambda image: {"gray": image.reshape(1000)})


def test_the_page_holds_the_record_and_a_ports_words_stay_text(tmp_path):
    script = "echo '<script>x</script>' >&2; exit 3"
    run("conform", "--stages", "otsu", "--report", tmp_path / "r.html", "--", "sh", "-c", script)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<script>x" not in page
    for part in ("&lt;script&gt;x", "DOES NOT CONFORM", "THRESHOLD-6", "spec sha256", "DEFER-1"):
        assert part in page
