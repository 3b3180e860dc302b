"""What `refimpl bottle` and `refimpl signature` have in common: arguments and answers."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from refimpl.cli import common
from refimpl.errors import InputError
from refimpl.files.folders import composed
from refimpl.network.acceptance import MIN_SAMPLES, ErrorRates, Verdict
from refimpl.network.metrics import Rate
from refimpl.settings import AnySettings

Answer: TypeAlias = tuple[dict[str, Any], str]


def define_commands(
    parser: ArgumentParser, runs: Sequence[common.Run], defaults: AnySettings
) -> dict[str, ArgumentParser]:
    """Add each of `runs` as a subcommand, and give the six shared ones their arguments."""
    command = common.subcommands(parser)
    commands = {run.__name__: command(run) for run in runs}

    def each(names: str) -> list[ArgumentParser]:
        return [commands[name] for name in names.split()]

    commands["synth"].add_argument("folder", metavar="DIR", help="a new or empty folder")
    for one in each("add classify verify evaluate"):
        one.add_argument("model", metavar="MODEL")
    commands["verify"].add_argument("label", metavar="LABEL", type=composed)
    for one in each("train add evaluate"):
        one.add_argument("folder", metavar="DIR", help="a folder of DIR/<label>/<files>")
    for one in each("train add"):
        one.add_argument("-o", "--output", metavar="MODEL", required=True)
    for one in each("classify verify"):
        one.add_argument("files", metavar="FILE", nargs="+")
    for one in each("classify verify evaluate"):
        common.add_json(one)
    for one in each("synth train"):
        common.add_seed(one)
    common.add_settings(commands["train"], defaults)
    return commands


def verdict_answer(label: str, verdict: Verdict, fields: dict[str, Any]) -> Answer:
    """A refusal's plain line starts with REFUSED, and has the label only in its reason."""
    sure = f"(confidence {verdict.confidence:.2f})"
    line = f"ACCEPTED {label} {sure}" if verdict else f"REFUSED {sure}: {verdict.reason}"
    return fields | vars(verdict), line


def print_answers(options: Namespace, answers: Iterable[Answer | InputError]) -> int:
    """Print the answer or the error for each of `options.files`. Returns the worst exit status."""
    status = 0
    for file, answer in zip(options.files, answers, strict=True):
        if isinstance(answer, InputError):
            common.tell(f"refimpl: {answer}")
            fields, status = {"error": str(answer)}, 2
        else:
            fields, line = answer
            status = max(status, 0 if fields.get("accepted", True) else 1)
            if not options.json:
                common.say(f"{file}: {line}")
        if options.json:
            common.print_json({"input": file, **fields})
    return status


def verification_fields(rates: ErrorRates, misattributed: Rate) -> dict[str, Any]:
    return {"far": rates.far, "frr": rates.frr, "eer": rates.eer, "misattributed": misattributed}


def verification_rows(rates: ErrorRates, misattributed: Rate) -> list[tuple[str, object]]:
    return [
        ("FAR: impostors accepted under any label", rates.far),
        ("FRR: genuine samples refused", rates.frr),
        ("equal error rate", "no trials" if rates.eer is None else f"{rates.eer:.1%}"),
        ("accepted under another's label", misattributed),
    ]


def warn_of_too_few(labels: Sequence[str]) -> None:
    if labels:
        common.tell(
            f"warning: these have under {MIN_SAMPLES} different samples and will always be"
            f" refused: {', '.join(labels)}"
        )
