"""What a validator files: the verdict, what it rests on, and what it does not cover."""

import platform
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any
from xml.etree import ElementTree

import numpy as np

from refimpl import __version__
from refimpl.clauses import Clause, clauses
from refimpl.conformance.cases import VERSION, sha256
from refimpl.conformance.message import explanation
from refimpl.conformance.runner import Result
from refimpl.conformance.stages import GROUPS, STAGES, claimed
from refimpl.files.exchange import sheet_text
from refimpl.resources import SPEC


@dataclass(frozen=True)
class Coverage:
    """One clause, and the results of the claimed stages that test it."""

    clause: Clause
    results: tuple[Result, ...]

    @property
    def verdict(self) -> str:
        """The first outcome other than a pass, or why there is none."""
        if self.results:
            return next((each.outcome for each in self.results if each.outcome != "pass"), "pass")
        tested = any(self.clause.name in stage.clauses.split() for stage in STAGES.values())
        return "not claimed" if tested else "no stage"

    @property
    def worst(self) -> float | None:
        """The largest error as a share of its bound, if every stage passed."""
        return max(each.worst or 0.0 for each in self.results) if self.verdict == "pass" else None


@dataclass(frozen=True)
class Record:
    """One run. `port` holds the arguments that name the port; `case` is set if only one was run."""

    results: Sequence[Result]
    port: str
    profile: str
    seed: int
    case: str | None = None

    @property
    def conforms(self) -> bool:
        """Whether every claimed stage passed (CONTRACT-9)."""
        return all(result.outcome == "pass" for result in self.results)

    @property
    def verdict(self) -> str:
        """One sentence that says exactly what was covered."""
        terms = f"profile {self.profile}, seed {self.seed}"
        if not self.conforms:
            counts = Counter(result.outcome for result in self.results)
            tally = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
            return f"DOES NOT CONFORM ({terms}). Stages: {tally}."
        if self.case:
            return f"Case {self.case} passes ({terms}). One case certifies nothing."
        cases = sum(len(result.exam.cases) for result in self.results)
        return f"CONFORMS in {self._scope()} ({cases} cases, {terms})."

    @property
    def provenance(self) -> dict[str, Any]:
        """Versions and hashes. Those of cases and answers are over their text, stage by stage."""
        sheets = "".join(sheet_text(result.exam.inputs) for result in self.results)
        answers = "".join(result.answers_hash or "-" for result in self.results)
        spec = b"".join(path.read_bytes() for path in sorted(SPEC.glob("[0-9]*.md")))
        return {
            "port": self.port,
            "profile": self.profile,
            "seed": self.seed,
            "refimpl": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "cases_version": VERSION,
            "spec_sha256": sha256(spec),
            "cases_sha256": sha256(sheets.encode()),
            "answers_sha256": sha256(answers.encode()),
        }

    @property
    def coverage(self) -> list[Coverage]:
        """Every clause of the method, whether or not this run tested it."""
        return [
            Coverage(clause, tuple(r for r in self.results if name in r.exam.stage.clauses.split()))
            for name, clause in clauses().items()
            if not name.startswith("CONTRACT-")
        ]

    @property
    def faults(self) -> list[Result]:
        """Each different fault once, at the first stage that shows it."""
        first: dict[object, Result] = {}
        for result in self.results:
            if result.outcome not in ("pass", "unsupported", "not run"):
                first.setdefault(result.mistakes or result.reason or result.exam.stage.name, result)
        return list(first.values())

    def explain(self, result: Result) -> str:
        """Why a stage did not pass, ending with the command that runs it again."""
        options = f"--stages {result.exam.stage.name}"
        options += f" --profile {self.profile}" * (self.profile != "float64")
        if not self.port.startswith("--answers"):
            case = result.failure.smallest.name if result.failure else self.case
            options += f" --seed {self.seed}" * bool(self.seed) + f" --case {case}" * bool(case)
        return explanation(result, f"refimpl conform {options} {self.port}")

    def _scope(self) -> str:
        names = {result.exam.stage.name for result in self.results}
        if len(names) == len(STAGES):
            return f"all {len(STAGES)} stages"
        members = {group: {stage.name for stage in claimed([group])} for group in GROUPS}
        whole = [group for group in GROUPS if members[group] <= names]
        rest = names.difference(*(members[group] for group in whole))
        parts = [f"the group {group}" for group in whole] + [n for n in STAGES if n in rest]
        return f"{len(names)} of {len(STAGES)} stages only: {', '.join(parts)}"


def as_json(record: Record) -> dict[str, Any]:
    """The record as plain values."""
    return {
        "conforms": record.conforms,
        "verdict": record.verdict,
        **record.provenance,
        "stages": [_stage_json(record, result) for result in record.results],
        "clauses": [_clause_json(each) for each in record.coverage if each.results],
        "not_covered": {c.clause.name: c.verdict for c in record.coverage if not c.results},
    }


def as_junit(record: Record) -> str:
    """A test for each claimed stage. A wrong answer is a failure; other verdicts are errors."""
    counts = Counter(result.outcome for result in record.results)
    totals = {"tests": counts.total(), "failures": counts["fail"]}
    totals["errors"] = counts.total() - counts["pass"] - counts["fail"]
    suite = ElementTree.Element("testsuite", {k: str(v) for k, v in totals.items()}, name="refimpl")
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in {"verdict": record.verdict, **record.provenance}.items():
        ElementTree.SubElement(properties, "property", name=name, value=str(value))
    for result in record.results:
        test = ElementTree.SubElement(
            suite, "testcase", classname="conform", name=result.exam.stage.name
        )
        if result.outcome != "pass":
            kind = "failure" if result.outcome == "fail" else "error"
            ElementTree.SubElement(test, kind, message=result.outcome).text = record.explain(result)
    ElementTree.indent(suite)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(suite, "unicode") + "\n"
    )


def _stage_json(record: Record, result: Result) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "stage": result.exam.stage.name,
        "verdict": result.outcome,
        "cases": [case.name for case in result.exam.cases],
        "stamp": result.exam.inputs.stamp,
        "answers_sha256": result.answers_hash,
        "worst_share": result.worst,
    }
    if failure := result.failure:
        fields["failed"] = failure.cases
        fields["difference"] = {"case": failure.smallest.name, **asdict(failure.difference)}
        fields["mistakes"] = [mistake.name for mistake in result.mistakes]
    return fields if result.outcome == "pass" else {**fields, "message": record.explain(result)}


def _clause_json(coverage: Coverage) -> dict[str, Any]:
    return {
        "clause": coverage.clause.name,
        "mark": coverage.clause.mark,
        "paper": coverage.clause.source,
        "stages": [result.exam.stage.name for result in coverage.results],
        "cases": sum(len(result.exam.cases) for result in coverage.results),
        "verdict": coverage.verdict,
        "worst_share": coverage.worst,
    }
