"""The signature paper's experiments, on synthetic writers, with its figures beside ours."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from refimpl import signature
from refimpl.arrays import Floats
from refimpl.experiments.results import Section
from refimpl.network.acceptance import Verdict, error_rates
from refimpl.network.metrics import Rate, rate_of
from refimpl.network.mlp import Network, forward
from refimpl.network.random import SplitMix64
from refimpl.signature import LITERAL, Evaluation, Model, Settings
from refimpl.signature.measurement import features_of
from refimpl.signature.model import fit_scaling, train_network
from refimpl.signature.settings import DEFAULT, SCRIBBLE
from refimpl.signature.statistics import NAMES, apply_factors, describe, factors
from refimpl.synthetic.depth import sequence
from refimpl.synthetic.signatures import Samples, Study, study, turned

EXAMPLE = {
    "A": [100.0, 200.0, 300.0, 400.0, 500.0],
    "B": [300.0, 400.0, 500.0, 600.0, 700.0],
    "C": [10.0, 20.0, 30.0, 40.0, 50.0],
}
HIDDEN_SIZES = (1, 2, 3, 5, 7, 9, 12, 15)
REJECTED: dict[str, Callable[[list[float]], float]] = {
    "maximum": max,
    "minimum": min,
    "arithmetic mean": statistics.mean,
    "geometric mean": statistics.geometric_mean,
    "harmonic mean": statistics.harmonic_mean,
    "trimmed mean": lambda values: statistics.mean(sorted(values)[1:-1]),
    "median": statistics.median,
    "mode": statistics.mode,
    "first quartile": lambda values: float(np.percentile(values, 25, method="inverted_cdf")),
    "coefficient of variation": lambda values: statistics.pstdev(values) / statistics.mean(values),
}


@dataclass(frozen=True)
class SignatureResults:
    """The tables, and for a report: `data`'s paths, `model.errors`, `evaluation.confusion`."""

    sections: tuple[Section, ...]
    data: Study
    model: Model
    evaluation: Evaluation
    accuracy_by_hidden: dict[int, float]


def reproduce(seed: int = 0, progress: Callable[[str], None] | None = None) -> SignatureResults:
    """Run every experiment. `progress` is told the name of each step as it begins."""
    begin = progress or (lambda _: None)
    begin("signatures: training on 300 paths")
    data = study(seed)
    model = signature.train(data.train.paths, data.train.labels, seed=seed)
    evaluation = signature.evaluate(model, data.test.paths, data.test.labels)
    begin("signatures: hidden sizes and initial weights")
    sweep = {size: _retrained(model, data, Settings(hidden=size))[0] for size in HIDDEN_SIZES}
    starts = _starts(data, model)
    begin("signatures: shifts, scales, depth frames and forgeries")
    sections = (
        _example(),
        _rejected(),
        _recognition(data, evaluation),
        _confusion(model, evaluation),
        _moves(data, model),
        _sweep(sweep),
        starts,
        _from_depth(data, model),
        _verification(data, model, evaluation),
    )
    accuracies = {size: rate.count / rate.total for size, rate in sweep.items()}
    return SignatureResults(sections, data, model, evaluation, accuracies)


def _example() -> Section:
    before = np.array([describe(np.array([values])) for values in EXAMPLE.values()])
    factor = factors(before, before[0, 0, 0])
    after = apply_factors(before, factor)
    columns = np.vstack([before[:, 0], after[2]]).T.round(9) + 0.0  # adding 0 makes -0 into 0
    return Section(
        "Statistics of A, B (shifted) and C (scaled): Table 2",
        ("statistic", *EXAMPLE, "C with Factor"),
        tuple(
            (f"f{number} {name}", *(f"{value:.6g}" for value in row))
            for number, (name, row) in enumerate(zip(NAMES, columns, strict=True), 1)
        ),
        f"The paper: C's Factor is 10, and makes all three equal. Ours is {factor[2, 0]:g}.",
        holds=bool(factor[2, 0] == 10 and np.allclose(after, after[0])),
    )


def _rejected() -> Section:
    values = {name: [rule(each) for each in EXAMPLE.values()] for name, rule in REJECTED.items()}
    return Section(
        "Statistics that the paper rejected",
        ("statistic", *EXAMPLE, "under shift", "under scale"),
        tuple(
            (name, f"{a:.4g}", f"{b:.4g}", f"{c:.4g}", _behaviour(a, b), _behaviour(a, c))
            for name, (a, b, c) in values.items()
        ),
        "Factor could undo a change of scale, but not one of place.",
        holds=not any(np.isclose(a, b) for a, b, _ in values.values()),
    )


def _behaviour(before: float, after: float) -> str:
    return "same" if np.isclose(before, after) else "changes"


