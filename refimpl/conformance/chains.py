"""Which stage gives each value of a trace, and from which earlier values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from refimpl import bottle, signature
from refimpl.conformance.stages.network import pack, parameters
from refimpl.files.exchange import Values
from refimpl.imaging.contour import outer_contours
from refimpl.network.mlp import Network, layer_sizes
from refimpl.signature.settings import DEFAULT

_HAND_SETTINGS = ("rank", "band", "check_size", "scale_length", "open_length", "coordinates")


@dataclass(frozen=True)
class Link:
    """`takes` and `gives` map a stage's arrays to the trace's names. Several names are joined."""

    stage: str
    takes: dict[str, str]
    gives: dict[str, str]
    constants: dict[str, Any] = field(default_factory=dict)


def bottle_chain(model: bottle.Model, trace: Values) -> Iterator[Link]:
    """From the pixels to the scores, and then the detail."""
    settings, hierarchy = model.settings, model.hierarchy
    gray, box, label, opened = (
        f"features.{name}" for name in ("gray", "box", "levels.0", "opened")
    )
    threshold, mask = "features.binary.threshold", "features.binary.mask"
    yield Link("gray", {"image": "input"}, {"gray": gray})
    if settings.threshold == "backdrop":
        yield Link("threshold", {"gray": gray}, {"threshold": threshold, "mask": mask})
    else:
        levels = {"gray": "features.binary.levels" if settings.invert else gray}
        if settings.threshold == "otsu":
            yield Link("otsu", levels, {"threshold": threshold})
        yield Link("fixed-threshold", levels | {"threshold": threshold}, {"mask": mask})
    yield Link("morphology", {"mask": mask}, {"tidied": opened}, {"side": settings.element})
    if len(outer_contours(trace[opened] > 0)) == 1:  # a trace has only the longest
        yield Link("contours", {"mask": opened}, {"points": "features.contour"})
    yield Link("rectangle", {"mask": opened}, {"box": box})
    yield Link("label", {"gray": gray, "box": box}, {"label": label}, {"side": settings.label_side})

    vectors = [f"features.vectors.{k}" for k in range(len(settings.sizes))]
    for k, size in enumerate(settings.sizes):
        image = f"features.decimated.{k}"
        yield Link("decimate", {"label": label}, {"image": image}, {"size": size})
        yield Link("vector", {"image": image}, {"vector": vectors[k]})
    for k, network in enumerate(hierarchy.lower):
        yield from _layers(network, [vectors[k], f"response.hidden.{k}", f"votes.{k}"])
    networks = (*hierarchy.lower, hierarchy.upper)
    whole = {"shapes": list(map(layer_sizes, networks)), **parameters(sum(networks, ()))}
    yield Link("hierarchy", {"vectors": " ".join(vectors)}, {"joined": "response.joined"}, whole)
    upper = [f"response.{name}" for name in ("joined", "upper_hidden", "scores")]
    yield from _layers(hierarchy.upper, upper)
    if "features.levels.1" in trace and trace["features.levels.1"].shape == (128, 128):
        yield Link("detail", {"label": "features.levels.1"}, {"detail": "appearance.detail"})


def signature_chain(model: signature.Model) -> Iterator[Link]:
    """From the path to the scores, and then the outline."""
    path, resampled, statistics, features = (
        f"measurement.{name}" for name in ("path", "resampled", "statistics", "features")
    )
    yield Link("path", {"path": path}, {"resampled": resampled}, {"points": model.settings.points})
    yield Link("statistics", {"resampled": resampled}, {"statistics": statistics})
    if model.settings.factor == "common":
        reference = {"reference_range": model.reference_range}
        yield Link("factor", {"statistics": statistics}, {"features": features}, reference)
    yield from _layers(model.network, ["inputs", "hidden", "scores"])
    yield Link("outline", {"path": path}, {"shape": "outline.shape", "pace": "outline.pace"})


def frame_chain(settings: signature.Settings, trace: Values) -> Iterator[Link]:
    """From the depths to the fingertip. The stage `hand` knows only the default settings."""
    if all(getattr(settings, name) == getattr(DEFAULT, name) for name in _HAND_SETTINGS):
        gives: dict[str, str] = {
            name: name for name in ("state", "length", "tip", "point") if name in trace
        }
        yield Link("hand", {"depth": "input", "focal": "focal"}, gives)


def _layers(network: Network, names: Sequence[str]) -> Iterator[Link]:
    for k, layer in enumerate(network):
        yield Link("forward", {"x": names[k]}, {"outputs": names[k + 1]}, dict(pack((layer,))))
