"""Finding the samples in a folder, and accounting for everything else in it."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from refimpl.errors import naming, require

_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r"}
_NOTE_NAMES = {"readme", "notes", "note", "license", "licence"}
_NOTE_SUFFIXES = {
    *(".txt", ".md", ".rst", ".rtf", ".pdf", ".doc", ".docx", ".odt", ".hwp", ".hwpx", ".html"),
    *(".json", ".xml", ".yaml", ".yml", ".toml", ".ini", ".log", ".xmp", ".aae", ".bak"),
}
_TWO_NUMBERS = re.compile(r'\d"?[,;\t ]+"?[-+.]*\d')


def labelled_files(folder: Path | str, suffixes: Collection[str]) -> list[tuple[str, Path]]:
    """Each sample of `folder/<label>/<file>` with its label, in one order on every system."""
    with naming(folder):
        entries = _entries(Path(folder))
        labels = [entry for entry in entries if entry.is_dir()]
        require(labels, "holds no folders; put each sample in a folder named for its label")
    for entry in entries:
        stray = not entry.is_dir() and _is_sample(entry, suffixes)
        require(not stray, f"{entry}: has no label; move it into a label's folder, or away")
        require(entry.exists(), f"{entry}: is a link to nothing")
    found = [(_label(each), file) for each in labels for file in sample_files(each, suffixes)]
    return sorted(found, key=lambda pair: (pair[0], composed(pair[1].name)))


def sample_files(folder: Path | str, suffixes: Collection[str]) -> list[Path]:
    """The samples directly in `folder`. What may be a sample in another form is an error."""
    with naming(folder):
        entries = [entry for entry in _entries(Path(folder)) if not _is_note(entry, suffixes)]
    forms = " ".join(sorted(suffixes))
    for entry in entries:
        require(not entry.is_dir(), f"{entry}: is a folder, where samples were expected")
        require(
            entry.suffix.lower() in suffixes,
            f"{entry}: is not of a type that is read here ({forms}); convert it or move it away",
        )
    require(entries, f"{folder}: holds no samples ({forms})")
    return entries


def composed(text: str) -> str:
    """Unicode normal form C: macOS spells a Korean name in letters, others in syllables."""
    return unicodedata.normalize("NFC", text)


def is_litter(name: str) -> bool:
    """Whether a file is hidden, or one that a system or an editor leaves behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def _entries(folder: Path) -> list[Path]:
    entries = (entry for entry in folder.iterdir() if not is_litter(entry.name))
    return sorted(entries, key=lambda entry: entry.name)


def _label(folder: Path) -> str:
    undecoded = any(unicodedata.category(letter) == "Cs" for letter in folder.name)
    require(not undecoded, f"{str(folder)!a}: the folder's name is not UTF-8; rename it")
    return composed(folder.name)


def _is_sample(file: Path, suffixes: Collection[str]) -> bool:
    return file.suffix.lower() in suffixes and not _is_note(file, suffixes)


def _is_note(file: Path, suffixes: Collection[str]) -> bool:
    suffix = file.suffix.lower()
    if suffix in suffixes:
        return suffix == ".txt" and (file.stem.lower() in _NOTE_NAMES or _is_prose(file))
    return suffix in _NOTE_SUFFIXES or (file.stem.lower() in _NOTE_NAMES and not file.is_dir())


def _is_prose(file: Path) -> bool:
    """Whether a `.txt`, which may be a sample or a note, has words but no two numbers in a row."""
    with naming(file.name), file.open(encoding="utf-8-sig", errors="replace") as text:
        start = text.read(65536).replace("\0", "")  # a sample in UTF-16 must reach its refusal
    return any(map(str.isalpha, start)) and not _TWO_NUMBERS.search(start)
