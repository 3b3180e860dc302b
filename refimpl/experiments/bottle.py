"""The bottle paper's experiment, on synthetic bottles, with its figures beside ours."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from refimpl import bottle
from refimpl.arrays import Floats, Integers, Pixels
from refimpl.bottle.settings import DEFAULT, Settings
from refimpl.bottle.training import train_network
from refimpl.experiments.bottle_counts import count_sections
from refimpl.experiments.results import Section
from refimpl.imaging.decimation import to_vector
from refimpl.network.hierarchy import respond, votes
from refimpl.network.metrics import Rate, confusion, rate_of
from refimpl.network.mlp import forward, layer_sizes
from refimpl.network.random import SplitMix64
from refimpl.synthetic.bottles import (
    CONDITIONS,
    TRAIN_ANGLES,
    Kind,
    Split,
    catalogue,
    photograph,
    views,
)

BASELINE_HIDDEN, BASELINE_RATE = 64, 0.002
PAPER_RATES = ("67%", "82%", "88%", "100%")
PAPER_EPOCHS = ("within 500",) * 3 + ("within 70",)


@dataclass(frozen=True)
class Run:
    """One training, and its test. `answers` has each network's labels, the upper's last."""

    kinds: tuple[Kind, ...]
    model: bottle.Model
    truths: tuple[str, ...]
    angles: tuple[float, ...]
    answers: tuple[tuple[str, ...], ...]

    def rate(self, network: int = -1, among: Callable[[str, float], bool] | None = None) -> Rate:
        """A network's right answers, on the test photographs whose (label, angle) is `among`."""
        trials = zip(self.truths, self.angles, self.answers[network], strict=True)
        right = [a == truth for truth, angle, a in trials if not among or among(truth, angle)]
        return rate_of(right)

    def by_angle(self, network: int = -1) -> dict[float, Rate]:
        """A network's right answers at each angle of the test."""
        return {each: self._at(each, network) for each in sorted(set(self.angles))}

    @property
    def confusion(self) -> dict[str, dict[str, int]]:
        """The hierarchy's."""
        return confusion(self.truths, self.answers[-1])

    def _at(self, wanted: float, network: int) -> Rate:
        return self.rate(network, lambda _, angle: angle == wanted)


@dataclass(frozen=True)
class BottleResults:
    """`brands` has one dose of each brand. In `doses`, some kinds differ only in their dose.

    `samples` are photographs of the first kinds of `doses`, and `turns` of one at every angle.
    """

    sections: tuple[Section, ...]
    brands: Run
    doses: Run
    samples: dict[str, Pixels]
    turns: dict[float, Pixels]


def reproduce(
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
    kinds: int = 100,
    settings: Settings = DEFAULT,
) -> BottleResults:
    """Run the experiment on both catalogues. `progress` is told each step as it begins."""
    begin = progress or (lambda _: None)
    every_dose = catalogue(kinds, seed)
    one_dose = tuple({kind.brand: kind for kind in catalogue(3 * kinds, seed)}.values())[:kinds]
    begin(f"bottles: training on {kinds} brands")
    brands = _run(one_dose, seed, settings)
    begin("bottles: training the single MLP")
    baseline = _baseline(one_dose, seed, settings)
    begin(f"bottles: training on {kinds} kinds with families of doses")
    doses = _run(every_dose, seed, settings)
    sections = (*count_sections(), _rates(brands, doses, baseline), _epochs(brands, doses))
    return BottleResults(
        sections=(*sections, _families(doses)),
        brands=brands,
        doses=doses,
        samples={kind.name: photograph(kind, 0, seed) for kind in every_dose[:20]},
        turns={angle: photograph(every_dose[0], angle, seed) for angle in TRAIN_ANGLES},
    )


def _run(kinds: tuple[Kind, ...], seed: int, settings: Settings) -> Run:
    labels = [kind.name for kind in kinds for _ in TRAIN_ANGLES]
    model = bottle.train(
        (each.image for each in views(kinds, "train", seed)), labels, settings, seed
    )
    truths, angles, vectors = zip(
        *(
            (each.label, each.angle, bottle.extract(each.image, settings).vectors)
            for each in views(kinds, "test", seed)
        ),
        strict=True,
    )
    response = respond(model.hierarchy, list(map(np.array, zip(*vectors, strict=True))))
    answers = tuple(
        tuple(model.labels[winner] for winner in outputs.argmax(axis=1))
        for outputs in (*votes(model.hierarchy, response), response.scores)
    )
    return Run(kinds, model, truths, angles, answers)


