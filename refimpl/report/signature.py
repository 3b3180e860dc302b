"""The lesson on one signature: its path, its features, the network and the match."""

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.imaging import resample
from refimpl.network.mlp import forward, layer_sizes
from refimpl.network.scaling import Standardiser
from refimpl.report import drawing, networks
from refimpl.report.drawing import Axes, dots, line, span, trail
from refimpl.report.frames import Footage, frame_stages, glimpses
from refimpl.report.lesson import Lesson, Stage, number, overview, term
from refimpl.report.page import Content, Html, figure, join, row, table, tag
from refimpl.signature import Classification, Measurement, Model, classify, decision, statistics
from refimpl.signature.alignment import turns, warp
from refimpl.signature.match import compare
from refimpl.signature.outline import outline_of

_POWERS = ("f{}, unchanged", "f{} × Factor", "f{} × Factor²")


def signature_lesson(model: Model, sample: ArrayLike | Footage) -> Lesson:
    """Classify a path, or the signature chosen from some footage, and show every stage."""
    result = classify(model, sample.stroke.path if isinstance(sample, Footage) else sample)
    stages = [
        *(frame_stages(sample) if isinstance(sample, Footage) else []),
        _resampling(result.measurement),
        _axes(result.measurement),
        _features(model, result.measurement),
        _network(model, result),
        _match(model, result),
    ]
    steps = glimpses(sample) if isinstance(sample, Footage) else {}
    return Lesson(
        "Signature", "From a fingertip to a name", _overview(model, result, steps), stages
    )


def _overview(model: Model, result: Classification, steps: dict[str, Content]) -> Html:
    points, inputs = result.measurement.resampled, result.inputs
    later = {
        f"{len(points)} points": trail(points, "c1", dotted=False),
        "30 features": _feature_bars(inputs),
        "nearest sample": _warping(model, result),
    }
    flip = tag("label.note", tag("input.flip", type="checkbox"), " Draw paths with y pointing up")
    outcome = networks.outcome(result.label, result.verdict)
    # A depth camera's y points down, but a file's may point either way.
    return overview(steps | later, outcome if steps else join(outcome, flip))


def _feature_bars(inputs: Floats) -> Html:
    """A bar for each of the network's inputs, in a colour for each axis."""
    tops = drawing.HEIGHT / 2 * (1 - 0.9 * inputs / (np.abs(inputs).max() or 1.0))
    bars = (
        line([(17 + 14 * n, drawing.HEIGHT / 2), (17 + 14 * n, top)], f"c{n // 10}")
        for n, top in enumerate(tops)
    )
    return drawing.board("the features", bars)


def _resampling(measured: Measurement) -> Stage:
    path, points = measured.path, measured.resampled
    k = len(points) // 3
    times = resample.aligned_ends(len(path), len(points))
    before, after, share = (each[k] for each in resample.neighbours(times, len(path)))
    x0, x1 = term(path[before, 0]), term(path[after, 0])
    return Stage(
        "Resampling",
        f"Nobody signs twice at the same speed, so every path is brought to {len(points)} points. "
        "They are even in time, and so crowd together where the finger was slow.",
        row(
            figure(trail(path), f"Before: {len(path):,} frames. The green dot is the start."),
            figure(trail(points, "c1"), f"After: {len(points):,} points."),
        ),
        [
            f"the frame of point {k} = {k} × {len(path) - 1} / {len(points) - 1} = "
            + number(times[k]),
            f"its x = x0 + (x1 − x0) × share = {x0} + ({x1} − {x0}) × {number(share)} = "
            + number(points[k, 0]),
        ],
        "PATH-1 PATH-2 PATH-3 INTERP-1 INTERP-4",
        [resample.blend, resample.aligned_ends, resample.neighbours],
    )


def _axes(measured: Measurement) -> Stage:
    path, points, x = measured.path, measured.resampled, measured.statistics[0]
    times = resample.aligned_ends(len(path), len(points))

    def chart(axis: int, name: str) -> Html:
        axes = Axes(span(times), span(path[:, axis]))
        given = line(axes.place(np.arange(len(path)), path[:, axis]), "thin.c0")
        return figure(
            axes.chart("frame", name, given, dots(axes.place(times, points[:, axis]), "c1"))
        )

    return Stage(
        "Three axes",
        "From here on the paper forgets the drawing. Each axis is only a heap of numbers, and ten "
        "statistics describe how they are spread. Their order plays no part.",
        row(map(chart, range(3), "xyz")),
        [
            f"range of x = {number(points[:, 0].max())} − {term(points[:, 0].min())} = "
            + number(x[0]),
            f"standard error of x = deviation / √n = {number(x[5])} / sqrt({len(points)}) = "
            + number(x[7]),
        ],
        "STAT-1 STAT-2 STAT-3 STAT-4 STAT-5",
        [statistics.describe],
    )


