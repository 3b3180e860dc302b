"""The lesson on learning: a tiny network watched through `step`, and why weights of 1 fail."""

from dataclasses import dataclass, replace

import numpy as np

from refimpl import signature
from refimpl.arrays import Floats
from refimpl.network.backpropagation import PlainWeights, step
from refimpl.network.mlp import Layer, constant_network, initial_network
from refimpl.network.random import SplitMix64
from refimpl.network.training import mean_error
from refimpl.report.drawing import canvas, curves, line, picture, signed, words
from refimpl.report.lesson import Lesson, Stage, formulas, number, term
from refimpl.report.page import Content, Html, figure, row, slides, table, tag
from refimpl.synthetic.signatures import samples, writers

TINY = (
    Layer(np.array([[0.5, -0.4], [0.3, 0.8]]), np.array([0.1, -0.2]), "logistic"),
    Layer(np.array([[0.7, -0.6]]), np.array([0.2]), "logistic"),
)
PATTERN, TARGET = np.array([1.0, 0.5]), np.array([1.0])
RATE, MOMENTUM, UPDATES = 0.5, 0.7, 3
PHASES = (
    "forward to the hidden units",
    "forward to the output",
    "the output's delta",
    "the hidden units' deltas",
    "the changes, with momentum",
    "the update",
)
_NAMES = (("x1", "x2"), ("h1", "h2"), ("o",))
_PLACES = ((40, 60), (40, 220)), ((230, 60), (230, 220)), ((390, 140),)


@dataclass(frozen=True)
class Pass:
    """One layer in one step. Biases are the last column of each matrix, and their input is 1."""

    x: Floats
    z: Floats
    y: Floats
    delta: Floats
    before: Floats
    last_change: Floats
    change: Floats
    after: Floats


class Watched(PlainWeights):
    """Plain weights that keep a record of each step that they take part in."""

    def __init__(self, layer: Layer) -> None:
        super().__init__(layer, RATE, MOMENTUM)
        self.passes: list[Pass] = []

    def add_update(self, delta: Floats, x: Floats) -> None:
        z, earlier = self.multiply(x), self._matrices()
        super().add_update(delta, x)
        self.passes += [
            Pass(np.append(x, 1), z, self.f(z), delta, *earlier, *self._matrices()[::-1])
        ]

    def _matrices(self) -> tuple[Floats, Floats]:
        return np.column_stack([self.w, self.b]), np.column_stack([self.dw, self.db])


def learning_lesson() -> Lesson:
    """The same for every input: both papers' networks learn this way."""
    return Lesson("Learning", "Where the weights come from", None, [_steps(), _symmetry()])


def _steps() -> Stage:
    layers = [Watched(layer) for layer in TINY]
    misses = [step(layers, PATTERN, TARGET) for _ in range(UPDATES)]
    shown = [
        _slide(n + 1, phase, layers[0].passes[n], layers[1].passes[n], miss)
        for n, miss in enumerate(misses)
        for phase in range(len(PHASES))
    ]
    return Stage(
        "Backpropagation",
        f"A 2-2-1 network learns to answer {TARGET[0]:g} to one pattern, at a rate of {RATE} with "
        f"a momentum of {MOMENTUM}. Step through {UPDATES} updates, "
        "and watch them gather speed.",
        slides("Step", shown),
        [],
        "BACKPROP-1 BACKPROP-2 BACKPROP-3 BACKPROP-4",
        [step, PlainWeights.add_update],
    )


def _slide(update: int, phase: int, hidden: Pass, output: Pass, miss: Floats) -> Content:
    header = ["weight", "before", "rate·δ·x", f"+ {MOMENTUM}·last", "= Δw", "after"]
    rows = [*_changes(hidden, 0, phase), *_changes(output, 1, phase)]
    return [
        tag("h3", f"Update {update}, step {phase + 1}: {PHASES[phase]}"),
        row(figure(_diagram(phase, hidden, output)), tag("figure.tight", table(header, rows))),
        formulas(_working(hidden, output, miss)[phase]),
    ]


def _changes(layer: Pass, depth: int, phase: int) -> list[list[str]]:
    rows = []
    for (j, i), before in np.ndenumerate(layer.before):
        push, carried = RATE * layer.delta[j] * layer.x[i], MOMENTUM * layer.last_change[j, i]
        values = np.array([before, push, carried, layer.change[j, i], layer.after[j, i]])
        known = (1, 1, 1, 1, 4, 5)[phase]
        cells = [_fixed(value) if n < known else "" for n, value in enumerate(values)]
        rows.append([f"{(*_NAMES[depth], 'bias')[i]} → {_NAMES[depth + 1][j]}", *cells])
    return rows


