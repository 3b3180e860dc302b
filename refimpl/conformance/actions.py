"""What a porting team calls from Python."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

from refimpl.conformance.cases import exams, folder_files
from refimpl.conformance.message import explanation
from refimpl.conformance.ports import function_port
from refimpl.conformance.runner import examine
from refimpl.conformance.stage import PROFILES, Named
from refimpl.conformance.stages import stage_named
from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import new_folder, write_atomically
from refimpl.files.exchange import Sheet, parse_sheet, sheet_text


def check(
    stage: str, function: Callable[..., Named], profile: str = "float64", seed: int = 0
) -> None:
    """Raise `AssertionError`, with the diagnosis, unless `function` passes the stage.

    It is called with each case's inputs by name, as arrays of int64 or float64 and plain numbers.
    It returns a dictionary of its answers, or raises `ValueError` to refuse the case.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    require(profile in PROFILES, f"the profile must be {' or '.join(PROFILES)}")
    (exam,) = exams([stage_named(stage).name], seed)
    (result,) = examine(function_port(function, exam), [exam], profile)
    if result.outcome != "pass":
        raise AssertionError(explanation(result))


def write_cases(
    folder: Path | str,
    stages: Sequence[str] = (),
    seed: int = 0,
    case: str | None = None,
    with_answers: bool = False,
) -> None:
    """Fill a new folder with the cases of some stages, or of all, and the C starter."""
    with new_folder(folder) as draft:
        (draft / "answers").mkdir()
        write_atomically(draft / "starter.c", files(__package__).joinpath("starter.c").read_bytes())
        for name, text in folder_files(list(exams(stages, seed, case)), seed, case, with_answers):
            write_atomically(draft / name, text)


def answer(stage: str, cases: bytes) -> str:
    """The reference's answers to a sheet of cases."""
    playing = stage_named(stage)
    with naming("the cases"):
        sheet = parse_sheet(cases)
        require(sheet.stage == stage, f"are those of stage {sheet.stage}, not of {stage}")
        try:
            answers = {name: playing.answer(inputs) for name, inputs in sheet.cases.items()}
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise InputError(f"do not hold the arrays of stage {stage}: {error}") from error
    return sheet_text(Sheet(stage, sheet.stamp, answers))
