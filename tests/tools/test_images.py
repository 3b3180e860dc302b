import io
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from refimpl.errors import InputError
from refimpl.files.images import read_image, write_image
from tests.support import real_data
from tests.tools.test_files import damaged, read_or_refuse

RAMP = np.dstack([*np.mgrid[40:232:4, 60:188:4], np.full((48, 32), 90)]).astype(np.uint8)


def saved(folder, name, image, **options):
    image = image if isinstance(image, Image.Image) else Image.fromarray(image)
    image.save(folder / name, **options)
    return folder / name


def png(width, height, depth, colour_type, rows, **chunks):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    data = zlib.compress(b"".join(b"\0" + row for row in rows))
    parts = {"IHDR": header, **chunks, "IDAT": data, "IEND": b""}
    named = [name.encode() + body for name, body in parts.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in named
    )


@given(
    arrays(np.uint8, st.sampled_from([(1, 1), (3, 5), (4, 3), (2, 7, 3)])),
    st.sampled_from([".png", ".BMP", ".tif", ".ppm"]),
)
def test_lossless_forms_read_back_exactly(tmp_path_factory, pixels, suffix):
    path = tmp_path_factory.getbasetemp() / f"round{suffix}"
    write_image(path, pixels)
    assert np.array_equal(read_image(path), pixels)


@pytest.mark.parametrize(
    ("name", "mode", "options", "tolerance"),
    [
        ("a.webp", "RGB", {"lossless": True}, 0),
        ("a.tiff", "RGB", {"compression": "tiff_lzw"}, 0),
        ("a.tiff", "CMYK", {}, 0),
        ("a.png", "RGBA", {}, 0),
        ("a.jpg", "RGB", {"quality": 98, "progressive": True}, 6),
        ("a.jpg", "CMYK", {"quality": 98}, 6),
        ("a.jpg", "CMYK", {"quality": 98, "icc_profile": b"not a profile"}, 6),
        ("a.gif", "RGB", {}, 16),
        ("really-a-png.jpg", "RGB", {"format": "PNG"}, 0),
    ],
)
def test_one_picture_in_every_form(tmp_path, name, mode, options, tolerance):
    pixels = read_image(saved(tmp_path, name, Image.fromarray(RAMP).convert(mode), **options))
    assert np.abs(pixels.astype(int) - RAMP).max() <= tolerance


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_sixteen_bits_are_scaled_not_clipped(tmp_path, name):
    path = saved(tmp_path, name, np.array([[0, 300, 100 * 257, 65535]], np.uint16))
    assert read_image(path).tolist() == [[0, 1, 100, 255]]


@pytest.mark.parametrize("kind", [np.float32, np.int32])
def test_pixels_of_unknown_range_are_refused(tmp_path, kind):
    with pytest.raises(InputError, match=r"a\.tif: .*(floating-point|more than 16 bits)"):
        read_image(saved(tmp_path, "a.tif", np.array([[0, 70000]], kind)))


STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
@pytest.mark.parametrize("upright", [RAMP, RAMP[..., 0]], ids=["colour", "gray"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(tmp_path, name, upright, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = saved(tmp_path, name, STORED[orientation](upright), exif=exif, lossless=True)
    assert np.array_equal(np.atleast_3d(read_image(path))[..., 0], RAMP[..., 0])


def test_the_eight_real_photographs_come_out_upright():
    first, *others = map(read_image, sorted(real_data("exif-orientation").glob("*.jpg")))
    assert len(others) == 7
    for other in others:
        assert np.median(np.abs(other[::8, ::8].astype(int) - first[::8, ::8])) <= 2


def test_pngsuite_is_the_same_interlaced_and_in_threads():
    files = sorted(real_data("pngsuite").glob("*.png"))
    with ThreadPoolExecutor(4) as pool:
        pixels = dict(zip((file.stem for file in files), pool.map(read_image, files), strict=True))
    assert len(pixels) == 161
    interlaced = [name for name in pixels if name.startswith("basi")]
    assert len(interlaced) == 15
    for name in interlaced:
        assert np.array_equal(pixels[name], pixels[name.replace("basi", "basn")])


def test_transparency_is_black_whatever_colour_it_hides(tmp_path):
    stored = np.array([[[9, 200, 9, 0], [200, 100, 50, 255], [200, 100, 50, 51]]], np.uint8)
    expected = [[[0, 0, 0], [200, 100, 50], [40, 20, 10]]]
    assert read_image(saved(tmp_path, "a.png", stored)).tolist() == expected


def test_transparency_is_white_round_a_black_object(tmp_path):
    stored = np.array([[[0, 0], [5, 255], [31, 255], [200, 255]]], np.uint8)
    assert read_image(saved(tmp_path, "a.png", stored)).tolist() == [[255, 5, 31, 200]]


@pytest.mark.parametrize(
    ("depth", "colour_type", "row", "key", "expected"),
    [
        (2, 0, b"\xe0", b"\0\3", [0, 170]),
        (4, 0, b"\xf8", b"\0\x0f", [0, 136]),
        (4, 0, b"\x18", b"\0\1", [0, 136]),
        (8, 0, b"\xff\x80", b"\0\xff", [0, 128]),
        (16, 0, b"\x80\0\x80\1", b"\x80\0", [0, 128]),
        (16, 2, b"\x80\0" * 3 + b"\x90\0" * 3, b"\x80\0" * 3, [[0] * 3, [144] * 3]),
    ],
)
def test_a_colour_key_is_transparent_at_any_depth(tmp_path, depth, colour_type, row, key, expected):
    (tmp_path / "a.png").write_bytes(png(2, 1, depth, colour_type, [row], tRNS=key))
    assert read_image(tmp_path / "a.png").tolist() == [expected]


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    (tmp_path / "a.png").write_bytes(png(side, side, 8, 2, []))
    with pytest.raises(InputError, match=r"a\.png: has more than 120,000,000 pixels"):
        read_image(tmp_path / "a.png")


def test_several_pages_are_refused(tmp_path):
    pages = {"save_all": True, "append_images": [Image.fromarray(255 - RAMP)]}
    with pytest.raises(InputError, match="more than one picture"):
        read_image(saved(tmp_path, "a.gif", RAMP, **pages))


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".tif", ".webp", ".gif", ".ppm"])
@pytest.mark.parametrize("share", [0, 0.02, 0.7])
def test_a_truncated_file_is_refused(tmp_path, suffix, share):
    path = saved(tmp_path, f"a{suffix}", RAMP)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=rf"a\{suffix}: .*damaged"):
        read_image(path)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF"])
@given(st.data())
def test_any_damage_gives_pixels_or_one_line(tmp_path_factory, form, data):
    stream, path = io.BytesIO(), tmp_path_factory.getbasetemp() / "damaged.img"
    Image.fromarray(RAMP[:6, :6]).save(stream, form)
    path.write_bytes(data.draw(damaged(stream.getvalue())))
    pixels = read_or_refuse(read_image, path)
    assert pixels is None or (pixels.dtype == np.uint8 and pixels.shape[2:] in ((), (3,)))
