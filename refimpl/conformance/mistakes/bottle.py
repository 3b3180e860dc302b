"""Mistakes in the hierarchy and in accepting a bottle."""

from refimpl.conformance.mistake import Mistake

# fmt: off
MISTAKES = (
    Mistake(
        "218-hidden-units", "architecture", "STACK-3",
        "A fraction of a hidden unit is dropped, which gives the upper network 218.",
        "Round half up: (inputs + 2) / 4 in integers.",
        ("hidden_units", " + 0.5", ""),
    ),
    Mistake(
        "stacked-outputs", "hierarchy", "STACK-1",
        "The lower networks' outputs are joined, not their hidden layers.",
        "Join the hidden units' outputs. The lower output layers serve only in training.",
        ("join_hidden", "joined += hidden", "joined += votes"),
    ),
    Mistake(
        "zero-output-bias", "bottle-train", "BOTTLE-3",
        "Output biases start at 0.",
        "Start them at -ln(kinds - 1).",
        ("fit_bottle_network", "-math.log(kinds - 1)", "0.0"),
    ),
    Mistake(
        "zero-padded-means", "detail", "ADMIT-3",
        "The means take the outside of the label as 0.",
        "Repeat the edge: mode='nearest' in SciPy, BORDER_REPLICATE in OpenCV.",
        ("box_mean", "image[y][min(max(u, 0), last)]", "(image[y][u] if 0 <= u <= last else 0)"),
    ),
    Mistake(
        "truncated-mean", "view-turns", "ADMIT-7",
        "The mean of the details is rounded towards 0, as C and Java divide.",
        "Round it down: Math.floorDiv in Java, floor((double) sum / n) in C.",
        ("view_turns", "sum(detail[y][x] for detail in details) // n",
         "int(sum(detail[y][x] for detail in details) / n)"),
    ),
    Mistake(
        "no-look-alikes", "bottle-verify", "ADMIT-9",
        "A claim is accepted although a look-alike fits the detail as well.",
        "Test the four other kinds of highest score too.",
        ("admit", "[:4]", "[:0]"),
    ),
)
