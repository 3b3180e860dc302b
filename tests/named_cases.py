"""The inputs of the frozen conformance cases. `python -m tests.rebuild` stores them."""

import numpy as np

from refimpl.conformance.cases import fresh_cases
from refimpl.conformance.stage import Draw
from refimpl.conformance.stages import STAGES
from refimpl.conformance.stages.bottle import drawn_hierarchy
from refimpl.conformance.stages.match import outlines
from refimpl.conformance.stages.network import drawn_network
from refimpl.imaging.contour import bounding_box, longest_contour
from refimpl.imaging.decimation import crop
from refimpl.imaging.gray import to_gray
from refimpl.imaging.morphology import closing, opening
from refimpl.imaging.resample import resize
from refimpl.imaging.threshold import against_backdrop
from refimpl.network.random import SplitMix64
from refimpl.signature.path import resample
from refimpl.signature.statistics import describe
from refimpl.synthetic import bottles, depth, signatures
from refimpl.synthetic.bottle_kinds import catalogue


def named_cases():
    parts = imaging_cases, network_cases, bottle_cases, signature_cases, match_cases, measure_cases
    return {stage: cases for part in parts for stage, cases in part().items()}


def mask(rows):
    return np.array([[int(pixel == "#") for pixel in row] for row in rows.split()])


def reals(values):
    """Rounded to what float32 holds, with few digits."""
    return np.round(np.array(values, float) * 64) / 64


def drawn(stage, **changes):
    """A case like the fresh ones, from a seed that no user can give."""
    return next(fresh_cases(STAGES[stage], -1)).inputs | changes


def photograph(kind=0):
    return bottles.photograph(catalogue(3)[kind], 10, seed=kind, size=(96, 72))


