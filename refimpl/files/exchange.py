"""The text in which cases, answers, traces and weights pass to a port and back (CONTRACT-1)."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError, naming, require
from refimpl.files.folders import is_litter
from refimpl.files.npy import read_array

Array: TypeAlias = NDArray[Any]
Values: TypeAlias = dict[str, Array]

MAX_ANSWER_BYTES = 2**24
MAX_VALUE_BYTES = 2**29
_MAX_RANK = 8


@dataclass(frozen=True)
class Sheet:
    """One stage's cases, or its answers, by name. `stamp` ties answers to cases (CONTRACT-2)."""

    stage: str
    stamp: str
    cases: dict[str, Values]


def as_values(named: Mapping[str, Any]) -> Values:
    """Numbers, lists and arrays of any type, as arrays of int64 or float64."""
    arrays = {name: np.asarray(value) for name, value in named.items()}
    return {
        name: array.astype(np.int64 if array.dtype.kind in "biu" else np.float64, copy=False)
        for name, array in arrays.items()
    }


def array_text(name: str, array: Array) -> str:
    """A line of name, type, rank and sizes, then a line for each row."""
    head = [name, "real" if array.dtype.kind == "f" else "int", array.ndim, *array.shape]
    rows = array.reshape(len(array) if array.ndim > 1 else 1, -1) if array.size else ()
    return "".join(
        " ".join(map(str, line)) + "\n" for line in [head, *map(np.ndarray.tolist, rows)]
    )


def cases_text(cases: Mapping[str, Values]) -> str:
    """The part of a sheet after its first line."""
    return "".join(
        f"case {name} {len(values)}\n" + "".join(map(array_text, values, values.values()))
        for name, values in cases.items()
    )


def sheet_text(sheet: Sheet) -> str:
    """A whole sheet, as a port reads or writes it."""
    return f"stage {sheet.stage} {sheet.stamp} {len(sheet.cases)}\n{cases_text(sheet.cases)}"


def parse_sheet(data: bytes) -> Sheet:
    """A refusal names the case and the array in which the text goes wrong."""
    words = iter(data.split())
    _keyword(words, "stage")
    stage, stamp = _word(words, "the stage's name"), _word(words, "the stamp")
    cases: dict[str, Values] = {}
    for _ in range(_count(words, "the number of cases")):
        with naming(f"after {len(cases)} cases"):
            _keyword(words, "case")
            name = _word(words, "the case's name")
        with naming(f"case {name}"):
            require(name not in cases, "is there twice")
            count = _count(words, "the number of arrays")
            cases[name] = dict(_array(words) for _ in range(count))
            require(len(cases[name]) == count, "has two arrays of one name")
    require(next(words, None) is None, f"the text goes on after its {len(cases)} cases")
    return Sheet(stage, stamp, cases)


def read_limited(path: Path, limit: int) -> bytes:
    """A file's bytes, refused unread if there are more than `limit`."""
    require(path.stat().st_size <= limit, f"is longer than the limit of {limit >> 20} MiB")
    return path.read_bytes()


def read_values(folder: Path, limit: int = MAX_VALUE_BYTES) -> Values:
    """The arrays in a folder's NAME.txt and NAME.npy files, each of at most `limit` bytes."""
    with naming(folder):
        paths = [path for path in sorted(folder.iterdir()) if not is_litter(path.name)]
    values: Values = {}
    for path in paths:
        if path.suffix in (".txt", ".npy"):
            with naming(path):
                require(path.stem not in values, "is there as both text and .npy")
                values[path.stem] = _read_value(path, limit)
    return as_values(values)


def _read_value(path: Path, limit: int) -> Array:
    if path.suffix == ".npy":
        return read_array(path, limit // 8)
    words = iter(read_limited(path, limit).split())
    _, array = _array(words)
    require(next(words, None) is None, f"has more than the {array.size} values of its sizes")
    return array


def _array(words: Iterator[bytes]) -> tuple[str, Array]:
    name = _word(words, "an array's name")
    with naming(f"array {name}"):
        kind = _keyword(words, "int", "real")
        rank = _count(words, "the rank")
        require(rank <= _MAX_RANK, f"a rank of {rank} is past the limit of {_MAX_RANK}")
        shape = [_count(words, "a size") for _ in range(rank)]
        require(math.prod(filter(None, shape)) <= MAX_VALUE_BYTES, f"sizes {shape} are too large")
        size = math.prod(shape)
        values = np.fromiter(map(_number, islice(words, size)), np.float64)
        require(len(values) == size, f"the text ends after {len(values)} of {size} values")
        if kind == "int":
            whole = (abs(values) <= 2**53) & (values == np.floor(values))
            require(whole.all(), "is of type int, but holds a value that is not a whole number")
    return name, values.astype(np.int64 if kind == "int" else np.float64).reshape(shape)


def _number(word: bytes) -> float:
    try:
        return float(word)
    except ValueError:
        raise InputError(f"expected a number, found '{_shown(word)}'") from None


def _word(words: Iterator[bytes], what: str) -> str:
    word = next(words, None)
    if word is None:
        raise InputError(f"expected {what}, but the text ends")
    return _shown(word)


def _keyword(words: Iterator[bytes], *choices: str) -> str:
    what = " or ".join(map(repr, choices))
    word = _word(words, what)
    require(word in choices, f"expected {what}, found '{word}'")
    return word


def _count(words: Iterator[bytes], what: str) -> int:
    word = _word(words, what)
    require(word.isdecimal(), f"expected {what}, found '{word}'")
    return int(word)


def _shown(word: bytes) -> str:
    """Safe to print, whatever the port wrote."""
    return repr(word[:63])[2:-1]
