"""Where an answer parts from the reference's (CONTRACT-5)."""

from dataclasses import dataclass

import numpy as np

from refimpl.files.exchange import Array, Values


@dataclass(frozen=True)
class Difference:
    """The first wrong thing in one answer, in words. `place` reads like `mask[2][0]`."""

    place: str
    expected: str
    actual: str
    bound: str = ""
    extent: str = ""


def first_difference(expected: Values, actual: Values, bounds: Values) -> Difference | None:
    """None if every array is there, of the right shape and within bounds. Others are ignored."""
    if ("refused" in expected) != ("refused" in actual):
        sides = ("a refusal" if "refused" in side else "an answer" for side in (expected, actual))
        return Difference("the whole answer", *sides)
    for name, right in expected.items():
        if name not in actual:
            return Difference(name, _sizes(right), f"no such array among: {', '.join(actual)}")
        if actual[name].shape != right.shape and (right.size or actual[name].size):
            return Difference(name, _sizes(right), _sizes(actual[name]))
        if right.size and (found := _wrong_value(name, right, actual[name], bounds[name])):
            return found
    return None


def worst_share(expected: Values, actual: Values, bounds: Values) -> float:
    """The largest error of a passing answer, as a share of its bound."""
    shares = [
        _errors(right, actual[name])[bounds[name] > 0] / bounds[name][bounds[name] > 0]
        for name, right in expected.items()
        if right.size
    ]
    return float(np.concatenate([[0.0], *shares]).max())


def _errors(right: Array, given: Array) -> Array:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(given == right, 0.0, np.abs(given.astype(np.float64) - right))


def _wrong_value(name: str, right: Array, given: Array, bound: Array) -> Difference | None:
    errors = _errors(right, given)
    wrong = ~(errors <= bound)  # not `errors > bound`, which NaN would pass
    if not wrong.any():
        return None
    index = np.unravel_index(wrong.argmax(), wrong.shape)
    return Difference(
        place=name + "".join(f"[{i}]" for i in index),
        expected=str(right[index].item()),
        actual=str(given[index].item()),
        bound=f"{bound[index]:.2g}; the error is {errors[index]:.2g}" if bound[index] else "exact",
        extent=f"{wrong.sum()} of {wrong.size} values differ" if wrong.size > 1 else "",
    )


def _sizes(array: Array) -> str:
    if array.ndim == 0:
        return f"the single number {array.item()} (rank 0)"
    return f"an array of sizes {list(array.shape)}" + (
        f": {array.tolist()}" if 0 < array.size <= 16 else ""
    )
