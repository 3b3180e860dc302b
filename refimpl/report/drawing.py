"""Pictures, charts and bars. Colours are classes of the stylesheet: `c0` to `c5`, `good`, `bad`."""

import base64
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from PIL.Image import Resampling

from refimpl.arrays import Floats, Pixels
from refimpl.report.page import Content, Html, Varying, join, tag

WIDTH, HEIGHT = 440, 300
LEFT, RIGHT, TOP, BOTTOM = 60, 424, 12, 254
MOST_POINTS = 3000
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_BLUE, _ORANGE = np.array([23, 98, 171]), np.array([214, 90, 0])


def canvas(width: float, height: float, description: str, *shapes: Content) -> Html:
    """A drawing that takes the width it is given. `description` is read out in its place."""
    size = {"viewBox": f"0 0 {width:g} {height:g}", "style": f"--ratio:{width / height:.3f}"}
    return tag("svg", shapes, role="img", aria_label=description, **size)


def board(description: str, *shapes: Content) -> Html:
    """A framed canvas of the usual size."""
    return tag("div.picture", canvas(WIDTH, HEIGHT, description, shapes))


def line(points: ArrayLike, style: str, most: int = MOST_POINTS) -> Html:
    """A line through rows of (x, y), thinned to `most` of them."""
    rows = np.asarray(points)
    kept = np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)
    return tag(f"polyline.{style}", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in rows[kept]))


