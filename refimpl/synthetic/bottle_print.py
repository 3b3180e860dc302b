"""A bottle's surface laid flat: ribbed cap, wall and printed label, front in the middle."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from random import Random

from PIL import Image, ImageDraw, ImageFont

from refimpl.synthetic.bottle_kinds import Colour, Design, Kind

ROWS = 720
RIBS = 56
WRAP = 2.8  # radians of label to either side of the front
BLACK = (34, 34, 40)
FORMS = ("Tablets", "Capsules", "Coated tablets", "Chewable tablets", "Softgels")
DIRECTIONS = (
    "Keep out of the\nreach of children.\nStore below 25 °C\nin a dry place.\nRead the leaflet."
)


@dataclass(frozen=True)
class Press:
    """Prints on a label: x is in radians from the front, y and sizes are in label heights."""

    draw: ImageDraw.ImageDraw
    front: float
    radius: float
    top: float
    height: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.front + x * self.radius, self.top + y * self.height

    def box(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        self.draw.rectangle((self.point(left, top), self.point(right, bottom)), colour)

    def fitted(self, text: str, size: float, width: float) -> float:
        """`size`, or less if `text` would span more than `width` radians."""
        return min(size, width * self.radius / self.height * 100 / _font(100).getlength(text))

    def text(self, x: float, y: float, text: str, size: float, colour: Colour) -> None:
        """Centred on (x, y). Large type is bold."""
        pixels = round(size * self.height)
        self.draw.text(
            self.point(x, y), text, colour, _font(pixels), "mm", stroke_width=pixels // 40
        )


@lru_cache(maxsize=8)
def flat_surface(kind: Kind) -> Image.Image:
    """The whole way round the bottle, from the top of the cap to the base."""
    shape, random = kind.design.shape, Random(kind.design.artwork)
    width = round(math.tau * shape.radius * ROWS)
    surface = Image.new("RGB", (width, ROWS), kind.design.material.colour)
    draw = ImageDraw.Draw(surface)
    _cap(draw, kind.design, width)
    if kind.design.material.translucent:
        _contents(draw, kind.design, width, random)
    top = shape.label_start * ROWS
    press = Press(draw, width / 2, shape.radius * ROWS, top, shape.label_end * ROWS - top)
    press.box(-WRAP, 0, WRAP, 1, kind.design.paper)
    _front_panel(press, kind, random)
    _side_panels(press, random)
    return surface


def _cap(draw: ImageDraw.ImageDraw, design: Design, width: int) -> None:
    end = design.shape.cap_end * ROWS
    draw.rectangle((0, 0, width, end), design.cap)
    for rib in range(RIBS):
        x = rib * width / RIBS
        draw.line((x, 0.16 * end, x, 0.8 * end), _shade(design.cap, 0.74), width // (3 * RIBS))
    draw.rectangle((0, end, width, end + 0.012 * ROWS), _shade(design.material.colour, 0.7))


def _contents(draw: ImageDraw.ImageDraw, design: Design, width: int, random: Random) -> None:
    """Tablets, dimly seen through the wall."""
    for _ in range(400):
        x, y = random.uniform(0, width), random.uniform(design.shape.shoulder_end, 0.95) * ROWS
        tablet = (x, y, x + 0.07 * ROWS, y + random.uniform(0.025, 0.05) * ROWS)
        draw.ellipse(tablet, _shade(design.material.colour, random.uniform(0.95, 1.15)))


def _front_panel(press: Press, kind: Kind, random: Random) -> None:
    ink, paper = kind.design.ink, kind.design.paper
    header, footer = random.uniform(0.17, 0.22), random.uniform(0.9, 0.96)
    bands = {
        "header": (-WRAP, 0, WRAP, header),
        "brand": (-WRAP, 0.21, WRAP, 0.46),
        "dose": (-0.87, 0.48, 0.87, 0.75),
    }
    banded = random.choice(list(bands))
    press.box(*bands[banded], ink)
    press.box(-WRAP, footer, WRAP, 1, ink)
    _maker(press, header / 2, paper if banded == "header" else ink, random)

    brand = random.choice((kind.brand, kind.brand.upper()))
    brand_size = press.fitted(brand, random.uniform(0.17, 0.22), 1.7)
    brand_colour = random.choice((BLACK, _shade(ink, 0.7)))
    press.text(0, 0.335, brand, brand_size, paper if banded == "brand" else brand_colour)
    dose_size = press.fitted("000 mg", random.uniform(0.18, 0.23), 1.5)
    press.text(0, 0.605, kind.dose, dose_size, paper if banded == "dose" else BLACK)
    contents = f"{random.choice((28, 30, 60, 90, 100))} {random.choice(FORMS)}"
    press.text(0, 0.825, contents, press.fitted(contents, 0.08, 1.5), BLACK)


def _maker(press: Press, y: float, colour: Colour, random: Random) -> None:
    side = random.choice((-1, 1))
    logo = (*press.point(0.6 * side, y), 0.065 * press.height)
    press.draw.regular_polygon(logo, random.choice((3, 4, 5, 6, 24)), random.randrange(90), colour)
    press.text(-0.25 * side, y, random.choice(("Rx only", "For oral use")), 0.07, colour)


def _side_panels(press: Press, random: Random) -> None:
    side = random.choice((-1, 1))
    press.text(1.55 * side, 0.68, DIRECTIONS, press.fitted("reach of children.", 0.055, 0.9), BLACK)
    middle, module = -1.45 * side, 0.02
    press.box(middle - 0.4, 0.5, middle + 0.4, 0.86, (250, 250, 250))
    for bar in range(-17, 17):
        if random.random() < 0.5:
            press.box(middle + bar * module, 0.53, middle + (bar + 1) * module, 0.83, BLACK)


def _shade(colour: Colour, factor: float) -> Colour:
    red, green, blue = (min(255, round(channel * factor)) for channel in colour)
    return red, green, blue


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)
