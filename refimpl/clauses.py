"""The one parser of the spec: its documents, their clauses, listings and worked examples."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from refimpl.resources import SPEC

_CLAUSE = re.compile(
    r"^\*\*(?P<name>[A-Z]+-\d+)\*\* \((?P<mark>paper|chosen|erratum|extension)"
    r"(?:: (?P<source>[^)]+))?\)\s\*(?P<title>[^*]+)\*\s(?P<text>.*?)(?=^\*\*[A-Z]+-\d|^#|\Z)",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Clause:
    """One numbered rule. `source` is its place in the paper, if it has one; `text` is Markdown."""

    name: str
    mark: str
    source: str
    title: str
    text: str
    document: str


@dataclass(frozen=True)
class Document:
    """One file of the spec, named like `04-contour`."""

    name: str
    title: str
    clauses: tuple[Clause, ...]
    listing: str
    example: str


@cache
def documents() -> dict[str, Document]:
    """Every document by name, in reading order."""
    return {path.stem: _read(path) for path in sorted(SPEC.glob("[0-9][0-9]-*.md"))}


@cache
def clauses() -> dict[str, Clause]:
    """Every clause by name, in reading order."""
    return {each.name: each for document in documents().values() for each in document.clauses}


def listing_source() -> str:
    """All the listings as one program, since a later one may call an earlier one."""
    return "\n".join(document.listing for document in documents().values())


def run_listing(source: str) -> SimpleNamespace:
    """The functions that `source` defines: `listing_source()`, or an edited copy of it."""
    names: dict[str, Any] = {}
    exec(compile(source, "<spec listings>", "exec"), names)
    return SimpleNamespace(**names)


def _read(path: Path) -> Document:
    text = path.read_text(encoding="utf-8")
    return Document(
        name=path.stem,
        title=text.partition("\n")[0].removeprefix("# "),
        clauses=tuple(_clause(match, path.stem) for match in _CLAUSE.finditer(text)),
        listing=_fenced(text, "python"),
        example=_fenced(text, "pycon"),
    )


def _clause(match: re.Match[str], document: str) -> Clause:
    source, title = (" ".join((match[part] or "").split()) for part in ("source", "title"))
    return Clause(match["name"], match["mark"], source, title, match["text"].strip(), document)


def _fenced(text: str, language: str) -> str:
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
