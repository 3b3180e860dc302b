"""What the test modules share: the spec's listings, the real data, and the command line."""

import contextlib
import doctest
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from refimpl.clauses import documents, listing_source, run_listing
from refimpl.cli.main import main

ROOT = Path(__file__).parent.parent
pins = pytest.mark.pins
listing = run_listing(listing_source())


def assert_example_holds(document):
    """Run a document's worked example against the listings."""
    source = documents()[document].example
    example = doctest.DocTestParser().get_doctest(source, dict(vars(listing)), document, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert attempted > 0
    assert failed == 0


def real_data(name):
    """A folder of the outside data, which is not part of the project; skips where it is absent."""
    folder = ROOT.parent / "shared" / "data" / name
    if not folder.exists():
        pytest.skip(f"../shared/data/{name} is absent")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


def run(*arguments):
    """Run `refimpl ARGUMENTS...` in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    return Outcome(status, out.getvalue(), err.getvalue())
