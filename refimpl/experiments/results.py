"""What an experiment hands to whoever prints or draws it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """A titled table of text. `holds` is False if a figure that must equal the paper's does not."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""
    holds: bool = True
