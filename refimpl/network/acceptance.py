"""What the two papers' accept decisions share: the verdict, and the rates of wrong ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from refimpl.network.metrics import Rate, equal_error_rate, rate_of

MIN_SAMPLES = 5


@dataclass(frozen=True)
class Verdict:
    """Whether a label is confirmed, and why. A larger confidence is a closer match.

    Confidence runs from 0 to 1, and is 0.5 at the limit of distance. A verdict is true only if
    accepted, so `if verify(...)` is safe.
    """

    accepted: bool
    confidence: float
    reason: str

    def __bool__(self) -> bool:
        return bool(self.accepted)


@dataclass(frozen=True)
class ErrorRates:
    """False acceptances and false rejections. `eer` is None without trials of both sorts."""

    far: Rate
    frr: Rate
    eer: float | None


def confidence(distance: float, limit: float) -> float:
    """1 for a perfect match, 0.5 at the limit, and towards 0 beyond it."""
    return limit / (limit + distance) if limit > 0 else 0.0


def error_rates(genuine: Sequence[Verdict], impostor: Sequence[Verdict]) -> ErrorRates:
    """FAR, FRR and the equal error rate of verdicts on true and on false claims (METRIC-4)."""
    true, false = ([each.confidence for each in side] for side in (genuine, impostor))
    return ErrorRates(
        far=rate_of(impostor),
        frr=rate_of([not each for each in genuine]),
        eer=equal_error_rate(true, false) if true and false else None,
    )
