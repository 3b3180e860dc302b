"""The `refimpl` command: finds the subcommand and turns refusals into exit status 2."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from refimpl import __version__
from refimpl.errors import InputError, printable

# Each name's module in this package has `define_NAME(parser)`, which sets the default `run`.
COMMANDS = {
    "reproduce": ("reproduce", "run the papers' experiments and print their figures beside ours"),
    "bottle": ("bottle", "train on photographs of bottles; classify and verify them"),
    "signature": ("signature", "from depth frames and fingertip paths to a name"),
    "table": ("table", "the network alone, on a CSV of features"),
    "explain": ("explain", "write a page that follows one input through every stage"),
    "conform": ("conformance", "check a port against the reference, and name its mistakes"),
    "cases": ("conformance", "write the conformance cases"),
    "answer": ("conformance", "answer conformance cases, as a port would"),
    "export": ("traces", "write a model's weights and settings as text, or as a C header"),
    "trace": ("traces", "write every intermediate value for one input"),
    "compare": ("traces", "show where two traces first part, and why"),
}
# These share their files among threads, and NumPy's own threads would spin on the same cores.
_THREADED = ("bottle classify", "bottle verify", "bottle evaluate")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. Returns 0 if done or accepted, 1 if refused, 2 for bad input or usage."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Korean label must not crash an ASCII console
        sys.stdout.reconfigure(errors="backslashreplace")
    if " ".join(arguments[:2]) in _THREADED:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    options = _parser(arguments[:1]).parse_args(arguments)
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError, MemoryError) as error:
        print(f"refimpl: {printable(str(error)) or 'out of memory'}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("refimpl: interrupted", file=sys.stderr)
        return 130
    return status


def _parser(wanted: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="refimpl",
        description="Reference implementation of two papers: medicine bottles, in-air signatures.",
        epilog="Exit status: 0 done or accepted, 1 refused or not conforming, 2 bad input.",
    )
    parser.add_argument("--version", action="version", version=f"refimpl {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in wanted:  # importing every command would double the time to a first label
            getattr(import_module(f"refimpl.cli.{module}"), f"define_{name}")(command)
    return parser
