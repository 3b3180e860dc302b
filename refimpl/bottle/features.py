"""From a photograph to the networks' vectors: the paper's steps 1 to 3 (spec/13-bottle.md)."""

from dataclasses import dataclass

from refimpl.arrays import Floats, Integers, Mask, Pixels
from refimpl.bottle.settings import DEFAULT, Settings
from refimpl.errors import InputError
from refimpl.imaging.contour import Box, bounding_box, longest_contour
from refimpl.imaging.decimation import crop, decimate, halvings, to_vector
from refimpl.imaging.gray import to_gray
from refimpl.imaging.morphology import closing, opening
from refimpl.imaging.resample import resize
from refimpl.imaging.threshold import Binary, above, against_backdrop, otsu


@dataclass(frozen=True)
class Features:
    """Every value on the way. `levels` is the normalised label, followed by its halvings."""

    gray: Pixels
    binary: Binary
    closed: Mask
    opened: Mask
    contour: Integers
    box: Box
    levels: tuple[Floats, ...]
    decimated: tuple[Floats, ...]
    vectors: tuple[Floats, ...]


def extract(image: Pixels, settings: Settings = DEFAULT) -> Features:
    """Find the bottle in 8-bit gray or RGB pixels, and decimate its label (BOTTLE-1, BOTTLE-2)."""
    gray = to_gray(image)
    binary = binarise(gray, settings)
    closed = closing(binary.mask, settings.element)
    opened = opening(closed, settings.element)
    contour = longest_contour(opened)
    if contour is None:
        raise InputError("no foreground region: nothing stands out from the background")
    box = bounding_box(contour)

    label = resize(crop(gray, box), settings.label_side)
    levels = tuple(halvings(label, min(settings.sizes)))
    decimated = tuple(decimate(levels, size) for size in settings.sizes)
    vectors = tuple(map(to_vector, decimated))
    return Features(gray, binary, closed, opened, contour, box, levels, decimated, vectors)


def binarise(gray: Pixels, settings: Settings) -> Binary:
    """The mask, by the method that the settings name (BOTTLE-1)."""
    if settings.threshold == "backdrop":
        return against_backdrop(gray)
    levels = ~gray if settings.invert else gray
    return above(levels, otsu(levels) if settings.threshold == "otsu" else settings.level)