def imaging_cases():
    image = photograph()
    gray = to_gray(image)
    rough = against_backdrop(gray).mask
    tidy = opening(closing(rough, 5), 5)
    box = bounding_box(longest_contour(tidy))
    steps = [[0, 10, 40], [90, 160, 250]]
    falling = 120 + -7 * np.arange(7) // 4
    spotted = falling + np.pad([[20] * 5, [-20] * 5, [21, 0, 0, 0, -21]], 1)
    return {
        "gray": {
            "primaries": {"image": [[[255, 0, 0], [0, 255, 0], [0, 0, 255]]]},
            "halves-round-up": {"image": [[[0, 0, 250], [0, 12, 4], [0, 8, 86], [4, 40, 16]]]},
            "black-and-white": {"image": [[[0, 0, 0]], [[255, 255, 255]]]},
            "already-gray": {"image": steps},
            "photograph": {"image": image[16:56, 32:64]},
            "refuse-four-channels": {"image": np.ones((1, 2, 4), int)},
            "refuse-no-pixels": {"image": np.ones((0, 2, 3), int)},
        },
        "fixed-threshold": {
            "equal-is-background": {"gray": [[99, 100, 101]], "threshold": 100},
            "nothing-above-255": {"gray": [[0, 255], [255, 254]], "threshold": 255},
        },
        "threshold": {
            "one-pixel": {"gray": [[7]]},
            "one-row": {"gray": [[50, 50, 200, 50, 50, 50, 50, 50]]},
            "empty-frame": {"gray": np.full((3, 4), 80)},
            "dark-on-light": {"gray": 200 - 150 * mask(".... .##. ....")},
            "at-the-threshold": {"gray": [[9] * 4, [9, 25, 26, 9], [9] * 4]},
            "falling-backdrop": {"gray": spotted},
            "touching-the-border": {"gray": 20 + 200 * mask("..##.... ..##.... ........ ........")},
            "photograph": {"gray": gray},
        },
        "otsu": {
            "lowest-of-a-gap": {"gray": [[10, 20, 200, 210]]},
            "one-level": {"gray": [[90, 90]]},
            "two-equal-splits": {"gray": [[0, 100, 200]]},
            "photograph": {"gray": gray},
        },
        "morphology": {
            "touching-the-frame": {"mask": mask("##. ##. ..."), "side": 3},
            "crack-and-speck": {"mask": mask("##.#...#.."), "side": 3},
            "side-of-one": {"mask": mask("#.#.# .#.#."), "side": 1},
            "wider-than-the-image": {"mask": mask("#... ...."), "side": 5},
            "photograph": {"mask": rough, "side": 5},
            "refuse-even-side": {"mask": mask("#."), "side": 2},
        },
        "contours": {
            "empty": {"mask": mask(".. ..")},
            "one-pixel": {"mask": mask(".#")},
            "full-frame": {"mask": mask("### ###")},
            "diagonal": {"mask": mask("#.. .#. ..#")},
            "start-passed-twice": {"mask": mask(".#..# #.#..")},
            "thread": {"mask": mask("####")},
            "nested": {"mask": mask("##### #...# #.#.# #...# #####")},
            "two-peaks": {"mask": mask("#..# #..# ####")},
            "photograph": {"mask": tidy},
        },
        "rectangle": {
            "one-pixel": {"mask": mask(".. .#")},
            "first-of-equals": {"mask": mask("##.. .... ..##")},
            "longest-is-not-largest": {"mask": mask("###... ###... ###... ...... ######")},
            "diagonals-count-one": {"mask": mask("#....# .#...# ..#..# ...#.# .....#")},
            "photograph": {"mask": tidy},
            "refuse-empty": {"mask": mask("..")},
        },
        "interpolate": {
            "between": {"values": [0.0, 100, 40], "positions": [0.0, 0.5, 1, 1.25, 2]},
            "beyond-the-ends": {"values": [10.0, 20], "positions": [-0.25, 1.5]},
            "one-sample": {"values": [7.0], "positions": [-1.0, 0, 0.5]},
            "all-17-digits": {"values": [0.1, 1 / 3, np.pi], "positions": [0.7, 1.9]},
        },
        "label": {
            "enlarge": {"gray": [[0, 100]], "box": [0, 0, 2, 1], "side": 4},
            "shrink": {"gray": [[0, 10, 40, 90, 250]], "box": [0, 0, 5, 1], "side": 2},
            "thirds": {"gray": steps, "box": [0, 0, 3, 2], "side": 5},
            "inside-only": {"gray": steps, "box": [1, 1, 1, 1], "side": 2},
            "photograph": {"gray": gray, "box": box, "side": 40},
        },
        "decimate": {
            "two-halvings": {"label": reals(np.arange(16).reshape(4, 4) ** 2), "size": 1},
            "odd-side": {"label": reals(np.arange(49).reshape(7, 7) ** 2 % 251), "size": 2},
            "already-the-size": {"label": reals([[1, 2], [3, 5]]), "size": 2},
            "photograph": {"label": reals(resize(crop(gray, box), 64)), "size": 10},
        },
        "vector": {
            "rows-first": {"image": reals([[10, 40], [80, 20]])},
            "black": {"image": np.zeros((2, 2))},
            "photograph": {"image": reals(resize(crop(gray, box), 10))},
        },
    }


