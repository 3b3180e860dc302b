"""NumPy's `.npy` form, for arrays of numbers only. Nothing is ever unpickled."""

import io
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from refimpl.errors import InputError, require


def read_array(path: Path | str, limit: int) -> NDArray[Any]:
    """The array in a file, refused unread if the file is too long for `limit` float64 values."""
    require(Path(path).stat().st_size <= 8 * limit + 4096, f"holds more than {limit:,} values")
    return decode_array(Path(path).read_bytes())


def decode_array(data: bytes | memoryview) -> NDArray[Any]:
    """A view of `data`. `np.load` would first allocate whatever the header claims."""
    stream = io.BytesIO(data[:4096])
    try:
        first = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if first else npy.read_array_header_2_0
        shape, by_columns, dtype = read_header(stream)
    except Exception as error:  # the header is Python source, and fails in as many ways
        raise InputError("is not a NumPy .npy array, or is damaged") from error
    require(dtype.kind in "biuf", f"holds {dtype.name} values, not plain numbers")
    size = math.prod(shape) * dtype.itemsize
    whole = min(shape, default=0) >= 0 and stream.tell() + size == len(data)
    require(whole, "is truncated or damaged: its length does not match its shape")
    values = np.frombuffer(data, dtype, offset=stream.tell())
    return values.reshape(shape, order="F" if by_columns else "C")


def encode_array(array: NDArray[Any]) -> bytes:
    """The bytes of a `.npy` file, the same whatever the array's layout in memory."""
    stream = io.BytesIO()
    np.save(stream, np.asarray(array, order="C"), allow_pickle=False)
    return stream.getvalue()
