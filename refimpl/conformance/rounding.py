"""Running bounds: a listing is run on numbers that carry their worst error (CONTRACT-7)."""

import math
import operator
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from refimpl.clauses import listing_source, run_listing
from refimpl.conformance.stage import (
    BOTH_SIDES,
    Bound,
    Named,
    TooClose,
    listing_function,
    spec_listing,
)

CONSTANT = 4  # roundings in a number that depends on no input, such as a usual rate
LIBRARY = 8  # units of roundoff allowed to tanh and log, in whatever form a port computes them


class Rounded:
    """A real number as a port may have it: within `error` of `value`.

    It remembers being a sum of `terms` whose magnitudes total `mass`, since in any order such a sum
    is within (terms - 1) · u · mass, besides the errors `carried` in by its terms.
    """

    __slots__ = ("carried", "error", "mass", "terms", "u", "value")

    def __init__(
        self, value: float, u: float, carried: float, terms: int = 1, mass: float | None = None
    ) -> None:
        self.value, self.u, self.carried, self.terms = value, u, carried, terms
        self.mass = abs(value) if mass is None else mass
        self.error = carried + (terms - 1) * u * self.mass

    def result(self, value: float, carried: float, roundings: int = 1) -> "Rounded":
        """The outcome of an operation other than a sum."""
        return Rounded(value, self.u, carried + roundings * self.u * abs(value))

    def __add__(self, other: Any) -> "Rounded":
        a, b = self, given(other, self.u)
        if not (b.mass or b.error):
            return a
        return Rounded(
            a.value + b.value, a.u, a.carried + b.carried, a.terms + b.terms, a.mass + b.mass
        )

    def __mul__(self, other: Any) -> "Rounded":
        a, b = self, given(other, self.u)
        return a.result(
            a.value * b.value, abs(a.value) * b.error + (abs(b.value) + b.error) * a.error
        )

    def __truediv__(self, other: Any) -> "Rounded":
        a, b = self, given(other, self.u)
        if abs(b.value) <= b.error:
            raise TooClose
        quotient = a.value / b.value
        return a.result(quotient, (a.error + abs(quotient) * b.error) / (abs(b.value) - b.error))

    def __pow__(self, power: float) -> "Rounded":
        steepest = power * (abs(self.value) + self.error) ** (power - 1)
        return self.result(self.value**power, steepest * self.error, math.ceil(power))

    def __neg__(self) -> "Rounded":
        return Rounded(-self.value, self.u, self.carried, self.terms, self.mass)

    def __abs__(self) -> "Rounded":
        return self.result(abs(self.value), self.error, 0)

    def __sub__(self, other: Any) -> "Rounded":
        return self + -given(other, self.u)

    def __rsub__(self, other: Any) -> "Rounded":
        return given(other, self.u) - self

    def __rtruediv__(self, other: Any) -> "Rounded":
        return given(other, self.u) / self

    __radd__, __rmul__ = __add__, __mul__

    def lead(self, other: Any) -> float:
        """By how much this exceeds `other`, where no rounding could change the sign of that."""
        b = given(other, self.u)
        doubt = BOTH_SIDES * (self.error + b.error)
        if doubt and abs(self.value - b.value) <= doubt and self is not b:
            raise TooClose
        return self.value - b.value

    def __lt__(self, other: Any) -> bool:
        return self.lead(other) < 0

    def __le__(self, other: Any) -> bool:
        return self.lead(other) <= 0

    def __gt__(self, other: Any) -> bool:
        return self.lead(other) > 0

    def __ge__(self, other: Any) -> bool:
        return self.lead(other) >= 0


def given(number: Any, u: float) -> Rounded:
    """An input or a constant: exact if float32 holds it, and otherwise rounded."""
    if isinstance(number, Rounded):
        return number
    exact = math.frexp(number)[0] * 2**24 % 1 == 0
    return Rounded(number, u, 0.0 if exact else CONSTANT * u * abs(number))


def running(stage: str) -> Bound:
    """The bound of a stage that has no closed form."""

    def bound(case: SimpleNamespace, _: SimpleNamespace, u: float) -> Named:
        inputs = {name: _lifted(np.asarray(each).tolist(), u) for name, each in vars(case).items()}
        answer = listing_function(_rounded_listing(u), stage)(**inputs)
        return {name: np.array(_errors(each, u)) for name, each in answer.items()}

    return bound


def _lifted(item: Any, u: float) -> Any:
    if isinstance(item, list):
        return [_lifted(each, u) for each in item]
    return given(item, u) if isinstance(item, float) else item


def _errors(item: Any, u: float) -> Any:
    if isinstance(item, list | tuple):
        return [_errors(each, u) for each in item]
    return given(item, u).error if isinstance(item, float | Rounded) else 0.0


def _tanh(x: Rounded) -> Rounded:
    steepest = 1 - math.tanh(max(abs(x.value) - x.error, 0.0)) ** 2
    return x.result(math.tanh(x.value), steepest * x.error + LIBRARY * x.u)


def _sqrt(x: Any) -> Any:
    if not isinstance(x, Rounded):
        return math.sqrt(x)
    root = math.sqrt(x.value)
    return x.result(root, min(math.sqrt(x.error), x.error / root if root else math.inf))


def _log(x: Any) -> Any:
    if not isinstance(x, Rounded):
        return math.log(x)
    if x.value <= x.error:
        raise TooClose
    return x.result(math.log(x.value), x.error / (x.value - x.error), LIBRARY)


def _hypot(*parts: Rounded) -> Rounded:
    errors = math.hypot(*(each.error for each in parts))
    return parts[0].result(math.hypot(*(each.value for each in parts)), errors, len(parts) + 2)


def _interpolate(values: list[Any], positions: list[Rounded]) -> list[Rounded]:
    """Not a decision either: the line is continuous, and no steeper than its steepest piece."""
    ys = [given(each, positions[0].u) for each in values]
    plain = [y.value for y in ys]
    own = max(y.error + 5 * y.u * abs(y.value) for y in ys)
    steepest = float(np.abs(np.diff(plain)).max(initial=0))
    results = spec_listing().interpolate(plain, [x.value for x in positions])
    return [
        x.result(y, own + steepest * x.error, 0) for x, y in zip(positions, results, strict=True)
    ]


def _extreme(choose: Any) -> Any:
    """`min` or `max`. Neither is a decision: a near tie gives nearly the same value either way."""

    def extreme(*items: Any) -> Any:
        items = items if len(items) > 1 else tuple(items[0])
        some = next((each for each in items if isinstance(each, Rounded)), None)
        if some is None:
            return choose(items)
        numbers = [given(each, some.u) for each in items]
        best = choose(each.value for each in numbers)
        return some.result(best, max(each.error - abs(each.value - best) for each in numbers), 0)

    return extreme


@cache
def _rounded_listing(u: float) -> SimpleNamespace:
    listing = run_listing(listing_source())
    library = {
        "tanh": _tanh,
        "sqrt": _sqrt,
        "log": _log,
        "hypot": _hypot,
        "dist": lambda a, b: _hypot(*map(operator.sub, a, b)),
    }
    listing.forward.__globals__.update(
        math=SimpleNamespace(**vars(math) | library),
        min=_extreme(min),
        max=_extreme(max),
        interpolate=_interpolate,
        next_uniform=lambda stream: Rounded(spec_listing().next_uniform(stream), u, u),
    )
    return listing
