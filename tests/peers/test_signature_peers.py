"""The signature stages against SciPy, OpenCV and scikit-learn."""

import cv2
import numpy as np
import pytest
from scipy import stats
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from refimpl import signature
from refimpl.network.random import SplitMix64
from refimpl.synthetic.depth import render
from tests.signature_support import DIGITS, air_digits, study


@pytest.mark.parametrize("seed", range(5))
def test_the_network_is_no_worse_than_an_svc_on_the_same_features(seed):
    train, test = (air_digits(part, DIGITS[:5]) for part in ("train", "test"))
    model = signature.train(*train, seed=seed)
    known, unseen = (signature.features(paths, model.reference_range) for paths, _ in (train, test))
    rivals = [SVC(), make_pipeline(StandardScaler(), SVC())]
    best = max(rival.fit(known, train[1]).score(unseen, test[1]) for rival in rivals)
    assert signature.evaluate(model, *test).accuracy >= max(best, 0.82)


@pytest.mark.parametrize("path", study(0).test.paths[::30])
def test_statistics_match_scipy(path):
    result = signature.measure(path, 1)
    x = result.resampled
    quartiles = np.percentile(x, [25, 75], axis=0, method="inverted_cdf")
    expected = [
        np.ptp(x, axis=0),
        quartiles[1] - quartiles[0],
        *(x.var(axis=0, ddof=ddof) for ddof in (0, 1)),
        *(x.std(axis=0, ddof=ddof) for ddof in (0, 1)),
        np.abs(x - x.mean(axis=0)).mean(axis=0),
        stats.sem(x),
        stats.skew(x),
        stats.kurtosis(x),
    ]
    assert result.statistics == pytest.approx(np.transpose(expected), rel=1e-9)


@pytest.mark.parametrize("openness", [0, 0.5, 1])
def test_band_contour_and_area_match_opencv(openness):
    frame = render(np.array([0, -60, 800.0]), openness, SplitMix64(0))
    hand = signature.find_hand(frame)
    band = cv2.inRange(frame, 1, hand.nearest + 80)
    contour = max(cv2.findContours(band, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    assert np.array_equal(hand.band, band > 0)
    assert hand.contour.tolist() == contour[:, 0].tolist()
    assert hand.area == pytest.approx(cv2.contourArea(contour) * (hand.nearest / 285) ** 2)
