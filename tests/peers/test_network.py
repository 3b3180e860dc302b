"""Deep gradients and Rprop against PyTorch, ROC against scikit-learn, intervals against SciPy."""

import numpy as np
import pytest
import torch
from scipy.stats import binomtest
from sklearn import metrics

from refimpl.network.backpropagation import PlainWeights, step
from refimpl.network.diagnostics import roc_curve
from refimpl.network.metrics import Rate
from refimpl.network.mlp import initial_network
from refimpl.network.random import SplitMix64
from refimpl.network.training import Schedule, train
from tests.strategies import examples_for

ACTIVATIONS = {"logistic": torch.sigmoid, "bipolar": lambda z: torch.tanh(z / 2)}
each_network = pytest.mark.parametrize(
    "network",
    [
        initial_network([150, 40, 30, 51], "logistic", "logistic", SplitMix64(1)),
        initial_network([3, 7, 6, 5, 4, 2], "bipolar", "linear", SplitMix64(2)),
        initial_network([30, 9, 5], "bipolar", "bipolar", SplitMix64(3)),
    ],
    ids=["two hidden layers", "four, linear outputs", "one"],
)


def arrays_of(network):
    return [array for layer in network for array in (layer.weights, layer.biases)]


def loss(network, parameters, x, target):
    y = torch.tensor(x)
    for layer, weights, biases in zip(network, parameters[::2], parameters[1::2], strict=True):
        z = torch.nn.functional.linear(y, weights, biases)
        y = z if layer.activation == "linear" else ACTIVATIONS[layer.activation](z)
    return ((torch.tensor(target) - y) ** 2).sum() / 2


@each_network
def test_deep_gradients(network):
    (x,), (target,) = examples_for(network, 1, seed=0)
    parameters = [torch.tensor(each, requires_grad=True) for each in arrays_of(network)]
    loss(network, parameters, x, target).backward()
    layers = [PlainWeights(layer, rate=1, momentum=0) for layer in network]
    step(layers, x, target)
    moved = arrays_of(each.layer() for each in layers)
    for before, after, theirs in zip(arrays_of(network), moved, parameters, strict=True):
        np.testing.assert_allclose(before - after, theirs.grad, rtol=0, atol=1e-14)


@each_network
@pytest.mark.parametrize("epochs", [1, 2, 40])
def test_rprop_steps(network, epochs):
    x, targets = examples_for(network, 20, seed=0)
    # Targets out of reach saturate a unit. Its slope then rounds to 0, sooner here than in PyTorch,
    # and Rprop, which reads only the sign, stops the one and not the other.
    targets = 0.5 + 0.4 * targets
    parameters = [torch.tensor(each, requires_grad=True) for each in arrays_of(network)]
    optimiser = torch.optim.Rprop(parameters, lr=0.01)
    for _ in range(epochs):
        optimiser.zero_grad()
        loss(network, parameters, x, targets).backward()
        optimiser.step()
    run = train(network, x, targets, Schedule(0.01, 0, epochs, rule="rprop"), SplitMix64(0))
    for ours, theirs in zip(arrays_of(run.network), parameters, strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), rtol=0, atol=1e-12)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_roc_curve_and_area(decimals):
    random = np.random.default_rng(decimals)
    present = random.random(500) < 0.3
    scores = np.round(present + random.normal(size=500), decimals)
    roc = roc_curve(present, scores)
    alarms, hits, cuts = metrics.roc_curve(present, scores, drop_intermediate=False)
    assert roc.area == pytest.approx(metrics.roc_auc_score(present, scores), abs=1e-14)
    assert np.array_equal(roc.cuts, cuts)
    assert np.array_equal(roc.true_positives / present.sum(), hits)
    assert np.array_equal(roc.false_positives / (~present).sum(), alarms)


@pytest.mark.parametrize(("count", "total"), [(42, 44), (31, 33), (0, 9), (9, 9), (7, 5000)])
def test_exact_intervals(count, total):
    theirs = binomtest(count, total).proportion_ci(method="exact")
    assert Rate(count, total).interval == pytest.approx(tuple(theirs), abs=1e-10)
