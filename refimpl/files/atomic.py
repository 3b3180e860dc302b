"""Files and folders that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from refimpl.errors import naming, require
from refimpl.files.folders import is_litter


def write_atomically(path: Path | str, data: bytes | str) -> None:
    """Make `data` the contents of `path`. Text is written as UTF-8."""
    with replacing(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)


@contextmanager
def replacing(path: Path | str) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete and on the disk."""
    with naming(path):
        if Path(path).exists() and not Path(path).is_file():
            # Renaming over a pipe or a device, such as /dev/stdout, would remove it.
            with Path(path).open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(_draft_name())
        try:
            with draft.open("xb") as file:
                if target.exists():
                    require(os.access(target, os.W_OK), "is read-only")
                    draft.chmod(target.stat().st_mode)
                yield file
                file.flush()
                if target.exists():  # only then can a power cut lose something
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path | str) -> Iterator[Path]:
    """A staging folder whose contents become `path` at the end. `path` must be absent or empty."""
    import shutil

    target = Path(os.path.realpath(path))
    with naming(path):
        _require_empty(target)
        # An existing folder is filled, not replaced: it may be a mount point or a shell's own.
        draft = (target if target.exists() else target.parent) / _draft_name()
        draft.mkdir(parents=True)
    try:
        yield draft
        with naming(path):
            _require_empty(target)
            _publish(draft, target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _draft_name() -> str:
    return f".refimpl-{os.urandom(6).hex()}.part"


def _require_empty(folder: Path) -> None:
    empty = not folder.exists() or all(is_litter(entry.name) for entry in folder.iterdir())
    require(empty, "already holds files; name a new or empty folder")


def _publish(draft: Path, target: Path) -> None:
    if target.exists():
        for entry in list(draft.iterdir()):
            entry.rename(target / entry.name)
    else:
        draft.rename(target)
