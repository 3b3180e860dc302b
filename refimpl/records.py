"""Nested frozen records as flat dictionaries with dotted names, and back."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from refimpl.errors import require

Record = TypeVar("Record")


def flatten(record: object, name: str = "") -> dict[str, Any]:
    """Every array and scalar inside `record`, under a name such as `network.0.weights`."""
    parts = _parts(record)
    if parts is None:
        return {name: record.item() if isinstance(record, np.generic) else record}
    leaves = {}
    for key, part in parts:
        leaves.update(flatten(part, _joined(name, key)))
    return leaves


def restore(kind: type[Record], leaves: Mapping[str, Any]) -> Record:
    """The dataclass that `flatten` took apart. Each value must have its field's type."""
    tree: dict[str, Any] = {}
    for name, value in leaves.items():
        *parents, last = name.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[last] = value
    record: Record = _build(kind, tree, "")
    return record


def _joined(name: str, key: object) -> str:
    return f"{name}.{key}" if name else str(key)


def _parts(record: object) -> Iterable[tuple[object, object]] | None:
    if is_dataclass(record):
        return ((field.name, getattr(record, field.name)) for field in fields(record))
    if isinstance(record, tuple | list):
        return zip(getattr(record, "_fields", range(len(record))), record, strict=True)
    return record.items() if isinstance(record, Mapping) else None


def _build(kind: Any, value: Any, name: str) -> Any:
    """An absent value arrives as `{}`, which is right for an empty tuple and for nothing else."""
    if type(value) is kind:  # thousands of names and digests
        return value
    parts = get_args(kind)
    if get_origin(kind) in (Union, UnionType) and NoneType in parts:
        return None if value is None else _build(parts[0], value, name)
    if get_origin(kind) is tuple:
        return tuple(_members(dict(enumerate(_item_kinds(parts, len(value)))), value, name))
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        kinds = {field.name: hints[field.name] for field in fields(kind)}
        return kind(**dict(zip(kinds, _members(kinds, value, name), strict=True)))
    require(_fits(kind, value), f"{name} is missing or of the wrong type")
    return value


def _item_kinds(parts: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return parts[:1] * count if parts[-1] is ... else parts


def _members(kinds: Mapping[Any, Any], branch: dict[str, Any], name: str) -> list[Any]:
    strangers = branch.keys() - set(map(str, kinds))
    require(not strangers, f"{_joined(name, min(strangers, default=''))} does not belong")
    return [_build(kinds[key], branch.get(str(key), {}), _joined(name, key)) for key in kinds]


def _fits(kind: Any, value: object) -> bool:
    if get_origin(kind) is Literal:
        return isinstance(value, str | int) and value in get_args(kind)
    if not get_args(kind):
        return isinstance(value, int | float if kind is float else kind)
    while get_args(kind):  # an array's type ends with the type of its elements
        kind = get_args(kind)[-1]
    return isinstance(value, np.ndarray) and (kind is Any or np.issubdtype(value.dtype, kind))
