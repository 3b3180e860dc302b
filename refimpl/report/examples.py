"""The built-in lessons: a synthetic bottle and signature, with models trained on the spot."""

from dataclasses import replace

import numpy as np

from refimpl import bottle, signature
from refimpl.arrays import Pixels
from refimpl.network.random import SplitMix64
from refimpl.report.bottle import bottle_lesson, verdict_stage
from refimpl.report.frames import Footage
from refimpl.report.lesson import Lesson
from refimpl.report.signature import signature_lesson
from refimpl.synthetic import bottles, depth, signatures

BRANDS = 5


def example_bottle() -> tuple[bottle.Model, Pixels, Pixels]:
    """A model of one dose from each of five brands, a new view, and a view of another dose."""
    kinds = bottles.catalogue(12)
    firsts = [kind for n, kind in enumerate(kinds) if n == 0 or kind.brand != kinds[n - 1].brand]
    views = list(bottles.views(firsts[:BRANDS], "train"))
    model = bottle.train([view.image for view in views], [view.label for view in views])
    known, sibling = (bottles.photograph(kind, 7.5, seed=1, split="test") for kind in kinds[2:4])
    return model, _dusty(known), sibling


def example_signature() -> tuple[signature.Model, Footage]:
    """A model of four writers and of scribbles, and rendered frames of a new signature."""
    random = SplitMix64(0)
    people = signatures.writers(random)
    data = signatures.samples(people, 20, random)
    model = signature.train(data.paths, data.labels)
    frames = list(depth.sequence([signatures.sign(people["leaf"], random)], random))
    recording = signature.record(frames)
    return model, Footage(recording, recording.strokes[0], frames.__getitem__, model.settings)


def example_lessons() -> list[Lesson]:
    """The bottle's lesson ends with a dose that was never enrolled."""
    model, known, sibling = example_bottle()
    lesson = bottle_lesson(model, known)
    stranger = replace(
        verdict_stage(model, bottle.classify(model, sibling)),
        title="Another dose",
        idea="The same brand, in a dose that was never enrolled. The networks cannot read so small "
        "a difference, and name its sibling. Only the fine detail gives it away.",
        clauses="STACK-5 ADMIT-5",
        functions=[bottle.sliding.mismatches],
    )
    extended = replace(lesson, stages=[*lesson.stages, stranger])
    return [extended, signature_lesson(*example_signature())]


def _dusty(image: Pixels) -> Pixels:
    """Specks on either side of the bottle, to give the opening something to remove."""
    height, width = image.shape[:2]
    dusty = image.copy()
    for across, down in SplitMix64(0).uniform(60).reshape(-1, 2):
        x, y = int(across * (width - 8)) + 3, int(down * (height - 8)) + 3
        if abs(across - 0.5) > 0.25:
            dusty[y : y + 3, x : x + 3] = np.uint8(170)
    return dusty
