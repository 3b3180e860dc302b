"""A known mistake is a substitution in the spec's listings (CONTRACT-10)."""

import re
from collections.abc import Iterable
from functools import cache
from types import CodeType, SimpleNamespace
from typing import Any

from refimpl.clauses import listing_source


class Mistake:
    """`stage` is the first that shows it. An edit is (function, right text, wrong text)."""

    def __init__(
        self, name: str, stage: str, clause: str, what: str, fix: str, *edits: tuple[str, str, str]
    ) -> None:
        self.name, self.stage, self.clause = name, stage, clause
        self.what, self.fix, self.edits = what, fix, edits


def function_source(name: str) -> str:
    """The text of one function of the listings."""
    found = re.search(rf"^def {name}\(.*?(?=^[^\s)]|\Z)", listing_source(), re.M | re.S)
    assert found, name
    return found[0]


def listing_with(mistakes: Iterable[Mistake]) -> SimpleNamespace:
    """The listings as a port with these mistakes would have them."""
    edited: dict[str, str] = {}
    for mistake in mistakes:
        for function, right, wrong in mistake.edits:
            edited[function] = edited.get(function, function_source(function)).replace(right, wrong)
    names: dict[str, Any] = {}
    exec(_compiled(), names)
    exec("\n".join(edited.values()), names)
    return SimpleNamespace(**names)


@cache
def _compiled() -> CodeType:
    return compile(listing_source(), "<spec listings>", "exec")
