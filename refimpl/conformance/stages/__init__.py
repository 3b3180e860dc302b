"""Every stage, in the order in which a port is judged."""

from collections.abc import Sequence

from refimpl.conformance.stage import Stage
from refimpl.conformance.stages import (
    admission,
    bottle,
    imaging,
    match,
    measures,
    network,
    signature,
)
from refimpl.errors import require

_PARTS = (imaging, network, bottle, signature, admission, match, measures)
STAGES: dict[str, Stage] = {stage.name: stage for part in _PARTS for stage in part.STAGES}
GROUPS = {
    "bottle": ("bottle", "both"),
    "signature": ("signature", "both"),
    "extensions": ("extensions",),
}


def stage_named(name: str) -> Stage:
    """One stage. An unknown name is refused with the list of them."""
    require(name in STAGES, f"no stage is called {name!r}; choose from {', '.join(STAGES)}")
    return STAGES[name]


def claimed(names: Sequence[str]) -> list[Stage]:
    """The stages that names of stages and of groups stand for; all of them if there is no name."""
    single = {stage_named(name).name for name in names if name not in GROUPS}
    papers = {paper for name in names for paper in GROUPS.get(name, ())}
    return [
        stage
        for stage in STAGES.values()
        if not names or stage.name in single or stage.paper in papers
    ]


def beneath(stage: Stage) -> set[str]:
    """The stage and all that it is built on."""
    return {stage.name}.union(*(beneath(STAGES[name]) for name in stage.uses.split()))
