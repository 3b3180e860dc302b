"""Each way of installing gives a working product, in a clean environment outside the checkout."""

import subprocess
import sys

import pytest

from tests.support import ROOT


def output(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_an_installed_copy_works(form, tmp_path):
    def run(*command):
        return output(*command, cwd=tmp_path)

    if form == "git":
        source = f"git+{ROOT.as_uri()}"
    else:
        run(sys.executable, "-m", "build", f"--{form}", "--outdir", "dist", ROOT)
        (source,) = (tmp_path / "dist").iterdir()
    run(sys.executable, "-m", "venv", "clean")
    python, refimpl = (tmp_path / "clean" / "bin" / name for name in ("python", "refimpl"))
    run(python, "-m", "pip", "install", source)

    listed = run(python, "-m", "pip", "list", "--format", "freeze").lower().split()
    names = {line.partition("==")[0] for line in listed} - {"pip", "setuptools"}
    assert names == {"refimpl", "numpy", "pillow"}
    assert list(tmp_path.glob("clean/lib/*/site-packages/refimpl/py.typed"))

    papers = [] if form == "wheel" else ["signature"]  # the bottles take minutes, so only once
    assert "96.7%" in run(refimpl, "reproduce", *papers, "--report", "report.html")
    run(refimpl, "conform", "--", refimpl, "answer")
    run(refimpl, "explain", "-o", "page.html")
    assert "to_gray" in (tmp_path / "page.html").read_text(encoding="utf-8")
