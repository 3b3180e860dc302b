"""`refimpl signature`: arguments and printing for the signature paper."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from refimpl import signature
from refimpl.arrays import Floats
from refimpl.batches import attempt, in_threads
from refimpl.cli import common, recogniser
from refimpl.cli.recogniser import Answer, verdict_answer
from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import new_folder
from refimpl.files.folders import composed, labelled_files
from refimpl.files.models import load_model, require_replaceable, save_model
from refimpl.files.trajectories import TRAJECTORY_SUFFIXES, read_trajectory, write_trajectory
from refimpl.network.acceptance import MIN_SAMPLES
from refimpl.network.mlp import layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.signature import LITERAL, Hand, Model, Settings, Stroke
from refimpl.signature.decision import number_of
from refimpl.signature.path import as_path
from refimpl.signature.settings import DEFAULT
from refimpl.signature.strokes import Sighting, cut


def define_signature(parser: ArgumentParser) -> None:
    runs = (synth, hand, track, train, add, classify, verify, evaluate)
    commands = recogniser.define_commands(parser, runs, DEFAULT)
    commands["synth"].add_argument(
        "--depth", action="store_true", help="also render frames into DIR/depth"
    )
    commands["hand"].add_argument("files", metavar="FRAME", nargs="+")
    commands["track"].add_argument("folder", metavar="FRAMES", help="numbered depth frames")
    commands["track"].add_argument(
        "-o", "--output", metavar="DIR", required=True, help="a new or empty folder"
    )
    for each in (commands["hand"], commands["track"]):
        common.add_camera(each)
        common.add_settings(each, DEFAULT)
        common.add_json(each)
    commands["train"].add_argument(
        "--reject",
        metavar="LABEL",
        type=composed,
        help="the class of false signatures; default: scribble, if there is one",
    )


def synth(options: Namespace) -> int:
    """Write synthetic signatures: DIR/train, test, shifted, scaled and forged."""
    from refimpl.files.depth import write_depth
    from refimpl.synthetic.depth import sequence
    from refimpl.synthetic.signatures import study

    data = study(options.seed)
    with new_folder(options.folder) as folder:
        for name, part in data.parts().items():
            for number, (label, path) in enumerate(zip(part.labels, part.paths, strict=True)):
                write_trajectory(folder / name / label / f"{number:03}.csv", path.round(2))
        if options.depth:
            for number, frame in enumerate(sequence(data.one_each(), SplitMix64(options.seed))):
                write_depth(folder / "depth" / f"{number:04}.png", frame)
    for name, part in data.parts().items():
        common.say(f"{Path(options.folder, name)}: {len(part.paths)} paths")
    if options.depth:
        common.say(f"{Path(options.folder, 'depth')}: {', '.join(data.writers)}")
    return 0


def hand(options: Namespace) -> int:
    """Find the hand in depth frames: open, closed or none, and its fingertip."""
    settings = _camera_settings(options)

    def answer(file: str) -> Answer:
        found = _hand_in(file, options, settings)
        fields = {
            name: getattr(found, name) for name in ("state", "tip", "point", "length", "focal")
        }
        if found.tip is None:
            return fields, found.state
        x, y, z = found.tip
        return fields, f"{found.state}, tip at ({x}, {y}), {z:g} mm away; length {found.length:.0f}"

    return _answer_each(options, answer)


def track(options: Namespace) -> int:
    """Cut a folder of depth frames into signatures, one CSV each."""
    from refimpl.files.depth import frame_files

    settings, files = _camera_settings(options), frame_files(options.folder)
    unreadable: list[Path] = []
    answers = []
    with new_folder(options.output) as folder:
        for number, stroke in enumerate(
            cut(_hands(files, options, settings, unreadable), settings)
        ):
            name = f"{number + 1:04}.csv"
            write_trajectory(folder / name, stroke.path)
            answers.append(_stroke_answer(Path(options.output, name), stroke, files))
    for fields, line in answers:
        common.print_json(fields) if options.json else common.say(line)
    if not answers:
        common.tell("no signature was found; `refimpl signature hand` shows what a frame holds")
    return 2 if unreadable else 0


def train(options: Namespace) -> int:
    """Train the network, and enrol the samples."""
    require_replaceable(options.output)
    settings = common.chosen_settings(options, DEFAULT, LITERAL)
    paths, labels = _read_folder(options.folder)
    if options.reject is not None:
        require(options.reject in labels, f"{options.folder}: has no label {options.reject!r}")
        settings = replace(settings, reject=options.reject)
    model = signature.train(paths, labels, settings, options.seed, common.epoch_reporter())
    return _save(model, options.output)


def add(options: Namespace) -> int:
    """Add labels or samples to a model; its first training files are not needed."""
    require_replaceable(options.output)
    model = load_model(options.model, Model)
    paths, labels = _read_folder(options.folder)
    return _save(signature.add(model, paths, labels, common.epoch_reporter()), options.output)


def classify(options: Namespace) -> int:
    """Name each path, and confirm the name or refuse it."""
    model = load_model(options.model, Model)

    def answer(file: str) -> Answer:
        result = signature.classify(model, _read_path(file))
        scores = dict(zip(model.labels, result.scores.tolist(), strict=True))
        fields = {"label": result.label, "scores": scores, "nearest": result.nearest}
        return verdict_answer(result.label, result.verdict, fields)

    return _answer_each(options, answer)


def verify(options: Namespace) -> int:
    """Accept or refuse each path as LABEL's signature."""
    model, label = load_model(options.model, Model), options.label
    with naming(options.model):
        number_of(model, label)
    return _answer_each(
        options,
        lambda file: verdict_answer(label, signature.verify(model, label, _read_path(file)), {}),
    )


