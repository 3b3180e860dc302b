"""The one reader of tables: columns by name, cells as text or as numbers."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from refimpl.arrays import Floats
from refimpl.errors import InputError, require
from refimpl.files.delimited import Row, read_rows
from refimpl.files.folders import composed
from refimpl.files.layout import header_and_body
from refimpl.files.numerals import decimal_mark, is_number, number, reads_two_ways


@dataclass(frozen=True)
class Table:
    """Rows of equal length. `names` is empty if the file has no header."""

    names: tuple[str, ...]
    rows: list[Row]
    separator: str

    def column(self, name: str) -> int:
        """The place of the one column called `name`; failing that, of one spelt nearly so."""
        require(self.names, f"has no header row that names a column {name!r}")
        found = self._places.get(plain_name(name), [])
        found = [place for place in found if self.names[place] == name] or found
        if len(found) != 1:
            listed = ", ".join(map(repr, self.names[:12])) + ", ..." * (len(self.names) > 12)
            count = f"{len(found)} columns" if found else "no column"
            raise InputError(f"has {count} called {name!r}; its columns are {listed}")
        return found[0]

    def is_blank(self, column: int) -> bool:
        """Whether every cell of a column is empty."""
        return not any(row.cells[column] for row in self.rows)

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
        """An error that names a cell, counting rows from the top of the file as an editor does."""
        name = (self.names and self.names[column]) or column + 1
        return InputError(f"row {self.rows[index].line}, column {name!r}: {cause}")

    def _numbers(self, column: int) -> Floats:
        cells = self.texts(column)
        text = "".join(cells)
        if (self._mark == "." or "." not in text) and "_" not in text:  # Python reads 1_0 as 10
            with suppress(ValueError):
                values = np.array(cells, np.float64)
                if np.isfinite(values).all():
                    return values
        fractions = self._mark is not None and self._mark in text
        return np.array([self._number(index, column, fractions) for index in range(len(cells))])

    def _number(self, index: int, column: int, among_fractions: bool) -> float:
        cell = self.rows[index].cells[column]
        value = number(cell, self._mark or ".")
        doubtful = self._mark is None or (among_fractions and self._mark not in cell)
        if value is None and is_number(cell):
            cause = "has another decimal mark than the rest of the file"
        elif value is None or not math.isfinite(value):
            cause = "is not a finite number"
        elif doubtful and reads_two_ways(cell):
            cause = "may have a decimal or a thousands mark; use decimal points and no grouping"
        else:
            return value
        raise self.fault(index, column, f"{cell[:40]!r} {cause}")

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            places.setdefault(plain_name(name), []).append(place)
        return places

    @cached_property
    def _mark(self) -> str | None:
        if self.separator != ";" and not any("," in "".join(row.cells) for row in self.rows):
            return "."
        return decimal_mark([cell for row in self.rows for cell in row.cells], self.separator)


def read_table(path: Path | str, is_header: Callable[[list[str]], bool]) -> Table:
    """The table in a UTF-8 file. `is_header` tells the header from titles by the names in it.

    Call this, and the table's methods, inside `naming(path)`.
    """
    rows, separator = read_rows(path)
    names, body = header_and_body(rows, is_header)
    return Table(tuple(names), body, separator)


def plain_name(name: str) -> str:
    """A column's name without what retyping changes: case, spacing and Unicode form."""
    return " ".join(composed(name).casefold().replace("_", " ").split())
