"""Three ways to get a port's answers: launch it, read its folder, or call it (CONTRACT-3)."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Literal, TypeAlias

from refimpl.conformance.cases import Case, Exam
from refimpl.conformance.stage import REFUSED, Named, arguments
from refimpl.errors import InputError, naming, require
from refimpl.files.exchange import (
    MAX_ANSWER_BYTES,
    Sheet,
    Values,
    as_values,
    parse_sheet,
    read_limited,
    read_values,
    sheet_text,
)

Outcome: TypeAlias = Literal[
    "pass", "fail", "crash", "time-out", "malformed", "no answer", "unsupported", "not run"
]
Port: TypeAlias = Callable[[Sheet], Sheet]

TIME_LIMIT = 20.0


class Unanswered(Exception):
    """A stage that ended without answers to judge (CONTRACT-9)."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome


def command_port(command: Sequence[str], seconds: float = TIME_LIMIT) -> Port:
    """A program. It gets the stage's name as its last argument and the cases as its input."""

    def port(sheet: Sheet) -> Sheet:
        with (
            tempfile.TemporaryFile() as cases,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as log,
        ):
            cases.write(sheet_text(sheet).encode())
            cases.seek(0)
            with naming(command[0]):
                process = subprocess.Popen(
                    [*command, sheet.stage],
                    stdin=cases,
                    stdout=output,
                    stderr=log,
                    start_new_session=True,
                )
            try:
                _await(process, seconds, output, log)
            finally:
                _stop(process)
            answers = _last(output, MAX_ANSWER_BYTES)
            if process.returncode:
                raise Unanswered("crash", _last_words(process.returncode, answers, _last(log, 600)))
        return _parsed(answers)

    return port


def folder_port(folder: Path) -> Port:
    """Answers brought back as `answers/STAGE.txt`, or as `answers/STAGE/CASE/ARRAY.npy`."""

    def port(sheet: Sheet) -> Sheet:
        text, arrays = (folder / "answers" / (sheet.stage + suffix) for suffix in (".txt", ""))
        if arrays.is_dir() and text.exists():
            raise InputError(f"both {text} and the folder {arrays} are there; keep one")
        if arrays.is_dir():
            cases = {name: read_values(arrays / name, MAX_ANSWER_BYTES) for name in sheet.cases}
            return Sheet(sheet.stage, sheet.stamp, cases)
        if not text.exists():
            raise Unanswered("no answer", f"There is no file for it in {text.parent}.")
        with naming(text):
            return _parsed(read_limited(text, MAX_ANSWER_BYTES))

    def guarded(sheet: Sheet) -> Sheet:
        try:
            return port(sheet)
        except InputError as error:
            raise Unanswered("malformed", str(error)) from error

    return guarded


def function_port(function: Callable[..., Named], exam: Exam) -> Port:
    """A function from a case's inputs, by name, to a dictionary. `ValueError` is its refusal."""

    def answer(case: Case) -> Values:
        try:
            named = function(**arguments(case.inputs))
        except ValueError:
            if "refused" not in case.answer:
                raise  # most likely a bug, whose traceback is the best diagnosis
            return REFUSED
        require(isinstance(named, Mapping), f"return a dictionary of {', '.join(case.answer)}")
        return as_values(named)

    return lambda sheet: replace(sheet, cases={case.name: answer(case) for case in exam.cases})


def _parsed(answers: bytes) -> Sheet:
    if not answers.strip():
        raise Unanswered("no answer", "The port wrote nothing.")
    if answers.strip() == b"unsupported":
        raise Unanswered("unsupported", "The port says that it does not have the stage.")
    try:
        return parse_sheet(answers)
    except InputError as error:
        raise Unanswered("malformed", f"The answers cannot be read: {error}.") from error


def _await(process: "subprocess.Popen[bytes]", seconds: float, *outputs: IO[bytes]) -> None:
    deadline = time.monotonic() + seconds
    while True:
        ended = process.poll() is not None
        if any(os.fstat(each.fileno()).st_size > MAX_ANSWER_BYTES for each in outputs):
            limit = f"{MAX_ANSWER_BYTES >> 20} MiB"
            raise Unanswered("malformed", f"The port wrote more than the limit of {limit}.")
        if ended:
            return
        if time.monotonic() > deadline:
            raise Unanswered("time-out", f"The port was stopped after {seconds:g} s (--timeout).")
        time.sleep(0.003)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """End the port and whatever it started."""
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _last(file: IO[bytes], count: int) -> bytes:
    file.seek(max(file.seek(0, os.SEEK_END) - count, 0))
    return file.read(count)


def _last_words(status: int, answers: bytes, log: bytes) -> str:
    ending = f"died of signal {-status}" if status < 0 else f"exited with status {status}"
    words = f"The port {ending}"
    if begun := re.findall(rb"\bcase\s+([\w-]{1,63})", answers):
        words += f", in or after case {begun[-1].decode()}"
    lines = log.decode(errors="replace").strip().splitlines()[-3:]
    shown = ["".join(each if each.isprintable() else " " for each in line) for line in lines]
    return "\n> ".join([f"{words}.", *shown])
