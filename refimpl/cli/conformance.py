"""`refimpl conform`, `cases` and `answer`."""

import json
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from refimpl import conformance
from refimpl.cli.common import tell
from refimpl.conformance.cases import Exam, exams, folder_exams, read_manifest
from refimpl.conformance.message import summary
from refimpl.conformance.ports import TIME_LIMIT, Port, command_port, folder_port
from refimpl.conformance.record import Record, as_json, as_junit
from refimpl.conformance.runner import examine
from refimpl.conformance.stage import PROFILES
from refimpl.conformance.stages import GROUPS, STAGES
from refimpl.errors import printable, require
from refimpl.files.atomic import write_atomically


def define_conform(parser: ArgumentParser) -> None:
    parser.usage = "refimpl conform [options] (-- COMMAND... | --answers DIR)"
    parser.add_argument("command", nargs="*", metavar="COMMAND", help="the port, and its arguments")
    parser.add_argument("--answers", type=Path, metavar="DIR", help="a folder of cases, answered")
    _add_choice_of_cases(parser)
    parser.add_argument("--profile", choices=PROFILES, default="float64", help="default: float64")
    parser.add_argument(
        "--timeout",
        type=float,
        default=TIME_LIMIT,
        metavar="SECONDS",
        help=f"for each stage; default: {TIME_LIMIT:g}",
    )
    parser.add_argument("--json", action="store_true", help="print the record as one JSON object")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="write the record as JUnit XML")
    parser.add_argument("--report", type=Path, metavar="PAGE", help="write the record as a page")
    parser.set_defaults(run=_conform)


def define_cases(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    _add_choice_of_cases(parser)
    parser.add_argument("--with-answers", action="store_true", help="add the reference's answers")
    parser.set_defaults(run=_cases)


def define_answer(parser: ArgumentParser) -> None:
    parser.add_argument("stage", metavar="STAGE", help="its cases come on standard input")
    parser.set_defaults(run=_answer)


def _add_choice_of_cases(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--stages",
        type=lambda text: text.replace(",", " ").split() or [text],
        action="extend",
        default=[],
        metavar="A,B",
        help=f"default: all. Groups: {', '.join(GROUPS)}. Stages: {', '.join(STAGES)}",
    )
    parser.add_argument("--seed", type=int, metavar="S", help="of the fresh cases; default: 0")
    parser.add_argument("--case", metavar="NAME", help="only this case of the stage")


def _conform(options: Namespace) -> int:
    require(bool(options.command) != bool(options.answers), "give -- COMMAND... or --answers DIR")
    port, chosen, record = _from_folder(options) if options.answers else _from_command(options)
    results = []
    for result in examine(port, chosen, options.profile):
        results.append(result)
        line = f"{result.exam.stage.name:20}{result.outcome:13}{summary(result)}".rstrip()
        print(line, file=sys.stderr if options.json else sys.stdout, flush=True)
    record = replace(record, results=results)
    print(json.dumps(as_json(record)) if options.json else _conclusion(record))
    if options.junit:
        write_atomically(options.junit, as_junit(record))
    if options.report:
        from refimpl.report.conformance import record_page

        write_atomically(options.report, record_page(record))
    return 0 if record.conforms else 1


def _from_command(options: Namespace) -> tuple[Port, Iterable[Exam], Record]:
    require(options.timeout > 0, "the time limit must be above 0")
    name, seed = printable(f"-- {shlex.join(options.command)}"), options.seed or 0
    return (
        command_port(options.command, options.timeout),
        exams(options.stages, seed, options.case),
        Record((), name, options.profile, seed, options.case),
    )


def _from_folder(options: Namespace) -> tuple[Port, Iterable[Exam], Record]:
    manifest = read_manifest(options.answers)
    require(
        options.seed in (None, manifest.seed) and options.case in (None, manifest.case),
        f"{options.answers} was written with another --seed or --case: leave them out",
    )
    name = printable(shlex.join(["--answers", str(options.answers)]))
    return (
        folder_port(options.answers),
        folder_exams(manifest, options.stages),
        Record((), name, options.profile, manifest.seed, manifest.case),
    )


def _conclusion(record: Record) -> str:
    parts = [record.explain(result) for result in record.faults]
    parts += {result.reason for result in record.results if result.outcome == "not run"}
    had = [result.exam.stage.name for result in record.results if result.outcome != "unsupported"]
    if 0 < len(had) < len(record.results):
        parts.append(f"To claim only what the port has, add --stages {','.join(had)}")
    return "\n" + "\n\n".join([*parts, record.verdict])


def _cases(options: Namespace) -> int:
    folder, seed = options.folder, options.seed or 0
    conformance.write_cases(folder, options.stages, seed, options.case, options.with_answers)
    tell(
        f"The cases are in {folder / 'inputs'}, and a port to start from is {folder / 'starter.c'}"
    )
    return 0


def _answer(options: Namespace) -> int:
    sys.stdout.write(conformance.answer(options.stage, sys.stdin.buffer.read()))
    return 0
