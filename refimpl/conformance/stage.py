"""What a conformance stage is (spec/26-contract.md)."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any, Literal, TypeAlias

import numpy as np

from refimpl.arrays import Floats, Integers
from refimpl.clauses import listing_source, run_listing
from refimpl.errors import InputError
from refimpl.files.exchange import Values, as_values
from refimpl.network.random import SplitMix64

Named: TypeAlias = Mapping[str, Any]
# From a case's inputs, its answer and the unit roundoff, to a bound for each inexact array.
Bound: TypeAlias = Callable[[SimpleNamespace, SimpleNamespace, float], Named]

PROFILES = {"float64": 2.0**-53, "float32": 2.0**-24}
BOTH_SIDES = 2  # the reference rounds too (CONTRACT-5)
REFUSED = as_values({"refused": 1})


class TooClose(ArithmeticError):
    """A decision in a case could go either way within its bound (CONTRACT-6)."""


class Draw:
    """Random inputs that are the same on every machine, and exact in float32."""

    def __init__(self, text: str) -> None:
        self._random = SplitMix64(int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]))

    def ints(self, low: int, high: int, *shape: int) -> Integers:
        """Whole numbers from `low` to `high`, both included."""
        draws = self._random.integers(int(np.prod(shape))) % np.uint64(high - low + 1)
        return low + draws.astype(np.int64).reshape(shape)

    def int(self, low: int, high: int) -> int:
        """One whole number."""
        return int(self.ints(low, high))

    def reals(self, low: float, high: float, *shape: Any) -> Floats:
        """Multiples of 1/1024."""
        return self.ints(round(low * 1024), round(high * 1024), *shape) / 1024


@dataclass(frozen=True)
class Stage:
    """One step that a port answers for. Its listing is `answer_NAME` in the contract.

    `fresh` draws a case's inputs, and `reference` takes them by name. Without a `bound`, answers
    are exact. `uses` names the stages whose mistakes would show here too.
    """

    name: str
    paper: Literal["bottle", "signature", "both", "extensions"]
    clauses: str
    fresh: Callable[[Draw], Named]
    reference: Callable[..., Named]
    bound: Bound | None = None
    uses: str = ""

    def answer(self, inputs: Values) -> Values:
        """The reference's answer, which may be a refusal."""
        try:
            return as_values(self.reference(**arguments(inputs)))
        except InputError:
            return REFUSED

    def listed(self, inputs: Values, listing: SimpleNamespace | None = None) -> Values:
        """The answer of the spec's listings, or of an edited copy of them."""
        function = listing_function(listing or spec_listing(), self.name)
        return as_values(function(**{name: array.tolist() for name, array in inputs.items()}))

    def bounds(self, inputs: Values, answer: Values, profile: str) -> Values:
        """How far a port may be from each value of `answer` (CONTRACT-5)."""
        found: Named = {}
        if self.bound and "refused" not in answer:
            case, out = (SimpleNamespace(**arguments(each)) for each in (inputs, answer))
            found = self.bound(case, out, PROFILES[profile])
        return {
            name: np.broadcast_to(BOTH_SIDES * found.get(name, 0.0), array.shape)
            for name, array in answer.items()
        }


def arguments(values: Values) -> dict[str, Any]:
    """Copies of the arrays, and plain numbers for those of rank 0."""
    return {name: array.copy() if array.ndim else array.item() for name, array in values.items()}


def listing_function(listing: SimpleNamespace, stage: str) -> Any:
    """The function of the contract's listing that defines a stage."""
    return getattr(listing, "answer_" + stage.replace("-", "_"))


@cache
def spec_listing() -> SimpleNamespace:
    """The listings as they stand."""
    return run_listing(listing_source())


def require_clear(margin: Any, bound: Any) -> None:
    """Reject a case unless each decision's margin is wider than its bound (CONTRACT-6)."""
    if np.any((np.abs(margin) <= BOTH_SIDES * bound) & (np.asarray(bound) > 0)):
        raise TooClose
