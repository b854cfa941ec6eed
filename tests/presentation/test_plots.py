"""The general plots show the right numbers, in a useful range, on the right axes."""

import numpy as np
import pytest
import sympy as sp
from matplotlib.figure import Figure
from scipy import stats

import bayeslib as bl
from bayeslib.presentation import fonts
from bayeslib.presentation.style import NEUTRAL, look

EVEN = [0.5, 0.5]
BELLS = [bl.Normal(0, sd=1), bl.Normal(2, sd=1)]
SCREENING = bl.Problem([0.9, 0.1], BELLS)
REPORTS = bl.Problem([0.2, 0.8], [{1: 0.5, 0: 0.5}, {1: 0.1, 0: 0.9}])
WITH_REJECT = bl.Problem(EVEN, BELLS, {1: {1: 0, 2: 1}, 2: {1: 1, 2: 0}, "reject": {1: 0.1, 2: 0.1}})
PLOTS = [bl.plot_posteriors, bl.plot_risks, bl.plot_roc, lambda problem, ax: problem.rule().plot(ax)]


def axes_of(picture):
    (ax,) = picture.axes
    return ax


def parts(ax, kind):
    return [artist for artist in ax.get_children() if artist.get_gid() == kind]


def shaded_area(ax):
    outlines = [path.vertices.T for fill in parts(ax, "error") for path in fill.get_paths()]
    return sum(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 for x, y in outlines)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_weighted_densities_regions_and_errors():
    ax = axes_of(SCREENING.rule().plot())
    x, healthy = ax.lines[0].get_data()
    assert healthy == pytest.approx(0.9 * stats.norm.pdf(x))
    assert parts(ax, "boundary")[0].get_segments()[0][0, 0] == pytest.approx(1 + np.log(3))
    assert [region.get_facecolor()[:3] for region in parts(ax, "region")] == [look(0).tint, look(1).tint]
    assert shaded_area(ax) == pytest.approx(0.0701, abs=1e-4)
    assert ax.get_title() == "Error rate 0.0701"


def test_rejecting_is_not_shaded_as_an_error():
    ax = axes_of(WITH_REJECT.rule().plot())
    middle = parts(ax, "region")[1]
    assert middle.get_facecolor()[:3] == NEUTRAL.tint
    assert (middle.get_x(), middle.get_width()) == pytest.approx((1 - np.log(3), 2 * np.log(3)))
    assert shaded_area(ax) == pytest.approx(stats.norm.sf(1 + np.log(3)), abs=1e-4)


def test_three_classes_and_jumps():
    problem = bl.Problem([0.5, 0.3, 0.2], [stats.uniform(start, 2) for start in (0, 1, 2)])
    assert shaded_area(axes_of(problem.rule().plot())) == pytest.approx(0.3 / 2 + 0.2 / 2)


def test_minimax_is_drawn_with_its_own_priors():
    ax = axes_of(SCREENING.minimax().plot())
    assert shaded_area(ax) == pytest.approx(stats.norm.sf(1), abs=1e-4)


@pytest.mark.parametrize(
    "classes, inner, outer",
    [
        ([stats.cauchy(), stats.cauchy(3)], (-4, 7), (-15, 18)),
        ([bl.Normal(1e6, sd=1), bl.Normal(1e6 + 2, sd=1)], (1e6 - 3, 1e6 + 5), (1e6 - 5, 1e6 + 7)),
        ([bl.Normal(0, sd=1e-9), bl.Normal(2e-9, sd=1e-9)], (-3e-9, 5e-9), (-5e-9, 7e-9)),
        ([bl.Normal(0, sd=1), bl.Normal(1000, sd=1)], (-3, 1003), (-100, 1100)),
    ],
)
def test_the_range_fits_the_classes_and_the_grid_finds_each_peak(classes, inner, outer):
    ax = axes_of(bl.Problem(EVEN, classes).rule().plot())
    low, high = ax.get_xlim()
    assert outer[0] < low < inner[0] and inner[1] < high < outer[1]
    for line in ax.lines[:2]:
        assert line.get_ydata().max() == pytest.approx(ax.get_ylim()[1] / 1.08, rel=0.01)


def test_a_needle_runs_off_the_top_and_says_so():
    ax = axes_of(bl.Problem(EVEN, [bl.Normal(0, sd=1), bl.Normal(1, sd=1e-4)]).rule().plot())
    assert 0.2 < ax.get_ylim()[1] < 1
    assert ax.lines[1].get_ydata().max() == pytest.approx(0.5 * stats.norm.pdf(0, 0, 1e-4), rel=0.01)
    assert {"class 2 (peak off the top)", "decide class 2"} <= set(legend(ax))


