"""Lesson 10's figures against the boundaries that the lesson derives by hand."""

import numpy as np
import pytest

from bayeslib import Normal, Problem
from bayeslib.presentation.figures import gaussian_classes as figures

SIGMA = [[1, 1], [1, 2]]
MARKERS = Problem(figures.PRIORS, {"healthy": Normal([0, 0], cov=SIGMA), "ill": Normal([2, 0], cov=SIGMA)})
START = {"across": 1, "up": 1, "correlation": 0, "prior": 0.1}


def outline(region):
    """The part of a region's outline that is in view, as x₁ and x₂."""
    x1, x2 = region.get_paths()[0].vertices.T
    (left, right), (bottom, top) = region.axes.get_xlim(), region.axes.get_ylim()
    inside = (left < x1) & (x1 < right) & (bottom < x2) & (x2 < top)
    assert inside.sum() > 10
    return x1[inside], x2[inside]


def points_of(line):
    return line.get_xydata()[np.isfinite(line.get_xdata())].T


@pytest.fixture(scope="module")
def explorer():
    return figures.explore_boundary()


def test_the_clouds_have_the_covariances_in_their_titles():
    for ax, covariance in zip(figures.clouds().axes, (-1, 0, 1), strict=True):
        drawn = np.cov(ax.collections[0].get_offsets().T)
        assert drawn == pytest.approx(np.array([[1, covariance], [covariance, 2]]), abs=0.3)


def test_the_rings_pass_through_the_patient():
    ruler, cloud = figures.two_rulers(MARKERS, (1, -2)).axes
    u, v = points_of(ruler.lines[0])
    assert u**2 + v**2 == pytest.approx(5)
    for line, mean, squared in ((cloud.lines[0], 0, 10), (cloud.lines[2], 2, 2)):
        u, v = points_of(line) - [[mean], [0]]
        assert u**2 + (v - u) ** 2 == pytest.approx(squared)
    assert [text.get_text() for text in cloud.texts] == [r"healthy: $\sqrt{10}$", r"ill: $\sqrt{2}$"]


def test_priors_slide_the_boundaries_of_three_classes():
    normals = [Normal(mean, var=1) for mean in ([0, 0], [2, 0], [1, 3])]
    figure = figures.nearest_mean(Problem(["1/3"] * 3, normals), Problem([0.8, 0.1, 0.1], normals))
    for ax, odds in zip(figure.axes, (1, 8), strict=True):
        x1, x2 = outline(ax.collections[0])
        assert np.maximum(2 * x1 - 2, x1 + 3 * x2 - 5) == pytest.approx(np.log(odds), abs=0.03)


def test_the_tilted_line_and_the_cut_on_one_marker():
    (ax,) = figures.tilted_line(MARKERS, (1, -2)).axes
    x1, x2 = outline(ax.collections[0])
    assert x1 - x2 / 2 == pytest.approx(1 + np.log(3) / 2)
    (cut,) = (line for line in ax.lines if line.get_label() == "best cut on x₁ alone")
    assert cut.get_xdata()[0] == pytest.approx(1 + np.log(3))


def test_the_shaded_tails_of_the_score_are_the_errors():
    (ax,) = figures.one_score(MARKERS).axes
    for tail, area in zip(ax.collections, (0.0128, 0.0262), strict=True):
        x, y = tail.get_paths()[0].vertices.T
        assert abs(np.trapezoid(y, x)) == pytest.approx(area, abs=5e-5)
        assert tail.get_label().endswith(str(area))


def test_the_three_conics():
    circle, parabola, hyperbola = figures.conics().axes
    x1, x2 = outline(circle.collections[0])
    assert np.hypot(x1 + 2 / 3, x2) == pytest.approx(np.sqrt(16 / 9 + 8 / 3 * np.log(36)), abs=0.01)
    x1, x2 = outline(parabola.collections[0])
    assert x1 == pytest.approx(1 + np.log(18) / 2 - 3 / 16 * x2**2, abs=0.01)
    x1, x2 = outline(hyperbola.collections[0])
    assert 2 * (x1 - 2) ** 2 - x1**2 / 2 - 3 / 8 * x2**2 == pytest.approx(-np.log(9), abs=0.01)
    names = [ax.get_title().split("\n")[0] for ax in (circle, parabola, hyperbola)]
    assert names == ["A circle", "A parabola", "A hyperbola"]


@pytest.mark.parametrize(
    ("change", "shape"),
    [
        ({}, "A straight line"),
        ({"prior": 0.01}, "A straight line"),
        ({"prior": 0.99}, "A straight line"),
        ({"up": 0.4}, "A parabola"),
        ({"up": 2.5}, "A parabola"),
        ({"across": 0.4}, "Two parallel lines"),
        ({"across": 2.5}, "Two parallel lines"),
        ({"correlation": -0.9}, "A hyperbola"),
        ({"correlation": 0.9}, "A hyperbola"),
        ({"across": 2, "up": 2}, "A circle"),
        ({"across": 2, "up": 2.5}, "An ellipse"),
        ({"across": 0.5, "up": 2}, "A hyperbola"),
    ],
)
def test_the_explorer_draws_and_names_the_boundary(explorer, change, shape):
    frame = explorer.set(**START | change)
    a, b, rho, prior = (START | change).values()

    def lead_of_ill(x1, x2):
        u, v = (x1 - 2) / a, x2 / b
        squared = (u**2 - 2 * rho * u * v + v**2) / (1 - rho**2)
        return (x1**2 + x2**2 - squared) / 2 - np.log(a * b * np.sqrt(1 - rho**2) * (1 - prior) / prior)

    assert frame.verdict == shape
    assert lead_of_ill(*outline(frame.artists["region"])) == pytest.approx(0, abs=0.05)
    pixels = np.asarray(explorer.figure.agg.buffer_rgba())[::-1]
    for point in ((0.2, 0.1), (8, 0.1), (-5, 4)):
        column, row = explorer.figure.axes[0].transData.transform(point).astype(int)
        red, blue = pixels[row, column, [0, 2]]
        assert (red > blue) == (lead_of_ill(*point) > 0), "the ill region is the orange one"


def test_a_strong_prior_leaves_no_boundary(explorer):
    # The largest ratio is 4·exp(2/3), about 7.8, and the threshold is 99.
    assert explorer.set(across=2, up=2, correlation=0, prior=0.99).verdict.startswith("No boundary")
