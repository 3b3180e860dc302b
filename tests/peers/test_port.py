"""A port that shares no code with refimpl conforms, and real libraries' defaults are diagnosed."""

import re
import sys

import cv2
import numpy as np
import pytest
import torch
from scipy import ndimage, stats

from refimpl.conformance import check
from tests.peers.port import imaging, network, signature
from tests.support import ROOT, run


@pytest.mark.parametrize("profile", ["float64", "float32"])
def test_the_port_conforms(profile, monkeypatch):
    monkeypatch.chdir(ROOT)
    port = [sys.executable, "-m", "tests.peers.port", profile]
    done = run("conform", "--profile", profile, "--seed", 1, "--timeout", 120, "--", *port)
    assert done.status == 0, done.out
    assert "CONFORMS in all" in done.out


def test_a_tiny_initial_weight_may_carry_the_whole_rounding_of_its_draw():
    def train(patterns, **case):
        return network.ANSWERS["signature-train"](np.float32, patterns=np.float32(patterns), **case)

    check("signature-train", train, "float32", seed=17)


def test_the_port_imports_nothing_from_refimpl():
    for path in (ROOT / "tests" / "peers" / "port").glob("*.py"):
        assert not re.search(r"(import|from) refimpl", path.read_text(encoding="utf-8"))


def torch_resize(**options):
    def resize(image, side):
        batch = torch.tensor(image)[None, None]
        return torch.nn.functional.interpolate(batch, side, mode="bilinear", **options)[0, 0]

    return resize


def resize_without_ipp(image, side):
    was = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    resized = cv2.resize(image, (side, side))
    cv2.ipp.setUseIPP(was)
    return resized


def colour_conversion(code, right=imaging.to_gray):
    return lambda image: cv2.cvtColor(image, code) if right(image) is not image else image


def changed(function, **options):
    return lambda *arguments, **given: function(*arguments, **given | options)


def scipy_erosion(mask, square):
    return ndimage.binary_erosion(mask, square)


def scipy_tidy(mask, side):
    square = np.ones((side, side))
    return ndimage.binary_opening(ndimage.binary_closing(mask, square), square)


HABITS = {
    "fixed-point-gray": ("gray", [(imaging, "to_gray", colour_conversion(cv2.COLOR_RGB2GRAY))]),
    "zero-border": ("morphology", [(cv2, "erode", scipy_erosion), (imaging, "tidy", scipy_tidy)]),
    "corners-only": ("contours", [(cv2, "CHAIN_APPROX_NONE", cv2.CHAIN_APPROX_SIMPLE)]),
    "aligned-corners": ("label", [(imaging, "resize", torch_resize(align_corners=True))]),
    "antialiasing": ("label", [(imaging, "resize", torch_resize(antialias=True))]),
    "single-precision-weights": ("label", [(imaging, "resize", resize_without_ipp)]),
    "nesterov-momentum": (
        "step",
        [
            (
                torch.optim,
                "SGD",
                lambda *a, sgd=torch.optim.SGD, **o: sgd(*a, **o, nesterov=o["momentum"] > 0),
            )
        ],
    ),
    "interpolated-quartiles": (
        "statistics",
        [(np, "percentile", changed(np.percentile, method="linear"))],
    ),
    "corrected-skewness": ("statistics", [(stats, "skew", changed(stats.skew, bias=False))]),
    "kurtosis-without-3": (
        "statistics",
        [(stats, "kurtosis", changed(stats.kurtosis, fisher=False))],
    ),
}


@pytest.mark.parametrize("mistake", HABITS)
def test_a_librarys_own_way_is_named(mistake, monkeypatch):
    stage, patches = HABITS[mistake]
    answer = (imaging.ANSWERS | network.ANSWERS | signature.ANSWERS)[stage]
    for patch in patches:
        monkeypatch.setattr(*patch)
    with pytest.raises(AssertionError, match=f"mistake   {mistake}:"):
        check(stage, lambda **inputs: answer(np.dtype(np.float64), **inputs))
