"""The form of a lesson: for each stage its pictures, formulas, clauses and the code that ran."""

import inspect
import keyword
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from refimpl.clauses import Clause, clauses
from refimpl.report.page import Content, Html, details, figure, join, page, table, tag

_MARKS = {
    "paper": "the paper says so",
    "chosen": "the paper is silent, and this is our reading",
    "erratum": "the paper cannot be right",
    "extension": "our addition",
}
_MARKDOWN = re.compile(r"`(?P<code>[^`]+)`|\*+(?P<em>\w[^*]*)\*+|\[(?P<span>[^]]+)\]\([^)]+\)")
_PYTHON = re.compile(
    rf'(?P<i>""".*?"""|#[^\n]*)|(?P<span>"[^"\n]*")|\b(?P<b>{"|".join(keyword.kwlist)})\b',
    re.DOTALL,
)


@dataclass(frozen=True)
class Stage:
    """One step of a method. `clauses` holds their names, between spaces."""

    title: str
    idea: str
    drawings: Content
    formulas: Sequence[str]
    clauses: str
    functions: Sequence[Callable[..., Any]]


@dataclass(frozen=True)
class Lesson:
    """Stages in order. `name` is one word, and `opening` stands before the first."""

    name: str
    title: str
    opening: Content
    stages: Sequence[Stage]


def lesson_page(title: str, *lessons: Lesson) -> str:
    """The lessons, under a list of their stages and a key to the clauses' marks."""
    key = (tag("span", _mark(mark), f" {meaning}") for mark, meaning in _MARKS.items())
    contents = tag("nav", map(_contents, lessons))
    return page(title, contents, tag("p.key.note", key), map(_lesson, lessons))


def overview(steps: dict[str, Content], outcome: Html) -> Html:
    """A whole pipeline at a glance: a small drawing of each named step, and the outcome."""
    figures = (figure(drawing, name) for name, drawing in steps.items())
    return tag("div.overview", tag("div.row.many", figures), outcome)


def formulas(lines: Sequence[Content]) -> Html:
    """Lines of arithmetic."""
    return tag("div.formula", (tag("p", each) for each in lines))


def inline(markdown: str) -> Html:
    """A line of the spec's Markdown: code, emphasis, and links as their text."""
    return _tagged(markdown, _MARKDOWN)


def number(value: float) -> str:
    """Four significant digits, with a real minus sign."""
    return f"{value + 0.0:.{5 if 1e4 <= abs(value) < 1e5 else 4}g}".replace("-", "−")


def term(value: float) -> str:
    """A number inside a formula, in brackets if it is negative."""
    return f"({number(value)})" if value < 0 else number(value)


def _contents(lesson: Lesson) -> Html:
    links = (
        tag("a", f"{n}. {stage.title}", href=f"#{lesson.name}-{n}")
        for n, stage in enumerate(lesson.stages, 1)
    )
    return tag("div", tag("b", lesson.name), links)


def _lesson(lesson: Lesson) -> Html:
    stages = (_stage(lesson.name, n, stage) for n, stage in enumerate(lesson.stages, 1))
    return tag("article", tag("header", tag("h2", lesson.title), lesson.opening), stages)


def _stage(lesson: str, n: int, stage: Stage) -> Html:
    return tag(
        "section",
        tag("h2", tag("span", f"{lesson} {n}"), " ", stage.title),
        tag("p", stage.idea),
        stage.drawings,
        formulas(stage.formulas) if stage.formulas else None,
        tag("div.clauses", (_clause(clauses()[name]) for name in stage.clauses.split())),
        (_source(function, shown=place == 0) for place, function in enumerate(stage.functions)),
        id=f"{lesson}-{n}",
    )


def _mark(mark: str) -> Html:
    return tag(f"span.mark.{mark}", mark)


def _clause(clause: Clause) -> Html:
    place = ", ".join(filter(None, [f"spec/{clause.document}.md", clause.source]))
    summary = [_mark(clause.mark), " ", tag("b", clause.name), " ", inline(clause.title)]
    return details(summary, map(_block, clause.text.split("\n\n")), tag("p.note", place))


def _block(markdown: str) -> Html:
    if not markdown.startswith("|"):
        return tag("p", inline(markdown))
    header, _, *rows = ([*map(inline, row.split("|")[1:-1])] for row in markdown.splitlines())
    return table(header, rows)


def _source(function: Callable[..., Any], shown: bool) -> Html:
    code = _tagged(textwrap.dedent(inspect.getsource(function)), _PYTHON)
    name = tag("code", f"{function.__module__}.", tag("b", function.__qualname__))
    return tag("div.source", details(name, tag("pre", code, tabindex=0), shown=shown))


def _tagged(text: str, pattern: re.Pattern[str]) -> Html:
    """The text, with each match inside the element that its group is named after."""
    parts: list[Content] = []
    done = 0
    for match in pattern.finditer(text):
        element = str(match.lastgroup)
        parts += [text[done : match.start()], tag(element, match[element])]
        done = match.end()
    return join(parts, text[done:])
