"""The figures of lesson 5 against hand values and scipy.stats."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

import bayeslib as bl
from bayeslib.presentation.figures import error_rate as figures
from bayeslib.presentation.style import look


def area(polygon):
    x, y = polygon.get_xy().T
    return abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def test_the_shaded_area_is_the_height_of_phi():
    left, right = figures.normal_area().axes
    assert area(left.patches[0]) == pytest.approx(0.8413, abs=5e-4)
    assert right.lines[-1].get_xydata()[0] == pytest.approx([1, 0.8413], abs=1e-4)


def test_tails_are_equal_until_they_are_weighted():
    left, right = figures.weighted_tails(cut=1).axes
    assert [area(tail) for tail in left.patches] == pytest.approx([0.1587, 0.1587], abs=2e-4)
    assert [area(tail) for tail in right.patches] == pytest.approx([0.1428, 0.0159], abs=2e-4)
    assert [text.get_text() for text in right.texts[:2]] == ["false alarms\n0.1428", "misses\n0.0159"]


@pytest.mark.parametrize("cut", [0.5, 1, 2.1, 4.5])
def test_the_shading_adds_up_to_the_error(cut):
    drawn = figures.explore_cut().set(cut=cut).artists
    tails = [0.9 * norm.sf(cut), 0.1 * norm.cdf(cut, 2)]
    assert [area(tail) for tail in drawn["tails"]] == pytest.approx(tails, abs=2e-4)
    assert drawn["point"].get_xydata()[0] == pytest.approx([cut, sum(tails)])
    assert area(drawn["avoidable"]) == pytest.approx(sum(tails) - 0.0701, abs=2e-4)


def test_only_the_crossing_is_called_best():
    explorer = figures.explore_cut()
    assert explorer.set().verdict == "P(e) = 0.1587, of which 0.0886 is avoidable."
    assert explorer.set(cut=2.1).verdict == "P(e) = 0.0701. No cut does better."


def test_the_weighted_conditional_error_has_the_bayes_error_as_its_area():
    problem = bl.Problem([0.9, 0.1], [bl.Normal(0, sd=1), bl.Normal(2, sd=1)])
    left, right = figures.conditional_error(problem).axes
    x, error = left.lines[2].get_data()
    assert (x[error.argmax()], error.max()) == pytest.approx((1 + np.log(3), 0.5), abs=0.01)
    assert area(right.patches[0]) == pytest.approx(0.0701, abs=2e-4)


def test_two_boundaries_close_in_and_vanish():
    explorer = figures.explore_spread()
    frame = explorer.set()
    assert (frame.verdict, *frame.details) == (
        "The verdict changes at x = -1.36, 1.36.",
        "Bayes error: 0.3387",
    )
    assert [piece.get_facecolor()[:3] for piece in frame.artists["strip"]] == [
        look(i).tint for i in (1, 0, 1)
    ]
    assert explorer.set(prior=0.66).verdict.startswith("The verdict changes")
    frame = explorer.set(prior=0.67)
    assert frame.verdict.startswith("There is no boundary") and frame.details == ("Bayes error: 0.3300",)
    assert explorer.set(prior=0.1, mean=2, sd=1).verdict == "The verdict changes at x = 2.10."


def test_the_error_at_both_ends_of_every_slider():
    explorer = figures.explore_spread()
    grid = np.linspace(-25, 25, 50001)
    for prior, mean, sd in product([0.05, 0.5, 0.95], [0, 4], [1, 3]):
        frame = explorer.set(prior=prior, mean=mean, sd=sd)
        expected = np.trapezoid(
            np.minimum((1 - prior) * norm.pdf(grid), prior * norm.pdf(grid, mean, sd)), grid
        )
        assert float(frame.details[0].split()[-1]) == pytest.approx(expected, abs=1e-4)
        x, heights = frame.artists["curves"][1].get_data()
        assert heights == pytest.approx(prior * norm.pdf(x, mean, sd))
