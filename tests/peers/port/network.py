from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from .signature import features

LOGISTIC, BIPOLAR, LINEAR = range(3)
GAMMA = 0x9E3779B97F4A7C15


class Bipolar(nn.Module):
    def forward(self, z):
        return torch.tanh(z / 2)


class SplitMix64:
    def __init__(self, seed):
        self.state = seed

    def draw(self):
        z = self.state = (self.state + GAMMA) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    def uniform(self, count, real):
        z = np.uint64(self.state) + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(GAMMA)
        self.state = (self.state + int(count) * GAMMA) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9
        z = (z ^ z >> 27) * 0x94D049BB133111EB
        return (((z ^ z >> 31) >> 11) / 2**53).astype(real)

    def permutation(self, count):
        order = list(range(count))
        for i in reversed(range(1, count)):
            j = self.draw() % (i + 1)
            order[i], order[j] = order[j], order[i]
        return order


def build(sizes, activations, weights, biases):
    """Linear layers, each followed by its activation."""
    model, weights, biases = nn.Sequential(), torch.tensor(weights), torch.tensor(biases)
    for (inputs, units), code in zip(pairwise(map(int, sizes)), activations, strict=True):
        model.append(nn.Linear(inputs, units, dtype=weights.dtype))
        model.append([nn.Sigmoid, Bipolar, nn.Identity][code]())
    nn.utils.vector_to_parameters(weights, [layer.weight for layer in model[::2]])
    nn.utils.vector_to_parameters(biases, [layer.bias for layer in model[::2]])
    return model


def initial(sizes, activation, stream, real, output_bias=0.0):
    if min(sizes) < 1:
        raise ValueError("a layer without units")
    weights = [(2 * stream.uniform(a * b, real) - 1) / float(a) ** 0.5 for a, b in pairwise(sizes)]
    biases = np.zeros(sum(sizes[1:]), real)
    biases[-sizes[-1] :] = output_bias
    return build(sizes, [activation] * (len(sizes) - 1), np.concatenate(weights), biases)


def arrays_of(model):
    layers = model[::2]
    return {
        "weights": torch.cat([layer.weight.ravel() for layer in layers]).detach(),
        "biases": torch.cat([layer.bias for layer in layers]).detach(),
    }


@torch.no_grad()
def layer_outputs(model, x):
    x, outputs = torch.as_tensor(x), []
    for module in model:
        x = module(x)
        outputs.append(x)
    return outputs[1::2]


def step(model, optimiser, x, target, entropy=False):
    """One update, from a pattern or a batch. Returns half the squared error."""
    optimiser.zero_grad()
    if entropy:
        sums = model[:-1](x)
        loss = binary_cross_entropy_with_logits(sums, target, reduction="sum")
        error = (target - sums.detach().sigmoid()).square().sum() / 2
    else:
        loss = error = (target - model(x)).square().sum() / 2
    loss.backward()
    optimiser.step()
    return error.item()


def train(
    model, patterns, targets, stream, rate, momentum, epochs, goal=0, entropy=False, patience=0
):
    """One update a pattern. Returns each epoch's mean error."""
    patterns, targets = torch.as_tensor(patterns), torch.as_tensor(targets)
    optimiser = torch.optim.SGD(model.parameters(), lr=rate, momentum=momentum)
    errors, ceiling = [], 1e6 * (1 + targets.square().sum() / 2 / len(targets))
    for _ in range(epochs):
        order = stream.permutation(len(patterns))
        errors.append(
            np.mean([step(model, optimiser, patterns[p], targets[p], entropy) for p in order])
        )
        if not errors[-1] < ceiling:
            raise ValueError("diverged")
        stalled = 0 < patience < len(errors) and min(errors[-patience:]) > 0.9 * min(
            errors[:-patience]
        )
        if errors[-1] < goal or stalled:
            break
    return errors


def train_signatures(patterns, owners, epochs=100, seed=0):
    stream, classes = SplitMix64(seed), int(max(owners)) + 1
    model = initial([30, 9, classes], BIPOLAR, stream, patterns.dtype)
    targets = 2 * np.eye(classes, dtype=patterns.dtype)[owners] - 1
    train(model, patterns, targets, stream, 0.1, 0, epochs)
    return model


def answer_random(real, seed, count):
    stream = SplitMix64(seed)
    draws = [divmod(stream.draw(), 2**32) for _ in range(count)]
    return {
        "draws": draws,
        "uniform": stream.uniform(count, real),
        "order": stream.permutation(count),
    }


def answer_forward(_, x, **network):
    return {"outputs": torch.cat(layer_outputs(build(**network), x))}


def answer_step(_, x, target, rate, momentum, weight_changes, bias_changes, **network):
    model = build(**network)
    last = build(**network | {"weights": weight_changes, "biases": bias_changes})
    optimiser = torch.optim.SGD(model.parameters(), lr=rate, momentum=momentum)
    for parameter, change in zip(model.parameters(), last.parameters(), strict=True):
        optimiser.state[parameter]["momentum_buffer"] = -change.detach() / rate
    return {
        "error": step(model, optimiser, torch.tensor(x), torch.tensor(target)),
        **arrays_of(model),
    }


def answer_train(_, sizes, activations, weights, biases, seed, **run):
    model = build(sizes, activations, weights, biases)
    return {"errors": train(model, stream=SplitMix64(seed), **run), **arrays_of(model)}


def answer_rprop(_, patterns, targets, first_stride, epochs, goal, **network):
    model, errors = build(**network), []
    optimiser = torch.optim.Rprop(model.parameters(), lr=first_stride)
    while len(errors) < epochs and not (errors and errors[-1] < goal):
        total = step(model, optimiser, torch.tensor(patterns), torch.tensor(targets))
        errors.append(total / len(patterns))
    return {"errors": errors, **arrays_of(model)}


def answer_signature_pipeline(_, path, reference_range, means, deviations, **network):
    found = features(path, reference_range)
    scores = layer_outputs(build(**network), (found - means) / deviations)[-1]
    return {"features": found, "scores": scores, "winner": scores.argmax()}


ANSWERS = {
    "random": answer_random,
    "initial-weights": lambda real, sizes, seed, output_bias: arrays_of(
        initial(sizes, LINEAR, SplitMix64(seed), real, output_bias)
    ),
    "forward": answer_forward,
    "deep-forward": answer_forward,
    "step": answer_step,
    "deep-step": answer_step,
    "train": answer_train,
    "entropy-train": lambda real, **case: answer_train(real, entropy=True, **case),
    "rprop": answer_rprop,
    "signature-train": lambda _, **case: arrays_of(train_signatures(**case)),
    "signature-pipeline": answer_signature_pipeline,
}