def network_cases():
    tiny = {
        "sizes": [2, 2, 1],
        "activations": [0, 0],
        "weights": [1.0, -1, 0.5, 2, 2, -1],
        "biases": [-1.0, 0.25, 0.5],
    }
    linear = tiny | {"activations": [1, 2]}
    ones = tiny | {"activations": [1, 1], "weights": np.ones(6), "biases": np.ones(3)}
    paper = drawn_network(Draw("30-9-5"), [30, 9, 5], [1, 1]) | {"x": Draw("x").reals(-2, 2, 30)}

    def step(network, x=(0.5, 1.0), momentum=0.7, last=0.0):
        changes = {"weight_changes": np.full(6, last), "bias_changes": np.full(3, last)}
        return network | {"x": x, "target": [1.0], "rate": 0.5, "momentum": momentum} | changes

    xor = {
        "patterns": reals([[0, 0], [0, 1], [1, 0], [1, 1]]),
        "targets": reals([[0], [1], [1], [0]]),
    }
    run = xor | {"rate": 0.25, "momentum": 0.7, "epochs": 3, "goal": 0.0, "seed": 1}
    stalling = xor | {"rate": 0.125, "momentum": 0.7, "epochs": 4, "patience": 1, "seed": 1}
    strides = xor | {"first_stride": 0.25, "epochs": 6, "goal": 0.0}
    return {
        "random": {
            "seed-zero": {"seed": 0, "count": 3},
            "one-place": {"seed": 1, "count": 1},
            "largest-32-bit-seed": {"seed": 2**32 - 1, "count": 20},
        },
        "initial-weights": {
            "two-two-one": {"sizes": [2, 2, 1], "seed": 0, "output_bias": 0.0},
            "signature-network": {"sizes": [30, 9, 5], "seed": 7, "output_bias": -1.5},
            "refuse-no-units": {"sizes": [2, 0, 1], "seed": 0, "output_bias": 0.0},
        },
        "forward": {
            "logistic": tiny | {"x": [2.0, 0.5]},
            "bipolar": tiny | {"activations": [1, 1], "x": [2.0, 0.5]},
            "saturated": tiny | {"x": [-2000.0, 2000]},
            "saturated-bipolar": tiny | {"activations": [1, 1], "x": [-2000.0, 2000]},
            "signature-network": paper,
        },
        "step": {
            "first-step": step(tiny),
            "with-momentum": step(tiny, last=0.125),
            "weights-of-one": step(ones, momentum=0.0),
            "saturated": step(tiny, x=(-64.0, 64.0), last=0.125),
        },
        "train": {
            "xor": tiny | run,
            "goal-met": tiny | run | {"goal": 0.5},
            "weights-of-one": ones | run | {"momentum": 0.0, "rate": 0.1},
            "refuse-divergence": tiny | run | {"activations": [0, 2], "rate": 512.0, "epochs": 9},
        },
        "entropy-train": {
            "xor": tiny | stalling | {"patience": 0, "epochs": 2},
            "stalled": tiny | stalling,
        },
        "deep-forward": {"linear-output": linear | {"x": [2.0, 0.5]}},
        "deep-step": {"linear-output": step(linear, last=0.125)},
        "rprop": {"xor": tiny | strides, "goal-met": tiny | strides | {"goal": 0.5}},
    }


def bottle_cases():
    image = photograph()
    pixels = image[16:56, 36:60]
    block = np.pad(np.arange(108).reshape(6, 6, 3) + 120, [(3, 3), (4, 3), (0, 0)])
    pipeline = {"image": image, "sizes": [10, 30, 50], "kinds": 2, "seed": 3}  # a clear winner
    digit = np.pad(np.full((8, 6), 9), [(60, 60), (60, 62)])
    view = {"joined": [0.5, 0.25], "colour": np.ones(192), "detail": digit}
    view |= {"joineds": [[0.75, 0.25]], "colours": np.full((1, 192), 1.125)}
    left_out = np.arange(1.0, 7)[:, None] * [1 / 64, 1 / 8, 1 / 32]
    claim = {"claim": 0, "scores": [0.875, 0.25], "distances": [[0, 0.25, 0.125], [0, 0, 0.75]]}
    claim |= {"limits": [0.125, 0.25, 0.375]}
    return {
        "architecture": {
            "paper": {"lengths": [100, 900, 2500], "views": 13},
            "halves-round-up": {"lengths": [10, 18, 1, 4], "views": 1},
        },
        "hierarchy": {
            "as-many-kinds-as-units": drawn_hierarchy(Draw("small"), [3, 4], [2, 2, 2], 2),
            "one-lower-network": drawn_hierarchy(Draw("one"), [16], [4, 3], 5),
        },
        "bottle-train": {"one-epoch": drawn("bottle-train", epochs=1, seed=0)},
        "bottle-pipeline": {
            "block": pipeline | {"image": block, "sizes": [2, 4]},
            "photograph-at-the-papers-sizes": pipeline,
            "refuse-empty-frame": pipeline | {"image": np.full((8, 8, 3), 90)},
        },
        "colour": {
            "black": {"pixels": np.zeros((2, 2, 3), int)},
            "two-pixels": {"pixels": [[[200, 0, 0], [0, 50, 100]]]},
            "photograph": {"pixels": pixels},
        },
        "detail": {"photograph": {"label": resize(to_gray(pixels), 128).round()}},
        "view-distances": {
            "slid-one-too-far": view | {"details": [np.roll(digit, (1, 11), (0, 1))], "slide": 10}
        },
        "view-turns": {
            "a-bar": {"details": [[[8, 0, 0, 0]] * 4, [[0, 0, 0, 8]] * 4]},
            "mean-below-zero": {"details": [[[-1, 0, 1, 0]] * 4, [[0, 0, 0, -1]] * 4]},
            "nothing-moves": {"details": np.ones((2, 4, 4), int)},
            "nothing-recurs": {"details": Draw("noise").ints(-9, 9, 3, 16, 16)},
        },
        "bottle-limits": {
            "four-are-too-few": {"left_out": left_out[:4], "turns": [4] * 4},
            "capped-and-raised": {"left_out": left_out[:5], "turns": [4] * 5},
            "even-count": {"left_out": left_out, "turns": [4] * 6},
            "across-gaps": {"left_out": np.ones((6, 3)), "turns": [10, 11] * 3},
        },
        "bottle-verify": {
            "at-the-limit": claim,
            "past-the-limit": claim | {"limits": [0.125, 0.1875, 0.375]},
            "look-alike": claim | {"distances": [[0, 0, 0.125], [0, 0.25, 0.125]]},
            "not-the-winner": claim | {"scores": [0.25, 0.875]},
            "too-few-views": claim | {"limits": np.zeros(3)},
        },
    }


