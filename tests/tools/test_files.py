"""Atomic writing, and what the other tests of files share."""

import os
import signal
import subprocess
import sys

import pytest
from hypothesis import strategies as st

from refimpl.errors import InputError
from refimpl.files.atomic import new_folder, replacing, write_atomically
from tests.support import ROOT

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or links")


@st.composite
def damaged(draw, data):
    """`data` with a few stretches overwritten, cut out or put in."""
    data = bytearray(data)
    for _ in range(draw(st.integers(1, 3))):
        at, new = draw(st.integers(0, len(data))), draw(st.binary(max_size=4))
        data[at : at + draw(st.sampled_from([len(new), len(new), 1, len(data)]))] = new
    return bytes(data)


def read_or_refuse(reader, path):
    """What `reader` gives, or None if it refuses in one line that names the file."""
    try:
        return reader(path)
    except InputError as error:
        message = str(error)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    return None


def python(source, *arguments):
    command = [sys.executable, "-c", source, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


@pytest.fixture
def old(tmp_path):
    (tmp_path / "model").write_text("old")
    return tmp_path / "model"


def test_text_is_utf8_and_folders_are_made(tmp_path):
    write_atomically(tmp_path / "a" / "b.txt", "약\n")
    assert (tmp_path / "a" / "b.txt").read_bytes() == b"\xec\x95\xbd\n"


def interrupt(context, write):
    with context as draft:
        write(draft)
        raise KeyboardInterrupt


def test_ctrl_c_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt):
        interrupt(replacing(old), lambda file: file.write(b"half"))
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


@posix
def test_a_kill_leaves_the_old_file(old):
    source = """if True:
        import os, sys
        from refimpl.files.atomic import replacing
        with replacing(sys.argv[1]) as file:
            file.write(bytes(100_000))
            os.kill(os.getpid(), 9)"""
    assert python(source, old).returncode == -signal.SIGKILL
    assert old.read_text() == "old"


@posix
def test_running_out_of_room_leaves_the_old_file_and_no_draft(old):
    source = """if True:
        import resource, sys
        from refimpl.files.atomic import write_atomically
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        write_atomically(sys.argv[1], bytes(2000))"""
    assert f"InputError: {old}: File too large" in python(source, old).stderr
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


@posix
def test_links_and_permissions_are_kept(old):
    old.chmod(0o600)
    link = old.with_name("latest")
    link.symlink_to(old)
    write_atomically(link, "new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", "page")
    assert os.read(reader, 10) == b"page"
    os.close(reader)


def test_a_folder_is_not_overwritten_by_a_file(old):
    with pytest.raises(InputError, match=old.parent.name):
        write_atomically(old.parent, "new")
    assert old.read_text() == "old"


@pytest.mark.parametrize("name", [".", "new/deeper"])
def test_a_new_folder_appears_at_the_end(tmp_path, name):
    (tmp_path / ".DS_Store").touch()
    with new_folder(tmp_path / name) as draft:
        (draft / "a").write_text("1")
        assert not (tmp_path / name / "a").exists()
    assert (tmp_path / name / "a").read_text() == "1"
    assert not list(tmp_path.rglob("*.part"))


def test_an_interrupted_folder_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        interrupt(new_folder(tmp_path / "out"), lambda draft: (draft / "a").touch())
    assert not list(tmp_path.iterdir())


def test_a_folder_with_the_users_files_is_refused(old):
    with pytest.raises(InputError, match="already holds files"), new_folder(old.parent):
        pass
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]
