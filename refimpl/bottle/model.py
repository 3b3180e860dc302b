"""A trained bottle model, as it is stored."""

from dataclasses import dataclass
from typing import ClassVar

from refimpl.arrays import Floats
from refimpl.bottle.closeness import MEASURES, Sample
from refimpl.bottle.enrolment import Enrolment
from refimpl.bottle.settings import Settings
from refimpl.errors import require
from refimpl.network.hierarchy import Hierarchy, architecture
from refimpl.network.mlp import layer_sizes


@dataclass(frozen=True)
class Model:
    """`errors` has each network's learning curve, the upper's last.

    `hidden` has the joined hidden outputs of each enrolled view, and `limits` the largest
    distances at which each kind is accepted.
    """

    KIND: ClassVar[str] = "bottle"

    settings: Settings
    seed: int
    data_hash: str
    hierarchy: Hierarchy
    errors: tuple[Floats, ...]
    enrolment: Enrolment
    hidden: Floats
    limits: Floats

    def __post_init__(self) -> None:
        inputs, kinds = [size**2 for size in self.settings.sizes], len(self.labels)
        shapes = architecture(inputs, self.settings.hidden_share)
        networks = (*self.hierarchy.lower, self.hierarchy.upper)
        require(
            list(map(layer_sizes, networks)) == [(*shape, kinds) for shape in shapes]
            and len(self.errors) == len(networks)
            and [rows.shape[-1] for rows in self.enrolment.vectors] == inputs
            and self.hidden.shape == (len(self.enrolment.owners), shapes[-1][0])
            and self.limits.shape == (kinds, len(MEASURES)),
            "the networks do not fit the settings and labels",
        )

    @property
    def labels(self) -> tuple[str, ...]:
        """The kinds, in the order of the networks' outputs."""
        return self.enrolment.labels

    @property
    def samples(self) -> Sample:
        """Every enrolled view, ready to compare with."""
        return Sample.of(self.hidden, self.enrolment.appearance)

    def views_of(self, kind: int) -> Sample:
        """The enrolled views of label number `kind`."""
        return self.samples[self.enrolment.rows_of(kind)]