def evaluate(options: Namespace) -> int:
    """Measure a model on labelled paths; labels that it does not know are impostors."""
    result = signature.evaluate(load_model(options.model, Model), *_read_folder(options.folder))
    if options.json:
        names = ("accuracy", "confusion", "error_rate", "network_far", "network_frr", "nearest")
        fields = {name: getattr(result, name) for name in names}
        common.print_json(
            fields | recogniser.verification_fields(result.verification, result.misattributed)
        )
    else:
        common.print_table(
            [
                ("accuracy", result.correct),
                ("error rate (the paper's FAR)", result.error_rate),
                ("network: false signatures given a name", result.network_far),
                ("network: signatures called false", result.network_frr),
                *common.confusion_rows(result.confusion),
                ("nearest label right", result.nearest),
                *recogniser.verification_rows(result.verification, result.misattributed),
            ]
        )
    return 0


def _camera_settings(options: Namespace) -> Settings:
    return common.with_focal(common.chosen_settings(options, DEFAULT, LITERAL), options)


def _hand_in(file: Path | str, options: Namespace, settings: Settings) -> Hand:
    from refimpl.files.depth import read_depth  # Pillow is slow to load, and paths do not need it

    with naming(file):
        return signature.find_hand(read_depth(file, options.unit, options.polarity), settings)


def _hands(
    files: list[Path], options: Namespace, settings: Settings, unreadable: list[Path]
) -> Iterator[Hand | Sighting]:
    """A frame that cannot be used counts as dropped. If the first cannot, an option is at fault."""
    yield _hand_in(files[0], options, settings)
    find = partial(attempt, partial(_hand_in, options=options, settings=settings))
    for file, found in zip(files[1:], in_threads(find, files[1:]), strict=True):
        if isinstance(found, InputError):
            common.tell(f"refimpl: {found}")
            unreadable.append(file)
            yield Sighting()
        else:
            yield found


def _stroke_answer(output: Path, stroke: Stroke, files: list[Path]) -> Answer:
    first, last = files[stroke.first].name, files[stroke.last].name
    fields = {"output": str(output), "first": first, "last": last, "ending": stroke.ending}
    return fields, f"{output}: {first} to {last} ({stroke.ending})"


def _read_path(file: Path | str) -> Floats:
    with naming(file):
        return as_path(read_trajectory(file))


def _read_folder(folder: str) -> tuple[list[Floats], list[str]]:
    files = labelled_files(folder, TRAJECTORY_SUFFIXES)
    return [_read_path(file) for _, file in files], [label for label, _ in files]


def _save(model: Model, output: str) -> int:
    save_model(output, model)
    few = [label for label, count in model.counts.items() if count < MIN_SAMPLES]
    recogniser.warn_of_too_few([label for label in few if label != model.settings.reject])
    sizes, samples = "-".join(map(str, layer_sizes(model.network))), sum(model.counts.values())
    common.say(f"{output}: a {sizes} network and {samples} enrolled samples")
    return 0


def _answer_each(options: Namespace, answer: Callable[[str], Answer]) -> int:
    return recogniser.print_answers(options, (attempt(answer, file) for file in options.files))
