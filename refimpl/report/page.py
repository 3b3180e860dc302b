"""HTML in which every plain string is text. Only `tag` and `join` make markup."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import TypeAlias

from refimpl import __version__

_VOID = {"br", "input", "link", "meta"}


@dataclass(frozen=True)
class Html:
    """Finished markup, which is not escaped again."""

    markup: str


class Varying:
    """An attribute, or an element's whole text, with a value for each position of a `viewer`."""

    def __init__(self, values: Iterable[object]) -> None:
        self.values = list(map(str, values))


Content: TypeAlias = object  # Html, anything to show as text, None, or any nesting of these


def join(*parts: Content) -> Html:
    """The parts one after another: text is escaped, lists are flattened and None is left out."""
    return Html("".join(map(_markup, parts)))


def tag(name: str, /, *children: Content, **attributes: object) -> Html:
    """`tag("p.note", "text", aria_label="...")`: classes follow the name, and `_` becomes `-`."""
    name, *classes = name.split(".")
    named = {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items()}
    opening = [name, _attribute("class", " ".join(classes) or None)]
    opening += [_attribute(key, value) for key, value in named.items()]
    opening += [_each("text", child) for child in children if isinstance(child, Varying)]
    inside = join(child.values[0] if isinstance(child, Varying) else child for child in children)
    return Html(f"<{''.join(opening)}>" + ("" if name in _VOID else f"{inside.markup}</{name}>"))


def table(header: Sequence[Content], rows: Iterable[Sequence[Content]]) -> Html:
    """A table that scrolls sideways, by keyboard too, on a screen too narrow for it."""
    head = tag("thead", tag("tr", (tag("th", cell, scope="col") for cell in header)))
    body = tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows))
    return tag("div.scroll", tag("table", head if header else None, body), tabindex=0)


def section(title: str, *content: Content) -> Html:
    """A titled part of a page."""
    return tag("section", tag("h2", title), content)


def figure(drawing: Content, *caption: Content) -> Html:
    """A drawing and what to see in it."""
    return tag("figure", drawing, tag("figcaption", caption))


def row(*figures: Content) -> Html:
    """Figures side by side, or under each other on a phone."""
    return tag("div.row", figures)


def details(summary: Content, *content: Content, shown: bool = False) -> Html:
    """Content that folds away under its summary."""
    return tag("details", tag("summary", summary), content, open=shown)


def verdict(good: bool, *words: Content) -> Html:
    """An outcome, in green or red."""
    return tag("p.verdict.good" if good else "p.verdict.bad", words)


def viewer(sliders: dict[str, int], *content: Content, start: float = 0.0) -> Html:
    """Named sliders, each with so many positions, that choose among the `Varying` values inside.

    With two sliders the values run in reading order, and pointing at a `.surface` moves both.
    """
    controls = (
        tag("label", name, tag("input", type="range", max=count - 1, value=int(start * count)))
        for name, count in sliders.items()
    )
    return tag("div.viewer", tag("div.controls", controls), content)


def slides(name: str, contents: Sequence[Content], start: float = 0.0) -> Html:
    """A slider that shows one of the contents at a time."""
    places = range(len(contents))
    each = (
        tag("div", content, class_=Varying("shown" if n == own else "unseen" for n in places))
        for own, content in enumerate(contents)
    )
    return viewer({name: len(contents)}, tag("div.slides", each), start=start)


def page(title: str, *body: Content) -> str:
    """A whole document. Its policy forbids every request, and every script but its own."""
    style, script = (
        (files("refimpl.report") / name).read_text("utf-8") for name in ("style.css", "viewer.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = f"img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=f"default-src 'none'; {allowed}"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        tag("style", Html(style)),
    ]
    main = tag("main", tag("h1", title), body, tag("footer", f"Made by refimpl {__version__}"))
    whole = tag(
        "html", tag("head", head), tag("body", main, tag("script", Html(script))), lang="en"
    )
    # A file name that is not UTF-8 reaches Python as lone surrogates, which cannot be written.
    return f"<!doctype html>\n{whole.markup}\n".encode(errors="replace").decode()


def _markup(part: Content) -> str:
    if isinstance(part, Html):
        return part.markup
    if isinstance(part, Iterable) and not isinstance(part, str):
        return "".join(map(_markup, part))
    return "" if part is None else escape(str(part), quote=False)


def _attribute(name: str, value: object) -> str:
    if isinstance(value, Varying):
        return _attribute(name, value.values[0]) + _each(name, value)
    if value is None or isinstance(value, bool):
        return f" {name}" if value else ""
    return f' {name}="{escape(str(value))}"'


def _each(name: str, varying: Varying) -> str:
    return _attribute(f"data-each-{name}", "|".join(varying.values))
