"""`python -m tests.rebuild` writes again every file that is derived from the code.

If the frozen cases or their answers change after a release, raise `VERSION` in
refimpl/conformance/cases.py, so that folders written by the old one are refused by name.
"""

from refimpl.clauses import clauses, documents
from refimpl.conformance.cases import FROZEN, Exam, folder_files, make_case
from refimpl.conformance.stages import STAGES
from refimpl.files.atomic import write_atomically
from refimpl.resources import SPEC
from tests.named_cases import named_cases


def rebuild_cases():
    named = named_cases()
    exams = [
        Exam(stage, tuple(make_case(stage, *case) for case in named[name].items()))
        for name, stage in STAGES.items()
    ]
    files = dict(folder_files(exams, 0, None, with_answers=True))
    for path in set(FROZEN.rglob("*.txt")) - {FROZEN / name for name in files}:
        path.unlink()
    for name, text in files.items():
        write_atomically(FROZEN / name, text)


def spec_index():
    """spec/README.md, with its reading order and its table of departures made afresh."""
    prose, marker, _ = (SPEC / "README.md").read_text(encoding="utf-8").partition("-->\n")
    lines = ["", "## Reading order", "", "| Document | Stage | Clauses |", "| --- | --- | --- |"]
    for each in documents().values():
        span = f"{each.clauses[0].name} to {len(each.clauses)}"
        lines.append(f"| [{each.name}]({each.name}.md) | {each.title} | {span} |")
    lines += [
        "",
        "## Every choice and erratum",
        "",
        "| Clause | Mark | Reading |",
        "| --- | --- | --- |",
    ]
    for each in clauses().values():
        if each.mark in ("chosen", "erratum"):
            lines.append(f"| [{each.name}]({each.document}.md) | {each.mark} | {each.title} |")
    return prose + marker + "\n".join(lines) + "\n"


if __name__ == "__main__":
    rebuild_cases()
    write_atomically(SPEC / "README.md", spec_index())
