"""Finding the known mistake that reproduces a port's wrong answers (CONTRACT-10)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np

from refimpl.conformance.cases import Case
from refimpl.conformance.judge import Difference, first_difference
from refimpl.conformance.mistake import Mistake, listing_with
from refimpl.conformance.mistakes import MISTAKES
from refimpl.conformance.stage import PROFILES, Stage, TooClose
from refimpl.conformance.stages import beneath
from refimpl.files.exchange import Values

_GUESS = 16 * PROFILES["float32"]
_LARGEST_CASE = 4_000_000
_SMALL_CASE = 2_000  # numbers; only on such a case is there time to try mistakes in pairs


@dataclass(frozen=True)
class Attempt:
    """A port's answer to one case."""

    case: Case
    actual: Values
    bounds: Values

    @property
    def difference(self) -> Difference | None:
        """Where it is wrong, if it is."""
        return first_difference(self.case.answer, self.actual, self.bounds)


@dataclass(frozen=True)
class Diagnosis:
    """`mistakes` reproduce the port's answers. `remark` is the evidence, or a hint."""

    mistakes: tuple[Mistake, ...]
    remark: str


def diagnose(stage: Stage, attempts: Sequence[Attempt], known: Sequence[Mistake] = ()) -> Diagnosis:
    """Explain attempts of which some are wrong. `known` are mistakes found in earlier stages."""
    answered = [each for each in attempts if "refused" not in {**each.case.answer, **each.actual}]
    # The smallest wrong answer goes first, since it rules most mistakes out at once.
    answered.sort(key=lambda each: (each.difference is None, each.case.size))
    if not answered or answered[0].difference is None:
        return Diagnosis((), "The values are right. The fault is in which inputs are refused.")
    if answered[0].case.size > _LARGEST_CASE:
        return Diagnosis((), f"No mistake is tried on more than {_LARGEST_CASE:,} numbers.")
    suspects = [each for each in MISTAKES if each.stage in beneath(stage)]
    for mistakes in _theories(stage, suspects, known, answered[0].case.size <= _SMALL_CASE):
        if count := _reproduced(stage, listing_with(mistakes), answered):
            cases = f"{count} case{'s' * (count > 1)}"
            return Diagnosis(mistakes, f"This reproduces the port in {cases} and contradicts none.")
    remark = f"No known mistake reproduces these answers ({len(suspects)} tried)."
    return Diagnosis((), f"{remark} {_hint(stage, answered)}".strip())


def _theories(
    stage: Stage, suspects: list[Mistake], known: Sequence[Mistake], in_pairs: bool
) -> Iterator[tuple[Mistake, ...]]:
    """Sets of mistakes, the likeliest first."""
    inherited = tuple(each for each in suspects if each in known)
    new = sorted(
        (each for each in suspects if each not in known), key=lambda m: m.stage != stage.name
    )
    if inherited:
        yield inherited
        yield from ((*inherited, each) for each in new)
    yield from ((each,) for each in new)
    if in_pairs:
        own = [each for each in new if each.stage == stage.name]
        yield from ((*inherited, *pair) for pair in combinations(own, 2))


def _reproduced(stage: Stage, listing: SimpleNamespace, attempts: list[Attempt]) -> int:
    """How many of the port's answers the listing gives, or 0 if it contradicts one."""
    count = 0
    for attempt in attempts:
        try:
            theirs = stage.listed(attempt.case.inputs, listing)
        except (ArithmeticError, LookupError, ValueError, TypeError):
            # Here the mistake divides by zero or leaves an array, and a port could answer anything.
            if attempt is attempts[0]:
                return 0
            continue
        theirs = {k: v for k, v in theirs.items() if k in attempt.case.answer | attempt.actual}
        if not theirs or first_difference(theirs, attempt.actual, _widened(attempt, theirs)):
            return 0
        if attempt is attempts[0] and not replace(attempt, actual=theirs).difference:
            return 0
        count += 1
    return count


def _widened(attempt: Attempt, theirs: Values) -> Values:
    """The right answer's bounds, scaled up to the size of the wrong one."""
    bounds = {}
    for name, wrong in theirs.items():
        right = np.abs(attempt.case.answer.get(name, wrong)).max(initial=0) or 1
        # Where the right answer lacks the array, float32's rounding is all that can be assumed.
        bound = attempt.bounds.get(name, np.abs(wrong) * _GUESS * (wrong.dtype.kind == "f"))
        bound = bound if bound.shape == wrong.shape else np.full(wrong.shape, bound.max(initial=0))
        growth = max(np.abs(wrong).max(initial=0) / right, 1)
        bounds[name] = growth * bound + np.abs(wrong) * bound.max(initial=0) / right
    return bounds


def _hint(stage: Stage, attempts: list[Attempt]) -> str:
    """What the size and the kind of the errors suggest."""
    reals = np.concatenate([[0.0], *(v.ravel() for each in attempts for v in each.actual.values())])
    if not np.isfinite(reals).all():
        return "Some values are NaN or infinite: look for an overflow, or a division by zero."
    for form in ("f", "g"):
        if all(_is_printed(each, form) for each in attempts):
            return f"They are the right values as %{form} prints them: print with %.17g."
    single = [replace(each, bounds=_single_precision(stage, each.case)) for each in attempts]
    if not any(each.difference for each in single):
        return (
            f"The errors are those of single precision ({PROFILES['float32']:.0e}): look for a "
            "float or a short constant, or use --profile float32 if that is meant."
        )
    return ""


def _single_precision(stage: Stage, case: Case) -> Values:
    try:
        return stage.bounds(case.inputs, stage.answer(case.inputs), "float32")
    except TooClose:  # only a trace can hold a close decision
        return {name: np.zeros(array.shape) for name, array in case.answer.items()}


def _is_printed(attempt: Attempt, form: str) -> bool:
    """Whether the values have six digits or decimals, and are right to the last of them."""
    for name, right in attempt.case.answer.items():
        given = attempt.actual.get(name, np.array(np.nan))
        slack = attempt.bounds[name] + (1e-6 if form == "f" else 1e-5 * np.abs(right))
        if first_difference({name: right}, {name: given}, {name: slack}) or any(
            float(format(value, form)) != value for value in given.ravel().tolist()
        ):
            return False
    return True
