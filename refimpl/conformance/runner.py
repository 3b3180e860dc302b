"""Putting a port through its exams (CONTRACT-9)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from refimpl.conformance.cases import Case, Exam, sha256
from refimpl.conformance.diagnosis import Attempt, Diagnosis, diagnose
from refimpl.conformance.judge import Difference, worst_share
from refimpl.conformance.mistake import Mistake
from refimpl.conformance.ports import Outcome, Port, Unanswered
from refimpl.conformance.stage import Stage
from refimpl.files.exchange import Sheet, sheet_text

PATIENCE = 2  # time-outs in a row, after which a port that hangs is not launched again


@dataclass(frozen=True)
class Failure:
    """The names of the failing cases, the smallest of them, and what is wrong with it."""

    cases: tuple[str, ...]
    smallest: Case
    difference: Difference
    diagnosis: Diagnosis


@dataclass(frozen=True)
class Result:
    """The verdict on one stage. `worst` is a pass's largest error, as a share of its bound."""

    exam: Exam
    outcome: Outcome
    reason: str = ""
    answers_hash: str | None = None
    worst: float | None = None
    failure: Failure | None = None

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        """The known mistakes that explain a failure."""
        return self.failure.diagnosis.mistakes if self.failure else ()


def examine(port: Port, exams: Iterable[Exam], profile: str = "float64") -> Iterator[Result]:
    """Each stage's result, as soon as it is known."""
    known: list[Mistake] = []
    hangs = 0
    for exam in exams:
        if hangs == PATIENCE:
            yield Result(exam, "not run", f"The port timed out {PATIENCE} times in a row.")
            continue
        try:
            result = _judge(exam, port(exam.inputs), profile, known)
        except Unanswered as stop:
            result = Result(exam, stop.outcome, str(stop))
        hangs = hangs + 1 if result.outcome == "time-out" else 0
        known += result.mistakes
        yield result


def failure_of(
    stage: Stage, attempts: Sequence[Attempt], known: Sequence[Mistake] = ()
) -> Failure | None:
    """What is wrong with a stage's answers, if anything."""
    wrong = [(each.case, found) for each in attempts if (found := each.difference)]
    if not wrong:
        return None
    smallest = min(wrong, key=lambda pair: ("refused" in pair[0].answer, pair[0].size))
    return Failure(
        tuple(case.name for case, _ in wrong), *smallest, diagnose(stage, attempts, known)
    )


def _judge(exam: Exam, sheet: Sheet, profile: str, known: Sequence[Mistake]) -> Result:
    _require_tied(exam.inputs, sheet)
    attempts = [
        Attempt(case, sheet.cases[case.name], exam.stage.bounds(case.inputs, case.answer, profile))
        for case in exam.cases
    ]
    result = Result(exam, "pass", answers_hash=sha256(sheet_text(sheet).encode()))
    if failure := failure_of(exam.stage, attempts, known):
        return replace(result, outcome="fail", failure=failure)
    shares = (worst_share(each.case.answer, each.actual, each.bounds) for each in attempts)
    return replace(result, worst=max(shares))


def _require_tied(asked: Sheet, answered: Sheet) -> None:
    right, given = (f"stage {each.stage} {each.stamp}" for each in (asked, answered))
    if given != right:
        reason = f"The answers are for other cases: they begin '{given}', not '{right}'."
        raise Unanswered("malformed", reason)
    if strays := asked.cases.keys() ^ answered.cases.keys():
        reason = f"These cases are not both asked and answered: {', '.join(sorted(strays)[:5])}."
        raise Unanswered("malformed", reason)
