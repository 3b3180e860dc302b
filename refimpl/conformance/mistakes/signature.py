"""Mistakes between a depth frame and the verdict on a signature."""

from refimpl.conformance.mistake import Mistake

_QUARTILES = "x[math.ceil(n / 4) - 1], x[math.ceil(3 * n / 4) - 1]"

# fmt: off
MISTAKES = (
    Mistake(
        "no-reading-as-near", "hand", "HAND-1",
        "A depth of 0 is taken as the nearest.",
        "0 is no reading: leave it out of the ranking and of the band.",
        ("has_reading", "0 < value", "0 <= value"),
        ("find_hand", "nearest is None", "not nearest"),
    ),
    Mistake(
        "no-reading-in-band", "hand", "HAND-1",
        "Pixels of depth 0 are in the band.",
        "The band needs depth > 0 as well as depth <= L + 80.",
        ("hand_band", "has_reading(depth[y][x]) and ", ""),
    ),
    Mistake(
        "least-depth", "hand", "HAND-3",
        "L is the least reading, which may be a stray pixel.",
        "Take the k-th smallest.",
        ("nearest_depth", "readings[rank - 1]", "readings[0]"),
    ),
    Mistake(
        "leftmost-tip", "hand", "HAND-6",
        "The fingertip is the contour's first point.",
        "Take the lower median of the points in the contour's top row.",
        ("fingertip", "tip_x = lower_median(", "tip_x = min("),
    ),
    Mistake(
        "unscaled-length", "hand", "HAND-8",
        "The contour's length is compared with 200 as it is.",
        "Multiply it by (L / focal) * 285 / 1000 first.",
        ("find_hand", " * (pixel * 285 / 1000)", ""),
    ),
    Mistake(
        "gaps-left-open", "strokes", "STROKE-5",
        "Frames without a hand are left out of the path.",
        "Fill them in on a straight line, so that the path keeps its timing.",
        ("fill_gaps", "range(gap)", "range(1)"),
    ),
    Mistake(
        "centred-path", "path", "PATH-3",
        "The path is sampled like an image, at cell centres.",
        "Sample at i * (n - 1) / 49, which keeps both ends.",
        ("resample_path", "aligned_ends", "pixel_centres"),
    ),
    Mistake(
        "interpolated-quartiles", "statistics", "STAT-2",
        "Quartiles are interpolated, as NumPy, SciPy, R and spreadsheets do by default.",
        "Take values ceil(n / 4) and ceil(3n / 4), from 1: method='inverted_cdf'.",
        ("axis_statistics", _QUARTILES, "interpolate(x, [(n - 1) / 4, 3 * (n - 1) / 4])"),
    ),
    Mistake(
        "quartiles-from-zero", "statistics", "STAT-2",
        "The quartiles are at indices n / 4 and 3n / 4, which is one too far when 4 divides n.",
        "Use indices ceil(n / 4) - 1 and ceil(3n / 4) - 1.",
        ("axis_statistics", _QUARTILES, "x[n // 4], x[3 * n // 4]"),
    ),
    Mistake(
        "n-for-n-minus-1", "statistics", "STAT-1",
        "The sample variance is divided by n.",
        "Divide f4 by n - 1 (ddof=1). f6 and f8 follow from it.",
        ("axis_statistics", "m2 * n / (n - 1)", "m2"),
    ),
    Mistake(
        "corrected-skewness", "statistics", "STAT-4",
        "Skewness is corrected for the sample's size, as in pandas and spreadsheets.",
        "Use m3 / m2^1.5 as it is: bias=True in SciPy.",
        ("axis_statistics", "skewness = ", "skewness = math.sqrt(n * (n - 1)) / (n - 2) * "),
    ),
    Mistake(
        "corrected-kurtosis", "statistics", "STAT-4",
        "Kurtosis is corrected for the sample's size, as in pandas and spreadsheets.",
        "Use m4 / m2^2 - 3 as it is: bias=True in SciPy.",
        ("axis_statistics", "    spreads =",
         "    kurtosis = ((n + 1) * kurtosis + 6) * (n - 1) / ((n - 2) * (n - 3))\n    spreads ="),
    ),
    Mistake(
        "kurtosis-without-3", "statistics", "STAT-3",
        "Kurtosis is not the excess.",
        "Subtract 3.",
        ("axis_statistics", "(m2 * m2) - 3", "(m2 * m2)"),
    ),
    Mistake(
        "factor-not-squared", "factor", "STAT-6",
        "The variances are multiplied by Factor only once.",
        "Multiply f3 and f4 by its square.",
        ("apply_factor", "factor * factor", "factor"),
    ),
    Mistake(
        "factor-per-axis", "factor", "STAT-7",
        "Each axis has a Factor of its own.",
        "Use one for all three, from the largest range.",
        ("apply_factor", "largest_range if largest_range > 0", "row[0] if row[0] > 0"),
    ),
    Mistake(
        "sample-deviation", "standardise", "SCALE-1",
        "Columns are divided by their sample deviation.",
        "Divide the squares by n, not n - 1. PyTorch's std needs correction=0.",
        ("fit_standardiser", "** 2 for row in rows) / len(rows)",
         "** 2 for row in rows) / (len(rows) - 1)"),
    ),
    Mistake(
        "targets-0-and-1", "signature-train", "SIGN-4",
        "The other classes' targets are 0.",
        "They are -1.",
        ("answer_signature_train", "else -1.0", "else 0.0"),
    ),
    Mistake(
        "no-thinning", "outline", "MATCH-1",
        "Every frame in which the finger moved at all is kept.",
        "Keep a frame only if it is more than a stride from the last one kept.",
        ("moving_frames", "> stride", "> 0"),
    ),
    Mistake(
        "diagonal-counted-once", "match", "MATCH-5",
        "A step forward in both shapes costs its pair once (the pattern symmetric1).",
        "Count it twice (symmetric2).",
        ("warping_totals", "totals[i][j] + cost", "totals[i][j]"),
    ),
)
