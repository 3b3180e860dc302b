"""Options and printing that the commands share."""

import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, TypeAlias

from refimpl.errors import printable
from refimpl.network.metrics import Rate
from refimpl.settings import AnySettings, changed

Run: TypeAlias = Callable[[Namespace], int]


def subcommands(parser: ArgumentParser) -> Callable[[Run], ArgumentParser]:
    """A function that adds `run` as a subcommand, under its own name and docstring."""
    group = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Run) -> ArgumentParser:
        added = group.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=run)
        return added

    return command


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_settings(parser: ArgumentParser, defaults: AnySettings, literal: bool = True) -> None:
    """`--set`, whose help lists the defaults, and `--literal`."""
    listed = " ".join(f"{name}={_spelt(value)}" for name, value in asdict(defaults).items())
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help=f"defaults: {listed}"
    )
    if literal:
        parser.add_argument(
            "--literal", action="store_true", help="take every literal reading of the paper"
        )


def add_camera(parser: ArgumentParser) -> None:
    """What a depth frame does not say of itself."""
    parser.add_argument(
        "--focal", type=float, metavar="PX", help="focal length; default: a Kinect's, by frame size"
    )
    parser.add_argument("--unit", type=float, metavar="MM", help="one stored step; default: 1 mm")
    parser.add_argument(
        "--polarity", choices=("near-dark", "near-bright"), help="for 8-bit frames, with --unit"
    )


def with_focal(settings: AnySettings, options: Namespace) -> AnySettings:
    return settings if options.focal is None else replace(settings, focal=options.focal)


def chosen_settings(options: Namespace, defaults: AnySettings, literal: AnySettings) -> AnySettings:
    return changed(literal if options.literal else defaults, options.set)


def tell(message: str) -> None:
    """Progress and warnings go to standard error."""
    print(printable(message), file=sys.stderr)


def say(line: str) -> None:
    """Results go to standard output."""
    print(printable(line))


def epoch_reporter() -> Callable[..., None]:
    """A `progress(epoch, error[, network])` that speaks at each first epoch, then once a second."""
    last = 0.0

    def report(epoch: int, error: float, network: str = "") -> None:
        nonlocal last
        if epoch == 1 or time.monotonic() - last > 1:
            last = time.monotonic()
            tell(f"{network} epoch {epoch}: error {error:.4f}".lstrip())

    return report


def print_json(fields: dict[str, Any]) -> None:
    """One line. A `Rate` becomes its count, total, value and interval; an array becomes a list."""
    print(json.dumps(fields, default=_plain, allow_nan=False))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Columns as wide as their widest cell."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def confusion_rows(confusion: dict[str, dict[str, int]]) -> list[tuple[str, str]]:
    """A row for each kind of mistake."""
    return [
        ("confused", f"{true} taken for {answer}: {count}")
        for true, answers in confusion.items()
        for answer, count in answers.items()
        if answer != true
    ]


def _plain(value: Any) -> object:
    if isinstance(value, Rate):
        return {**asdict(value), "value": value.value, "interval": value.interval}
    return value.tolist()


def _spelt(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
