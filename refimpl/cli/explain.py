"""`refimpl explain`: one input, followed through every stage on one page."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from refimpl import bottle, signature
from refimpl.cli import common
from refimpl.errors import naming, require
from refimpl.files.atomic import write_atomically
from refimpl.files.depth import frame_files, read_depth
from refimpl.files.images import read_image
from refimpl.files.models import load_model
from refimpl.files.trajectories import read_trajectory
from refimpl.report.bottle import bottle_lesson
from refimpl.report.examples import example_lessons
from refimpl.report.frames import Footage
from refimpl.report.learning import learning_lesson
from refimpl.report.lesson import Lesson, lesson_page
from refimpl.report.signature import signature_lesson
from refimpl.signature.hand import Depth


def define_explain(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", nargs="?", help="default: built-in examples")
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a photograph, a path or a folder of depth frames"
    )
    parser.add_argument("-o", "--output", metavar="PAGE", required=True)
    parser.add_argument(
        "--signature", type=int, default=1, metavar="N", help="which one in the frames; default: 1"
    )
    common.add_camera(parser)
    parser.set_defaults(run=explain)


def explain(options: Namespace) -> int:
    """Write the page. A refusal is explained like an acceptance, and the status is 0 for both."""
    if options.model is None:
        title, lessons = "A bottle and a signature, stage by stage", example_lessons()
    else:
        require(options.file, "give a MODEL and a FILE, or neither for the built-in examples")
        title, lessons = f"{Path(options.file).absolute().name}, stage by stage", [_lesson(options)]
    write_atomically(options.output, lesson_page(title, *lessons, learning_lesson()))
    common.tell(f"wrote {options.output}")
    return 0


def _lesson(options: Namespace) -> Lesson:
    model: object = load_model(options.model, bottle.Model, signature.Model)
    page, inputs = Path(options.output), (options.model, options.file)
    with naming(options.file):
        if isinstance(model, bottle.Model):
            lesson = bottle_lesson(model, read_image(options.file))
        else:
            assert isinstance(model, signature.Model)
            is_folder = Path(options.file).is_dir()
            sample = _footage(model, options) if is_folder else read_trajectory(options.file)
            lesson = signature_lesson(model, sample)
    require(
        not (page.exists() and any(map(page.samefile, inputs))),
        f"{page}: is an input; give the page another name",
    )
    return lesson


def _footage(model: signature.Model, options: Namespace) -> Footage:
    files = frame_files(options.file)
    settings = common.with_focal(model.settings, options)

    def frame(number: int) -> Depth:
        return read_depth(files[number], options.unit, options.polarity)

    recording = signature.record(map(frame, range(len(files))), settings)
    count = len(recording.strokes)
    require(count, "no signature was found; `refimpl signature hand` shows what a frame holds")
    require(1 <= options.signature <= count, f"--signature must be from 1 to {count}")
    return Footage(recording, recording.strokes[options.signature - 1], frame, settings)
