"""Lesson 11's figures, on samples small enough to count by hand."""

import numpy as np
import pytest

from bayeslib.presentation.figures import learning as figures

MALIGNANT = np.array([0.0, 0.002, 0.1, 0.2, 0.3, 0.6, 1.0])
TRUTH = np.array([True, False, True, False, True, False, True])
POSTERIORS = {"linear": np.column_stack([1 - MALIGNANT, MALIGNANT])}


def test_the_bells_show_their_log_likelihoods():
    # ln L = −(5/2) ln(2πσ²) − Σ(x − μ)²/(2σ²), and the sums of squares are 40, 20 and 20.
    axes = figures.best_bell([9, 11, 12, 13, 15]).axes
    titles = ["N(14, 4)\nln L = −13.1", "N(12, 1)\nln L = −14.6", "N(12, 4)\nln L = −10.6"]
    assert [ax.get_title() for ax in axes] == titles
    assert axes[2].lines[1].get_ydata()[2] == pytest.approx(1 / np.sqrt(8 * np.pi))


def test_each_model_draws_its_own_covariance():
    cloud = np.array([[1, 1], [-1, -1], [1, 2], [-1, -2], [0, 1], [0, -1]])
    X, y = np.vstack([cloud, 2 * cloud + 5]), np.repeat(["benign", "malignant"], 6)
    own = np.array([[2 / 3, 1], [1, 2]])
    expected = np.diag([2 / 3, 2]), (own + 4 * own) / 2, own
    for ax, cov in zip(figures.three_models(X, y).axes, expected, strict=True):
        ring = ax.lines[0].get_xydata()[:-1]
        assert (ring @ np.linalg.inv(cov) * ring).sum(axis=1) == pytest.approx(4)


def test_the_histogram_counts_the_splits():
    ax = figures.many_splits({"naive": [7, 3, 3, 3], "linear": [1, 1, 1, 1]}).axes[0]
    assert [bar.get_height() for bar in ax.patches] == [3, 1]
    assert [line.get_xdata()[0] for line in ax.lines] == [4, 7]


def test_wrong_verdicts_stand_at_their_claimed_chance_of_error():
    right, wrong = figures.doubts(POSTERIORS, TRUTH).axes[0].collections
    assert wrong.get_offsets()[:, 0].tolist() == pytest.approx([1e-16, 0.1, 0.3, 0.4], rel=1e-9, abs=0)
    assert len(right.get_offsets()) == 3


@pytest.mark.parametrize(
    ("miss", "cut", "misses", "alarms"), [(0.6, "0.625", 3, 0), (6, "0.143", 2, 2), (600, "0.002", 1, 3)]
)
def test_a_costlier_miss_trades_misses_for_false_alarms(miss, cut, misses, alarms):
    frame = figures.explore_miss(POSTERIORS, TRUTH).set(miss=miss)
    assert cut in frame.verdict
    assert frame.details == (f"linear: misses {misses}, false alarms {alarms}",)
    threshold = frame.artists["threshold"].get_xdata()[0]
    assert 10**threshold == pytest.approx(1 / miss)
    ringed = frame.artists["rings"].get_xdata()
    assert (sum(ringed < threshold), sum(ringed > threshold)) == (misses, alarms)
