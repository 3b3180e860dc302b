"""The validator's page: the verdict, what it rests on, and what it does not cover."""

from itertools import groupby

from refimpl.clauses import documents
from refimpl.conformance.message import share, summary
from refimpl.conformance.record import Coverage, Record
from refimpl.conformance.runner import Result
from refimpl.report.page import Content, Html, details, page, section, table, tag, verdict

_GAPS = {
    "not claimed": "A stage tests these clauses, but this run did not claim it.",
    "no stage": "No stage tests these clauses, so no run says whether a port follows them.",
}


def record_page(record: Record) -> str:
    """One self-contained document."""
    coverage = record.coverage
    terms = [
        (name.replace("_", " "), tag("code", str(value)))
        for name, value in record.provenance.items()
    ]
    return page(
        "Conformance record",
        verdict(record.conforms and not record.case, record.verdict),
        table((), terms),
        _faults(record),
        section(
            "Stages", table(("Stage", "Verdict", "Result", "Cases"), map(_stage, record.results))
        ),
        section(
            "Clauses",
            tag("p.note", "A bound is the worst that rounding can do; over 100% of it fails."),
            table(
                ("Clause", "Source", "Stages", "Cases", "Verdict", "Worst error, of its bound"),
                (_clause(each) for each in coverage if each.results),
            ),
        ),
        section("Not covered", (_gap(kind, coverage) for kind in _GAPS)),
    )


def _faults(record: Record) -> Content:
    texts = [tag("pre", record.explain(result)) for result in record.faults]
    return section("Faults", texts) if texts else None


def _outcome(word: str) -> Html:
    return tag("span.good" if word == "pass" else "span.bad", word)


def _stage(result: Result) -> tuple[Content, ...]:
    names = ", ".join(case.name for case in result.exam.cases)
    cases = details(len(result.exam.cases), names)
    return result.exam.stage.name, _outcome(result.outcome), summary(result) or result.reason, cases


def _clause(coverage: Coverage) -> tuple[Content, ...]:
    clause, worst = coverage.clause, coverage.worst
    return (
        (tag("b", clause.name), " ", clause.title),
        f"{clause.mark}: {clause.source}" if clause.source else clause.mark,
        ", ".join(result.exam.stage.name for result in coverage.results),
        sum(len(result.exam.cases) for result in coverage.results),
        _outcome(coverage.verdict),
        share(worst) if worst else "exact" if worst == 0 else "",
    )


def _gap(kind: str, coverage: list[Coverage]) -> Content:
    left = (each.clause for each in coverage if each.verdict == kind)
    rows = [
        (documents()[name].title, ", ".join(clause.name for clause in clauses))
        for name, clauses in groupby(left, key=lambda clause: clause.document)
    ]
    return [tag("p", _GAPS[kind]), table(("Document", "Clauses"), rows)] if rows else None
