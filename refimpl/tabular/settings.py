"""What can be chosen about a table's network."""

from dataclasses import dataclass
from typing import Literal

from refimpl.errors import require
from refimpl.settings import require_choices


@dataclass(frozen=True)
class Settings:
    """A `rate`, `goal` or `epochs` of None is chosen from the data (TABLE-4 to TABLE-6)."""

    hidden: tuple[int, ...] = (32,)
    activation: Literal["bipolar", "logistic"] = "bipolar"
    rule: Literal["momentum", "rprop"] = "momentum"
    rate: float | None = None
    momentum: float = 0.7
    goal: float | None = None
    epochs: int | None = None

    def __post_init__(self) -> None:
        require_choices(self)
        require(all(units > 0 for units in self.hidden), "a hidden layer needs at least one unit")
        require(self.goal is None or self.goal >= 0, "goal cannot be negative")


DEFAULT = Settings()