def test_a_far_boundary_is_mentioned_instead_of_squashing_the_picture():
    ax = axes_of(bl.Problem(EVEN, [bl.Normal(0, sd=1), bl.Normal(2, sd=1.01)]).rule().plot())
    assert ax.get_xlim()[0] > -5 and "at -200" in ax.get_xlabel()


@pytest.mark.parametrize(
    "make, errors",
    [(REPORTS.rule, [0.08, 0.1]), (lambda: REPORTS.neyman_pearson(0.05, null=2), [0.04, 0.05, 0.1])],
)
def test_bars_shade_the_errors_and_a_coin_toss_shades_part_of_a_bar(make, errors):
    ax = axes_of(make().plot())
    assert sorted(bar.get_height() for bar in parts(ax, "error") if bar.get_height()) == pytest.approx(errors)
    assert sorted(bar.get_height() for bars in ax.containers[2:] for bar in bars) == pytest.approx(
        [0.08, 0.1, 0.1, 0.72]
    )


def test_bars_for_several_discrete_features():
    tables = [bl.Independent([{"a": p, "b": 1 - p}, {0: p, 1: 1 - p}]) for p in (0.8, 0.4)]
    ax = axes_of(bl.plot_posteriors(bl.Problem(EVEN, tables)))
    heights = {
        tick.get_text(): bar.get_height()
        for tick, bar in zip(ax.get_xticklabels(), ax.containers[0], strict=True)
    }
    assert heights == pytest.approx({"a, 0": 0.8, "a, 1": 0.4, "b, 0": 0.4, "b, 1": 0.1})


def test_the_boundary_in_the_plane_is_the_parabola():
    classes = [bl.Normal([0, 0], var=1), bl.Independent([bl.Normal(2, var=1), bl.Normal(0, var=4)])]
    ax = axes_of(bl.Problem([0.9, 0.1], classes).rule().plot())
    for boundary in parts(ax, "boundary"):
        x1, x2 = boundary.get_paths()[0].vertices.T
        assert x1 == pytest.approx(1 + np.log(18) / 2 - 3 * x2**2 / 16, abs=2e-3)
    first, second = (region.get_paths()[0] for region in parts(ax, "region"))
    assert first.contains_point((0, 0)) and second.contains_point((4, 0)) and not first.contains_point((4, 0))
    x1, x2 = ax.lines[1].get_data()
    squared = (x1 - 2) ** 2 + x2**2 / 4
    assert set(squared[np.isfinite(squared)].round(9)) == {1, 4}


def test_posteriors_do_not_underflow_between_far_classes():
    x, first = (
        axes_of(bl.plot_posteriors(bl.Problem(EVEN, [BELLS[0], bl.Normal(200, sd=1)]))).lines[0].get_data()
    )
    assert first == pytest.approx(stats.logistic.cdf(200 * (100 - x)), abs=1e-9)


def test_an_impossible_stretch_is_left_blank():
    problem = bl.Problem(EVEN, [stats.uniform(0, 1), stats.uniform(2, 1)])
    x, first = axes_of(bl.plot_posteriors(problem)).lines[0].get_data()
    assert np.isnan(first[(x > 1.01) & (x < 1.99)]).all() and (first[(x > 0) & (x < 1)] == 1).all()


def test_risks_against_x():
    first, _second, reject, least = axes_of(bl.plot_risks(WITH_REJECT)).lines
    x, risk = first.get_data()
    assert risk == pytest.approx(stats.logistic.cdf(2 * x - 2))
    assert reject.get_ydata() == pytest.approx(0.1)
    assert least.get_ydata() == pytest.approx(np.minimum(np.minimum(risk, 1 - risk), 0.1))


def test_risks_of_plain_numbers():
    lines = axes_of(bl.plot_risks(bl.Problem([0.9, 0.1], [0.2, 0.4], [[0, 6], [1, 0]]))).lines
    assert lines[0].get_ydata() == pytest.approx(6 * lines[0].get_xdata())
    np.testing.assert_allclose(
        [dot.get_xydata()[0] for dot in lines[-2:]], [(2 / 11, 12 / 11), (2 / 11, 9 / 11)]
    )
    bars = axes_of(bl.plot_risks(bl.Problem([0.5, 0.25, 0.25], [1, 1, 2]))).patches
    assert [bar.get_height() for bar in bars] == pytest.approx([0.6, 0.8, 0.6])


def test_roc_curves():
    spent, detected = axes_of(bl.plot_roc(SCREENING)).lines[0].get_data()
    assert np.interp(0.05, spent, detected) == pytest.approx(0.6388, abs=2e-3)
    ax = axes_of(bl.plot_roc(REPORTS, null=1))
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [(0, 0), (0.5, 0.9), (1, 1)])
    assert ax.get_xlabel() == "False alarms: P(decide class 2 | class 1)"