def _diagram(phase: int, hidden: Pass, output: Pass) -> Html:
    wires: list[Content] = []
    units = [_node(_PLACES[0][i], _NAMES[0][i], f"{x:g}", "c5") for i, x in enumerate(PATTERN)]
    for depth, layer in enumerate((hidden, output)):
        forward, back = depth, 3 - depth  # the phases that find this layer's outputs and deltas
        weights = layer.after if phase == len(PHASES) - 1 else layer.before
        style = "c0" if phase == forward else "c1" if phase == back else "c5"
        for (j, i), weight in np.ndenumerate(weights[:, :-1]):
            ends = np.array([_PLACES[depth][i], _PLACES[depth + 1][j]])
            x, y = ends[0] + (0.36, 0.5)[depth] * (ends[1] - ends[0])
            wire = "c0" if phase == forward else "c1" if phase == back + 1 == 3 else "thin.c5"
            wires += [line(ends, wire), words(x, y, _fixed(weight), "middle.haloed")]
        for j, (x, y) in enumerate(_PLACES[depth + 1]):
            value = _fixed(layer.y[j]) if phase >= forward else "?"
            units += [_node((x, y), _NAMES[depth + 1][j], value, style)]
            if phase >= back:
                units += [
                    words(x, y + (46 if j else -46), f"δ {_fixed(layer.delta[j])}", "middle.c1")
                ]
    return canvas(440, 280, "the tiny network", wires, units)


def _node(place: tuple[int, int], name: str, value: str, style: str) -> Content:
    x, y = place
    disc = tag(f"circle.plate.{style}", cx=x, cy=y, r=33)
    return [disc, words(x, y - 11, name, "middle.c5"), words(x, y + 7, value)]


def _working(hidden: Pass, output: Pass, miss: Floats) -> list[list[str]]:
    """Each phase's arithmetic."""
    t, o, delta = number(TARGET[0]), number(output.y[0]), term(output.delta[0])
    blamed = zip(_NAMES[1], map(number, hidden.y), output.before[0, :-1], hidden.delta, strict=True)
    w, change, last = (term(m[0, 0]) for m in (output.before, output.change, output.last_change))
    return [
        _forward(hidden, _NAMES[1]),
        _forward(output, _NAMES[2]),
        [
            f"error = (t − o)² / 2 = ({t} − {o})² / 2 = {number(mean_error(miss[None]))}",
            f"δo = (t − o) × o × (1 − o) = ({t} − {o}) × {o} × (1 − {o}) = {delta}",
        ],
        [
            f"δ{name} = δo × w × {name} × (1 − {name}) = {delta} × {term(weight)} × {h} × (1 − {h})"
            f" = {number(own)}"
            for name, h, weight, own in blamed
        ],
        [
            "Δw = rate × δ × input + momentum × the last Δw",
            f"for h1 → o: Δw = {RATE} × {delta} × {term(output.x[0])} + {MOMENTUM} × {last} = "
            + change,
        ],
        [f"for h1 → o: w = w + Δw = {w} + {change} = {number(output.after[0, 0])}"],
    ]


def _forward(layer: Pass, names: tuple[str, ...]) -> list[str]:
    lines = []
    for name, weights, z, y in zip(names, layer.before, layer.z, layer.y, strict=True):
        total = " + ".join(f"{term(w)} × {term(x)}" for w, x in zip(weights, layer.x, strict=True))
        lines += [f"z = {total} = {number(z)}; {name} = 1 / (1 + exp(−{term(z)})) = {number(y)}"]
    return lines


def _fixed(value: float) -> str:
    return f"{value + 0.0:.4f}".replace("-", "−")


def _symmetry() -> Stage:
    random = SplitMix64(0)
    data, brief = samples(writers(random), 20, random), signature.Settings(epochs=40)
    starts = {"from weights of 1": replace(brief, initial_weight=1.0), "from random weights": brief}
    models = {name: signature.train(data.paths, data.labels, each) for name, each in starts.items()}
    weights = {name: model.network[0].weights for name, model in models.items()}
    errors = {name: (range(1, brief.epochs + 1), model.errors) for name, model in models.items()}
    return Stage(
        "Why not start at 1",
        "The signature paper starts every weight at 1. Units that start equal get equal deltas, so "
        f"they stay equal: nine do the work of one. Both networks learnt {len(data.paths)} "
        f"synthetic signatures for {brief.epochs} epochs.",
        row(
            tag("div", map(_unit_rows, weights, weights.values())),
            figure(curves(errors, "epoch", "mean error")),
        ),
        [
            f"{name}: the largest difference between two units = {np.ptp(each, axis=0).max():.6f}"
            for name, each in weights.items()
        ],
        "SIGN-3 MLP-4 MLP-5",
        [constant_network, initial_network],
    )


def _unit_rows(start: str, weights: Floats) -> Html:
    units, inputs = weights.shape
    rules = [line([(0, y), (inputs, y)], "white") for y in range(units + 1)]
    rows = picture(signed(weights - weights.mean()), "the hidden units' weights", rules)
    return figure(rows, f"Trained {start}: a row for each unit, less the mean.")
