"""Changing a frozen dataclass of settings from text, as `--set NAME=VALUE` does."""

import math
from collections.abc import Iterable
from dataclasses import replace
from types import NoneType
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from refimpl.errors import InputError, require

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

AnySettings = TypeVar("AnySettings", bound="DataclassInstance")


def changed(settings: AnySettings, assignments: Iterable[str]) -> AnySettings:
    """A copy of `settings` with each `NAME=VALUE` applied. A list is written `10,30,50`."""
    kinds = get_type_hints(type(settings))
    changes = {}
    for assignment in assignments:
        name, _, text = (part.strip() for part in assignment.partition("="))
        require(name in kinds, f"no setting is called {name!r}; choose from {', '.join(kinds)}")
        try:
            changes[name] = _parse(text, kinds[name])
        except ValueError as error:
            raise InputError(f"setting {name} cannot be {text!r}: {error}") from error
    return replace(settings, **changes)


def require_choices(settings: "DataclassInstance") -> None:
    """Refuse a setting of type `Literal[...]` that holds none of its choices."""
    for name, kind in get_type_hints(type(settings)).items():
        if get_origin(kind) is Literal:
            choices = get_args(kind)
            require(getattr(settings, name) in choices, f"{name} must be {' or '.join(choices)}")


def _parse(text: str, kind: Any) -> object:
    parts = get_args(kind)
    if NoneType in parts:
        return None if text.lower() in ("none", "auto") else _parse(text, parts[0])
    if get_origin(kind) is tuple:
        return tuple(_parse(item, parts[0]) for item in text.split(","))
    if kind is bool:
        require(text.lower() in ("true", "false"), "write true or false")
        return text.lower() == "true"
    if kind is int:
        require(text.strip().removeprefix("-").isdecimal(), "write a whole number")
        return int(text)
    if kind is float:
        require(math.isfinite(float(text)), "write a finite number")
        return float(text)
    return text
