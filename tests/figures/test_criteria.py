"""The figures of lesson 9 against hand values and scipy.stats."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import norm

import bayeslib as bl
from bayeslib.presentation.figures import criteria as figures

PRIORS = {"quake": 0.2, "calm": 0.8}


def test_the_dot_and_its_tangent_at_both_ends_of_every_slider():
    explorer = figures.explore_roc()
    for cut, separation in product([-3, 1, 5], [0, 2, 3.5]):
        drawn = explorer.set(cut=cut, separation=separation).artists
        assert drawn["point"].get_xydata()[0] == pytest.approx([norm.sf(cut), norm.sf(cut, separation)])
        run, rise = np.diff(drawn["tangent"].get_xydata(), axis=0)[0]
        assert rise / run == pytest.approx(norm.pdf(cut, separation) / norm.pdf(cut))
        spent, detected = drawn["curve"].get_data()
        assert detected == pytest.approx(norm.sf(norm.isf(spent), separation), abs=1e-6)


def test_every_rule_on_two_farms():
    reports = {"quake": {0: 0.25, 1: 0.5, 2: 0.25}, "calm": {0: 0.81, 1: 0.18, 2: 0.01}}
    _diagonal, edge, worse, _budget, best = (
        figures.every_rule(bl.Problem(PRIORS, reports), 0.05).axes[0].lines
    )
    np.testing.assert_allclose(edge.get_xydata(), [(0, 0), (0.01, 0.25), (0.19, 0.75), (1, 1)])
    np.testing.assert_allclose(
        sorted(worse.get_xydata().tolist()), [(0.18, 0.5), (0.81, 0.25), (0.82, 0.5), (0.99, 0.75)]
    )
    assert best.get_xydata()[0] == pytest.approx([0.05, 13 / 36])


def test_the_line_touches_the_arch_and_never_dips_below_it():
    explorer = figures.explore_minimax()
    for design, cost in product([0.15, 0.85], [1, 4]):
        drawn = explorer.set(design=design, miss_cost=cost).artists
        cuts = np.linspace(-2, 4, 6001)
        risks = design * cost * norm.cdf(cuts, 2) + (1 - design) * norm.sf(cuts)
        cut = cuts[risks.argmin()]
        ends = drawn["line"].get_ydata()
        assert ends == pytest.approx([norm.sf(cut), cost * norm.cdf(cut, 2)], abs=1e-3)
        assert drawn["touch"].get_xydata()[0] == pytest.approx([design, risks.min()], abs=1e-6)
        assert drawn["worst"].get_xydata()[0] == pytest.approx([np.argmax(ends), max(ends)])
        assert max(ends) < explorer.figure.axes[0].get_ylim()[1]
        priors, arch = drawn["arch"].get_data()
        assert (np.interp(priors, [0, 1], ends) >= arch - 1e-12).all()


def test_the_line_is_flat_at_the_least_favourable_prior():
    explorer = figures.explore_minimax()
    assert explorer.set().verdict == "The line tilts: the worst case is 0.588."
    frame = explorer.set(design=0.405)
    assert frame.verdict.startswith("The line is almost flat")
    assert frame.artists["line"].get_ydata() == pytest.approx([0.261, 0.261], abs=2e-3)
    assert explorer.set(design=0.5, miss_cost=1).artists["line"].get_ydata() == pytest.approx(
        [norm.sf(1)] * 2
    )


def test_five_criteria_are_five_cuts():
    loss = {"quake": {"quake": 0, "calm": 1}, "calm": {"quake": 3, "calm": 0}}
    station = bl.Problem(PRIORS, {"quake": bl.Normal(2, sd=1), "calm": bl.Normal(0, sd=1)}, loss)
    points = [line.get_xydata()[0] for line in figures.five_criteria(station, 0.05).axes[0].lines[1:]]
    cuts = [1 + np.log(2), 1.645, 1 + np.log(4 / 3) / 2, 1, 0.6404]
    np.testing.assert_allclose(points, [(norm.sf(cut), norm.sf(cut, 2)) for cut in cuts], atol=2e-4)
