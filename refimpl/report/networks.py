"""Networks at work and their verdicts, as both papers' lessons show them."""

from collections.abc import Sequence

import numpy as np

from refimpl.arrays import Floats
from refimpl.network.acceptance import Verdict
from refimpl.network.mlp import Layer
from refimpl.report.drawing import bar, canvas, line, shortened, signed, words
from refimpl.report.lesson import number, term
from refimpl.report.page import Content, Html, table, tag, verdict

MOST_LABELS = 10
MOST_UNITS = 30
_OUTPUT = {"logistic": "1 / (1 + exp(−{}))", "bipolar": "tanh({} / 2)"}


def leaders(scores: Floats) -> list[int]:
    """Where the highest few scores are, best first."""
    return [int(place) for place in np.argsort(-scores, kind="stable")[:MOST_LABELS]]


def score_table(labels: Sequence[str], columns: dict[str, Floats], lowest: float = 0.0) -> Html:
    """Each network's outputs, which run from `lowest` to 1, in the order of the last network's."""

    def cell(scores: Floats, label: int) -> Html:
        share = (scores[label] - lowest) / (1 - lowest)
        text = f"{scores[label]:.3f}".replace("-", "−")
        return bar(share, text, "c1" if label == scores.argmax() else "c0")

    *_, last = columns.values()
    order = dict.fromkeys([*leaders(last), *(int(scores.argmax()) for scores in columns.values())])
    rows = ([labels[k], *(cell(scores, k) for scores in columns.values())] for k in order)
    return table(["label", *columns], rows)


def unit_formulas(name: str, layer: Layer, unit: int, inputs: Floats, output: float) -> list[str]:
    """One unit's sum and output, with the numbers in."""
    total, bias = layer.weights[unit] @ inputs, layer.biases[unit]
    return [
        f"{name}: z = Σ w·x + b = {number(total)} + {term(bias)} = {number(total + bias)}",
        f"its output = {_OUTPUT[layer.activation].format(term(total + bias))} = {number(output)}",
    ]


def limit_cell(distance: float, limit: float) -> Html:
    """A distance, as a bar that is full at its limit."""
    if np.isinf(distance):
        return tag("span.note", "too far to compare")
    within = distance <= limit
    text = f"{distance:.3f} {'≤' if within else '>'} {limit:.3f}"
    return bar(distance / limit if limit else 1, text, "good" if within else "bad")


def confidence_formula(distances: Floats, limits: Floats, decided: Verdict) -> str:
    """How the measure that is nearest its limit sets the confidence."""
    if not (limits.all() and np.isfinite(distances).all()):
        return f"confidence = {number(decided.confidence)}: there is nothing to compare"
    worst = (distances / limits).argmax()
    distance, limit = number(distances[worst]), number(limits[worst])
    working = f"{limit} / ({limit} + {distance}) = {number(decided.confidence)}"
    return f"confidence = the least of limit / (limit + distance) = {working}"


def outcome(label: str, decided: Verdict) -> Html:
    """The verdict in words. A refusal gives the label only as the network's guess."""
    if decided:
        return verdict(
            True, tag("strong", "Accepted: ", tag("bdi", label)), f" — {decided.reason}."
        )
    guess = tag("small", "The network's guess was ", tag("bdi", label), ".")
    return verdict(False, tag("strong", "Refused"), f" — {decided.reason}.", tag("br"), guess)


def wiring(network: Sequence[Layer], values: Sequence[Floats], labels: Sequence[str]) -> Html:
    """Inputs, hidden units and the leading outputs, coloured by value, and the weights between."""
    shown = [np.arange(len(each))[:MOST_UNITS] for each in values[:-1]]
    shown.append(np.sort(leaders(values[-1])))
    places = [
        np.column_stack([np.full(len(units), x), (np.arange(len(units)) + 0.5) * 380 / len(units)])
        for x, units in zip((64, 250, 400), shown, strict=True)
    ]
    shapes: list[Content] = [
        _wires(layer.weights[np.ix_(shown[n + 1], shown[n])], places[n], places[n + 1])
        for n, layer in enumerate(network)
    ]
    for units, points, outputs in zip(shown, places, values, strict=True):
        shapes += [_unit(xy, outputs[k], len(units)) for k, xy in zip(units, points, strict=True)]
    shapes += [
        words(50, (n + 0.5) * 380 / 3, f"{axis} axis", "end") for n, axis in enumerate("xyz")
    ]
    for k, (x, y) in zip(shown[-1], places[-1], strict=True):
        shapes += [words(x + 26, y, shortened(labels[k], 11), "start")]
    return canvas(540, 380, "the network and its activations", shapes)


def _wires(weights: Floats, sources: Floats, targets: Floats) -> list[Html]:
    strength = np.abs(weights) / (np.abs(weights).max() or 1.0)
    return [
        tag(
            "g",
            line([sources[i], targets[j]], "thin.c1" if weight > 0 else "thin.c0"),
            opacity=f"{strength[j, i]:.2f}",
        )
        for (j, i), weight in np.ndenumerate(weights)
    ]


def _unit(place: Floats, value: float, among: int) -> list[Content]:
    x, y = place
    radius, fill = min(19, 170 / among), signed(np.array(value), largest=2).tobytes().hex()
    circle = tag("circle.thin.c5", cx=x, cy=f"{y:.1f}", r=f"{radius:.1f}", style=f"fill:#{fill}")
    text = f"{value:.2f}".replace("-", "−")
    return [circle, words(x, y, text, "middle.small") if radius > 15 else None]
