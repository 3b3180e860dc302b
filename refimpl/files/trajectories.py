"""Fingertip paths, from delimited text or `.npy`."""

import re
from pathlib import Path

import numpy as np

from refimpl.arrays import Floats
from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import write_atomically
from refimpl.files.delimited import MAX_ROWS
from refimpl.files.npy import encode_array, read_array
from refimpl.files.tables import Table, read_table

TRAJECTORY_SUFFIXES = (".csv", ".tsv", ".txt", ".npy")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_AXIS = re.compile(r"(?:pos|position|coord|tip)?(x|y|z|depth)(?:pos|position|coord|mm|px)?")


def read_trajectory(path: Path | str) -> Floats:
    """Points × (x, y, z), in the file's order and unit. A missing z is 0."""
    with naming(path):
        points = _read_npy(path) if _is_npy(path) else _read_text(path)
        require(len(points) >= 2, f"a path needs at least 2 points, and this has {len(points)}")
        return np.pad(points, ((0, 0), (0, 3 - points.shape[1])))


def write_trajectory(path: Path | str, points: Floats) -> None:
    """Write `.npy`, or else CSV under the header `x,y,z`. Either reads back exactly."""
    if _is_npy(path):
        write_atomically(path, encode_array(points))
    else:
        rows = (f"{x!r},{y!r},{z!r}\n" for x, y, z in points.tolist())
        write_atomically(path, "x,y,z\n" + "".join(rows))


def _is_npy(path: Path | str) -> bool:
    return Path(path).suffix.lower() == ".npy"


def _read_npy(path: Path | str) -> Floats:
    stored = read_array(path, 3 * MAX_ROWS)
    require(
        stored.shape[1:] in ((2,), (3,)) and len(stored) <= MAX_ROWS,
        f"expected up to {MAX_ROWS:,} rows of x, y or x, y, z, got an array of {stored.shape}",
    )
    finite = np.isfinite(stored).all(axis=1)
    if not finite.all():
        raise InputError(f"point {finite.argmin() + 1} holds NaN or infinity")
    return stored.astype(np.float64)


def _read_text(path: Path | str) -> Floats:
    table = read_table(path, lambda names: {"x", "y"} <= set(map(_axis, names)))
    return table.numbers(_named_axes(table)) if table.names else _unnamed_axes(table)


def _axis(name: str) -> str | None:
    """The axis that a name such as `X`, `tip_x`, `posX` or `x (mm)` speaks of."""
    found = [match[1] for word in _WORD.findall(name) if (match := _AXIS.fullmatch(word.lower()))]
    return found[0] if found else None


def _named_axes(table: Table) -> list[int]:
    x, y, z, depth = (_column(table, axis) for axis in ("x", "y", "z", "depth"))
    header = ", ".join(table.names)[:80]
    require(x and y, f"its header must name columns x and y, and is {header!r}")
    for rivals in (x, y, z or depth):
        names = " and ".join(repr(table.names[column]) for column in rivals[:2])
        require(len(rivals) < 2, f"{names} name the same axis; call the right columns x, y and z")
    return x + y + [column for column in z or depth if not table.is_blank(column)]


def _column(table: Table, axis: str) -> list[int]:
    """The columns that speak of `axis`; a plain `x` outranks `tilt_x`."""
    found = [column for column, name in enumerate(table.names) if _axis(name) == axis]
    bare = [at for at in found if re.fullmatch(rf"(?i){axis} *(?:[(\[].*)?", table.names[at])]
    return bare or found


def _unnamed_axes(table: Table) -> Floats:
    advice = "add a header row that names x, y and z"
    columns = [at for at in range(len(table.rows[0].cells)) if not table.is_blank(at)]
    require(len(columns) in (2, 3), f"has {len(columns)} columns and no header; {advice}")
    points = table.numbers(columns)
    if table.rows[0].cells == ["0", "1", "2"][: len(columns)]:
        whole = np.array_equal(points, np.rint(points))
        require(not whole, f"its first row may be a point or pandas's column numbers; {advice}")
        points = points[1:]
    clocks = len(columns) == 3 and (_is_clock(points[:, 0]) or _is_clock(points[:, 2]))
    require(not clocks, f"a column rises so evenly that it may be time or a row number; {advice}")
    return points


def _is_clock(values: Floats) -> bool:
    """Whether values rise, four steps in five within half of the usual step. A hand's do not."""
    steps = np.diff(values)
    if len(steps) < 8 or steps.min() <= 0:
        return False
    return bool(np.mean(np.abs(steps - np.median(steps)) <= np.median(steps) / 2) >= 0.8)
