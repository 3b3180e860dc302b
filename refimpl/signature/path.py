"""What counts as a fingertip path, and its resampling to a fixed length (spec/17-path.md)."""

import numpy as np
from numpy.typing import ArrayLike

from refimpl.arrays import Floats
from refimpl.errors import InputError, require
from refimpl.imaging.resample import aligned_ends, interpolate

LARGEST = 1e50


def as_path(points: ArrayLike) -> Floats:
    """Rows of (x, y, z). A missing z is 0, and what is no path is refused (PATH-1, PATH-4)."""
    path = as_rows(points)
    require_usable(path.T)
    return path


def as_rows(points: ArrayLike) -> Floats:
    """The part of `as_path` that looks only at the shape."""
    try:
        path = np.asarray(points, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("a path must be rows of numbers") from error
    if path.ndim != 2 or len(path) < 2 or path.shape[1] not in (2, 3):
        raise InputError(f"a path needs 2 or more rows of x, y or x, y, z, not shape {path.shape}")
    return path if path.shape[1] == 3 else np.column_stack([path, np.zeros(len(path))])


def require_usable(axes: Floats) -> None:
    """Refuse a path, given as its three axes, that has no size or no finite one (PATH-4)."""
    require(np.abs(axes).max() <= LARGEST, "the path has a value that is not finite, or past 1e50")
    moves = np.abs(axes - axes[..., :1]).max(axis=(-2, -1)) >= 1 / LARGEST
    require(moves.all(), "the fingertip does not move")


def resample(path: Floats, points: int = 50) -> Floats:
    """`points` even steps in time, for a path or a stack of equally long ones (PATH-2, PATH-3)."""
    return interpolate(path, aligned_ends(path.shape[-2], points), axis=-2)
