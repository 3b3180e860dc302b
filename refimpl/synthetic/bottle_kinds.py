"""The catalogue of invented medicines, and the bottle that each comes in."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice, product
from random import Random
from typing import TypeAlias

from refimpl.errors import require

Colour: TypeAlias = tuple[int, int, int]

MAX_KINDS = 10_000
FAMILY_SIZES = (1, 1, 2, 1, 1, 1, 3, 1, 1)
SYLLABLES = (
    "Bel Bru Cal Cor Dar Dov Elv Fal Fen Gal Gor Hal Hev Jor Jun Kel Kor Lum Mav Mer Nel Nov Orv "
    "Pel Pra Quel Quor Rav Rud Sel Sov Tav Tor Ulm Val Vey Wel Yar Zel Zor",
    "a e i o u ia io eo ani eri olo idu",
    "tin dex fane lix mide nex pral quin rel sote tane vane xol zine done bex lune met phen vix",
)
DOSE_LADDERS = ((5, 10, 20, 40), (25, 50, 75, 100), (100, 200, 400, 600), (125, 250, 500, 750))

WHITE = (238, 238, 234)
PAPERS = (WHITE, (246, 246, 246), (244, 236, 208), (220, 234, 244), (226, 240, 224))
INKS = (
    (204, 48, 52),  # red
    (232, 124, 32),  # orange
    (196, 152, 24),  # ochre
    (44, 144, 76),  # green
    (20, 140, 148),  # teal
    (44, 104, 196),  # blue
    (128, 76, 172),  # violet
    (204, 60, 132),  # magenta
    (96, 108, 124),  # slate
)


@dataclass(frozen=True)
class Material:
    colour: Colour
    gloss: float
    translucent: bool = False


MATERIALS = {  # and how common each is
    Material(WHITE, 0.25): 5,
    Material((226, 218, 194), 0.25): 1,  # unpigmented plastic
    Material((150, 78, 22), 0.9, translucent=True): 3,  # amber glass
    Material((220, 124, 28), 0.6, translucent=True): 2,  # orange plastic
    Material((48, 118, 68), 0.8, translucent=True): 1,  # green glass
    Material((52, 92, 184), 0.8, translucent=True): 1,  # cobalt glass
}


@dataclass(frozen=True)
class Shape:
    """`height` is a share of the frame; the rest are in bottle heights, measured from the top."""

    height: float
    radius: float
    cap_radius: float
    cap_end: float
    neck_end: float
    shoulder_end: float
    label_end: float

    @property
    def label_start(self) -> float:
        return self.shoulder_end + 0.025


@dataclass(frozen=True)
class Design:
    """All that the doses of one brand share. `artwork` seeds the label's layout and small print."""

    shape: Shape
    material: Material
    cap: Colour
    paper: Colour
    ink: Colour
    artwork: int


@dataclass(frozen=True)
class Kind:
    """One product: a brand, such as "Corvatin", in one dose, such as "20 mg"."""

    brand: str
    dose: str
    design: Design

    @property
    def name(self) -> str:
        """The class label, safe as a folder name: "corvatin-20mg"."""
        return f"{self.brand}-{self.dose}".lower().replace(" ", "")


def catalogue(kinds: int = 100, seed: int = 0) -> tuple[Kind, ...]:
    """The seed's first `kinds` products. Five in twelve differ from another only in the dose."""
    require(1 <= kinds <= MAX_KINDS, f"expected 1 to {MAX_KINDS} kinds, got {kinds}")
    return tuple(islice(_products(Random(f"catalogue {seed}")), kinds))


def _products(random: Random) -> Iterator[Kind]:
    brands = sorted(set(map("".join, product(*map(str.split, SYLLABLES)))))
    random.shuffle(brands)
    for brand, family_size in zip(brands, cycle(FAMILY_SIZES)):
        design = _design(random)
        for dose in sorted(random.sample(random.choice(DOSE_LADDERS), family_size)):
            yield Kind(brand, f"{dose} mg", design)


def _design(random: Random) -> Design:
    [material] = random.choices(list(MATERIALS), list(MATERIALS.values()))
    ink = random.choice(INKS)
    cap = random.choice((WHITE, WHITE, ink, random.choice(INKS)))
    return Design(_shape(random), material, cap, random.choice(PAPERS), ink, random.getrandbits(32))


def _shape(random: Random) -> Shape:
    radius = random.uniform(0.2, 0.31)
    cap_radius = radius * random.uniform(0.58, 0.95)
    cap_end = random.uniform(0.12, 0.17)
    neck_end = cap_end + random.uniform(0.025, 0.05)
    shoulder_end = neck_end + 0.03 + (radius - cap_radius) * random.uniform(0.6, 1.1)
    height, label_end = random.uniform(0.66, 0.84), random.uniform(0.88, 0.94)
    return Shape(height, radius, cap_radius, cap_end, neck_end, shoulder_end, label_end)