def written(count):
    random = SplitMix64(1)
    writer = next(iter(signatures.writers(random).values()))
    paths = [signatures.sign(writer, random) for _ in range(count)]
    return [reals(path - path[0]) for path in paths]


def stream(text):
    """o: open, c: closed, h: closed but half open, and a dot: no hand."""
    states = [{".": 0, "o": 2}.get(each, 1) for each in text]
    lengths = [{".": 0.0, "o": 250.0, "h": 170.0}.get(each, 120.0) for each in text]
    points = [[10.0 * t, t * t, 900] for t in range(len(text))]
    return {"states": states, "lengths": lengths, "points": points}


def signature_cases():
    (path,) = written(1)
    fist = 3000 - 2000 * mask("....... ..###.. ..###.. .#####. .#####. .......")
    stray, holes, edge = fist.copy(), fist.copy(), fist[1:]
    stray[0, 6], holes[:, 0], holes[0] = 700, 0, 0
    brink = fist.copy()
    brink[3, [1, 5]], brink[4, [1, 5]] = 1080, 1081
    camera = depth.Camera(80, 60, 71.25)
    pointing, palm = (
        depth.render(np.array([0.0, -80, 900]), openness, SplitMix64(2), camera)
        for openness in (0, 1)
    )
    row = np.array([4, 2, 2, 2.5, 1.5, 1.75, 1.25, 0.75, 0.5, -1])
    return {
        "hand": {
            "no-readings": {"depth": np.zeros((2, 3), int), "focal": 50.0},
            "flat-topped-fist": {"depth": fist, "focal": 50.0},
            "stray-pixel-in-front": {"depth": stray, "focal": 50.0},
            "holes-are-not-near": {"depth": holes, "focal": 50.0},
            "end-of-the-band": {"depth": brink, "focal": 50.0},
            "too-small-at-the-edge": {"depth": edge, "focal": 70.0},
            "wall": {"depth": np.full((8, 8), 2000), "focal": 50.0},
            "pointing": {"depth": pointing, "focal": camera.focal},
            "palm": {"depth": palm, "focal": camera.focal},
        },
        "strokes": {
            "opened": stream("occccccccccooo"),
            "dropped-frames": stream("ccccc..ccccc"),
            "flicker": stream("cocccccooccccccooo"),
            "half-open-ends": stream("hhccccccccccchooo"),
            "lost-then-another": stream("c" * 10 + "." * 15 + "c" * 10),
            "almost-lost": stream("c" * 6 + "." * 14 + "c" * 6),
            "too-long": stream("c" * 3602) | {"points": np.indices((3602, 3))[0] % [2.0, 3, 5]},
            "twitch": stream("cccccccccooo"),
            "never-moves": stream("c" * 12) | {"points": np.ones((12, 3))},
        },
        "track": {
            "sliding-fist": {
                "frames": [
                    np.pad(fist, [(0, 0), (t, 11 - t)], "edge") * (t != 5) for t in range(12)
                ],
                "focal": 50.0,
            }
        },
        "path": {
            "uneven-speed": {"path": reals([[0, 0, 0], [2, 0, 1], [8, 8, 1]]), "points": 5},
            "no-depth": {"path": reals([[0, 0], [30, 60]]), "points": 4},
            "signature": {"path": path, "points": 50},
            "refuse-one-point": {"path": reals([[1, 2, 3]]), "points": 50},
            "refuse-no-movement": {"path": reals([[1, 2, 3], [1, 2, 3]]), "points": 50},
        },
        "statistics": {
            "papers-example": {
                "resampled": np.arange(1.0, 6)[:, None] * [100, 100, 10] + [0, 200, 0]
            },
            "constant-axes": {"resampled": reals([[0, 5, 0], [1, 5, 0], [3, 5, 0], [10, 5, 0]])},
            "ties": {"resampled": reals([[1, 0, 2]] * 3 + [[1, 4, 3], [9, 4, 3], [2, 4, 7]])},
            "signature": {"resampled": reals(resample(path))},
        },
        "factor": {
            "ten-times": {"statistics": [row, row / 2, 0 * row], "reference_range": 40.0},
            "no-range": {"statistics": np.zeros((3, 10)), "reference_range": 40.0},
            "signature": {"statistics": describe(resample(path).T), "reference_range": 250.0},
        },
        "standardise": {
            "two-rows": {"rows": reals([[10], [30]]), "row": [40.0]},
            "constant-columns": {"rows": reals([[10, -5, 0], [30, -5, 0]]), "row": [40.0, 5, 3]},
        },
        "signature-train": {
            "two-classes": drawn("signature-train", owners=[0, 1, 1], seed=0, epochs=2)
        },
        "signature-pipeline": {
            "signature": drawn("signature-pipeline", path=path),
            "flat-signature": drawn("signature-pipeline", path=path[:, :2]),
            "refuse-no-movement": drawn("signature-pipeline", path=np.ones((4, 3))),
        },
    }


