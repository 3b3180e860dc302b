"""Every setting of the signature method. The defaults are the spec's."""

from dataclasses import dataclass
from typing import Literal

from refimpl.errors import require
from refimpl.network.training import Schedule
from refimpl.settings import require_choices

SCRIBBLE = "scribble"
MAX_POINTS = 10_000


@dataclass(frozen=True)
class Settings:
    """docs/signatures.md has a line on each."""

    # Depth frame to hand
    focal: float | None = None
    rank: int | None = None
    band: float = 80.0
    check_size: bool = True
    scale_length: bool = True
    open_length: float = 200.0
    coordinates: Literal["millimetres", "pixels"] = "millimetres"
    # Hands to strokes
    settle: int = 3
    patience: int = 15
    trim: int = 10
    min_frames: int = 10
    # Path to features
    points: int = 50
    factor: Literal["common", "axis", "off"] = "common"
    # Network
    standardise: bool = True
    hidden: int = 9
    initial_weight: float | None = None
    rate: float = 0.1
    momentum: float = 0.0
    epochs: int = 100
    reject: str | None = SCRIBBLE
    # Match
    allowance: float = 1.3
    ceiling: float = 0.36

    def __post_init__(self) -> None:
        require_choices(self)
        for name in ("rank", "band", "open_length", "settle", "patience", "hidden", "allowance"):
            require(
                getattr(self, name) is None or getattr(self, name) > 0, f"{name} must be above 0"
            )
        require(self.focal is None or 1 <= self.focal <= 1e5, "focal must be from 1 to 100,000")
        require(self.ceiling > 0, "ceiling must be above 0")
        require(self.trim >= 0, "trim cannot be negative")
        require(self.min_frames >= 2, "min_frames must be at least 2")
        require(2 <= self.points <= MAX_POINTS, f"points must be from 2 to {MAX_POINTS:,}")
        self.schedule()

    def schedule(self) -> Schedule:
        """How the network is trained (SIGN-4)."""
        return Schedule(self.rate, self.momentum, self.epochs)


DEFAULT = Settings()
LITERAL = Settings(
    rank=1,
    band=5.0,
    check_size=False,
    scale_length=False,
    coordinates="pixels",
    settle=1,
    patience=1,
    trim=0,
    min_frames=2,
    factor="axis",
    standardise=False,
    initial_weight=1.0,
)
