"""Mistakes in the generator, the perceptron, its training and its measures."""

from refimpl.conformance.mistake import Mistake

_UPDATE = "update(network[k], velocities[k], deltas[k], inputs[k], rate, momentum)"
_BLAME_AFTERWARDS = """
        blame = blame_inputs(network[k][0], deltas[k])
        deltas[k - 1] = [b * slope(network[k - 1][2], y) for b, y in zip(blame, inputs[k])]"""

# fmt: off
MISTAKES = (
    Mistake(
        "signed-shift", "random", "RANDOM-1",
        "The generator's shifts copy the sign bit.",
        "Shift an unsigned type, or use >>> in Java.",
        ("next_draw", "(z >> ", "((z - (z >> 63 << 64)) >> "),
        ("next_draw", "return z ^ ((z - (z >> 63 << 64)) >> 31)",
         "return (z ^ ((z - (z >> 63 << 64)) >> 31)) % 2**64"),
    ),
    Mistake(
        "signed-remainder", "random", "RANDOM-3",
        "The shuffle takes the remainder of a signed draw.",
        "Use an unsigned remainder: Long.remainderUnsigned in Java, not Math.floorMod.",
        ("next_permutation", "next_draw(stream) %", "((next_draw(stream) ^ 2**63) - 2**63) %"),
    ),
    Mistake(
        "drawn-by-input", "initial-weights", "MLP-4",
        "Weights are drawn input by input.",
        "Draw all of one unit's weights, then the next unit's.",
        ("initial_network", "for j in range(units):\n            for i in range(inputs):",
         "for i in range(inputs):\n            for j in range(units):"),
    ),
    Mistake(
        "transposed-weights", "forward", "MLP-1",
        "The weights are read as inputs by units.",
        "The weight from input i to unit j is at j * inputs + i.",
        ("unpack_network", "j * inputs + i", "i * units + j"),
        ("packed", "joined(layer[0])", "joined(zip(*layer[0]))"),
    ),
    Mistake(
        "no-bias", "forward", "MLP-3",
        "Biases are left out of the sums.",
        "Start each unit's sum at its bias.",
        ("forward", "z = biases[j]", "z = 0.0"),
    ),
    Mistake(
        "plain-tanh", "forward", "MLP-2",
        "Bipolar units are tanh(z).",
        "They are tanh(z / 2), whose slope is (1 - y * y) / 2.",
        ("activate", "return math.tanh(0.5 * z)", "return math.tanh(z)"),
        ("slope", "0.5 * (1 - y * y)", "1 - y * y"),
    ),
    Mistake(
        "nesterov-momentum", "step", "BACKPROP-3",
        "The momentum is Nesterov's.",
        "Add the change itself to the weight: nesterov=False. scikit-learn's default is True.",
        ("update", "+= dw[j][i]", "+= rate * delta[j] * x[i] + momentum * dw[j][i]"),
        ("update", "+= db[j]", "+= rate * delta[j] + momentum * db[j]"),
    ),
    Mistake(
        "damped-momentum", "step", "BACKPROP-3",
        "The new part of an update is multiplied by 1 - momentum.",
        "Use rate * delta * input in full: dampening=0.",
        ("update", "= rate * delta[j]", "= (1 - momentum) * rate * delta[j]"),
    ),
    Mistake(
        "no-bias-momentum", "step", "BACKPROP-3",
        "Biases are updated without momentum.",
        "Treat a bias as a weight whose input is 1.",
        ("update", " + momentum * db[j]", ""),
    ),
    Mistake(
        "updated-weights", "step", "BACKPROP-4",
        "Hidden deltas come from weights that have already been updated.",
        "Find every layer's deltas first, and only then change any weight.",
        ("train_step", "in range(len(network))", "in reversed(range(len(network)))"),
        ("train_step", _UPDATE, _UPDATE + _BLAME_AFTERWARDS),
    ),
    Mistake(
        "mean-squared-error", "step", "BACKPROP-1",
        "The loss is the mean of the squared misses, as in PyTorch's MSELoss.",
        "It is half their sum.",
        ("backward", "0.5 * sum(miss * miss for miss in blame)",
         "sum(miss * miss for miss in blame) / len(blame)\n"
         "    blame = [2 * miss / len(blame) for miss in blame]"),
    ),
    Mistake(
        "no-shuffle", "train", "BACKPROP-5",
        "The patterns are shown in their given order.",
        "Take the stream's next permutation for each epoch.",
        ("train", "next_permutation(stream, len(patterns))", "range(len(patterns))"),
    ),
    Mistake(
        "momentum-reset", "train", "BACKPROP-3",
        "The last changes are forgotten at each epoch.",
        "Zero them once, before the first epoch.",
        ("train", "total = 0.0", "total, velocities = 0.0, zeros_like(network)"),
    ),
    Mistake(
        "slope-in-entropy", "entropy-train", "BACKPROP-8",
        "An output's delta is still multiplied by its slope.",
        "Under the cross-entropy it is just target - output.",
        ("backward", 'loss == "entropy"', "False"),
    ),
    Mistake(
        "no-wait-at-turn", "rprop", "RPROP-3",
        "A weight moves in the epoch in which its direction turns (Rprop-).",
        "At a turn, halve the stride, stay, and remember the direction as 0 (iRprop-).",
        ("rprop_move", "sign = 0", "pass"),
    ),
    Mistake(
        "confusion-transposed", "metrics", "METRIC-1",
        "A row of the confusion matrix is a predicted label.",
        "Make it a true label.",
        ("confusion_matrix", "[true[i]][predicted[i]]", "[predicted[i]][true[i]]"),
    ),
    Mistake(
        "lowest-best-cut", "diagnostics", "DIAG-5",
        "Of equally good cuts the lowest is taken.",
        "Take the highest.",
        ("best_cut", "youden > most", "youden >= most"),
    ),
)
