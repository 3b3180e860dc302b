"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

_SPACES = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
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


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that more of `cells` can only be read with, or None if they do not tell."""
    lead = sum(bool(_FORM["."].fullmatch(c)) - bool(_FORM[","].fullmatch(c)) for c in cells)
    return None if lead == 0 else "." if lead > 0 else ","
