"""Colour to gray (spec/01-gray.md)."""

import numpy as np

from refimpl.arrays import Pixels
from refimpl.errors import require


def to_gray(image: Pixels) -> Pixels:
    """Rec. 601 gray, rounded half up; a gray image is returned as it is (GRAY-1 to GRAY-3)."""
    require(
        image.dtype == np.uint8 and image.size and image.ndim > 1 and image.shape[2:] in ((), (3,)),
        f"expected 8-bit gray or RGB pixels, got {image.dtype} of shape {image.shape}",
    )
    if image.ndim == 2:
        return image
    weighted = image @ np.array([299, 587, 114])
    return ((weighted + 500) // 1000).astype(np.uint8)
