"""Colour to gray (spec/01-gray.md)."""

import numpy as np

from refimpl.arrays import Pixels
from refimpl.errors import InputError

# Single precision is several times faster than integers here, and exact: see the spec's Tolerance.
_WEIGHTS = np.array([0.299, 0.587, 0.114], dtype=np.float32)
_HALF = np.float32(0.5005)
_STRIP = 1 << 14  # pixels converted at a time, so that they stay in the processor's cache


def to_gray(image: Pixels) -> Pixels:
    """Rec. 601 gray, rounded half up; a gray image is returned as it is (GRAY-1 to GRAY-3)."""
    _require_pixels(image)
    if image.ndim == 2:
        return image
    colours = image.reshape(-1, 3)
    gray = np.empty(len(colours), dtype=np.uint8)
    for start in range(0, len(colours), _STRIP):
        strip = slice(start, start + _STRIP)
        gray[strip] = colours[strip].astype(np.float32).dot(_WEIGHTS) + _HALF
    return gray.reshape(image.shape[:2])


def _require_pixels(image: Pixels) -> None:
    shaped = image.size and image.ndim >= 2 and image.shape[2:] in ((), (3,))
    if image.dtype != np.uint8 or not shaped:
        raise InputError(f"expected 8-bit gray or RGB pixels, got {image.dtype} {image.shape}")
