"""A model's weights and settings for a port: as the contract's text, or as a C header."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from refimpl.files.atomic import new_folder, write_atomically
from refimpl.files.exchange import Array, Values, array_text, as_values
from refimpl.files.models import Stored
from refimpl.files.npy import encode_array
from refimpl.records import flatten

_FOR_TRAINING = re.compile(
    r"(errors|statistics|seed|schedule|enrolment\.(vectors|names|digests))\b"
)
_FOR_ACCEPTING = re.compile(r"(enrolment|hidden|limits)\b")
_HEADER = """\
/* A refimpl {kind} model. weights[j][i] joins input i to unit j.
 * Define REFIMPL_REAL as float before including this, to store single precision. */
#ifndef REFIMPL_{guard}_MODEL_H
#define REFIMPL_{guard}_MODEL_H
#ifndef REFIMPL_REAL
#define REFIMPL_REAL double
#endif

{body}
#endif
"""


def export(
    folder: Path | str, model: Stored, c: bool = False, with_enrolment: bool = False
) -> None:
    """Fill a new folder. Without the enrolled samples a port can classify, but not verify."""
    leaves = {
        name.replace("enrolment.labels", "labels"): leaf for name, leaf in flatten(model).items()
    }
    wanted = {
        name: leaf
        for name, leaf in leaves.items()
        if not _FOR_TRAINING.match(name) and (with_enrolment or not _FOR_ACCEPTING.match(name))
    }
    numbers, words = sorted_leaves(wanted)
    with new_folder(folder) as draft:
        if c:
            write_atomically(draft / "model.h", c_header(model.KIND, numbers, words))
        else:
            write_leaves(draft, numbers, words)


def sorted_leaves(leaves: Mapping[str, Any]) -> tuple[Values, dict[str, Any]]:
    """The arrays and numbers, and apart from them the words. A tuple's members are gathered."""
    gathered: dict[str, Any] = {}
    for name, leaf in leaves.items():
        parent, _, last = name.rpartition(".")
        if last.isdecimal() and not isinstance(leaf, np.ndarray):
            gathered.setdefault(parent, []).append(leaf)
        else:
            gathered[name] = leaf
    words = {k: v for k, v in gathered.items() if np.asarray(v).dtype.kind not in "biuf"}
    return as_values({k: v for k, v in gathered.items() if k not in words}), words


def write_leaves(
    folder: Path, numbers: Values, words: dict[str, Any], most_text: float = np.inf
) -> None:
    """NAME.txt for each array, and `words.json`. An array past `most_text` values is NAME.npy."""
    for name, array in numbers.items():
        if array.size > most_text:
            write_atomically(folder / f"{name}.npy", encode_array(_narrowed(array)))
        else:
            write_atomically(folder / f"{name}.txt", array_text(name, array))
    write_atomically(folder / "words.json", json.dumps(words, indent=1) + "\n")


def c_header(kind: str, numbers: Values, words: dict[str, Any]) -> str:
    """Constants named like `bottle_hierarchy_upper_0_weights`. A setting of None has none."""
    lines = []
    for name, value in {**words, **numbers}.items():
        if value is not None and np.size(value):
            sizes = "".join(f"[{size}]" for size in np.shape(value))
            c_type = _c_type(value) if name in numbers else "char *const"
            plain = value.tolist() if name in numbers else value
            c_name = f"{kind}_{name.replace('.', '_')}"
            lines.append(f"static const {c_type} {c_name}{sizes} = {_c_value(plain)};\n")
    return _HEADER.format(kind=kind, guard=kind.upper(), body="".join(lines))


def _narrowed(array: Array) -> Array:
    fits = array.dtype.kind == "i" and np.abs(array).max() < 2**15
    return array.astype(np.int16) if fits else array


def _c_type(array: Array) -> str:
    if array.dtype.kind == "f":
        return "REFIMPL_REAL"
    return "signed char" if array.ndim > 1 and np.abs(array).max() < 2**7 else "long"


def _c_value(value: Any) -> str:
    if isinstance(value, list):
        return (
            "{" + (",\n" if isinstance(value[0], list) else ", ").join(map(_c_value, value)) + "}"
        )
    if not isinstance(value, str):
        return repr(value)
    # Octal for all but the plainest, so that no label can end the string or make a trigraph.
    data = value.encode(errors="surrogateescape")
    return '"' + re.sub(rb"[^\w .+-]", lambda odd: b"\\%03o" % odd[0][0], data).decode() + '"'
