"""Every setting of the bottle method. The defaults are the spec's."""

import math
from dataclasses import dataclass
from typing import Literal

from refimpl.errors import require
from refimpl.network.training import Schedule
from refimpl.settings import require_choices

MAX_SIDE = 2048


@dataclass(frozen=True)
class Settings:
    """docs/bottles.md has a line on each."""

    # Photograph to vectors
    threshold: Literal["backdrop", "fixed", "otsu"] = "backdrop"
    level: int = 127
    invert: bool = False
    element: int = 5
    label_side: int = 256
    sizes: tuple[int, ...] = (10, 30, 50)
    # Networks
    hidden_share: float = 0.25
    loss: Literal["entropy", "squared"] = "entropy"
    rate: float | None = None
    momentum: float = 0.7
    epochs: int = 500
    lower_goal: float = 0.005
    upper_goal: float = 0.002
    stop_on_stall: bool = True
    # Acceptance
    allowance: float = 1.0

    def __post_init__(self) -> None:
        require_choices(self)
        require(0 <= self.level <= 255, "level must be from 0 to 255")
        require(0 < self.element < 256 and self.element % 2, "element must be odd, from 1 to 255")
        require(0 < self.label_side <= MAX_SIDE, f"label_side must be from 1 to {MAX_SIDE}")
        require(
            self.sizes and all(0 < size <= self.label_side for size in self.sizes),
            "sizes must be one or more numbers from 1 to label_side",
        )
        require(0 < self.hidden_share <= 16, "hidden_share must be above 0 and at most 16")
        require(self.allowance > 0, "allowance must be above 0")
        self.schedule(1, 1, upper=False)

    def schedule(self, patterns: int, inputs: int, upper: bool) -> Schedule:
        """How one of the networks is trained (BOTTLE-4 to BOTTLE-6)."""
        usual = (0.5 if self.loss == "entropy" else 5) / math.sqrt(max(inputs, 100))
        return Schedule(
            rate=usual if self.rate is None else self.rate,
            momentum=self.momentum,
            epochs=self.epochs,
            goal=self.upper_goal if upper else self.lower_goal,
            loss=self.loss,
            patience=max(20, 40_000 // patterns) if self.stop_on_stall else 0,
        )


DEFAULT = Settings()
LITERAL = Settings(threshold="fixed", loss="squared", stop_on_stall=False)
