import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from refimpl.errors import InputError
from refimpl.files.depth import frame_files, read_depth, write_depth
from tests.tools.test_files import damaged, read_or_refuse
from tests.tools.test_images import png

FRAME = np.array([[0, 600, 2570], [1, 4000, 65535]], np.uint16)


@pytest.mark.parametrize("suffix", [".png", ".pgm", ".npy", ".tif", ".NPY"])
def test_millimetres_read_back_exactly(tmp_path, suffix):
    write_depth(tmp_path / f"a{suffix}", FRAME)
    assert read_depth(tmp_path / f"a{suffix}").tolist() == FRAME.tolist()
    assert read_depth(tmp_path / f"a{suffix}", unit=0.25).tolist() == (FRAME / 4).tolist()


@pytest.mark.parametrize(
    "data",
    [b"P5\n# Kinect 1 2\n2 1\n4095\n\x0a\x20\x00\x00", b"P2 2 1 10000\n2592 0\n"],
)
def test_a_pgm_is_not_stretched_to_its_maximum(tmp_path, data):
    (tmp_path / "a.pgm").write_bytes(data)
    assert read_depth(tmp_path / "a.pgm").tolist() == [[2592, 0]]


def test_metres_need_their_unit_and_non_readings_become_zero(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[0.5, np.nan, np.inf, -1, 0]], np.float32))
    assert read_depth(tmp_path / "a.npy", unit=1000).tolist() == [[500, 0, 0, 0, 0]]
    with pytest.raises(InputError, match="--unit 1000 for metres"):
        read_depth(tmp_path / "a.npy")


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P"])
def test_eight_bit_gray_needs_unit_and_polarity(tmp_path, mode):
    path = tmp_path / "a.png"
    Image.fromarray(np.array([[0, 40, 200, 255]], np.uint8)).convert(mode).save(path)
    assert read_depth(path, 16, "near-dark").tolist() == [[0, 640, 3200, 4080]]
    assert read_depth(path, 16, "near-bright").tolist() == [[0, 3440, 880, 0]]
    for stated in ({}, {"unit": 16}, {"polarity": "near-dark"}):
        with pytest.raises(InputError, match="8-bit"):
            read_depth(path, **stated)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (png(1, 1, 8, 2, [b"\1\2\3"]), "colour picture"),
        (png(1, 1, 16, 2, [b"\2\0" * 3]), "16-bit.* one channel"),
        (png(5000, 5000, 16, 0, []), "more than 20,000,000 pixels"),
    ],
)
def test_other_pictures_are_refused(tmp_path, data, cause):
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_depth(tmp_path / "a.png", 16, "near-dark")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones((4, 5, 6)), "one frame"),
        (np.ones((0, 5)), "one frame"),
        (np.ones((4, 5), bool), "one frame"),
        (np.array([[{}]]), "not plain numbers"),
    ],
)
def test_other_arrays_are_refused(tmp_path, array, cause):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(InputError, match=cause):
        read_depth(tmp_path / "a.npy")


@pytest.mark.parametrize(
    "names",
    [
        ["1.png", "2.PNG", "010.png"],
        ["take2_9.npy", "take2_10.npy", "take10_1.npy"],
        ["1305031102.25.png", "1305031102.3.png", "1305031103.png"],
    ],
)
def test_frames_sort_by_number(tmp_path, names):
    for name in [*names, "._1.png", "camera.json"]:
        (tmp_path / name).touch()
    assert [file.name for file in frame_files(tmp_path)] == names


def test_a_frame_given_twice_is_refused(tmp_path):
    for name in ("1.png", "01.npy"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="same frame number"):
        frame_files(tmp_path)


@pytest.mark.parametrize("suffix", [".png", ".pgm", ".npy"])
@given(st.data())
def test_any_damage_gives_a_frame_or_one_line(tmp_path_factory, suffix, data):
    path = tmp_path_factory.getbasetemp() / f"frame{suffix}"
    path.unlink(missing_ok=True)
    write_depth(path, FRAME)
    path.write_bytes(data.draw(damaged(path.read_bytes())))
    depth = read_or_refuse(read_depth, path)
    assert depth is None or (depth.ndim == 2 and 0 <= depth.min() <= depth.max() < np.inf)
