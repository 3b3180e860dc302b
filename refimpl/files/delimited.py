"""A text file as rows of cells, with the separator that its own numbers point to."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from refimpl.errors import InputError, require
from refimpl.files.folders import composed
from refimpl.files.numerals import is_number

MAX_TEXT_BYTES = 2**27
MAX_ROWS = 1_000_000
_MARKS = "\t;,"
_SAMPLE = 20
_SPACED_NUMBERS = re.compile(r"(?:[-+]?\d++(?:,\d++)?(?: ++|$)){2,}")
TITLE_ROWS = 100


class Row(NamedTuple):
    """Cells without their outer spaces, and the number of their line in the file."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def numbers(self) -> int:
        return sum(map(is_number, self.cells))


def read_rows(path: Path | str) -> tuple[list[Row], str]:
    """The rows that hold anything, and their separator: tab, semicolon, comma or space."""
    lines = _read_text(Path(path)).split("\n")
    separator = _separator(lines)
    rows = _split(lines, separator)
    if len(rows) < len(lines):  # a quote spans lines: if it is a stray one, it swallows rows
        _split(lines, separator, strict=True)
    return [row for row in rows if any(row.cells)], separator


def _read_text(path: Path) -> str:
    require(path.stat().st_size <= MAX_TEXT_BYTES, f"is larger than {MAX_TEXT_BYTES:,} bytes")
    advice = "is not UTF-8 text; save it as CSV UTF-8"
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(advice) from error
    require("\0" not in text, advice)
    rows = text.count("\n") - text.count("\n\n")
    require(rows <= MAX_ROWS + TITLE_ROWS, f"has more than {MAX_ROWS:,} rows")
    return composed(text).replace("\N{NO-BREAK SPACE}", " ")


def _separator(lines: list[str]) -> str:
    """The one that cuts the most numbers out of the last lines; the earlier wins a tie."""
    tail = [line for line in lines if line.strip(f'{_MARKS} "')][-_SAMPLE:]
    cut = {mark: _cut_by(mark, tail) for mark in f"{_MARKS} "}
    numbers = {mark: sum(row.numbers for row in rows) for mark, rows in cut.items()}
    if any(numbers.values()):
        return max(numbers, key=numbers.__getitem__)
    return max(_MARKS[::-1], key=lambda mark: len(cut[mark]))


def _cut_by(mark: str, lines: list[str]) -> list[Row]:
    """Spaces also occur inside cells, so they count only where no other separator is left."""
    if mark == " ":
        lines = [line for line in lines if not any(map(_has_mark, line.strip().split(" ")))]
    if mark == ",":  # "1,5 600,0" is not 1, "5 600" and 0
        lines = [line for line in lines if not _SPACED_NUMBERS.fullmatch(line.strip())]
    # Each line is cut alone and in part: a sample may begin inside a quote, or be very wide.
    rows = (_split([line[:2000]], mark)[0] for line in lines if mark in line)
    return [row for row in rows if len(row.cells) > 1]


def _has_mark(cell: str) -> bool:
    return any(mark in cell for mark in _MARKS) and not is_number(cell)


def _split(lines: list[str], separator: str, strict: bool = False) -> list[Row]:
    if separator == " ":
        lines = [line.strip().replace("\t", " ") for line in lines]
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict)
    rows: list[Row] = []
    start = 1
    try:
        for cells in reader:
            rows.append(Row(start, list(map(str.strip, cells))))
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"row {start}: a quote is not closed, or a cell is too long") from error
    return rows