def _features(model: Model, measured: Measurement) -> Stage:
    before, after = measured.statistics, measured.features.reshape(3, -1)
    factor, rule = number(measured.factor[0]), model.settings.factor
    own = before[:, 0].max() if rule == "common" else before[0, 0]
    working = f"R1 / R2 = {number(model.reference_range)} / {number(own)} = "
    names = [f"f{n} {name}" for n, name in enumerate(statistics.NAMES, 1)]
    powers = [_POWERS[power].format(n) for n, power in enumerate(statistics.FACTOR_POWERS, 1)]
    raw = ([name, *map(number, values)] for name, values in zip(names, before.T, strict=True))
    scaled = (
        [name, *(tag("b.c0", number(value)) for value in values)]
        for name, values in zip(powers, after.T, strict=True)
    )
    return Stage(
        "Factor and the 30 features",
        "No statistic changes when the writer steps aside. Factor takes the size out too: it "
        "scales this signature's range R2 to the model's R1.",
        row(figure(table(["before", *"xyz"], raw)), figure(table(["after", *"xyz"], scaled))),
        [
            f"Factor for x = {working if own and rule != 'off' else ''}{factor}",
            f"f3 of x = variance × Factor² = {number(before[0, 2])} × {factor}² = "
            + number(after[0, 2]),
        ],
        "STAT-6 STAT-7 STAT-8",
        [statistics.factors, statistics.apply_factors],
    )


def _network(model: Model, result: Classification) -> Stage:
    winner, layers = int(result.scores.argmax()), [result.inputs, result.hidden, result.scores]
    f2, mean, deviation = (
        result.measurement.features[1],
        model.scaling.mean,
        model.scaling.deviation,
    )
    wiring = networks.wiring(model.network, layers, model.labels)
    scores = networks.score_table(model.labels, {"output": result.scores}, lowest=-1)
    whole = len(model.labels) <= networks.MOST_LABELS and len(result.hidden) <= networks.MOST_UNITS
    cut = None if whole else " Only some of the units fit here."
    return Stage(
        f"The {'-'.join(map(str, layer_sizes(model.network)))} network",
        "Each output was trained towards +1 for its own signature and −1 for the others. "
        "The largest is the paper's answer.",
        tag(
            "div.row.lopsided",
            figure(
                wiring, "Orange is positive and blue negative, in units and weights alike.", cut
            ),
            figure(scores, f"The leading labels, of {len(model.labels)}."),
        ),
        [
            f"input 2 = (f2 − mean) / deviation = ({number(f2)} − {term(mean[1])}) / "
            f"{number(deviation[1])} = {number(result.inputs[1])}",
            *networks.unit_formulas(
                "the winner", model.network[-1], winner, result.hidden, result.scores[winner]
            ),
        ],
        "SIGN-1 SIGN-2 SIGN-4 SIGN-5 SIGN-6 MLP-2",
        [forward, Standardiser.apply, classify],
    )


def _match(model: Model, result: Classification) -> Stage:
    distances, claim = result.match.distances, model.labels.index(result.label)
    shown = dict.fromkeys([*networks.leaders(-distances[:, 0])[:3], claim])
    rows = (
        [model.labels[k], *map(networks.limit_cell, distances[k], model.limits[k])] for k in shown
    )
    steps = np.arange(len(result.outline.pace))
    paces = result.outline.pace, model.enrolment.paces[result.match.sample]
    names = "this path", f"the nearest sample, of {result.nearest}"
    lines = {name: (steps, pace) for name, pace in zip(names, paces, strict=True)}
    return Stage(
        "Match and verdict",
        "A signature drawn backwards has the same 30 features. So the network's answer is checked "
        "against the enrolled samples, point by point: in shape, and in where the writer lingers.",
        [
            row(
                figure([_warping(model, result), drawing.legend(names)]),
                figure(drawing.curves(lines, "point along the path", "pace (higher is slower)")),
            ),
            figure(table(["label", "shape and its limit", "rhythm and its limit"], rows)),
            networks.outcome(result.label, result.verdict),
        ],
        [networks.confidence_formula(distances[claim], model.limits[claim], result.verdict)],
        "MATCH-1 MATCH-3 MATCH-4 MATCH-5 MATCH-8 MATCH-9 MATCH-10",
        [compare, outline_of, turns, warp, decision._objection],
    )


def _warping(model: Model, result: Classification) -> Content:
    """The two shapes, with a thread between each pair of points that warping matched."""
    match = result.match
    both = drawing.fitted(np.vstack([match.turned, model.enrolment.shapes[match.sample]]))
    own, enrolled = np.split(both, 2)
    threads = (line([own[i], enrolled[j]], "thin.c5") for i, j in match.warping)
    shapes = threads, line(enrolled, "c1"), line(own, "c0")
    return drawing.board("the path on its nearest sample", tag("g.trail", shapes))
