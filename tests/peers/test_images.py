"""Decoded pixels against OpenCV, which has its own decoders and its own reading of the metadata."""

import cv2
import numpy as np

from refimpl.files.depth import read_depth
from refimpl.files.images import read_image
from tests.support import real_data


def gray_key(file):
    """The transparent level of a gray PNG, as OpenCV scales it. OpenCV itself ignores it."""
    data = file.read_bytes()
    depth, colour_type, at = data[24], data[25], data.find(b"tRNS")
    if colour_type != 0 or at < 0:
        return None
    return int.from_bytes(data[at + 4 : at + 6]) * (255 // (2**depth - 1) or 1)


def expected(file):
    stored = np.atleast_3d(cv2.imread(str(file), cv2.IMREAD_UNCHANGED))
    values = (stored >> 8 if stored.dtype == np.uint16 else stored).astype(float)
    alpha = values[..., 3:] / 255 if values.shape[2] == 4 else stored[..., :1] != gray_key(file)
    backdrop = 255 if file.stem == "tm3n3p02" else 0  # pure blue, which is 29 in gray
    return np.rint(values[..., 2::-1] * alpha + backdrop * (1 - alpha))


def test_all_of_pngsuite():
    files = sorted(real_data("pngsuite").glob("*.png"))
    assert len(files) == 161
    assert [f.name for f in files if (np.atleast_3d(read_image(f)) != expected(f)).any()] == []


def test_the_eight_orientations():
    files = sorted(real_data("exif-orientation").glob("*.jpg"))
    assert len(files) == 8
    for file in files:
        assert np.abs(read_image(file) - cv2.imread(str(file))[..., ::-1].astype(int)).mean() < 0.5


def test_real_depth_frames():
    files = sorted(real_data("kinect2").glob("*/*.png"))
    assert files
    for file in files:
        assert np.array_equal(read_depth(file), cv2.imread(str(file), cv2.IMREAD_UNCHANGED))
