"""A table with a header, as named features and targets."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from refimpl.arrays import Floats
from refimpl.errors import naming, require
from refimpl.files.numerals import is_number
from refimpl.files.tables import Table, plain_name, read_table

_ROW_LABELS = ("", "#", "Unnamed: 0")


@dataclass(frozen=True)
class Examples:
    """Rows × `inputs`, each target as labels or quantities, and each row's number in the file."""

    inputs: tuple[str, ...]
    rows: Floats
    targets: dict[str, list[str] | Floats]
    lines: list[int]


def read_for_training(
    path: Path | str, targets: Sequence[str], classes: bool = False, ignore: Collection[str] = ()
) -> Examples:
    """Every other column is a feature. Targets of numbers are quantities, unless `classes`."""
    with naming(path):
        table = _read(path, targets)
        wanted = [table.column(name) for name in targets]
        inputs = _other_columns(table, {*wanted, *map(table.column, ignore)})
        kinds = {table.names[at]: classes or _is_text(table, at) for at in wanted}
        return _examples(table, [table.names[at] for at in inputs], kinds)


def read_examples(
    path: Path | str, inputs: Sequence[str], targets: Mapping[str, bool] | None = None
) -> Examples:
    """The columns that a model names, wherever they stand. `targets` says which are classes."""
    with naming(path):
        return _examples(_read(path, inputs), inputs, targets or {})


def _read(path: Path | str, names: Sequence[str]) -> Table:
    wanted = set(map(plain_name, names))
    return read_table(path, lambda row: 2 * len(wanted & set(map(plain_name, row))) > len(wanted))


def _other_columns(table: Table, taken: set[int]) -> list[int]:
    """Unnamed columns on the left hold row numbers, which would leak the order of the rows."""
    first = next((at for at, name in enumerate(table.names) if name not in _ROW_LABELS), 0)
    columns = [at for at in range(first, len(table.names)) if at not in taken]
    for at in columns:
        require(table.names[at] or table.is_blank(at), f"column {at + 1} has values but no name")
    named = [at for at in columns if table.names[at]]
    require(named, "has no column of features")
    for at in named:
        if not any(is_number(row.cells[at]) for row in table.rows) and not table.is_blank(at):
            advice = "code the column as numbers, or leave it out with --ignore"
            raise table.fault(0, at, f"{table.rows[0].cells[at][:40]!r} is not a number; {advice}")
    return named


def _is_text(table: Table, column: int) -> bool:
    """A slip among numbers must not turn them into classes."""
    cells = table.texts(column)
    numeric = [is_number(cell) or is_number(cell.strip("%$€£₩ ")) for cell in cells]
    if 2 * sum(numeric) <= len(cells):
        return True
    if not all(numeric):
        index = numeric.index(False)
        cause = f"{cells[index][:40]!r} is not a number like the rest; for labels, give --classes"
        raise table.fault(index, column, cause)
    return False


def _examples(table: Table, inputs: Sequence[str], targets: Mapping[str, bool]) -> Examples:
    places = [table.column(name) for name in inputs]
    require(
        len(set(places)) == len(places), "has one column where the model needs two of like name"
    )
    values = {
        name: _target(table, table.column(name), is_class) for name, is_class in targets.items()
    }
    return Examples(tuple(inputs), table.numbers(places), values, [row.line for row in table.rows])


def _target(table: Table, column: int, is_class: bool) -> list[str] | Floats:
    if not is_class:
        return table.numbers([column])[:, 0]
    # pandas and spreadsheets write the label 1 as 1.0, and may do so in only one of two files.
    return [re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell) for cell in table.texts(column)]
