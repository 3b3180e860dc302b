"""`refimpl export`, `trace` and `compare`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from refimpl import signature, tabular
from refimpl.cli.common import add_camera, tell, with_focal
from refimpl.conformance.export import export
from refimpl.conformance.stage import PROFILES
from refimpl.conformance.traces import TRACED, compare, trace, write_trace
from refimpl.errors import naming, printable
from refimpl.files.depth import holds_frame, read_depth
from refimpl.files.images import read_image
from refimpl.files.models import load_model
from refimpl.files.trajectories import read_trajectory


def define_export(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder")
    parser.add_argument("--c", action="store_true", help="write DIR/model.h, of constant arrays")
    parser.add_argument(
        "--with-enrolment",
        action="store_true",
        help="add the enrolled samples and their limits, which verifying needs",
    )
    parser.set_defaults(run=_export)


def define_trace(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE", help="a photograph, a path or a depth frame")
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="a new or empty folder"
    )
    add_camera(parser)
    parser.set_defaults(run=_trace)


def define_compare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders", type=Path, metavar="DIR", nargs=2, help="refimpl's and the port's"
    )
    parser.add_argument("--profile", choices=PROFILES, default="float64", help="default: float64")
    parser.set_defaults(run=_compare)


def _export(options: Namespace) -> int:
    model = load_model(options.model, *TRACED, tabular.Model)
    export(options.folder, model, options.c, options.with_enrolment)
    return 0


def _trace(options: Namespace) -> int:
    model = load_model(options.model, *TRACED)
    if not isinstance(model, signature.Model):
        sample: Any = read_image(options.file)
    elif holds_frame(options.file):
        sample = read_depth(options.file, options.unit, options.polarity)
        model = replace(model, settings=with_focal(model.settings, options))
    else:
        sample = read_trajectory(options.file)
    with naming(options.file):
        leaves = trace(model, sample)
    write_trace(options.output, model, leaves)
    return 0


def _compare(options: Namespace) -> int:
    first, second = options.folders
    comparison = compare(first, second, options.profile)
    if comparison.unknown:
        tell(f"Not compared, since refimpl has no such value: {', '.join(comparison.unknown)}")
    agreed = printable(f"The traces agree ({options.profile}) in: {', '.join(comparison.compared)}")
    print(comparison.parting or agreed)
    return 1 if comparison.parting else 0