@pytest.mark.parametrize("plot", PLOTS)
def test_names_stay_text_on_the_readers_axes(plot):
    names = ["_hidden", r"$\nonsense{$"]
    problem = bl.Problem(dict.fromkeys(names, 0.5), dict(zip(names, BELLS, strict=True)))
    figure = Figure()
    ax, other = figure.subplots(1, 2)
    assert plot(problem, ax) is ax and ax.lines and not other.lines
    figure.draw_without_rendering()
    assert "_hidden" in " ".join([*legend(ax), ax.get_xlabel()])


@pytest.mark.parametrize(
    "mistake, named",
    [
        (lambda: bl.Problem(EVEN, [bl.Normal([m] * 3, sd=1) for m in (0, 1)]).rule().plot(), "3 features"),
        (
            lambda: bl.plot_risks(bl.Problem(EVEN, [bl.Normal([m] * 2, sd=1) for m in (0, 1)])),
            r"rule\(\).plot",
        ),
        (lambda: bl.plot_posteriors(bl.Problem(EVEN, [sp.Symbol("a", positive=True), 1])), "symbols a"),
        (lambda: bl.plot_roc(bl.Problem([0.5, 0.25, 0.25], [*BELLS, BELLS[0]])), "two classes"),
        (lambda: bl.plot_posteriors(SCREENING, Figure()), "Axes"),
        (lambda: bl.plot_risks(bl.Problem([0.01] * 100, [BELLS[0]] * 100)), "has 100"),
        (lambda: bl.plot_posteriors([0.5, 0.5]), "Problem"),
    ],
)
def test_what_cannot_be_drawn_is_refused(mistake, named):
    with pytest.raises(ValueError, match=named):
        mistake()


def test_a_coin_toss_is_named_and_counts_are_in_order():
    ax = axes_of(REPORTS.neyman_pearson(0.05, null=2).plot())
    assert [text.get_text() for text in ax.texts] == ["decide class 2", "toss a coin"]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["0", "1"]


def test_the_empty_tails_of_a_count_are_left_out():
    ax = axes_of(bl.Problem(EVEN, [stats.poisson(10), stats.poisson(18)]).rule().plot())
    assert 30 < len(ax.containers[2]) < 40
    assert max(bar.get_height() for bar in ax.containers[2]) == pytest.approx(0.5 * stats.poisson.pmf(10, 10))


def test_a_huge_loss_does_not_flatten_the_crossing():
    ax = axes_of(bl.plot_risks(SCREENING.replace(loss=[[0, 1e6], [1, 0]])))
    assert 1 < ax.get_ylim()[1] < 5


def test_many_classes_look_different_and_are_named_in_the_strip():
    ax = axes_of(bl.Problem([0.125] * 8, [bl.Normal(2 * i, sd=1) for i in range(8)]).rule().plot())
    assert [text.get_text().split()[-1] for text in ax.texts] == list("12345678")
    assert len({look(index) for index in range(36)}) == 36


def test_long_names_keep_the_ends_that_tell_them_apart():
    names = [f"patients with a long-standing disease of type {kind}" for kind in "AB"]
    problem = bl.Problem(dict.fromkeys(names, 0.5), dict(zip(names, BELLS, strict=True)))
    assert [name[-6:] for name in legend(axes_of(bl.plot_posteriors(problem)))] == ["type A", "type B"]


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
@pytest.mark.parametrize("problem", [SCREENING, REPORTS], ids=["curves", "bars"])
def test_in_a_small_grid_each_legend_is_inside_its_axes_and_clear_of_the_data(problem, layout):
    figure = Figure(layout=layout)
    for plot, ax in zip(PLOTS, figure.subplots(2, 2).flat, strict=True):
        plot(problem, ax)
    figure.draw_without_rendering()
    for ax in figure.axes:
        box = ax.get_legend().get_window_extent()
        assert ax.bbox.count_contains(box.corners()) == 4
        for artist in [*ax.lines, *ax.patches]:
            assert (
                not artist.get_transform()
                .transform_path(artist.get_path())
                .intersects_bbox(box, filled=False)
            )


@pytest.mark.skipif(not fonts.chinese_font(), reason="needs a Chinese font")
@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("plot", PLOTS)
def test_chinese_names_have_glyphs_on_the_readers_axes(plot):
    tables = {"正常": {"高": 0.1, "低": 0.9}, "异常": {"高": 0.6, "低": 0.4}}
    ax = Figure().add_subplot()
    plot(bl.Problem(dict.fromkeys(tables, 0.5), tables), ax)
    ax.figure.draw_without_rendering()
    assert any(fonts.has_chinese(text.get_text()) for text in [ax.xaxis.label, *ax.get_xticklabels()])
