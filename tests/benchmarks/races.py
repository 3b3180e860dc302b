"""Each race makes its sides from a folder of inputs. A side does the work once when called."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np

from refimpl import bottle, signature
from refimpl.batches import in_threads
from refimpl.files.images import read_image, write_image
from refimpl.files.models import load_model, save_model
from refimpl.network.mlp import initial_network
from refimpl.network.random import SplitMix64
from refimpl.network.training import class_targets, train
from refimpl.synthetic import bottles, depth, signatures

SEED = 41
EPOCHS = 2
FOCAL = 570.0

# A user would pickle the fitted models. Arrays load no slower, and nothing need be unpickled.
RIVAL_PROCESS = """
import sys, numpy as np
from tests.benchmarks import rivals
stored = np.load(sys.argv[1])
networks = [
    rivals.sklearn_network(*([stored[f"{n}.{k}.{part}"] for k in "01"] for part in "wb"))
    for n in range(4)
]
print(rivals.sklearn_winners(networks, rivals.opencv_file_vectors(sys.argv[2]))[0])
"""


@dataclass(frozen=True)
class Race:
    """`sides(folder)` maps a name to a side, ours first. `floor` is the ratio that must hold."""

    work: str
    floor: float
    sides: Callable
    jobs: int = 1
    rounds: int = 9


def rivals():
    """Imported late, so that our own side's memory does not count the rivals' libraries."""
    return import_module("tests.benchmarks.rivals")


def prepare(folder):
    """A model of 100 brands, and 1,000 photographs of them at 640 x 480."""
    kinds = list({kind.brand: kind for kind in bottles.catalogue(300, SEED)}.values())[:100]
    views = list(bottles.views(kinds, "train", SEED))
    model = bottle.train([view.image for view in views], [view.label for view in views])
    save_model(folder / "model.npz", model)
    arrays = {
        f"{n}.{k}.{part}": array
        for n, network in enumerate(networks_of(model))
        for k, layer in enumerate(network)
        for part, array in (("w", layer.weights), ("b", layer.biases))
    }
    np.savez(folder / "rival.npz", **arrays)
    for i in range(1000):
        image = bottles.photograph(kinds[i % 100], i % 57 - 28, i, (640, 480), "test")
        write_image(folder / f"{i:03}.jpg", image)
        write_image(folder / f"{i:03}.png", image)


def networks_of(model):
    return (*model.hierarchy.lower, model.hierarchy.upper)


def parts_of(network):
    return [layer.weights for layer in network], [layer.biases for layer in network]


def training(activation, jobs):
    """`jobs` are (patterns, owners, hidden units, schedule). The result is the first weights."""
    runs = []
    for patterns, owners, hidden, schedule in jobs:
        sizes, off = (patterns.shape[1], hidden, owners.max() + 1), -(activation == "bipolar")
        start = initial_network(sizes, activation, activation, SplitMix64(0), (1 + off) * -4.6)
        runs.append((start, patterns, class_targets(owners, sizes[2], off, 1), schedule))

    def ours():
        return np.hstack([train(*run, SplitMix64(1)).network[0].weights.ravel() for run in runs])

    def theirs(library):
        weights = []
        for start, patterns, targets, schedule in runs:
            random, rule = SplitMix64(1), (schedule.rate, schedule.momentum)
            orders = [random.permutation(len(patterns)) for _ in range(schedule.epochs)]
            fit = getattr(rivals(), f"{library}_train")
            weights.append(fit(*parts_of(start), activation, patterns, targets, orders, *rule))
        return np.hstack([each.ravel() for each in weights])

    return {
        "refimpl": ours,
        "PyTorch": partial(theirs, "torch"),
        "scikit-learn": partial(theirs, "sklearn"),
    }


def bottle_training(folder):
    model = load_model(folder / "model.npz", bottle.Model)
    inputs, settings = (
        (*model.enrolment.vectors, model.hidden),
        bottle.Settings(epochs=EPOCHS, lower_goal=0, upper_goal=0),
    )
    jobs = [
        (x, model.enrolment.owners, len(network[0].biases), settings.schedule(*x.shape, False))
        for x, network in zip(inputs, networks_of(model), strict=True)
    ]
    return training("logistic", jobs)


def signature_job():
    data = signatures.study(SEED).train
    features = signature.features(data.paths, 1.0)
    patterns = (features - features.mean(0)) / (features.std(0) + 1e-9)
    owners = np.unique(data.labels, return_inverse=True)[1]
    return patterns, owners, 9, signature.Settings().schedule()


def signature_training(_):
    sides = training("bipolar", [signature_job()])
    # It has no bipolar output or squared error for classes, so its weights cannot be compared.
    sides["scikit-learn*"] = sides.pop("scikit-learn")
    return sides


def training_in_c(folder):
    patterns, owners, hidden, schedule = job = signature_job()
    rows, file = np.hstack([patterns, class_targets(owners, 5, -1, 1)]), folder / "fann.txt"
    np.savetxt(file, rows, header=f"{len(rows)} 30 5", comments="")
    return {
        "refimpl": training("bipolar", [job])["refimpl"],
        "FANN*": lambda: rivals().fann_train(file, (30, hidden, 5), schedule.rate, schedule.epochs),
    }


def labelling(folder, ours, theirs):
    model, networks = load_model(folder / "model.npz", bottle.Model), []

    def winners(vectors):
        if not networks:
            networks.extend(rivals().sklearn_network(*parts_of(n)) for n in networks_of(model))
        return rivals().sklearn_winners(networks, vectors)

    return {
        "refimpl": lambda: [model.labels.index(label) for label in ours(model)],
        **{name: partial(side, winners) for name, side in theirs.items()},
    }


def pixels(name, function, folder):
    images = [read_image(file) for file in sorted(folder.glob("*.jpg"))[:50]]

    def theirs(winners):
        return [winners(getattr(rivals(), function)(image))[0] for image in images]

    return labelling(
        folder, lambda model: [bottle.recognise(model, x).label for x in images], {name: theirs}
    )


def files(pattern, folder):
    names = sorted(folder.glob(pattern))

    def theirs(mapper, winners):
        vectors = mapper(rivals().opencv_file_vectors, names)
        return winners(list(map(np.array, zip(*vectors, strict=True))))

    return labelling(
        folder,
        lambda model: bottle.recognise_files(model, names, read_image),
        {
            "OpenCV + scikit-learn, threaded alike": partial(theirs, in_threads),
            "OpenCV + scikit-learn, in a loop": partial(theirs, map),
        },
    )


def process(folder):
    labels, file = load_model(folder / "model.npz", bottle.Model).labels, folder / "000.jpg"

    def output(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, check=False).stdout

    def ours():
        # -P takes the installed package, compiled as the rivals are, and not the checkout.
        answer = output(
            "-Pm", "refimpl", "bottle", "classify", folder / "model.npz", file, "--json"
        )
        return labels.index(json.loads(answer)["label"])

    theirs = partial(output, "-c", RIVAL_PROCESS, folder / "rival.npz", file)
    return {"refimpl": ours, "OpenCV + scikit-learn": lambda: int(theirs())}


def single_features(_):
    paths = signatures.study(SEED).train.paths
    return {
        "refimpl": lambda: [signature.measure(path, 200.0).features for path in paths],
        "NumPy + scipy.stats": lambda: [rivals().scipy_features([p], 200.0)[0] for p in paths],
    }


def many_features(_):
    paths = [path.copy() for path in (signatures.study(SEED).train.paths * 34)[:10_000]]
    return {
        "refimpl": lambda: signature.features(paths, 200.0),
        "NumPy + scipy.stats": lambda: rivals().scipy_features(paths, 200.0),
    }


def fingertips(_):
    random, camera = SplitMix64(SEED), depth.Camera(640, 480, FOCAL)
    places = [np.array([7.0 * i - 140, -50, 800 + 10 * i]) for i in range(40)]
    frames = [depth.render(place, i % 2, random, camera) for i, place in enumerate(places)]
    settings = signature.Settings(focal=FOCAL)
    return {
        "refimpl": lambda: [signature.find_hand(frame, settings).tip for frame in frames],
        "OpenCV + NumPy": lambda: [rivals().opencv_fingertip(frame, FOCAL) for frame in frames],
    }


RACES = [
    Race("Train the four bottle networks, a pattern", 8, bottle_training, 1300 * EPOCHS, 3),
    Race("Train the 30-9-5 network, a pattern", 5, signature_training, 300 * 100, 5),
    Race("Train the 30-9-5 network, a pattern", 0, training_in_c, 300 * 100, 5),
    Race(
        "640x480 pixels to label",
        8,
        partial(pixels, "scikit-image + scikit-learn", "skimage_vectors"),
        50,
    ),
    Race(
        "640x480 pixels to label",
        1 / 1.5,
        partial(pixels, "OpenCV + scikit-learn", "opencv_vectors"),
        50,
    ),
    Race("1,000 JPEG files to labels", 1, partial(files, "*.jpg"), rounds=5),
    Race("1,000 PNG files to labels", 1, partial(files, "*.png"), rounds=3),
    Race("New process to one label", 4, process),
    Race("One path to 30 features", 10, single_features, 300),
    Race("10,000 paths to features", 4, many_features),
    Race("640x480 depth frame to fingertip", 1 / 1.5, fingertips, 40),
]
