"""The figures of docs/bottles.md: `python -m tests.benchmarks.bottle_accuracy`."""

import numpy as np

from refimpl import bottle
from refimpl.files.folders import labelled_files
from refimpl.files.images import IMAGE_SUFFIXES, read_image
from refimpl.network.random import SplitMix64
from refimpl.synthetic.bottles import catalogue, views
from tests.support import real_data


def coil(split):
    found = labelled_files(real_data("coil-100") / split, IMAGE_SUFFIXES)
    return [(read_image(file), label) for label, file in found]


def synthetic(kinds, split, seed, step=None):
    chosen = (each for each in views(kinds, split, seed) if not step or each.angle % step == 0)
    return [(each.image, each.label) for each in chosen]


def train(pairs, seed):
    return bottle.train(*zip(*pairs, strict=True), seed=seed)


def show(title, model, pairs):
    result = bottle.evaluate(model, *zip(*pairs, strict=True))
    rates = result.verification
    print(f"{title}; epochs {[len(errors) for errors in model.errors]}")
    print(
        f"  lower {[round(100 * each.value, 1) for each in result.lower]}, upper {result.correct}"
    )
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
        for step in (5, 15):
            model = train(synthetic(one_dose, "train", seed, step), seed)
            show(f"one dose a brand, views {step} degrees apart, seed {seed}", model, unseen)
        show(f"every dose, seed {seed}", train(synthetic(kinds, "train", seed), seed), unseen)


if __name__ == "__main__":
    main()
