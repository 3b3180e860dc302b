"""Every value of one classification, and the first at which a port's trace parts from it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, get_args

import numpy as np

from refimpl import bottle, signature
from refimpl.conformance.cases import Case
from refimpl.conformance.chains import Link, bottle_chain, frame_chain, signature_chain
from refimpl.conformance.diagnosis import Attempt
from refimpl.conformance.export import sorted_leaves, write_leaves
from refimpl.conformance.judge import first_difference
from refimpl.conformance.message import block, difference_rows, mistake_rows
from refimpl.conformance.runner import failure_of
from refimpl.conformance.stage import PROFILES, TooClose
from refimpl.conformance.stages import STAGES
from refimpl.conformance.stages.signature import STATES
from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import new_folder
from refimpl.files.exchange import Array, Values, as_values, read_values
from refimpl.files.models import load_model, save_model
from refimpl.imaging.contour import Box
from refimpl.records import flatten
from refimpl.signature.hand import is_frame

Model: TypeAlias = bottle.Model | signature.Model

TRACED: tuple[Any, ...] = get_args(Model)
MODEL = "model.npz"
_MOST_TEXT = 2**22  # values; a larger array of a trace is written as .npy


@dataclass(frozen=True)
class Comparison:
    """`parting` says where and why the traces first part, and is empty if they agree."""

    compared: tuple[str, ...]
    unknown: tuple[str, ...]
    parting: str


def trace(model: Model, sample: Any) -> dict[str, Any]:
    """Every value from a photograph or a path to the verdict, or from a depth frame to its tip."""
    if isinstance(model, signature.Model):
        if is_frame(sample):
            return _hand(model, sample)
        return flatten(signature.classify(model, sample))
    leaves = flatten(bottle.classify(model, sample))
    box = [leaves.pop(f"features.box.{part}") for part in Box._fields]  # one array, as in a case
    return {"input": sample, **leaves, "features.box": np.array(box)}


def write_trace(folder: Path | str, model: Model, leaves: dict[str, Any]) -> None:
    """Fill a new folder with a file for each value, and a copy of the model for `compare`."""
    with new_folder(folder) as draft:
        write_leaves(draft, *sorted_leaves(leaves), most_text=_MOST_TEXT)
        save_model(draft / MODEL, model)


def compare(first: Path | str, second: Path | str, profile: str = "float64") -> Comparison:
    """One folder is from `write_trace`. The other has any of its values, under the same names."""
    ours, theirs = sorted((Path(first), Path(second)), key=lambda path: not (path / MODEL).exists())
    port = read_values(theirs)
    require((ours / MODEL).exists(), f"neither folder has the {MODEL} that `refimpl trace` writes")
    model = load_model(ours / MODEL, *TRACED)
    with naming(ours):
        reference = _whole(model, read_values(ours))
    shared = tuple(name for name in reference if name in port)
    require(shared, f"{theirs}: no file is named like a value of {ours}")

    partings = _Walk(reference, port, profile).partings(_chain(model, reference))
    unknown = tuple(name for name in port if name not in reference)
    return Comparison(shared, unknown, next(partings, ""))


def _hand(model: signature.Model, depth: Any) -> dict[str, Any]:
    found = signature.find_hand(depth, model.settings)
    reached = {name: value for name, value in vars(found).items() if value is not None}
    return {"input": depth, **reached, "state": STATES.index(found.state)}


def _chain(model: Model, trace: Values) -> Iterator[Link]:
    if isinstance(model, bottle.Model):
        return bottle_chain(model, trace)
    return frame_chain(model.settings, trace) if "input" in trace else signature_chain(model)


def _whole(model: Model, written: Values) -> Values:
    """The trace made again from its input, in order. The files must still say the same."""
    is_bottle = isinstance(model, bottle.Model)
    name = "input" if is_bottle or "input" in written else "measurement.path"
    require(name in written, f"has no {name}")
    sample = written[name].astype(np.uint8) if is_bottle else written[name]
    values, _ = sorted_leaves(trace(model, sample))
    bounds = {name: _loose(array, "float64") for name, array in values.items()}
    if found := first_difference(values, written, bounds):
        raise InputError(f"{found.place} is not what refimpl traces; give refimpl's folder first")
    return values


def _loose(array: Array, profile: str) -> Array:
    """Half the digits: the bound where the port's inputs, and so its errors, are not known."""
    largest = np.abs(array[np.isfinite(array)]).max(initial=0) * (array.dtype.kind == "f")
    return np.broadcast_to(PROFILES[profile] ** 0.5 * largest, array.shape)


class _Walk:
    """Each stage is given the port's own values, so that a difference belongs to that stage."""

    def __init__(self, reference: Values, port: Values, profile: str) -> None:
        self.values, self.port, self.profile = dict(reference), port, profile
        self.agreed: set[str] = set()
        self.unseen: list[str] = []

    def partings(self, chain: Iterable[Link]) -> Iterator[str]:
        for link in chain:
            yield from self._direct(" ".join(link.takes.values()).split())
            yield from self._through(link)
        yield from self._direct(list(self.values))

    def _direct(self, names: list[str]) -> Iterator[str]:
        """Values that no stage gives."""
        for name in names:
            if name in self.port and name not in self.agreed:
                right = {name: self.values[name]}
                if found := first_difference(
                    right, self.port, {name: _loose(right[name], self.profile)}
                ):
                    note = "No one stage gives this value. Are the inputs and the models the same?"
                    yield block(
                        f"The traces part at {name}", [*difference_rows(found), ("note", note)]
                    )
                self._agree(name)

    def _through(self, link: Link) -> Iterator[str]:
        stage = STAGES[link.stage]
        taken = {key: self._joined(names.split()) for key, names in link.takes.items()}
        inputs = as_values(taken | link.constants)
        whole = stage.answer(inputs)
        given = {key: name for key, name in link.gives.items() if name in self.port}
        if given:
            case = Case("trace", inputs, {key: whole[key] for key in given})
            actual = {key: self.port[name] for key, name in given.items()}
            attempt = Attempt(case, actual, self._bounds(link, inputs, whole))
            if failure := failure_of(stage, [attempt]):
                key, bracket, index = failure.difference.place.partition("[")
                found = replace(failure.difference, place=given[key] + bracket + index)
                rows = [*difference_rows(found), *mistake_rows(stage, failure.diagnosis)]
                if self.unseen and not failure.diagnosis.mistakes:
                    rows += [
                        (
                            "note",
                            f"The fault may be in what the port left out: {', '.join(self.unseen)}",
                        )
                    ]
                yield block(f"The traces part in stage {stage.name}", rows)
        for key, name in link.gives.items():
            if key in given:
                self._agree(name)
            else:
                self.unseen.append(name)

    def _bounds(self, link: Link, inputs: Values, whole: Values) -> Values:
        loose = {key: _loose(array, self.profile) for key, array in whole.items()}
        sources = " ".join(link.takes.values()).split()
        sure = all(n in self.port or self.values[n].dtype.kind == "i" for n in sources)
        with suppress(TooClose):  # real data, unlike a case, may hold a close decision
            bounds = STAGES[link.stage].bounds(inputs, whole, self.profile)
            return {key: bounds[key] + loose[key] * (not sure) for key in whole}
        return loose

    def _joined(self, names: list[str]) -> Array:
        arrays = [self.values[name] for name in names]
        return np.concatenate(arrays) if len(arrays) > 1 else arrays[0]

    def _agree(self, name: str) -> None:
        self.agreed.add(name)
        self.values[name] = self.port[name].astype(self.values[name].dtype)
