"""A result in words."""

import textwrap
from collections.abc import Iterator

from refimpl.clauses import clauses
from refimpl.conformance.runner import Failure, Result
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
    if result.failure:
        count = f"{len(result.failure.cases)} of {len(result.exam.cases)}"
        rows = [("case", f"{result.failure.smallest.name} (the smallest wrong one; {count} are)")]
        rows += failure_rows(stage, result.failure)
    else:
        rows = [("reason", result.reason)]
    text = block(f"{result.outcome.upper()}: {stage.name}", rows)
    return text + f"\n  {'rerun':{_MARGIN - 2}}{rerun}" * bool(rerun)


def failure_rows(stage: Stage, failure: Failure) -> Iterator[tuple[str, str]]:
    """The inputs, the first wrong value, and the mistake behind it."""
    inputs, found = failure.smallest.inputs, failure.difference
    yield "inputs", "\n".join(_shown(name, array) for name, array in inputs.items())
    yield "at", found.place + f" ({found.extent})" * bool(found.extent)
    yield "expected", found.expected
    yield "actual", found.actual
    yield "bound", found.bound
    for mistake in failure.diagnosis.mistakes:
        clause = clauses()[mistake.clause]
        yield "mistake", f"{mistake.name}: {mistake.what}"
        yield "clause", f"{clause.name} in spec/{clause.document}.md: {clause.title}"
        yield "fix", mistake.fix
    yield "evidence" if failure.diagnosis.mistakes else "mistake", failure.diagnosis.remark
    if not failure.diagnosis.mistakes:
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
