"""The papers' figures and tables, drawn from our run of their experiments."""

from collections.abc import Sequence

import numpy as np

from refimpl.arrays import Floats, Integers, Pixels
from refimpl.experiments.bottle import BottleResults, Run
from refimpl.experiments.results import Section
from refimpl.experiments.signature import SignatureResults
from refimpl.report.drawing import (
    canvas,
    curves,
    picture,
    raster,
    sheet,
    shortened,
    signed,
    trail,
    words,
)
from refimpl.report.lesson import inline
from refimpl.report.page import Content, Html, figure, page, row, section, table, tag, verdict

CLOSE_UP = 10
SAMPLES_EACH = 4
_CELL, _MARGIN = 30, 150


def reproduction_page(bottles: BottleResults | None, signatures: SignatureResults | None) -> str:
    """The page for either paper's results, or for both."""
    sections = [each for results in (bottles, signatures) if results for each in results.sections]
    differing = [each.title for each in sections if not each.holds]
    summary = (
        f"Does not match the paper: {'; '.join(differing)}."
        if differing
        else "Every figure that must match its paper does. The others depend on the data."
    )
    return page(
        "The papers' experiments, run again",
        verdict(not differing, summary),
        tag("p", "All samples here are synthetic: they stand in for the papers' own."),
        bottles and _paper("Medicine bottles", _bottles(bottles), bottles.sections),
        signatures and _paper("In-air signatures", _signatures(signatures), signatures.sections),
    )


def _paper(title: str, figures: Content, sections: Sequence[Section]) -> Html:
    tables = tag("div.tables", map(_tabled, sections))
    return tag("article", tag("header", tag("h2", title)), figures, tables)


def _tabled(part: Section) -> Html:
    warning = None if part.holds else verdict(False, "This does not match the paper.")
    note = tag("p.note", inline(part.note))
    return section(part.title, warning, table(part.header, part.rows), note)


def _bottles(results: BottleResults) -> Content:
    runs = {"One dose a brand": results.brands, "With dose families": results.doses}
    doses, samples, turns = results.doses, results.samples, results.turns
    return [
        section(
            "Sample photographs",
            sheet(map(_middle, samples.values()), list(samples)),
            tag("h3", "One kind at every training angle"),
            sheet(map(_middle, turns.values()), [f"{angle:+g}°" for angle in turns]),
        ),
        section("Learning curves", _learning(runs)),
        section("Accuracy against angle", _angles(runs)),
        section(
            "Confusion matrices",
            tag("p", "A row is the true kind and a column the answer. Mistakes are orange."),
            row(
                (figure(_map(run), name) for name, run in runs.items()),
                figure(_matrix(doses.confusion, _families_first(doses)), "Dose families, close up"),
            ),
        ),
    ]


def _middle(photograph: Pixels) -> Html:
    height, width = photograph.shape[:2]
    return picture(photograph[:, (width - height) // 2 :][:, :height], "a bottle", longest=200)


def _networks(run: Run) -> list[str]:
    return [*(f"{size} × {size}" for size in run.model.settings.sizes), "upper"]


def _learning(runs: dict[str, Run]) -> Html:
    lowest = min(errors.min() for run in runs.values() for errors in run.model.errors)
    return row(
        figure(_errors(dict(zip(_networks(run), run.model.errors, strict=True)), lowest), name)
        for name, run in runs.items()
    )


def _errors(named: dict[str, Floats], lowest: float = 1.0) -> Html:
    lines = {name: (np.arange(len(errors)) + 1, errors) for name, errors in named.items()}
    return curves(lines, "epoch", "mean error", log=True, holding=[lowest])


def _angles(runs: dict[str, Run]) -> Html:
    def chart(run: Run) -> Html:
        shares = {
            name: {angle: rate.count / rate.total for angle, rate in run.by_angle(n).items()}
            for n, name in enumerate(_networks(run))
        }
        return _accuracies(shares, "angle, in degrees")

    return row(
        figure(chart(run), f"{name}. Equal lines hide each other.") for name, run in runs.items()
    )


def _accuracies(named: dict[str, dict[float, float]], x_name: str) -> Html:
    lines = {name: ([*each], 100 * np.array([*each.values()])) for name, each in named.items()}
    return curves(lines, x_name, "% right", holding=[60, 100])


def _families_first(run: Run) -> list[str]:
    brands = [kind.brand for kind in run.kinds]
    families = sorted(run.kinds, key=lambda kind: brands.count(kind.brand) == 1)
    return [kind.name for kind in families[:CLOSE_UP]]


def _counts(confusion: dict[str, dict[str, int]], labels: Sequence[str]) -> Integers:
    return np.array([[confusion[true].get(answer, 0) for answer in labels] for true in labels])


def _shades(counts: Integers, largest: float) -> Pixels:
    """Blue on the diagonal and orange off it. The root keeps a single mistake visible."""
    return signed(np.sqrt(counts / counts.max()) * (1 - 2 * np.eye(len(counts))), largest)


def _map(run: Run) -> Html:
    return picture(_shades(_counts(run.confusion, run.model.labels), 1), "a confusion matrix")


def _matrix(confusion: dict[str, dict[str, int]], labels: Sequence[str]) -> Html:
    counts, side = _counts(confusion, labels), _CELL * len(labels)
    margin = min(_MARGIN, 16 + 10 * max(map(len, labels)))
    shapes = [tag("g", raster(_shades(counts, 2)), transform=f"scale({_CELL})")]
    for (i, j), count in np.ndenumerate(counts):
        shapes += [words(_CELL * (j + 0.5), _CELL * (i + 0.5), str(count or "·"))]
    for n, label in enumerate(shortened(each, 17) for each in labels):
        column = words(6, _CELL * (n + 0.5), label, "start")
        shapes += [words(-6, _CELL * (n + 0.5), label, "end")]
        shapes += [tag("g", column, transform="rotate(-90)")]
    placed = tag("g", shapes, transform=f"translate({margin} {margin})")
    return canvas(margin + side, margin + side, "a confusion matrix", placed)


def _signatures(results: SignatureResults) -> Content:
    model, train = results.model, results.data.train
    shown = [train.labels.index(label) + n for label in model.labels for n in range(SAMPLES_EACH)]
    paths = (trail(train.paths[n], dotted=False) for n in shown)
    sweep = {float(size): share for size, share in results.accuracy_by_hidden.items()}
    matrix = _matrix(results.evaluation.confusion, model.labels)
    return [
        section("Sample signatures", sheet(paths, [train.labels[n] for n in shown])),
        section(
            "Learning and testing",
            row(
                figure(_errors({"network": model.errors}), "The learning curve"),
                figure(_accuracies({"network": sweep}, "hidden units"), "The choice of size"),
                figure(matrix, "A row is the true label, and a column the answer"),
            ),
        ),
    ]
