"""The lesson on one photograph: its vectors, the networks' votes, and the verdict."""

import numpy as np

from refimpl.arrays import Floats, Pixels
from refimpl.bottle import Classification, Model, classify, closeness, decision
from refimpl.bottle.appearance import SIDE, Detail, detail_of
from refimpl.bottle.sliding import LEFT, TOP, mismatches
from refimpl.network.hierarchy import respond
from refimpl.network.mlp import forward, layer_sizes
from refimpl.report.drawing import box, picture, signed
from refimpl.report.lesson import Lesson, Stage, overview
from refimpl.report.networks import (
    confidence_formula,
    leaders,
    limit_cell,
    outcome,
    score_table,
    unit_formulas,
)
from refimpl.report.page import Content, Html, figure, row, table, tag
from refimpl.report.photograph import outlined, photograph_stages

UNITS_SHOWN = 3


def bottle_lesson(model: Model, image: Pixels) -> Lesson:
    """Classify 8-bit gray or RGB pixels, and show every stage."""
    result = classify(model, image)
    stages = [
        *photograph_stages(image, result.features, model.settings),
        _hidden(model, result),
        _votes(model, result),
        verdict_stage(model, result),
    ]
    return Lesson("Bottle", "From a photograph to a name", _overview(image, result), stages)


def _overview(image: Pixels, result: Classification) -> Html:
    found = result.features
    steps: dict[str, Content] = {
        "mask": picture(found.binary.mask, "the mask"),
        "rectangle": outlined(image, found),
        "label": picture(found.levels[0], "the label"),
    }
    for small in found.decimated:
        steps[f"{len(small)} × {len(small)}"] = picture(small, "a network's input", longest=128)
    return overview(steps, outcome(result.label, result.verdict))


def _hidden(model: Model, result: Classification) -> Stage:
    columns = [_responders(model, result, n) for n in range(len(model.hierarchy.lower))]
    outputs = result.response.hidden[0]
    unit = int(_stirred(model, result, 0)[0])
    layer, vector = model.hierarchy.lower[0][0], result.features.vectors[0]
    return Stage(
        "Hidden units",
        "A hidden unit has a weight for each pixel, so its weights are a picture: light on orange "
        "excites it, and light on blue calms it. Here are the units that this photograph stirs "
        "most. Under each are the enrolled views that give its highest and its lowest output.",
        row(columns),
        unit_formulas(f"unit {unit} of the first network", layer, unit, vector, outputs[unit]),
        "MLP-1 MLP-2 MLP-3 STACK-2",
        [forward],
    )


def _enrolled_outputs(model: Model, network: int) -> Floats:
    ends = np.cumsum([len(lower[0].biases) for lower in model.hierarchy.lower])
    return np.split(model.hidden, ends, axis=1)[network]


def _stirred(model: Model, result: Classification, network: int) -> list[int]:
    """The units that stand farthest above their mean over the enrolled views."""
    lift = result.response.hidden[network] - _enrolled_outputs(model, network).mean(axis=0)
    return leaders(lift)[:UNITS_SHOWN]


def _responders(model: Model, result: Classification, network: int) -> Html:
    size, layer = model.settings.sizes[network], model.hierarchy.lower[network][0]
    enrolled, outputs = _enrolled_outputs(model, network), result.response.hidden[network]

    def view(number: int, unit: int) -> Content:
        pixels = 255 * model.enrolment.vectors[network][number].reshape(size, size)
        label = model.labels[model.enrolment.owners[number]]
        return picture(pixels, label, longest=128), tag("small", f"{enrolled[number, unit]:.2f}")

    def responder(unit: int) -> Html:
        colours = signed(layer.weights[unit].reshape(size, size))
        weights = picture(colours, "the unit's weights", longest=128)
        extremes = enrolled[:, unit].argmax(), enrolled[:, unit].argmin()
        views = (view(int(number), unit) for number in extremes)
        return tag("div", weights, tag("small", f"unit {unit}: {outputs[unit]:.2f}"), views)

    heading = tag("h3", f"{size} × {size}: {len(layer.biases):,} hidden units")
    return tag("div", heading, tag("div.trio", map(responder, _stirred(model, result, network))))


def _votes(model: Model, result: Classification) -> Stage:
    response, upper, winner = result.response, model.hierarchy.upper, int(result.scores.argmax())
    columns = {
        f"lower {n}: {size} × {size}": votes
        for n, (size, votes) in enumerate(zip(model.settings.sizes, result.votes, strict=True), 1)
    }
    joined = " + ".join(str(len(each)) for each in response.hidden)
    name = f"the upper network ({'-'.join(map(str, layer_sizes(upper)))})"
    return Stage(
        "Votes",
        "Each lower network has an opinion, but the upper network never hears it. It reads their "
        "hidden units instead, and its largest output is the paper's answer.",
        figure(
            score_table(model.labels, columns | {"upper": result.scores}),
            f"Outputs for the leading kinds, of {len(model.labels)}. Orange is a network's choice.",
        ),
        [
            f"inputs of {name} = {joined} = {len(response.joined)}",
            *unit_formulas(
                "the winner", upper[-1], winner, response.upper_hidden, result.scores[winner]
            ),
        ],
        "STACK-1 STACK-4 STACK-5",
        [respond],
    )


def verdict_stage(model: Model, result: Classification) -> Stage:
    """Why the network's answer was confirmed, or was not."""
    measured = zip(closeness.MEASURES, result.distances, result.limits, strict=True)
    rows = [(name, limit_cell(distance, limit)) for name, distance, limit in measured]
    views = model.views_of(model.labels.index(result.label)).detail
    return Stage(
        "Verdict",
        "The network names some kind for any bottle at all. So the photograph is compared with "
        "that kind's enrolled views in three ways, and all three must be close.",
        [
            row(_prints(result, views)),
            figure(table(["measure", "distance and limit"], rows)),
            outcome(result.label, result.verdict),
        ],
        [confidence_formula(result.distances, result.limits, result.verdict)],
        "ADMIT-1 ADMIT-2 ADMIT-3 ADMIT-5 ADMIT-6 ADMIT-7 ADMIT-8 ADMIT-9",
        [decision._objection, closeness.distances, detail_of, mismatches, closeness.limits_from],
    )


def _prints(result: Classification, views: Detail) -> list[Content]:
    """The print, the enrolled view that fits it best, and the map of patches."""
    detail, label = result.appearance.detail, result.label
    misfit = mismatches(detail, views)
    best = min(views, key=lambda view: mismatches(detail, view[None]).mean())
    down, across = np.unravel_index(misfit.argmax(), misfit.shape)
    # Patches overlap by half (ADMIT-5).
    high, wide = (SIDE - 2 * TOP) / (misfit.shape[0] + 1), (SIDE - 2 * LEFT) / (misfit.shape[1] + 1)
    worst = box(LEFT + across * wide, TOP + down * high, 2 * wide, 2 * high, "c1")
    colours = signed(misfit, max(misfit.max(), 2 * result.limits[-1]))
    enlarged = colours.repeat(int(high), axis=0).repeat(int(wide), axis=1)
    heat = np.pad(enlarged, ((7, 7), (12, 12), (0, 0)), constant_values=255)
    return [
        figure(picture(160.0 + 1.5 * detail, "the print", worst), "This label's print, unrolled."),
        figure(picture(160.0 + 1.5 * best, "an enrolled print"), f"The closest view of {label}."),
        figure(
            picture(heat, "each patch's misfit", worst), f"The worst patch: {misfit.max():.3f}."
        ),
    ]
