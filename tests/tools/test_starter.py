"""The C starter, used as docs/porting.md says."""

import re
import shutil
import subprocess

import pytest

from tests.support import ROOT, run

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("cases", "kit", "--stages", "gray,interpolate").status == 0

    def build(right="", wrong=""):
        source = (tmp_path / "kit" / "starter.c").read_text()
        assert right in source
        (tmp_path / "port.c").write_text(source.replace(right, wrong))
        strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
        subprocess.run(["cc", *strict, "-o", "port", "port.c"], check=True)

    return build


def test_it_conforms_in_its_two_stages(build):
    build()
    assert run("conform", "--stages", "gray,interpolate", "--seed", 3, "--", "./port").status == 0


def test_it_says_which_stages_it_lacks(build):
    build()
    done = run("conform", "--stages", "gray,otsu,interpolate", "--", "./port")
    assert done.status == 1
    assert "add --stages gray,interpolate\n" in done.out
    assert "2 pass, 1 unsupported" in done.out


def test_its_answers_can_be_brought_back(build):
    build()
    loop = 'for f in kit/inputs/*; do ./port < "$f" > "kit/answers/${f##*/}"; done'
    subprocess.run(["sh", "-c", loop], check=True)
    assert run("conform", "--answers", "kit").status == 0


def test_the_guides_first_failure_is_what_a_reader_sees(build):
    build(" + 500)", ")")
    done = run("conform", "--stages", "gray,interpolate", "--", "./port")
    guide = (ROOT / "docs" / "porting.md").read_text(encoding="utf-8")
    assert done.out in re.findall(r"^```text\n(.*?)^```", guide, re.M | re.S)


def test_too_few_digits_are_noticed(build):
    build('"%.17g ', '"%g ')
    assert "print with %.17g" in run("conform", "--stages", "interpolate", "--", "./port").out
