"""A result in words."""

import textwrap
from collections.abc import Iterator

from refimpl.clauses import clauses
from refimpl.conformance.diagnosis import Diagnosis
from refimpl.conformance.judge import Difference
from refimpl.conformance.runner import Result
from refimpl.conformance.stage import Stage
from refimpl.files.exchange import Array

_WIDTH = 100
_MARGIN = 12
_SHOWN = 80  # numbers; a larger input is given by its sizes


def summary(result: Result) -> str:
    """What follows a stage's name and verdict in a list of stages."""
    count = len(result.exam.cases)
    cases = f"{count} case{'s' * (count != 1)}"
    if result.failure:
        names = " and ".join(mistake.name for mistake in result.mistakes)
        return f"{len(result.failure.cases)} of {cases} wrong" + f": {names}" * bool(names)
    if result.worst is None:
        return ""
    return f"{cases}, " + (
        f"worst error {share(result.worst)} of its bound" if result.worst else "exact"
    )


def share(worst: float) -> str:
    """An error as a percentage of its bound."""
    return "under 0.1%" if 0 < worst < 0.001 else f"{worst:.1%}"


def explanation(result: Result, rerun: str = "") -> str:
    """All that is known of a stage that did not pass."""
    stage = result.exam.stage
    if failure := result.failure:
        case, wrong = failure.smallest, len(failure.cases)
        rows = [
            ("case", case.name + f" (the smallest of {wrong} that fail)" * (wrong > 1)),
            ("inputs", "\n".join(_shown(name, array) for name, array in case.inputs.items())),
            *difference_rows(failure.difference),
            *mistake_rows(stage, failure.diagnosis),
        ]
    else:
        rows = [("reason", result.reason)]
    text = block(f"{result.outcome.upper()}: {stage.name}", rows)
    return text + f"\n  {'rerun':{_MARGIN - 2}}{rerun}" * bool(rerun)


def difference_rows(found: Difference) -> Iterator[tuple[str, str]]:
    """The first wrong value."""
    yield "at", found.place + f" ({found.extent})" * bool(found.extent)
    yield "expected", found.expected
    yield "actual", found.actual
    yield "bound", found.bound


def mistake_rows(stage: Stage, diagnosis: Diagnosis) -> Iterator[tuple[str, str]]:
    """Each mistake with its clause and fix, or else where to read on."""
    for mistake in diagnosis.mistakes:
        clause = clauses()[mistake.clause]
        yield "mistake", f"{mistake.name}: {mistake.what}"
        yield "clause", f"{clause.name} in spec/{clause.document}.md: {clause.title}"
        yield "fix", mistake.fix
    if diagnosis.mistakes:
        yield "evidence", diagnosis.remark
    else:
        yield "mistake", diagnosis.remark
        documents = dict.fromkeys(clauses()[name].document for name in stage.clauses.split())
        yield "clauses", f"{stage.clauses} in {', '.join(f'spec/{name}.md' for name in documents)}"


def block(title: str, rows: list[tuple[str, str]]) -> str:
    """A title over labelled paragraphs. Empty ones are left out."""
    lines = [title]
    for label, text in rows:
        parts = [
            part
            for line in text.splitlines()
            for part in textwrap.wrap(line, _WIDTH - _MARGIN, break_on_hyphens=False)
        ]
        lines += [f"  {label * (not i):{_MARGIN - 2}}{part}" for i, part in enumerate(parts)]
    return "\n".join(lines)


def _shown(name: str, array: Array) -> str:
    if array.size > _SHOWN or (array.dtype.kind == "f" and array.size > _SHOWN // 5):
        return f"{name}: {' x '.join(map(str, array.shape))} values"
    if array.ndim != 2 or len(array) < 2:
        return f"{name} = {array.tolist()}"
    width = max(len(str(value)) for value in array.ravel().tolist())
    rows = ("  " + " ".join(f"{value!s:>{width}}" for value in row) for row in array.tolist())
    return "\n".join([f"{name} =", *rows])
