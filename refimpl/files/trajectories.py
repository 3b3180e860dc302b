"""Fingertip paths, from delimited text or `.npy`."""

from pathlib import Path

import numpy as np

from refimpl.arrays import Floats
from refimpl.errors import naming, require
from refimpl.files.atomic import write_atomically
from refimpl.files.npy import encode_array, read_array
from refimpl.files.tables import MAX_ROWS, read_table

TRAJECTORY_SUFFIXES = (".csv", ".tsv", ".txt", ".npy")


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
    require(stored.shape[1:] in ((2,), (3,)), f"expected points × 2 or 3, got {stored.shape}")
    return stored.astype(np.float64)


def _read_text(path: Path | str) -> Floats:
    table = read_table(path, lambda names: {"x", "y"} <= {name.lower() for name in names})
    if table.names:
        return table.numbers([table.column(a) for a in "xyz" if a in map(str.lower, table.names)])
    return table.numbers(range(len(table.rows[0].cells)))