def _baseline(kinds: Sequence[Kind], seed: int, settings: Settings) -> Rate:
    """One MLP on the whole label. At the paper's size its weights alone would take 8.6 GB."""
    inputs = settings.label_side**2

    def labels(split: Split) -> tuple[Floats, Integers]:
        whole = (
            to_vector(bottle.extract(v.image, settings).levels[0])
            for v in views(kinds, split, seed)
        )
        owners = np.repeat(np.arange(len(kinds)), len(CONDITIONS[split].angles))
        return np.fromiter(whole, (np.float32, inputs), len(owners)), owners

    small = replace(settings, hidden_share=BASELINE_HIDDEN / inputs, rate=BASELINE_RATE, epochs=30)
    network = train_network(*labels("train"), False, small, SplitMix64(seed)).network
    patterns, owners = labels("test")
    right = [
        forward(network, x)[-1].argmax() == owner for x, owner in zip(patterns, owners, strict=True)
    ]
    return rate_of(right)


def _names(run: Run) -> list[str]:
    networks = (*run.model.hierarchy.lower, run.model.hierarchy.upper)
    *lower, upper = ("-".join(map(str, layer_sizes(network))) for network in networks)
    return [*(f"lower {sizes}" for sizes in lower), f"upper {upper}"]


def _percent(rate: Rate) -> str:
    return f"{rate.value:.1%}" if rate.total else "no trials"


def _rates(brands: Run, doses: Run, baseline: Rate) -> Section:
    rows = [
        (name, paper, _percent(brands.rate(n)), _percent(doses.rate(n)))
        for n, (name, paper) in enumerate(zip(_names(brands), PAPER_RATES, strict=True))
    ]
    return Section(
        "Right answers at unseen angles: Tables 2 and 3",
        ("", "paper", "one dose a brand", "with dose families"),
        (*rows, ("single MLP", "100%", _percent(baseline), "not run")),
        f"These depend on the data. Each column has {len(brands.kinds)} synthetic kinds, trained on"
        f" 13 views and tested on {len(brands.truths)} photographs in new light. Our single MLP has"
        f" {BASELINE_HIDDEN} hidden units, not the paper's 16,384, which would take 8.6 GB.",
    )


def _epochs(brands: Run, doses: Run) -> Section:
    def epochs(run: Run, network: int) -> str:
        errors, settings = run.model.errors[network], run.model.settings
        goal = settings.upper_goal if network == len(settings.sizes) else settings.lower_goal
        return f"{len(errors)}" if errors[-1] < goal else f"{len(errors)}, short of its goal"

    return Section(
        "Epochs",
        ("", "paper", "one dose a brand", "with dose families"),
        tuple(
            (name, paper, epochs(brands, n), epochs(doses, n))
            for n, (name, paper) in enumerate(zip(_names(brands), PAPER_EPOCHS, strict=True))
        ),
        "These depend on the data, and on the rate and the goal, which the paper does not give.",
    )


def _families(run: Run) -> Section:
    brand = {kind.name: kind.brand for kind in run.kinds}
    doses = Counter(brand.values())
    same = [brand[a] == brand[b] for a, b in zip(run.truths, run.answers[-1], strict=True)]
    return Section(
        "What the hierarchy can and cannot read",
        ("with dose families", "ours"),
        (
            ("right brand", str(rate_of(same))),
            (
                "right kind, brands of one dose",
                str(run.rate(among=lambda a, _: doses[brand[a]] == 1)),
            ),
            (
                "right kind, brands of several",
                str(run.rate(among=lambda a, _: doses[brand[a]] > 1)),
            ),
        ),
        "A digit is a few pixels at 50 x 50, and moves with every turn. The paper's method alone is"
        " not safe for doses that look alike: `bottle verify` checks the print (ADMIT-5).",
    )