def match_cases():
    paths = written(4)
    own = outlines(paths[1:3])

    def against(path):
        return {name[:-1]: part[0] for name, part in outlines([path]).items()} | own

    claim = drawn("signature-verify", claim=0, limits=np.full((2, 2), 0.375))
    return {
        "outline": {
            "resting-finger": {
                "path": reals([[0, 0, 0], [1, 0, 0], [0, 1, 0], [30, 0, 0], [30, 40, 0]])
            },
            "straight": {"path": reals([[0, 0, 0], [30, 40, 0]])},
            "signature": {"path": paths[0][::2]},
        },
        "match": {
            "same-writer": against(paths[0]),
            "turned-past-45-degrees": against(signatures.turned(paths[0], 2, 70)),
            "backwards": against(paths[0][::-1]),
        },
        "match-limits": {"four-are-too-few": outlines(paths), "five": drawn("match-limits")},
        "signature-verify": {
            "genuine": claim,
            "wrong-timing": claim | {"pace": -4 * claim["pace"]},
        },
    }


def measure_cases():
    claims = {"genuine": [0.375, 0.625, 0.75, 1], "impostor": [0.125, 0.25, 0.5, 0.6875]}
    rates = {"cut": 0.5, "rates": [1.0, 0.75, 0.4375]}
    return {
        "metrics": {
            "one-wrong": {"true": [0, 0, 1], "predicted": [0, 1, 1], "classes": 2} | claims,
            "all-right": {"true": [0, 2], "predicted": [0, 2], "classes": 3} | claims,
            "all-wrong": {"true": [0, 1], "predicted": [1, 0], "classes": 2} | claims,
        },
        "diagnostics": {
            "equal-cuts": {"present": [1, 0, 1, 0], "scores": [1.0, 0.75, 0.5, 0.25]} | rates,
            "equal-scores": {"present": [1, 0, 1, 0], "scores": [0.5, 0.5, 0.5, 0.25]} | rates,
            "refuse-one-kind": {"present": [1, 1], "scores": [0.5, 0.25]} | rates,
        },
    }
