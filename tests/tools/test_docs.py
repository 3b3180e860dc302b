"""The Python in the README and the tutorial runs, and prints what the tutorial says it does."""

import re

from tests.support import ROOT


def blocks(name, language):
    text = (ROOT / name).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run_python_of(name):
    sources, names = blocks(name, "python"), {"__name__": "__main__"}
    assert sources
    for number, source in enumerate(sources, 1):
        exec(compile(source, f"{name}, block {number}", "exec"), names)


def test_the_readme_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_python_of("README.md")


def test_the_tutorial_runs_and_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    run_python_of("docs/tutorial.md")
    printed = capsys.readouterr().out
    shown = "".join(blocks("docs/tutorial.md", "text")).splitlines()
    assert shown
    assert [line for line in shown if line not in printed.splitlines()] == []
    without, with_momentum = re.search(
        r"(\d+) epochs without momentum, and (\d+)", printed
    ).groups()
    assert int(with_momentum) < int(without)


def test_the_readme_pictures_are_small():
    for name in ("bottle.png", "signature.png"):
        assert (ROOT / "docs" / "images" / name).stat().st_size < 150_000
