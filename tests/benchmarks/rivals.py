"""The method as a user would build it for speed. Each function imports only its own libraries.

Where the conforming port is as fast as its libraries allow, it is reused. Elsewhere the rival takes
the quicker call, even one that is a gray level or a rounding away from the spec.
"""

import os
from functools import cache

import numpy as np

from tests.peers.port import imaging

SIZES = (10, 30, 50)


def decimations(label, resize):
    levels = [label]
    while len(levels[-1]) >= 2 * min(SIZES):
        levels.append(resize(levels[-1], len(levels[-1]) // 2))
    images = (resize(next(each for each in levels if len(each) < 2 * s), s) for s in SIZES)
    return [image.ravel() / image.max() for image in images]


def opencv_vectors(image):
    import cv2

    def resize(picture, side):
        return cv2.resize(picture, (side, side), interpolation=cv2.INTER_LINEAR)

    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    mask = imaging.tidy(imaging.against_backdrop(gray)[1])
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    x, y, width, height = cv2.boundingRect(max(contours, key=len))
    return decimations(resize(gray[y : y + height, x : x + width].astype(float), 256), resize)


def opencv_file_vectors(file):
    import cv2

    return opencv_vectors(cv2.imread(str(file), cv2.IMREAD_COLOR_RGB))


def skimage_vectors(image):
    from skimage import measure, morphology, transform

    def resize(picture, side):
        return transform.resize(picture, (side, side), 1, "edge", clip=False, anti_aliasing=False)

    gray = (image @ np.array([0.299, 0.587, 0.114]) + 0.5).astype(np.uint8)
    square = morphology.footprint_rectangle((5, 5), decomposition="separable")
    mask = imaging.against_backdrop(gray)[1].view(bool)
    mask = morphology.opening(morphology.closing(mask, square), square)
    contour = max(measure.find_contours(mask, 0.5, fully_connected="high"), key=len)
    (top, left), (bottom, right) = (
        np.ceil(each).astype(int) for each in (contour.min(0), contour.max(0))
    )
    return decimations(resize(gray[top:bottom, left:right].astype(float), 256), resize)


def sklearn_network(weights, biases, activation="logistic", **options):
    """An MLPClassifier with these weights, one output a class."""
    from sklearn.neural_network import MLPClassifier

    (hidden, inputs), classes = weights[0].shape, len(biases[1])
    model = MLPClassifier(1, activation, solver="sgd", alpha=0, **options)  # quick to set up
    model.partial_fit(np.zeros((2, inputs)), np.eye(2, classes), classes=range(classes))
    model.hidden_layer_sizes = hidden
    model.coefs_ = [each.T.copy() for each in weights]
    model.intercepts_ = [each.copy() for each in biases]
    del model._optimizer  # it holds the velocity of the step that set the model up
    return model


def sklearn_winners(networks, vectors):
    """scikit-learn has no call for a hidden layer, so that is one line of SciPy."""
    from scipy.special import expit

    *lower, upper = networks
    pairs = zip(lower, vectors, strict=True)
    joined = np.hstack([expit(np.atleast_2d(x) @ n.coefs_[0] + n.intercepts_[0]) for n, x in pairs])
    return upper.predict_proba(joined).argmax(axis=1).tolist()


def sklearn_train(weights, biases, activation, patterns, targets, orders, rate, momentum):
    options = {"learning_rate_init": rate, "momentum": momentum, "nesterovs_momentum": False}
    kind = "logistic" if activation == "logistic" else "tanh"
    model = sklearn_network(weights, biases, kind, batch_size=1, shuffle=False, **options)
    for order in orders:
        model.partial_fit(patterns[order], targets[order] > 0)
    return model.coefs_[0].T


def torch_train(weights, biases, activation, patterns, targets, orders, rate, momentum):
    import torch
    from torch.nn.functional import binary_cross_entropy_with_logits, linear, mse_loss

    # A small network is quicker on one thread.
    torch.set_num_threads(os.cpu_count() if weights[0].size > 100_000 else 1)
    w1, w2, b1, b2 = tensors = [torch.tensor(p, requires_grad=True) for p in (*weights, *biases)]
    optimiser = torch.optim.SGD(tensors, lr=rate, momentum=momentum, fused=True)
    patterns, targets = torch.tensor(patterns), torch.tensor(targets)
    for p in np.concatenate(orders).tolist():
        optimiser.zero_grad()
        z = linear(patterns[p], w1, b1)
        if activation == "logistic":
            z = linear(z.sigmoid(), w2, b2)
            loss = binary_cross_entropy_with_logits(z, targets[p], reduction="sum")
        else:
            y = (linear((z / 2).tanh(), w2, b2) / 2).tanh()
            loss = mse_loss(y, targets[p], reduction="sum") / 2
        loss.backward()
        optimiser.step()
    return w1.detach().numpy()


@cache
def fann_with(file):
    """FANN in double precision (Debian's libfann2), and the training set in its own format."""
    from ctypes import CDLL, c_float, c_void_p

    fann = CDLL("libdoublefann.so.2")
    fann.fann_create_standard.restype = fann.fann_read_train_from_file.restype = c_void_p
    fann.fann_train_epoch.restype = c_float
    return fann, c_void_p(fann.fann_read_train_from_file(bytes(file)))


def fann_train(file, sizes, rate, epochs):
    from ctypes import c_float, c_void_p

    (fann, data), incremental, plain_error, bipolar = fann_with(file), 0, 0, 5
    network = c_void_p(fann.fann_create_standard(len(sizes), *sizes))
    fann.fann_set_training_algorithm(network, incremental)
    fann.fann_set_train_error_function(network, plain_error)
    fann.fann_set_activation_function_hidden(network, bipolar)
    fann.fann_set_activation_function_output(network, bipolar)
    fann.fann_set_learning_rate(network, c_float(2 * rate))  # it halves a bipolar unit's miss
    errors = []
    for _ in range(epochs):
        fann.fann_shuffle_train_data(data)
        errors.append(fann.fann_train_epoch(network, data))
    fann.fann_destroy(network)
    assert errors[-1] < errors[0] / 4, "FANN did not learn"


def scipy_features(paths, reference_range):
    """Each path is resampled alone; the statistics of all are then taken together."""
    from scipy import stats

    def resampled(path):
        known = np.arange(len(path))
        wanted = np.linspace(0, len(path) - 1, 50)
        return [np.interp(wanted, known, axis) for axis in path.T]

    x = np.array(list(map(resampled, paths))).transpose(2, 0, 1)
    ranges = np.ptp(x, axis=0)
    quartiles = np.percentile(x, [75, 25], axis=0, method="inverted_cdf")
    spreads = [x.var(0), x.var(0, ddof=1), x.std(0), x.std(0, ddof=1), abs(x - x.mean(0)).mean(0)]
    moments = [stats.sem(x), stats.skew(x), stats.kurtosis(x)]
    values = np.stack([ranges, np.subtract(*quartiles), *spreads, *moments], axis=-1)
    factor = (reference_range / ranges.max(axis=1))[:, None, None]
    return (values * factor ** np.array([1, 1, 2, 2, 1, 1, 1, 1, 0, 0])).reshape(-1, 30)


def opencv_fingertip(depth, focal):
    from tests.peers.port.signature import find_hand

    return find_hand(depth, focal)[2].tolist()
