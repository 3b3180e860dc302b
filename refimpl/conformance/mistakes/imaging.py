"""Mistakes between a photograph and its vectors."""

from refimpl.conformance.mistake import Mistake

_ANTIALIASED = """
    def interpolate(values, positions):
        reach = max(len(values) / len(positions), 1)
        result = []
        for x in positions:
            near = range(max(int(x - reach), 0), min(int(x + reach) + 1, len(values)))
            weights = {i: max(1 - abs(i - x) / reach, 0) for i in near}
            result.append(sum(values[i] * weights[i] for i in near) / sum(weights.values()))
        return result
    rows ="""
_SINGLE_PRECISION = """
    from array import array
    def interpolate(values, positions):
        xs = array("f", [min(max(x, 0), len(values) - 1) for x in positions])
        rests = array("f", [1 - x % 1 for x in xs])
        return [values[int(x)] * r + values[math.ceil(x)] * (x % 1) for x, r in zip(xs, rests)]
    rows ="""
_CORNERS = """
    steps = [[b[0] - a[0], b[1] - a[1]] for a, b in zip(contour, contour[1:] + contour[:1])]
    return [point for i, point in enumerate(contour) if steps[i] != steps[i - 1]] or contour"""

# fmt: off
MISTAKES = (
    Mistake(
        "bgr-order", "gray", "GRAY-2",
        "The channels are taken as blue, green, red.",
        "Pixels are red, green, blue. OpenCV's imread gives them the other way round.",
        ("to_gray", "red, green, blue =", "blue, green, red ="),
    ),
    Mistake(
        "rec-709-gray", "gray", "GRAY-2",
        "Gray has the weights of Rec. 709.",
        "Use 299, 587 and 114 thousandths.",
        ("to_gray", "299 * red + 587 * green + 114 * blue + 500) // 1000",
         "2126 * red + 7152 * green + 722 * blue + 5000) // 10000"),
    ),
    Mistake(
        "truncated-gray", "gray", "GRAY-2",
        "Gray is rounded down.",
        "Add 500 before dividing by 1000.",
        ("to_gray", " + 500)", ")"),
    ),
    Mistake(
        "fixed-point-gray", "gray", "GRAY-2",
        "Gray has OpenCV's 15-bit weights, which are one level off for some colours.",
        "Replace cvtColor with (299 R + 587 G + 114 B + 500) / 1000 in integers.",
        ("to_gray", "299 * red + 587 * green + 114 * blue + 500) // 1000",
         "9798 * red + 19235 * green + 3735 * blue + 16384) >> 15"),
    ),
    Mistake(
        "inclusive-threshold", "fixed-threshold", "THRESHOLD-2",
        "A level equal to the threshold is foreground.",
        "Compare with >, not >=.",
        ("above", "level > threshold", "level >= threshold"),
    ),
    Mistake(
        "truncated-ramp", "threshold", "THRESHOLD-4",
        "A falling backdrop's ramp is rounded towards 0, as C and Java divide.",
        "Round rise * i / run down, also when it is negative (Math.floorDiv in Java).",
        ("ramp", "rise * i // run", "int(rise * i / run)"),
    ),
    Mistake(
        "brighter-only", "threshold", "THRESHOLD-3",
        "Only what is brighter than the backdrop stands out.",
        "Take the absolute difference, in a signed type.",
        ("backdrop_levels", "abs(value - backdrop)", "max(value - backdrop, 0)"),
    ),
    Mistake(
        "otsu-last-tie", "otsu", "THRESHOLD-6",
        "Otsu's threshold is the highest of equal maxima.",
        "Replace the best only when a threshold is strictly better.",
        ("otsu", "best_bottom > best_top", "best_bottom >= best_top"),
    ),
    Mistake(
        "otsu-later-split", "otsu", "THRESHOLD-6",
        "Of two different splits that tie, the later wins. Rounding does this in OpenCV.",
        "Compare the variances in integers, or as quotients of whole numbers.",
        ("otsu", "> best_top * bottom", "+ (counts[threshold] > 0) > best_top * bottom"),
    ),
    Mistake(
        "zero-border", "morphology", "MORPH-3",
        "Pixels outside the image count as background, so erosion eats in from the frame.",
        "Leave them out, or pad with 1 to erode (border_value=1 in SciPy).",
        ("square_around", "return values", "return values + [0] * (len(values) < side * side)"),
    ),
    Mistake(
        "opening-first", "morphology", "MORPH-4",
        "Opening and closing are swapped.",
        "Close (dilate, erode), then open (erode, dilate).",
        ("tidy", "opening(closing(", "closing(opening("),
    ),
    Mistake(
        "four-connected", "contours", "CONTOUR-2",
        "Regions are traced through four neighbours.",
        "Probe all eight: pixels that meet at a corner are one region.",
        ("next_direction", "arrival + 7 - arrival % 2", "arrival + 6"),
        ("next_direction", "range(8)", "range(0, 8, 2)"),
        ("erase_region", "range(8)", "range(0, 8, 2)"),
    ),
    Mistake(
        "first-return", "contours", "CONTOUR-4",
        "The tracer stops when it first comes back to the start.",
        "Stop only if the next step would also be the first step again.",
        ("trace_contour", " and direction == first_step", ""),
    ),
    Mistake(
        "clockwise", "contours", "CONTOUR-3",
        "The tracer walks clockwise.",
        "Walk anticlockwise on the screen, where y grows downwards: first down the left side.",
        ("trace_contour", "return contour", "return contour[:1] + contour[:0:-1]"),
    ),
    Mistake(
        "repeated-start", "contours", "CONTOUR-4",
        "The start is listed again at the end.",
        "Test for the end before adding the point.",
        ("trace_contour", "break", "contour.append([x, y]); break"),
    ),
    Mistake(
        "corners-only", "contours", "CONTOUR-4",
        "Straight runs are cut down to their ends.",
        "List every pixel: CHAIN_APPROX_NONE in OpenCV, not CHAIN_APPROX_SIMPLE.",
        ("trace_contour", "\n    return contour", _CORNERS),
    ),
    Mistake(
        "row-then-column", "contours", "CONTOUR-2",
        "Points are written as (y, x).",
        "Write the column first.",
        ("answer_contours", "joined(contours)", "[point[::-1] for point in joined(contours)]"),
    ),
    Mistake(
        "largest-area", "rectangle", "CONTOUR-5",
        "The contour of largest area is taken.",
        "Take the one with most points, not the largest contourArea.",
        ("longest_contour", "len(contour) > len(longest)",
         "not longest or enclosed_area(contour) > enclosed_area(longest)"),
    ),
    Mistake(
        "last-of-equals", "rectangle", "CONTOUR-5",
        "Of equally long contours the last is taken.",
        "Take the first in reading order. OpenCV lists them from the bottom up.",
        ("longest_contour", "len(contour) > len(longest)", "len(contour) >= len(longest)"),
    ),
    Mistake(
        "short-rectangle", "rectangle", "CONTOUR-6",
        "The rectangle leaves out its last row and column.",
        "Width is largest x - smallest x + 1, and height likewise.",
        ("bounding_box", " + 1", ""),
    ),
    Mistake(
        "truncation-for-floor", "interpolate", "INTERP-2",
        "A negative position is cast to 0 but keeps its fraction, so the line runs past its start.",
        "Clamp the position to 0 before taking its floor and its fraction.",
        ("interpolate", "max(position, 0.0)", "position"),
        ("interpolate", "math.floor(x)", "max(int(x), 0)"),
    ),
    Mistake(
        "aligned-corners", "label", "INTERP-3",
        "Resizing aligns the corner pixels.",
        "Sample at (i + 0.5) * n / m - 0.5: align_corners=False, or grid_mode=True in SciPy.",
        ("resize", "pixel_centres", "aligned_ends"),
    ),
    Mistake(
        "no-half-pixel", "label", "INTERP-3",
        "Resizing samples at i * n / m, so the picture drifts up and left.",
        "Sample at (i + 0.5) * n / m - 0.5.",
        ("pixel_centres", "(i + 0.5) * source / target - 0.5", "i * source / target"),
    ),
    Mistake(
        "antialiasing", "label", "INTERP-5",
        "Shrinking goes through an antialiasing filter, as in Pillow's resize.",
        "Read only the two neighbours on each axis: antialias=False.",
        ("resize", "\n    rows =", _ANTIALIASED),
    ),
    Mistake(
        "single-precision-weights", "label", "INTERP-5",
        "Resizing holds its weights in single precision, as OpenCV's resize can.",
        "Compute positions and weights in double, or claim --profile float32.",
        ("resize", "\n    rows =", _SINGLE_PRECISION),
    ),
    Mistake(
        "one-step-decimation", "decimate", "DECIMATE-4",
        "The label is resized to its target in one step.",
        "Halve it while its side is at least twice the target, then take the last step.",
        ("decimate", "len(image) >= 2 * size", "False"),
    ),
    Mistake(
        "column-major", "vector", "DECIMATE-5",
        "The vector lists the image column by column.",
        "List it row by row. MATLAB, Fortran and Eigen store columns.",
        ("to_vector", "image[y][x]", "image[x][y]"),
    ),
    Mistake(
        "scaled-by-255", "vector", "DECIMATE-5",
        "The vector is divided by 255.",
        "Divide it by its own largest value.",
        ("to_vector", "max(max(row) for row in image)", "255"),
    ),
)
