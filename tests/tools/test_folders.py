import unicodedata

import pytest

from refimpl.errors import InputError
from refimpl.files.folders import labelled_files
from refimpl.files.images import IMAGE_SUFFIXES
from refimpl.files.trajectories import TRAJECTORY_SUFFIXES
from tests.tools.test_files import posix


def listed(folder, names, suffixes=IMAGE_SUFFIXES):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(names[name] if isinstance(names, dict) else "", "utf-8")
    return [(label, file.name) for label, file in labelled_files(folder, suffixes)]


def test_litter_and_notes_are_passed_over(tmp_path):
    litter = [".DS_Store", "a/Thumbs.db", "a/._1.png", "a/desktop.ini", "__MACOSX/a/._1.png"]
    notes = ["README", "labels.csv", "a/what I did.txt", "a/1.xmp", "a/.ipynb_checkpoints/1.png"]
    found = listed(tmp_path, ["b/2.JPG", "a/1.png", "b/1.Jpeg", *litter, *notes])
    assert found == [("a", "1.png"), ("b", "1.Jpeg"), ("b", "2.JPG")]


def test_both_unicode_forms_give_one_label_and_one_order(tmp_path):
    names = ["약병/가.png", "약병/一.png", "一/1.png"]
    expected = [("一", "1.png"), ("약병", "一.png"), ("약병", "가.png")]
    for form in ("NFC", "NFD"):
        found = listed(tmp_path / form, [unicodedata.normalize(form, name) for name in names])
        assert [(label, unicodedata.normalize("NFC", name)) for label, name in found] == expected


def test_a_text_file_is_a_sample_unless_it_is_prose(tmp_path):
    files = {
        "a/1.txt": "A long title about the writer and the place\nx y\n1 2\n3 4\n",
        "a/empty.txt": "",
        "a/메모.txt": "2024년에 오른손으로 썼다",
        "a/notes.txt": "2024-01-02 10:30",
    }
    assert listed(tmp_path, files, TRAJECTORY_SUFFIXES) == [("a", "1.txt"), ("a", "empty.txt")]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a/1.png", "a/2.heic"], r"2\.heic: is not of a type"),
        (["a/1.png", "a/IMG_0002"], "IMG_0002: is not of a type"),
        (["a/1.png", "a/more/2.png"], "more: is a folder"),
        (["a/1.png", "2.png"], r"2\.png: has no label"),
        (["a/1.png", "b/notes.txt"], "b: holds no samples"),
        (["1.png"], "holds no folders"),
    ],
)
def test_no_sample_is_dropped_in_silence(tmp_path, names, cause):
    with pytest.raises(InputError, match=cause):
        listed(tmp_path, names)


@posix
def test_a_broken_link_to_a_label_is_refused(tmp_path):
    (tmp_path / "b").symlink_to(tmp_path / "gone")
    with pytest.raises(InputError, match="b: is a link to nothing"):
        listed(tmp_path, ["a/1.png"])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="gone: "):
        labelled_files(tmp_path / "gone", IMAGE_SUFFIXES)
