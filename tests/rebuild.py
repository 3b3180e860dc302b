"""`python -m tests.rebuild` writes again every file that is derived from the code.

If the frozen cases or their answers change after a release, raise `VERSION` in
refimpl/conformance/cases.py, so that folders written by the old one are refused by name.
"""

from refimpl.conformance.cases import FROZEN, Exam, folder_files, make_case
from refimpl.conformance.stages import STAGES
from refimpl.files.atomic import write_atomically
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


if __name__ == "__main__":
    rebuild_cases()