def dots(points: ArrayLike, style: str) -> Html:
    """A dot at each (x, y), of the same size on the screen whatever the drawing's scale."""
    rows = np.reshape(points, (-1, 2))
    rows = rows[:: 1 + len(rows) // MOST_POINTS]
    return tag(f"path.dots.{style}", d="".join(f"M{x:.1f} {y:.1f}h0" for x, y in rows))


def box(x: object, y: object, width: object, height: object, style: str) -> Html:
    """A rectangle. Any of its measures may be `Varying`."""
    return tag(f"rect.{style}", x=x, y=y, width=width, height=height)


def words(x: float, y: float, text: str | Varying, style: str = "middle") -> Html:
    """Text whose `start`, `middle` or `end` is at (x, y)."""
    return tag(f"text.{style}", text, x=f"{x:.1f}", y=f"{y:.1f}")


def shortened(label: str, most: int) -> str:
    """A label that fits in a drawing, where text cannot wrap."""
    return label if len(label) <= most else label[: most - 1] + "…"


def raster(pixels: NDArray[Any], longest: int = 640) -> Html:
    """A mask, or levels from 0 to 255, one unit a pixel. It is stored at most `longest` wide."""
    height, width = pixels.shape[:2]
    image = Image.fromarray(
        pixels if pixels.dtype == bool else pixels.clip(0, 255).astype(np.uint8)
    )
    exact = max(height, width) <= 128 or image.getcolors(8) is not None
    image.thumbnail((longest, longest), Resampling.NEAREST if exact else Resampling.BICUBIC)
    kind, stored = "png" if exact else "jpeg", io.BytesIO()
    image.save(stored, kind, quality=85)
    return tag(
        "image.crisp" if exact else "image",
        href=f"data:image/{kind};base64,{base64.b64encode(stored.getvalue()).decode()}",
        width=width,
        height=height,
        preserveAspectRatio="none",
    )


def picture(pixels: NDArray[Any], description: str, *overlay: Content, longest: int = 640) -> Html:
    """An image with shapes over it, in its own pixel coordinates."""
    height, width = pixels.shape[:2]
    return tag("div.picture", canvas(width, height, description, raster(pixels, longest), overlay))


def signed(values: Floats, largest: float | None = None) -> Pixels:
    """Colours for numbers: blue below 0, white at 0, orange above."""
    share = (values / (largest or np.abs(values).max() or 1.0)).clip(-1, 1)[..., None]
    colours = 255 + np.abs(share) * (np.where(share < 0, _BLUE, _ORANGE) - 255)
    return np.array(colours.round(), dtype=np.uint8)


@dataclass(frozen=True)
class Axes:
    """The ranges of a chart, left to right and bottom to top. With `log`, y is a power of ten."""

    x: tuple[float, float]
    y: tuple[float, float]
    log: bool = False

    def place(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Where values fall on the canvas, as rows of (x, y)."""
        up = np.log10(np.maximum(y, 10.0 ** self.y[0])) if self.log else y
        across, down = _spread(x, self.x, LEFT, RIGHT), _spread(up, self.y, BOTTOM, TOP)
        return np.column_stack(np.broadcast_arrays(across, down))

    def chart(self, x_name: str, y_name: str, *shapes: Content) -> Html:
        """The shapes, over a grid with numbered and named axes."""
        grid = [words((LEFT + RIGHT) / 2, HEIGHT - 8, x_name)]
        grid += [tag("g", words(-(TOP + BOTTOM) / 2, 9, y_name), transform="rotate(-90)")]
        for tick in _ticks(*self.x):
            x = float(_spread(tick, self.x, LEFT, RIGHT))
            grid += [line([(x, TOP), (x, BOTTOM)], "grid"), words(x, BOTTOM + 14, f"{tick:g}")]
        for tick in _ticks(*self.y, least=float(self.log)):
            y = float(_spread(tick, self.y, BOTTOM, TOP))
            name = "10" + f"{tick:g}".translate(_RAISED) if self.log else f"{tick:g}"
            grid += [line([(LEFT, y), (RIGHT, y)], "grid"), words(LEFT - 5, y, name, "end")]
        return canvas(WIDTH, HEIGHT, f"{y_name} against {x_name}", tag("g.axes", grid), shapes)


def span(values: ArrayLike) -> tuple[float, float]:
    """A range that holds the values with a little to spare."""
    low, high = float(np.min(values)), float(np.max(values))
    spare = (high - low) / 20 or abs(high) / 20 or 1.0
    return low - spare, high + spare


def curves(
    named: Mapping[str, tuple[ArrayLike, ArrayLike]],
    x_name: str,
    y_name: str,
    log: bool = False,
    holding: Sequence[float] = (),
) -> Html:
    """A chart of named (x, y) lines, and its legend. Its y axis is also `holding` those values."""
    xs, ys = (np.concatenate(each) for each in zip(*named.values(), strict=True))
    ys = np.append(ys, holding)
    low, high = span(np.log10(np.maximum(ys, 1e-12)) if log else ys)
    axes = Axes(span(xs), (math.floor(low), high) if log else (low, high), log)
    placed = [(axes.place(*xy), f"c{n % 6}") for n, xy in enumerate(named.values())]
    lines = [(line(xy, c), dots(xy, c) if len(xy) < 12 else None) for xy, c in placed]
    return join(axes.chart(x_name, y_name, lines), legend(named) if len(named) > 1 else None)


def legend(names: Iterable[str]) -> Html:
    """What the colours `c0`, `c1`, ... stand for."""
    return tag("p.legend", (tag(f"span.c{n % 6}", name) for n, name in enumerate(names)))


def fitted(points: Floats) -> Floats:
    """The x and y of the points, moved and scaled alike so that they fill a `board`."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    size = np.array([WIDTH, HEIGHT])
    scale = 0.88 / (((high - low) / size).max() or 1.0)
    return np.array((points[:, :2] - (low + high) / 2) * scale + size / 2)


def trail(path: Floats, style: str = "c0", dotted: bool = True) -> Html:
    """A path as the camera sees it, with a green dot where it starts."""
    points = fitted(path)
    marks = [dots(points, style), dots(points[0], "large.good")] if dotted else None
    shapes = line(points, f"thin.{style}" if dotted else style), marks
    return board("a fingertip's path", tag("g.trail", shapes))


def bar(share: float, text: str, style: str = "c0") -> Html:
    """A number with a bar behind it, which fills `share` of its cell."""
    return tag(f"span.bar.{style}", text, style=f"--share:{min(max(share, 0), 1):.1%}")


def sheet(drawings: Iterable[Content], captions: Sequence[Content]) -> Html:
    """Many small drawings, each with a word under it."""
    pairs = zip(drawings, captions, strict=True)
    return tag("div.sheet", (tag("div", drawing, tag("small", text)) for drawing, text in pairs))


def _spread(values: ArrayLike, limits: tuple[float, float], start: float, end: float) -> Floats:
    share = (np.asarray(values, dtype=np.float64) - limits[0]) / ((limits[1] - limits[0]) or 1.0)
    return start + share * (end - start)


def _ticks(low: float, high: float, least: float = 0.0) -> list[float]:
    """Up to seven round numbers."""
    rough = max((high - low) / 6, least) or 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
