"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

_SPACES = " '’\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_GROUP_MARK = {".": ",", ",": "."}
_FORM = {
    mark: re.compile(
        rf"[-+−]?(?:(?:[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?"
    )
    for mark, group in _GROUP_MARK.items()
}
_TO_PLAIN = {
    mark: str.maketrans(f"{mark}−", ".-", group + _SPACES) for mark, group in _GROUP_MARK.items()
}


def number(cell: str, mark: str) -> float | None:
    """The value of `cell` if `mark` is the decimal mark, or None if it is then no number."""
    return float(cell.translate(_TO_PLAIN[mark])) if _FORM[mark].fullmatch(cell) else None


def is_number(cell: str) -> bool:
    """Whether `cell` is a number under either decimal mark."""
    return bool(_FORM["."].fullmatch(cell) or _FORM[","].fullmatch(cell))


def reads_two_ways(cell: str) -> bool:
    """Whether `cell` is like 1,234: a little over one, or over a thousand."""
    point, comma = number(cell, "."), number(cell, ",")
    return point is not None and comma is not None and point != comma


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that the cells prove, else the separator's usual one; None if in doubt."""
    numbers = [cell for cell in cells if is_number(cell)]
    points, commas = (sum(bool(_FORM[mark].fullmatch(cell)) for cell in numbers) for mark in ".,")
    if points != commas:
        return "." if points > commas else ","
    usual = "," if separator == ";" else "."
    other = _GROUP_MARK[usual]
    marked = [other in cell for cell in numbers]
    if not any(marked):
        return usual
    return other if all(marked) and other != separator else None
