"""The figures of docs/bottles.md: `python -m tests.benchmarks.bottle_accuracy`."""

from itertools import product

import numpy as np

from refimpl import bottle
from refimpl.files.folders import labelled_files
from refimpl.files.images import IMAGE_SUFFIXES, read_image
from refimpl.network.random import SplitMix64
from refimpl.synthetic.bottles import catalogue, photograph, views
from tests.support import real_data


def coil(split):
    found = labelled_files(real_data("coil-100") / split, IMAGE_SUFFIXES)
    return [(read_image(file), label) for label, file in found]


def synthetic(kinds, split, seed):
    return [(each.image, each.label) for each in views(kinds, split, seed)]


def five_views(kinds, step, seed):
    shots = enumerate(product(kinds, range(-2 * step, 3 * step, step)), 1000 * seed)
    return [(photograph(kind, angle, n), kind.name) for n, (kind, angle) in shots]


def train(pairs, seed):
    return bottle.train(*zip(*pairs, strict=True), seed=seed)


def show(title, model, pairs):
    result = bottle.evaluate(model, *zip(*pairs, strict=True))
    rates = result.verification
    print(f"{title}; epochs {[len(errors) for errors in model.errors]}")
    print(
        f"  lower {[round(100 * each.value, 1) for each in result.lower]}, upper {result.correct}"
    )
    print(f"  kinds whose print does not slide: {len(bottle.review(model).unaligned)}")
    print(f"  FRR {rates.frr}, FAR {rates.far}, wrong label {result.misattributed}", flush=True)


def main():
    known, unseen = coil("train"), coil("test")
    dimmed = [(np.rint(0.8 * image).astype(np.uint8), label) for image, label in unseen]
    objects = sorted({label for _, label in known})
    for seed in range(3):
        show(f"COIL-100, seed {seed}", train(known, seed), unseen)
    for seed in range(3):
        enrolled = {objects[i] for i in SplitMix64(seed).permutation(100)[:80]}
        model = train([pair for pair in known if pair[1] in enrolled], seed)
        show(f"80 of COIL-100, draw {seed}", model, unseen)
        show("  at 0.8 of the brightness", model, dimmed)
    for seed in range(3):
        kinds = catalogue(100, seed)
        one_dose = list({kind.brand: kind for kind in kinds}.values())
        unseen = synthetic(kinds, "test", seed)
        model = train(synthetic(one_dose, "train", seed), seed)
        show(f"one dose a brand, seed {seed}", model, unseen)
        for step in (15, 30, 72):
            model = train(five_views(one_dose, step, seed), seed)
            show(f"  from five views {step} degrees apart", model, unseen)
        show(f"every dose, seed {seed}", train(synthetic(kinds, "train", seed), seed), unseen)


if __name__ == "__main__":
    main()
