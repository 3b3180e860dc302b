"""Depth frames in millimetres, with 0 for "no reading"."""

import math
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import write_atomically
from refimpl.files.folders import sample_files
from refimpl.files.images import opened_image, write_image
from refimpl.files.npy import encode_array, read_array
from refimpl.signature.hand import is_frame

DEPTH_SUFFIXES = (".png", ".pgm", ".npy", ".tif", ".tiff")
POLARITIES = ("near-dark", "near-bright")
MAX_DEPTH_PIXELS = 20_000_000

_GAP = rb"(?:\s|#[^\r\n]*+)++"
_PGM_HEADER = re.compile(rb"P([25])" + 3 * (_GAP + rb"(\d{1,9})") + rb"\s")
_NEAREST_PLAUSIBLE_MM = 50


def read_depth(
    path: Path | str, unit: float | None = None, polarity: str | None = None
) -> NDArray[Any]:
    """Height × width distances: 16-bit millimetres as they are stored, anything else as float64.

    `unit` is the millimetres in one stored step, 1 unless given. An 8-bit frame must have it, and
    a `polarity` too: "near-dark" if gray grows with distance, "near-bright" if it falls.
    """
    require(unit is None or 0 < unit < math.inf, "the depth unit must be a positive number")
    require(polarity in (None, *POLARITIES), f"the polarity must be {' or '.join(POLARITIES)}")
    reader = {".npy": _read_npy, ".pgm": _read_pgm}.get(Path(path).suffix.lower(), _read_picture)
    with naming(path):
        return _millimetres(_one_channel(reader(path)), unit, polarity)


def write_depth(path: Path | str, depth: NDArray[Any]) -> None:
    """Write whole millimetres in 16 bits, as PNG, PGM, TIFF or `.npy`."""
    require(depth.min() >= 0 and depth.max() <= 65535, f"{path}: depth must be 0 to 65,535 mm")
    stored, suffix = np.rint(depth).astype(np.uint16), Path(path).suffix.lower()
    if suffix == ".npy":
        write_atomically(path, encode_array(stored))
    else:
        write_image(path, stored.astype(np.int32) if suffix == ".pgm" else stored)


def holds_frame(path: Path | str) -> bool:
    """Whether a file is to be read as depth, and not as a path."""
    suffix = Path(path).suffix.lower()
    with naming(path):
        return is_frame(_read_npy(path)) if suffix == ".npy" else suffix in DEPTH_SUFFIXES


def frame_files(folder: Path | str) -> list[Path]:
    """A folder's frames in the order of the numbers in their names: 2 before 10."""
    files = sorted(sample_files(folder, DEPTH_SUFFIXES), key=_frame_order)
    for first, second in pairwise(files):
        if _frame_order(first) == _frame_order(second):
            raise InputError(f"{folder}: {first.name} and {second.name} have the same frame number")
    return files


def _frame_order(file: Path) -> list[float | str]:
    """Text and numbers in turn. Only seconds since 1970 are taken to have a fraction."""
    parts: list[Any] = re.split(r"(\d{9,}\.\d+|\d+)", file.stem.casefold())
    parts[1::2] = [float(number) if "." in number else int(number) for number in parts[1::2]]
    return parts


def _read_npy(path: Path | str) -> NDArray[Any]:
    return read_array(path, MAX_DEPTH_PIXELS)


def _read_picture(path: Path | str) -> NDArray[Any]:
    with opened_image(path) as image:
        _require_size(image.width * image.height)
        if image.mode in ("L", "F") or image.mode.startswith("I"):
            return np.asarray(image)
        narrowed = any(";16" in str(tile[3]) for tile in image.tile)  # Pillow would keep 8 bits
        require(not narrowed, "is a 16-bit colour picture; save depth as one channel")
        return np.asarray(image.convert("RGB"))


def _read_pgm(path: Path | str) -> NDArray[Any]:
    """Not by Pillow, which stretches the values to 65,535 when the header's maximum is less."""
    with Path(path).open("rb") as file:
        header = _PGM_HEADER.match(file.read(4096))
        if header is None:
            raise InputError("is not a gray PGM image, or is damaged")
        form, width, height, maximum = map(int, header.groups())
        _require_size(width * height)
        file.seek(header.end())
        data = file.read()
    dtype = np.dtype("u1" if maximum < 256 else ">u2")
    try:
        values = np.frombuffer(data, dtype, width * height) if form == 5 else data.split()
        return np.asarray(values, dtype.newbyteorder("=")).reshape(height, width)
    except (ValueError, OverflowError) as error:
        raise InputError("is truncated or damaged") from error


def _require_size(pixels: int) -> None:
    require(pixels <= MAX_DEPTH_PIXELS, f"has more than {MAX_DEPTH_PIXELS:,} pixels")


def _one_channel(stored: NDArray[Any]) -> NDArray[Any]:
    if stored.ndim == 3 and stored.shape[2] in (1, 3):
        gray = stored.shape[2] == 1 or (stored == stored[..., :1]).all()
        require(gray, "is a colour picture, not a depth frame")
        stored = stored[..., 0]
    require(
        stored.ndim == 2 and stored.size and stored.dtype != bool,
        f"expected one frame of distances, got {stored.dtype} of shape {stored.shape}",
    )
    _require_size(stored.size)
    return stored


def _millimetres(stored: NDArray[Any], unit: float | None, polarity: str | None) -> NDArray[Any]:
    if stored.dtype == np.uint8:
        require(
            unit and polarity,
            "is 8-bit gray: state the millimetres in a level (--unit) "
            f"and which end is near (--polarity {' or '.join(POLARITIES)})",
        )
    if polarity == "near-bright":
        require(stored.dtype == np.uint8, "is not 8-bit gray, so it cannot be near-bright")
        stored = np.where(stored == 0, 0, 255 - stored)
    if stored.dtype != np.uint16 or unit not in (None, 1):
        with np.errstate(over="ignore", invalid="ignore"):
            stored = stored.astype(np.float64) * (unit or 1)
        stored[~np.isfinite(stored) | (stored < 0)] = 0
    require(
        unit or not 0 < stored.max() < _NEAREST_PLAUSIBLE_MM,
        f"every depth is under {_NEAREST_PLAUSIBLE_MM} mm; state the unit (--unit 1000 for metres)",
    )
    return stored
