import cv2
import numpy as np
from scipy import ndimage

# cvtColor's fixed-point weights are one level off for some colours. The last term breaks ties.
LUMA = np.array([[0.299, 0.587, 0.114, 0.0005]])


def to_gray(image):
    if image.size == 0 or image.shape[2:] not in ((), (3,)):
        raise ValueError("not gray or RGB")
    if image.ndim == 2:
        return image
    return cv2.convertScaleAbs(cv2.transform(image.astype(np.float32), LUMA))


def above(levels, threshold):
    return cv2.threshold(levels, threshold, 1, cv2.THRESH_BINARY)[1].astype(np.uint8, copy=False)


def otsu(gray):
    """THRESH_OTSU's own rounding can prefer the later of two splits that tie."""
    counts = np.bincount(gray.ravel(), minlength=256)
    dark, sums = counts.cumsum(dtype=float), (counts * np.arange(256)).cumsum()
    between = (sums[-1] * dark - sums * dark[-1]) ** 2 / np.maximum(dark * (dark[-1] - dark), 1)
    return int(between.argmax()) if between.any() else 255


def ranked(quarters, *parts):
    values = np.sort(np.concatenate(parts, axis=None))
    return int(values[len(values) * quarters // 4]) if len(values) else 0


def against_backdrop(gray):
    edges = gray[[0, -1]].astype(int), gray[:, [0, -1]].T.astype(int)
    ramps = []
    for pair in edges:
        run = (pair.shape[1] + 1) // 2
        ramps.append(ranked(2, pair[:, run:] - pair[:, :-run]) * np.arange(pair.shape[1]) // run)
    flat = gray - ramps[0].astype(np.int16) - ramps[1].astype(np.int16)[:, None]
    levels = np.abs(flat - ranked(2, flat[[0, -1]], flat[:, [0, -1]]))
    grain = ranked(3, *(abs(np.diff(pair)) for pair in edges))
    threshold = max(16, int(levels.max()) // 8) + 2 * grain
    return threshold, above(levels, threshold)


def square(side):
    if side % 2 == 0:
        raise ValueError("an even side")
    return cv2.getStructuringElement(cv2.MORPH_RECT, (side, side))


def tidy(mask, side=5):
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(side))
    return cv2.morphologyEx(closed, cv2.MORPH_OPEN, square(side))


def outer_contours(mask):
    contours, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    outer = [contour[:, 0] for k, contour in enumerate(contours) if tree[0, k, 3] < 0]
    return sorted(outer, key=lambda contour: (contour[0, 1], contour[0, 0]))


def longest_contour(mask):
    return max(outer_contours(mask), key=len)


def interpolate(values, positions):
    positions = np.clip(positions, 0, len(values) - 1)
    return ndimage.map_coordinates(values, [positions], order=1, mode="nearest")


def resize(image, side):
    if image.dtype == np.float32:
        return cv2.resize(image, (side, side), interpolation=cv2.INTER_LINEAR)
    # Some builds of OpenCV hold the weights in single precision, whatever the image's type.
    zoom = [side / length for length in image.shape[:2]] + [1] * (image.ndim - 2)
    return ndimage.zoom(image, zoom, order=1, grid_mode=True, mode="nearest")


def cut_label(gray, box, side, real):
    x, y, width, height = box
    return resize(gray[y : y + height, x : x + width].astype(real), side)


def decimate(label, size):
    while len(label) >= 2 * size:
        label = resize(label, len(label) // 2)
    return resize(label, size)


def to_vector(image):
    return cv2.normalize(image, None, 1, norm_type=cv2.NORM_INF).ravel()


def find_box(gray):
    return cv2.boundingRect(longest_contour(tidy(against_backdrop(gray)[1])))


def vectors_of(image, sizes=(10, 30, 50), real=np.float64):
    """From a photograph to its rectangle and the networks' inputs."""
    gray = to_gray(image)
    box = find_box(gray)
    label = cut_label(gray, box, 256, real)
    return box, [to_vector(decimate(label, size)) for size in sizes]


def answer_morphology(_, mask, side):
    mask = np.uint8(mask)
    return {
        "dilated": cv2.dilate(mask, square(side)),
        "eroded": cv2.erode(mask, square(side)),
        "tidied": tidy(mask, side),
    }


def answer_contours(_, mask):
    contours = outer_contours(np.uint8(mask))
    return {"lengths": list(map(len, contours)), "points": np.vstack(contours) if contours else []}


ANSWERS = {
    "gray": lambda _, image: {"gray": to_gray(np.uint8(image))},
    "fixed-threshold": lambda _, gray, threshold: {"mask": above(np.uint8(gray), threshold)},
    "threshold": lambda _, gray: dict(
        zip(["threshold", "mask"], against_backdrop(np.uint8(gray)), strict=True)
    ),
    "otsu": lambda _, gray: {"threshold": otsu(np.uint8(gray))},
    "morphology": answer_morphology,
    "contours": answer_contours,
    "rectangle": lambda _, mask: {"box": cv2.boundingRect(longest_contour(np.uint8(mask)))},
    "interpolate": lambda _, values, positions: {"result": interpolate(values, positions)},
    "label": lambda real, gray, box, side: {"label": cut_label(gray, box, side, real)},
    "decimate": lambda _, label, size: {"image": decimate(label, size)},
    "vector": lambda _, image: {"vector": to_vector(image)},
}