def _recognition(data: Study, result: Evaluation) -> Section:
    return Section(
        "Recognising four signatures and a false one",
        ("", "paper", "ours"),
        (
            ("training samples", "300", str(len(data.train.paths))),
            ("test samples", "150", str(len(data.test.paths))),
            ("accuracy", "96.7%", str(result.correct)),
            ("error rate (the paper's FAR)", "3.3%", str(result.error_rate)),
            ("FAR: false signatures given a name", "", str(result.network_far)),
            ("FRR: signatures called false", "0%", str(result.network_frr)),
        ),
        "Our writers are synthetic, so the figures show the method at work, not the paper's data.",
    )


def _confusion(model: Model, result: Evaluation) -> Section:
    return Section(
        "Confusion matrix: Table 5",
        ("true \\ answer", *model.labels),
        tuple(
            (truth, *(str(answers.get(label, 0)) for label in model.labels))
            for truth, answers in result.confusion.items()
        ),
    )


def _moves(data: Study, model: Model) -> Section:
    paths, labels = data.shifted.paths, data.shifted.labels
    left, right = (Samples(paths[start::2], labels[start::2]) for start in (0, 1))
    return Section(
        "Shifted and scaled signatures: Tables 3 and 4",
        ("new signatures", "paper", "ours"),
        (
            ("300 mm to the left", "94% or 98%", str(_score(model, left))),
            ("300 mm to the right", "94% or 98%", str(_score(model, right))),
            ("half or twice the size", "98%", str(_score(model, data.scaled))),
        ),
        "Neither move changes a feature (STAT-1, STAT-6), so only the samples differ.",
    )


def _sweep(rates: dict[int, Rate]) -> Section:
    return Section(
        "Number of hidden units",
        ("hidden units", "accuracy"),
        tuple((str(size), str(rate)) for size, rate in rates.items()),
        "The paper chose 9 by such a search, and gives no figures for it.",
    )


def _starts(data: Study, model: Model) -> Section:
    readings = {
        "random weights (the default)": DEFAULT,
        "weights of 1": replace(DEFAULT, initial_weight=1.0),
        "weights of 1, and every other literal reading": LITERAL,
    }
    trials = {name: _retrained(model, data, settings) for name, settings in readings.items()}
    return Section(
        "Initial weights",
        ("start", "accuracy", "different hidden units"),
        tuple(
            (name, str(rate), str(_different_units(net))) for name, (rate, net) in trials.items()
        ),
        "Units that start equal stay equal, so the nine do the work of one (SIGN-3).",
    )


def _from_depth(data: Study, model: Model) -> Section:
    rows = []
    for stroke in signature.track(sequence(data.one_each(), SplitMix64(model.seed))):
        result = signature.classify(model, stroke.path)
        verdict = "accepted" if result.verdict else "refused"
        rows.append((f"{stroke.first}-{stroke.last}", result.label, verdict))
    return Section(
        "From rendered depth frames to names",
        ("frames", "label", "verdict"),
        tuple(rows),
        f"Written in turn: {', '.join(data.writers)}.",
    )


def _verification(data: Study, model: Model, result: Evaluation) -> Section:
    def verdicts(part: Samples, change: Callable[[Floats], Floats] = np.asarray) -> list[Verdict]:
        return [
            signature.verify(model, label, change(path))
            for label, path in zip(part.labels, part.paths, strict=True)
            if label != SCRIBBLE
        ]

    genuine, forged = verdicts(data.test), verdicts(data.forged)
    rolled = verdicts(data.test, lambda path: turned(path, 2, 30))
    backwards = verdicts(data.test, np.flipud)
    return Section(
        "Verification (our extension)",
        ("paths", "accepted"),
        (
            ("genuine", str(rate_of(genuine))),
            ("genuine, turned 30 degrees", str(rate_of(rolled))),
            ("drawn backwards", str(rate_of(backwards))),
            ("scribbles, under any label", str(result.verification.far)),
            ("forged: right shape, other timing", str(rate_of(forged))),
        ),
        f"Equal error rate against the forgeries: {error_rates(genuine, forged).eer:.1%}.",
    )


def _retrained(model: Model, data: Study, settings: Settings) -> tuple[Rate, Network]:
    """The test score of a network with other settings. The enrolment plays no part in it."""
    features = features_of(model.statistics, model.reference_range, settings)
    scaling = fit_scaling(features, settings)
    run = train_network(scaling.apply(features), model.enrolment.owners, settings, model.seed)
    other = replace(model, settings=settings, scaling=scaling, network=run.network)
    return _score(other, data.test), run.network


def _score(model: Model, part: Samples) -> Rate:
    rows = signature.features(part.paths, model.reference_range, model.settings)
    winners = forward(model.network, model.scaling.apply(rows))[-1].argmax(axis=1)
    return rate_of(
        [model.labels[k] == label for k, label in zip(winners, part.labels, strict=True)]
    )


def _different_units(network: Network) -> int:
    weights = network[0].weights
    return sum(not np.isclose(weights[:j], row).all(axis=1).any() for j, row in enumerate(weights))
