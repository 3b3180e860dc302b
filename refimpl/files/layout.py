"""Which rows of a file are its header and its data, and which are titles, remarks and counts."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import islice

from refimpl.errors import InputError, require
from refimpl.files.delimited import TITLE_ROWS, Row
from refimpl.files.numerals import is_number

_UNIT = re.compile(r"[(\[]\D*[)\]]|[mcµμn]?[ms]|px|pixels?|sec|in|%")
_MISSING = re.compile(r"(?i)[-+]?(?:nan|inf)|#?n/?a|null|none|\?|-|#\S+[!?]|###+")
_COUNT_WORD = re.compile(r"(?i)\b(?:total|count|rows|points|samples|records)\b")
_TOTAL = re.compile(r"(?i)(?:(?:grand )?totals?|sum|합계):?")


def header_and_body(
    rows: list[Row], is_header: Callable[[list[str]], bool]
) -> tuple[list[str], list[Row]]:
    """The column names, if there are any, and the rows of data, all of one length."""
    require(rows, "is empty")
    usual = _usual_row(rows)
    names, start = _known_header(rows, usual, is_header) or _any_header(rows, usual)
    body = [row for row in rows[start:] if not _is_remark(row, usual)]
    if names and body and _is_units(body[0]):
        del body[0]
    for end in (0, -1):
        if len(body) > 1 and _is_count(body[end], len(body) - 1, usual):
            del body[end]
    require(body, "has no rows of data")
    _refuse_totals(body)
    needed = max((at + 1 for at, name in enumerate(names) if name), default=0)
    width = len(names) or len(usual.cells)
    return names, [_evened(row, needed or width, width) for row in body]


def _usual_row(rows: list[Row]) -> Row:
    """A late row of the commonest shape among those with numbers: what data looks like here."""
    late = [((len(row.cells), row.numbers), row) for row in rows[:-21:-1]]
    shapes = Counter(shape for shape, _ in late)
    return max(late, key=lambda each: (each[0][1] > 0, shapes[each[0]], each[0][1]))[1]


def _known_header(
    rows: list[Row], usual: Row, is_header: Callable[[list[str]], bool]
) -> tuple[list[str], int] | None:
    """The first row with the wanted names, unless it is a title and a later one fits better."""

    def misfit(at: int) -> tuple[bool, bool]:
        row = rows[at]
        return row.filled < max(2, usual.filled - 1), len(row.cells) != len(usual.cells)

    data = (at for at, row in enumerate(rows[:TITLE_ROWS]) if row.numbers >= max(2, usual.numbers))
    end = (
        next(islice(data, 1, None), TITLE_ROWS) + 1
    )  # one such row may be a count, or numbered columns
    found = [at for at, row in enumerate(rows[:end]) if is_header(_names(row, usual))]
    at = min(found, key=misfit, default=None)
    return None if at is None else (_names(rows[at], usual), at + 1)


def _any_header(rows: list[Row], usual: Row) -> tuple[list[str], int]:
    """Data starts at the first row like it. A full row of words just above is a header."""
    start = next((at for at, row in enumerate(rows) if _is_like(row, usual)), 0)
    above = rows[start - 1]
    full = len(above.cells) == len(usual.cells) and above.filled >= max(2, usual.filled - 1)
    is_header = start and full and not above.numbers and not _is_remark(above, usual)
    return (above.cells if is_header else []), start


def _is_like(row: Row, usual: Row) -> bool:
    """Damaged data must pass too, so that it is refused and not skipped as a title."""
    values = sum(is_number(cell) or bool(_MISSING.fullmatch(cell)) for cell in row.cells)
    if len(row.cells) == len(usual.cells) and row.filled > 1:
        return 2 * values >= usual.numbers
    return values == row.filled > 1


def _names(row: Row, usual: Row) -> list[str]:
    """A row as a header, without the `#` that NumPy's `savetxt` puts before one."""
    first, *rest = row.cells
    if first == "#" and len(rest) == len(usual.cells):
        return rest
    return [first.removeprefix("# "), *rest]


def _is_remark(row: Row, usual: Row) -> bool:
    return row.cells[0].startswith("#") and not _is_like(row, usual)


def _is_units(row: Row) -> bool:
    given = [cell for cell in row.cells if cell not in ("", "-")]
    return bool(given) and all(map(_UNIT.fullmatch, given))


def _is_count(row: Row, others: int, usual: Row) -> bool:
    """Whether a row, such as `120`, `120 3` or `Total: 120 rows`, only counts the `others`."""
    text = " ".join(row.cells)
    counts = re.findall(r"\d+", text) == [str(others)]
    set_apart = row.filled < usual.filled or bool(_COUNT_WORD.search(text))
    is_shape = others > 9 and text.strip() == f"{others} {usual.filled}"
    return (counts and set_apart) or is_shape


def _refuse_totals(body: list[Row]) -> None:
    *others, last = body
    first = last.cells[0]
    total = others and _TOTAL.fullmatch(first) and all(row.cells[0] != first for row in others)
    require(not total, f"row {last.line} seems to hold totals, not a sample; remove it")


def _evened(row: Row, needed: int, width: int) -> Row:
    """Only separators may be missing or left over at the end: a lost cell would shift the rest."""
    cells = row.cells
    if len(cells) == width:
        return row
    if len(cells) < needed or any(cells[width:]):
        raise InputError(f"row {row.line} has {len(cells)} cells, where {needed} are expected")
    return Row(row.line, (cells + [""] * width)[:width])
