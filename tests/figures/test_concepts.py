import numpy as np
import pytest
from scipy.spatial import Delaunay
from scipy.stats import norm

from bayeslib.presentation.figures import concepts as figures


@pytest.fixture(scope="module")
def explorer():
    return figures.explore_four_concepts()


@pytest.mark.parametrize("prior, at_reading", [(0.01, 0.0315), (0.2, 0.4459), (0.8, 0.9279), (0.99, 0.9969)])
def test_the_four_concepts_follow_the_prior(explorer, prior, at_reading):
    artists = explorer.set(prior=prior).artists
    x, evidence = artists["evidence"].get_data()
    healthy, ill = (1 - prior) * norm.pdf(x, 36.8, 0.3), prior * norm.pdf(x, 37.8, 0.5)
    assert [bar.get_height() for bar in artists["priors"]] == pytest.approx([1 - prior, prior])
    assert evidence == pytest.approx(healthy + ill)
    assert artists["posteriors"][1].get_ydata() == pytest.approx(ill / (healthy + ill))
    assert artists["point"].get_ydata() == pytest.approx([at_reading], abs=1e-4)


def test_the_classes_are_separate_or_mixed_as_their_titles_say():
    line, curve, overlap = (
        [np.asarray(points.get_offsets()) for points in ax.collections]
        for ax in figures.separate_and_overlapping().axes
    )
    assert line[0].sum(axis=1).max() < 0 < line[1].sum(axis=1).min()
    assert np.hypot(*curve[0].T).max() < 1.65 < np.hypot(*curve[1].T).min()
    assert (Delaunay(overlap[0]).find_simplex(overlap[1]) >= 0).sum() > 10


def test_the_arrows_run_from_class_to_feature_and_back():
    forwards, backwards = (text for text in figures.directions().axes[0].texts if not text.get_text())
    assert forwards.xyann[0] < forwards.xy[0]
    assert backwards.xyann[0] > backwards.xy[0]


@pytest.mark.parametrize("panel, bands", [(0, 5), (1, 25)])
def test_the_area_of_a_band_is_its_probability(panel, bands):
    bars = figures.narrowing_bands().axes[panel].patches
    expected = np.diff(norm.cdf(np.linspace(35.5, 38, bands + 1), 36.8, 0.3))
    assert [bar.get_width() * bar.get_height() for bar in bars] == pytest.approx(expected, abs=1e-4)
