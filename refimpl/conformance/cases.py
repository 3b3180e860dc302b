"""The cases of a stage, frozen and fresh, and the folder in which they travel (CONTRACT-3, -4)."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path

from refimpl.conformance.stage import Draw, Named, Stage, TooClose
from refimpl.conformance.stages import claimed
from refimpl.errors import InputError, naming, require
from refimpl.files.exchange import (
    MAX_ANSWER_BYTES,
    Sheet,
    Values,
    as_values,
    cases_text,
    parse_sheet,
    read_limited,
    sheet_text,
)
from refimpl.resources import FIXTURES

VERSION = 1
FROZEN = FIXTURES / "cases"
FRESH_CASES = 3


@dataclass(frozen=True)
class Case:
    """Inputs and the reference's answer."""

    name: str
    inputs: Values
    answer: Values

    @property
    def size(self) -> int:
        """How many numbers a reader would have to look at."""
        return sum(array.size for part in (self.inputs, self.answer) for array in part.values())


@dataclass(frozen=True)
class Exam:
    """The cases that one launch of a port answers."""

    stage: Stage
    cases: tuple[Case, ...]

    @cached_property
    def inputs(self) -> Sheet:
        """What the port is given."""
        cases = {case.name: case.inputs for case in self.cases}
        return Sheet(self.stage.name, sha256(cases_text(cases).encode())[:16], cases)

    @property
    def answers(self) -> Sheet:
        """What it should give back."""
        return Sheet(self.stage.name, self.inputs.stamp, {c.name: c.answer for c in self.cases})


@dataclass(frozen=True)
class Manifest:
    """All that is needed to make a folder's cases again, and each stage's stamp to check them."""

    version: int
    seed: int
    case: str | None
    stamps: dict[str, str]


def sha256(data: bytes) -> str:
    """The hash that stamps and records use."""
    return hashlib.sha256(data).hexdigest()


def make_case(stage: Stage, name: str, inputs: Named) -> Case:
    """Raises `TooClose` if a float32 port could rightly decide otherwise (CONTRACT-6)."""
    values = as_values(inputs)
    case = Case(name, values, stage.answer(values))
    stage.bounds(case.inputs, case.answer, "float32")
    return case


def frozen_cases(stage: Stage) -> list[Case]:
    """The named cases that ship with refimpl, with their stored answers."""
    inputs, answers = (
        parse_sheet((FROZEN / part / f"{stage.name}.txt").read_bytes()).cases
        for part in ("inputs", "answers")
    )
    return [Case(name, inputs[name], answers[name]) for name in inputs]


def fresh_cases(stage: Stage, seed: int) -> Iterator[Case]:
    """Endless cases drawn from the seed. Those that rest on a close decision are passed over."""
    for attempt in count(1):
        inputs = stage.fresh(Draw(f"{stage.name} {seed} {attempt}"))
        try:
            yield make_case(stage, f"seed-{seed}-{attempt}", inputs)
        except TooClose:
            continue


def exams(stages: Sequence[str] = (), seed: int = 0, case: str | None = None) -> Iterator[Exam]:
    """An exam for each claimed stage: all of its cases, or only the one called `case`."""
    require(0 <= seed < 2**64, f"the seed must be from 0 to 2^64 - 1, not {seed}")
    for stage in claimed(stages):
        cases = [*frozen_cases(stage), *islice(fresh_cases(stage, seed), FRESH_CASES)]
        chosen = tuple(each for each in cases if case in (None, each.name))
        names = ", ".join(each.name for each in cases)
        require(chosen, f"stage {stage.name} has no case {case!r}; choose from {names}")
        yield Exam(stage, chosen)


def folder_files(
    given: Sequence[Exam], seed: int, case: str | None, with_answers: bool
) -> Iterator[tuple[str, str]]:
    """The name and text of each file in a folder of cases."""
    stamps = {exam.stage.name: exam.inputs.stamp for exam in given}
    yield (
        "manifest.json",
        json.dumps(asdict(Manifest(VERSION, seed, case, stamps)), indent=1) + "\n",
    )
    for exam in given:
        yield f"inputs/{exam.stage.name}.txt", sheet_text(exam.inputs)
        if with_answers:
            yield f"answers/{exam.stage.name}.txt", sheet_text(exam.answers)


def folder_exams(manifest: Manifest, stages: Sequence[str] = ()) -> Iterator[Exam]:
    """A folder's exams, made again from its seed (CONTRACT-2). By default, all that it has."""
    for exam in exams(stages or list(manifest.stamps), manifest.seed, manifest.case):
        name = exam.stage.name
        require(name in manifest.stamps, f"the folder was written without stage {name}")
        require(
            manifest.stamps[name] == exam.inputs.stamp,
            f"the manifest's stamp for {name} is not that of its cases: write the folder again",
        )
        yield exam


def read_manifest(folder: Path) -> Manifest:
    """The manifest that `refimpl cases` left in a folder."""
    with naming(folder / "manifest.json"):
        data = read_limited(folder / "manifest.json", MAX_ANSWER_BYTES)
        try:
            manifest = Manifest(**json.loads(data))
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError("was not written by `refimpl cases`, or is damaged") from error
        require(
            manifest.version == VERSION,
            f"is for version {manifest.version!r} of the cases, and this refimpl has {VERSION}",
        )
        whole = isinstance(manifest.seed, int) and isinstance(manifest.stamps, dict)
        require(whole and manifest.stamps, "is damaged")
    return manifest
