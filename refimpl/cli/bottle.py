"""`refimpl bottle ...`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from refimpl import bottle
from refimpl.arrays import Pixels
from refimpl.batches import attempt, in_threads
from refimpl.bottle.settings import DEFAULT
from refimpl.cli import common, recogniser
from refimpl.errors import naming, require
from refimpl.files.atomic import new_folder
from refimpl.files.folders import composed, labelled_files
from refimpl.files.images import IMAGE_SUFFIXES, read_image, write_image
from refimpl.files.models import load_model, require_replaceable, save_model


def define_bottle(parser: ArgumentParser) -> None:
    commands = recogniser.define_commands(
        parser, (synth, train, add, classify, verify, evaluate), DEFAULT
    )
    commands["synth"].add_argument(
        "--kinds", type=int, default=100, metavar="N", help="default: 100"
    )


def synth(options: Namespace) -> int:
    """write synthetic photographs to DIR/train and DIR/test"""
    from refimpl.synthetic.bottles import View, catalogue, views

    def write(split: Path, view: View) -> None:
        write_image(split / view.label / f"{view.angle:+05.1f}.png", view.image)

    kinds = catalogue(options.kinds, options.seed)
    with new_folder(options.folder) as folder:
        for split in ("train", "test"):
            written = in_threads(partial(write, folder / split), views(kinds, split, options.seed))
            common.tell(f"{split}: {len(list(written))} photographs of {len(kinds)} kinds")
    return 0


def train(options: Namespace) -> int:
    """learn the kinds in a folder"""
    require_replaceable(options.output)
    settings = common.chosen_settings(options, DEFAULT, bottle.LITERAL)
    images, labels, names = _samples(options.folder)
    with naming(options.folder):
        model = bottle.train(images, labels, settings, options.seed, common.epoch_reporter(), names)
    return _save(model, options.output)


def add(options: Namespace) -> int:
    """learn more kinds or views, without the old photographs"""
    require_replaceable(options.output)
    model = load_model(options.model, bottle.Model)
    images, labels, names = _samples(options.folder)
    with naming(options.folder):
        model = bottle.add(model, images, labels, common.epoch_reporter(), names)
    return _save(model, options.output)


def classify(options: Namespace) -> int:
    """name the kind in each photograph, and accept or refuse that name"""
    return _answer(options, load_model(options.model, bottle.Model), None)


def verify(options: Namespace) -> int:
    """say whether each photograph shows the kind LABEL"""
    model = load_model(options.model, bottle.Model)
    require(options.label in model.labels, f"{options.model}: has no label {options.label!r}")
    return _answer(options, model, options.label)


def evaluate(options: Namespace) -> int:
    """measure a model on a folder; labels that it does not know are impostors"""
    model = load_model(options.model, bottle.Model)
    images, labels, names = _samples(options.folder)
    with naming(options.folder):
        result = bottle.evaluate(model, images, labels, names)
    if options.json:
        fields = {"accuracy": result.accuracy, "confusion": result.confusion, "lower": result.lower}
        common.print_json(
            fields | recogniser.verification_fields(result.verification, result.misattributed)
        )
    else:
        lower = zip(model.settings.sizes, result.lower, strict=True)
        common.print_table(
            [
                *((f"lower network, {size} x {size}", rate) for size, rate in lower),
                ("hierarchy", result.correct),
                *recogniser.verification_rows(result.verification, result.misattributed),
                *common.confusion_rows(result.confusion),
            ]
        )
    return 0


def _samples(folder: str) -> tuple[Iterator[Pixels], list[str], list[str]]:
    """The photographs, decoded as they are needed, their labels, and their names in the folder."""
    found = labelled_files(folder, IMAGE_SUFFIXES)
    images = in_threads(read_image, (file for _, file in found))
    names = [f"{label}/{composed(file.name)}" for label, file in found]
    return images, [label for label, _ in found], names


def _answer(options: Namespace, model: bottle.Model, claim: str | None) -> int:
    def answer(file: str) -> recogniser.Answer:
        result = bottle.classify(model, read_image(file), claim)
        scores = dict(zip(model.labels, result.scores.tolist(), strict=True))
        fields = {"label": result.label, "scores": scores, "box": result.features.box}
        return recogniser.verdict_answer(result.label, result.verdict, fields)

    return recogniser.print_answers(options, in_threads(partial(attempt, answer), options.files))


def _save(model: bottle.Model, path: str) -> int:
    save_model(path, model)
    review, photographs = bottle.review(model), len(model.enrolment.names)
    *lower, upper = (str(len(errors)) for errors in model.errors)
    common.say(
        f"{path}: {len(model.labels)} kinds from {photographs} photographs;"
        f" epochs: lower {', '.join(lower)}; upper {upper}"
    )
    if review.misfits:
        common.tell(
            f"warning: training ended without fitting {len(review.misfits)} of the photographs"
        )
    for name, _, answer in review.misfits:
        common.tell(f"  {name} is taken for {answer}")
    for one, other in review.look_alikes:
        common.tell(f"warning: the networks cannot tell {one} from {other}; expect refusals")
    if review.sparse:
        common.tell(
            "warning: these may be refused at angles between their views;"
            f" add views at most 10 degrees apart: {', '.join(review.sparse)}"
        )
    if review.unaligned:
        common.tell(
            "warning: the print of these does not slide as on a round bottle seen level,"
            f" so another dose could pass for them: {', '.join(review.unaligned)}"
        )
    recogniser.warn_of_too_few(review.too_few)
    return 0
