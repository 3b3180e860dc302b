"""The one reader of delimited text: its separator, its header, its rows and their numbers."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from refimpl.arrays import Floats
from refimpl.errors import InputError, require
from refimpl.files.folders import composed
from refimpl.files.numerals import decimal_mark, is_number, number, reads_two_ways

MAX_TABLE_BYTES = 2**28
MAX_ROWS = 1_000_000
_TOP = 100  # rows searched for the header, and sampled for the separator and the width
_COUNT = re.compile(
    r"(?i)(?:total|count|n|rows|points|samples|records)\b[a-z ]*[:= ]+\d+[a-z ]*"
    r"|\(?\d+ (?:rows|points|samples|records)\b[a-z ]*\)?"
)


class Row(NamedTuple):
    """Cells without their outer spaces, and the number of their line in the file."""

    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Rows of equal length. `names` is empty if there is no header; `above` is what came first."""

    names: tuple[str, ...]
    rows: list[Row]
    above: list[Row]
    separator: str

    def column(self, name: str) -> int:
        """The place of the one column called `name`, whatever its case."""
        found = [at for at, each in enumerate(self.names) if each == name]
        found = found or [at for at, each in enumerate(self.names) if same_name(each, name)]
        require(found, f"has no column {name!r}; its columns are {_listed(self.names)}")
        require(len(found) == 1, f"has {len(found)} columns called {name!r}")
        return found[0]

    def texts(self, column: int) -> list[str]:
        """A column's cells, none of them empty."""
        cells = [row.cells[column] for row in self.rows]
        if not all(cells):
            raise self.fault(cells.index(""), column, "the cell is empty")
        return cells

    def numbers(self, columns: Sequence[int]) -> Floats:
        """Rows × `columns` finite numbers."""
        return np.column_stack([self._numbers(column) for column in columns])

    def fault(self, index: int, column: int, cause: str) -> InputError:
        """An error that names a cell by its row in the file, as an editor or spreadsheet counts."""
        name = repr(self.names[column]) if self.names else column + 1
        return InputError(f"row {self.rows[index].line}, column {name}: {cause}")

    def _numbers(self, column: int) -> Floats:
        cells = self.texts(column)
        with suppress(ValueError):
            values = np.array(cells, np.float64)
            plain = np.isfinite(values).all() and "_" not in "".join(cells)
            if plain and not (self._has_commas and self._mark == ","):
                return values
        fractions = self._mark is not None and any(self._mark in cell for cell in cells)
        return np.array([self._number(at, column, fractions) for at in range(len(cells))])

    def _number(self, index: int, column: int, among_fractions: bool) -> float:
        cell = self.rows[index].cells[column]
        value = number(cell, self._mark or ".")
        doubtful = self._mark is None or (among_fractions and self._mark not in cell)
        if value is None and is_number(cell):
            cause = f"has another decimal mark than the rest of the file, which uses {self._mark!r}"
        elif value is None or not math.isfinite(value):
            cause = "is not a finite number"
        elif doubtful and reads_two_ways(cell):
            cause = "may hold a decimal mark or a thousands mark; save without thousands marks"
        else:
            return value
        raise self.fault(index, column, f"{cell[:40]!r} {cause}")

    @cached_property
    def _has_commas(self) -> bool:
        return any("," in "".join(row.cells) for row in self.rows)

    @cached_property
    def _mark(self) -> str | None:
        """The file's decimal mark: what its numbers prove, else what its form implies."""
        cells = [cell for row in self.rows for cell in row.cells if is_number(cell)]
        commas = ["," in cell for cell in cells]
        if not any(commas):
            return "."
        return decimal_mark(cells) or ("," if self.separator == ";" or all(commas) else None)


def read_table(path: Path | str, is_header: Callable[[list[str]], bool]) -> Table:
    """The table in a UTF-8 file, below the row that `is_header` knows by its names, if any.

    Call it, and the table's methods, inside `naming(path)`.
    """
    text = _read_text(Path(path))
    separator = _separator(text)
    rows = _split(text, separator)
    require(rows, "is empty")
    width = Counter(len(row.cells) for row in rows[-_TOP:][::-1]).most_common(1)[0][0]
    headers = [at for at, row in enumerate(rows[:_TOP]) if is_header(_names(row))]
    if headers:
        at = min(headers, key=lambda at: abs(_filled(rows[at]) - width))
        names, above, body = _names(rows[at]), rows[:at], rows[at + 1 :]
    else:
        at = _first_data_row(rows)
        names, above, body = [], rows[:at], rows[at:]
    body = [row for row in body if not _is_remark(row)]
    require(body, "has no rows of data")
    require(len(body) <= MAX_ROWS, f"has more than {MAX_ROWS:,} rows")
    return Table(tuple(names), _evened(body, len(names)), above, separator)


def same_name(first: str, second: str) -> bool:
    """Whether two column names differ at most in case, spacing and Unicode form."""
    return composed(first).casefold().split() == composed(second).casefold().split()


def _read_text(path: Path) -> str:
    require(path.stat().st_size <= MAX_TABLE_BYTES, f"is larger than {MAX_TABLE_BYTES:,} bytes")
    advice = "is not UTF-8 text; save it as CSV UTF-8"
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(advice) from error
    require("\0" not in text, advice)
    require(text.count("\n") <= 2 * MAX_ROWS + _TOP, f"has more than {MAX_ROWS:,} rows")
    return composed(text)


def _separator(text: str) -> str:
    """Of the marks that split half of the last rows, the one that leaves the most numbers."""
    tail = "\n".join(text.rstrip().rsplit("\n", 20)[-20:])
    splits = {mark: _split(tail, mark, strict=False) for mark in "\t;," if mark in tail}
    numbers = {
        mark: sum(is_number(cell) for row in rows for cell in row.cells)
        for mark, rows in splits.items()
        if 2 * sum(len(row.cells) > 1 for row in rows) >= len(rows)
    }
    best = max(numbers, key=numbers.__getitem__, default=" ")
    if best == "," and re.search(r"(?m)^(?: *[-+]?\d++(?:,\d+)?(?: +|$)){2,}$", tail):
        return " "  # 1,5 2,5 3,5
    return best


def _split(text: str, separator: str, strict: bool = True) -> list[Row]:
    """The rows that hold anything."""
    if separator == " ":
        text = re.sub(r"(?m)^ +|(?<! ) +$", "", text.replace("\t", " "))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, list(map(str.strip, cells))) for cells in reader]
    except csv.Error as error:
        raise InputError(f"row {reader.line_num}: {error}") from error
    return [row for row in rows if any(row.cells)]


def _names(row: Row) -> list[str]:
    """A row as a header, without the `#` that NumPy's `savetxt` puts before one."""
    first, *rest = row.cells
    return [first.removeprefix("#").strip(), *rest]


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _first_data_row(rows: list[Row]) -> int:
    for at, row in enumerate(rows[:_TOP]):
        if sum(map(is_number, row.cells)) >= 2:
            return at
    return 0


def _is_remark(row: Row) -> bool:
    """A comment, or a count such as `120 rows`."""
    first = row.cells[0]
    if first[:2] in ("#", "# "):
        return True
    return (len(row.cells) < 5 or not row.cells[-1]) and bool(
        _COUNT.fullmatch(" ".join(row.cells).strip())
    )


def _evened(rows: list[Row], named: int) -> list[Row]:
    width = named or Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if len(row.cells) != width:
            fits = len(row.cells) > width and not any(row.cells[width:])
            require(fits, f"row {row.line} has {len(row.cells)} cells where {width} are expected")
            del row.cells[width:]
    return rows


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")
