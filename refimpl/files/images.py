"""Photographs as upright 8-bit gray or RGB pixels."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, UnidentifiedImageError

from refimpl.arrays import Pixels
from refimpl.errors import InputError, naming, require
from refimpl.files.atomic import replacing
from refimpl.imaging.gray import to_gray

IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".bmp", ".gif", ".pbm", ".pgm", ".ppm", ".pnm"),
    *(".tif", ".tiff", ".webp"),
)
MAX_PIXELS = 120_000_000
NEARLY_BLACK = 32

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "PPM", "TIFF", "WEBP")
_TOO_LARGE = f"has more than {MAX_PIXELS:,} pixels"
_ORIENTATION_TAG = 0x0112
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow warns of odd metadata, and of sizes that MAX_PIXELS rules on. A filter round each call
# would not be safe among threads; this one comes last, so any that the caller sets wins.
warnings.filterwarnings("ignore", module=r"PIL\.(Image|\w+ImagePlugin)$", append=True)


def read_image(path: Path | str) -> Pixels:
    """Height × width, or height × width × 3, as a viewer shows it. Safe to call from threads."""
    with opened_image(path) as image:
        key = _transparent_colour(image)
        upright = _upright(image)
        pixels = _eight_bit(upright)
        if key is not None:
            differs = np.atleast_3d(np.asarray(upright) != key).any(axis=2)
            return _on_backdrop(pixels, np.where(differs, 255, 0).astype(np.uint8))
        if upright.has_transparency_data:
            return _on_backdrop(pixels, np.asarray(upright.convert("RGBA"))[..., 3])
        return pixels


def write_image(path: Path | str, pixels: NDArray[Any]) -> None:
    """Write pixels in the format that the suffix names."""
    suffix = Path(path).suffix.lower()
    require(suffix in IMAGE_SUFFIXES, f"{path}: name an image type ({' '.join(IMAGE_SUFFIXES)})")
    form = "PNG" if suffix == ".png" else Image.registered_extensions()[suffix]
    with replacing(path) as file:
        Image.fromarray(pixels).save(file, form, compress_level=1)  # 8 times faster, 6% larger


@contextmanager
def opened_image(path: Path | str) -> Iterator[ImageFile.ImageFile]:
    """An image within the size limit, not yet decoded. Failure to decode it is an InputError."""
    with naming(path), Path(path).open("rb") as file:
        try:
            image = Image.open(file, formats=_FORMATS)
            require(image.width * image.height <= MAX_PIXELS, _TOO_LARGE)
            require(not _has_more_pictures(image), "holds more than one picture")
            yield image
        except (InputError, MemoryError):
            raise
        except Image.DecompressionBombError as error:
            raise InputError(_TOO_LARGE) from error
        except UnidentifiedImageError as error:
            raise InputError(f"is damaged, or not an image ({', '.join(_FORMATS)})") from error
        except Exception as error:  # each of Pillow's decoders fails in its own ways
            raise InputError(f"is truncated or damaged ({error})") from error


def _has_more_pictures(image: Image.Image) -> bool:
    """Frames and pages count. The smaller previews that cameras and scanners add do not."""
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return False
    first = image.size
    image.seek(1)
    second = image.size
    image.seek(0)
    return second[0] * second[1] >= first[0] * first[1] / 2


def _upright(image: Image.Image) -> Image.Image:
    """Not `ImageOps.exif_transpose`, which rewrites the metadata and fails on some cameras'."""
    image.load()  # turns a TIFF, and drops its tag
    turn = _TO_UPRIGHT.get(image.getexif().get(_ORIENTATION_TAG, 1))
    return image if turn is None else image.transpose(turn)


def _eight_bit(image: Image.Image) -> Pixels:
    if image.mode in ("L", "RGB"):
        return np.asarray(image)
    require(image.mode != "F", "holds floating-point pixels, whose range is unknown")
    if image.mode.startswith("I"):
        values: NDArray[np.int32] = np.asarray(image)
        require(values.min() >= 0 and values.max() < 2**16, "has more than 16 bits a pixel")
        return (values >> 8).astype(np.uint8)  # as Pillow does for colour; `convert` would clip
    if image.mode == "CMYK" and image.info.get("icc_profile"):
        return np.asarray(_through_profile(image))
    if image.mode in ("1", "LA"):
        return np.asarray(image.convert("L"))
    return np.ascontiguousarray(np.asarray(image.convert("RGBA"))[..., :3])


def _through_profile(image: Image.Image) -> Image.Image:
    """Inks mean little without their profile: read naively, a print's colours are far off."""
    from PIL import ImageCms

    profile, screen = io.BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
    try:
        return ImageCms.buildTransform(profile, screen, "CMYK", "RGB").apply(image)
    except ImageCms.PyCMSError:  # converters often leave the old RGB profile in place
        return image.convert("RGB")


def _transparent_colour(image: ImageFile.ImageFile) -> NDArray[Any] | None:
    """A PNG's colour key on the scale of the decoded pixels, where Pillow leaves it unscaled."""
    if image.format != "PNG" or image.mode in ("1", "P") or "transparency" not in image.info:
        return None
    key, packing = np.array(image.info["transparency"]), str(image.tile[0][3])
    if packing == "RGB;16B":
        return np.asarray(key >> 8)
    step = {"L;2": 85, "L;4": 17}.get(packing, 1)
    return np.where(key < step, key * step, key)  # a key that Pillow has scaled is whole steps


def _on_backdrop(pixels: Pixels, alpha: Pixels) -> Pixels:
    """Transparency is plain background: black, or white if black would swallow the object."""
    if alpha.min() == 255:
        return pixels
    visible = to_gray(pixels)[alpha >= 128]
    backdrop = 255 if 2 * np.count_nonzero(visible < NEARLY_BLACK) > visible.size else 0
    weight = (alpha if pixels.ndim == 2 else alpha[..., None]).astype(np.uint16)
    return np.asarray((pixels * weight + backdrop * (255 - weight) + 127) // 255, np.uint8)
