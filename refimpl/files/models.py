"""A model as one `.npz`: `model.json` for its kind, format and scalars, and a `.npy` an array."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, ClassVar, Protocol, TypeVar

import numpy as np

from refimpl.batches import in_threads
from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import replacing
from refimpl.files.npy import decode_array, encode_array
from refimpl.records import flatten, restore

FORMAT = 1
MAX_MODEL_BYTES = 2**31
_HEADER = "model.json"
_MAX_HEADER_BYTES = 2**26
_CHUNK = 2**20


class Stored(Protocol):
    """A frozen dataclass that can be saved. It checks its own shapes when it is made."""

    KIND: ClassVar[str]


AnyModel = TypeVar("AnyModel", bound=Stored)


def save_model(path: Path | str, model: Stored) -> None:
    """Write `model` atomically. The same model always gives the same bytes."""
    require_replaceable(path)
    leaves = flatten(model)
    arrays = {name: leaf for name, leaf in leaves.items() if isinstance(leaf, np.ndarray)}
    values = {name: leaf for name, leaf in leaves.items() if name not in arrays}
    header = {"format": FORMAT, "kind": model.KIND, "values": values, "arrays": list(arrays)}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_entry(_HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            archive.writestr(_entry(f"{name}.npy"), encode_array(array))
        _require_size(archive)


def require_replaceable(path: Path | str) -> None:
    """A model may take the place of a model, but not of a photograph or table named by mistake."""
    with naming(path):
        require(not Path(path).is_dir(), "is a folder; name a file for the model")
        if Path(path).is_file() and Path(path).stat().st_size:
            with Path(path).open("rb") as file:
                is_model = _HEADER.encode() in file.read(64)  # the name of the first member
            require(is_model, "exists and is not a model; name another file, or remove it")


def load_model(path: Path | str, *classes: type[AnyModel]) -> AnyModel:
    """The model in a file, which must be of one of `classes`."""
    with naming(path), Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _unpack(archive, {each.KIND: each for each in classes})
        except (InputError, MemoryError):
            raise
        except Exception as error:  # zipfile, zlib and json each have several ways to fail
            raise InputError("is not a refimpl model, or is truncated or damaged") from error


def _entry(name: str) -> zipfile.ZipInfo:
    """An uncompressed entry that records neither the time nor the system."""
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = 3, 0o644 << 16
    return entry


def _require_size(archive: zipfile.ZipFile) -> None:
    size = sum(entry.file_size for entry in archive.infolist())
    require(
        size <= MAX_MODEL_BYTES and archive.getinfo(_HEADER).file_size <= _MAX_HEADER_BYTES,
        f"the model unpacks to {size:,} bytes; the limit is {MAX_MODEL_BYTES:,}, "
        f"and {_MAX_HEADER_BYTES:,} for {_HEADER}",
    )


def _unpack(archive: zipfile.ZipFile, classes: dict[str, type[AnyModel]]) -> AnyModel:
    _require_size(archive)
    with _opened(archive, _HEADER) as member:
        header = json.loads(bytes(_contents(*member)))
    version, kind = header["format"], header["kind"]
    require(
        version <= FORMAT,
        f"was written by a newer refimpl (model format {version}; this one reads {FORMAT})",
    )
    require(kind in classes, f"is a {kind} model, not a {' or '.join(classes)} model")
    with naming("the model is damaged"):
        return restore(classes[kind], header["values"] | _arrays(archive, header["arrays"]))


def _arrays(archive: zipfile.ZipFile, names: list[str]) -> dict[str, Any]:
    """Threads share the copies and checksums. They only `read`, which zipfile locks."""

    def array_of(name: str) -> Any:
        with naming(name):
            array = decode_array(_contents(*members[name]))
            require(array.dtype.kind != "f" or not np.isnan(array.min(initial=0)), "holds NaN")
        return array

    with ExitStack() as stack:
        members = {name: stack.enter_context(_opened(archive, f"{name}.npy")) for name in names}
        return dict(zip(members, in_threads(array_of, members), strict=True))


@contextmanager
def _opened(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[IO[bytes], int]]:
    entry = archive.getinfo(name)
    bounded = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    require(bounded, f"{name} is compressed by a method other than deflate")
    with archive.open(entry) as member:
        yield member, entry.file_size


def _contents(member: IO[bytes], size: int) -> memoryview:
    """A member's bytes, checked against its CRC, and never more of them than it declares."""
    data = np.empty(size, np.uint8)  # NumPy's memory fills faster than `bytes`
    for start in range(0, size, _CHUNK):
        part = data[start : start + _CHUNK]
        # The reshape refuses a short read; a single byte would otherwise fill the whole part.
        part[:] = np.frombuffer(member.read(_CHUNK), np.uint8).reshape(part.shape)
    return data.data
