"""Colour to gray (spec/01-gray.md)."""

import numpy as np

from refimpl.arrays import Pixels
from refimpl.errors import require

# Single precision is several times faster than integers here, and exact: see the spec's Tolerance.
_WEIGHTS = np.array([0.299, 0.587, 0.114], dtype=np.float32)
_HALF = np.float32(0.5005)
_STRIP = 1 << 15  # pixels converted at a time, so that they stay in the processor's cache


def to_gray(image: Pixels) -> Pixels:
    """Rec. 601 gray, rounded half up; a gray image is returned as it is (GRAY-1 to GRAY-3)."""
    require(
        image.dtype == np.uint8 and image.size and image.ndim > 1 and image.shape[2:] in ((), (3,)),
        f"expected 8-bit gray or RGB pixels, got {image.dtype} of shape {image.shape}",
    )
    if image.ndim == 2:
        return image
    gray = np.empty(image.shape[:2], dtype=np.uint8)
    rows = 1 + _STRIP // image.shape[1]
    for top in range(0, len(image), rows):
        strip = image[top : top + rows].astype(np.float32).reshape(-1, 3)
        gray[top : top + rows] = (strip @ _WEIGHTS + _HALF).reshape(-1, image.shape[1])
    return gray
