from math import log

import pytest

import bayeslib as bl
from bayeslib.presentation.figures import minimum_risk as figures

PRIORS = {"healthy": 0.9, "ill": 0.1}
LOSS = {"healthy": {"healthy": 0, "ill": 6}, "ill": {"healthy": 1, "ill": 0}}
CELL = bl.Problem(PRIORS, {"healthy": 0.2, "ill": 0.4}, LOSS)


def test_the_areas_are_the_risks():
    panels = figures.risk_as_area(CELL).axes
    areas = [sum(bar.get_width() * bar.get_height() for bar in ax.patches) for ax in panels]
    assert areas == pytest.approx([12 / 11, 9 / 11])


def test_the_losses_move_the_threshold_past_the_ratio():
    (ax,) = figures.threshold_moves(CELL).axes
    places = [line.get_xdata()[0] for line in ax.lines]
    assert places == pytest.approx([log(1 / 9), log(1 / 2), log(2 / 3), log(1 / 2)])


def test_monitoring_is_best_between_the_two_verdicts():
    (ax,) = figures.risk_lines(CELL.replace(loss=LOSS | {"monitor": {"healthy": "1/3", "ill": 2}})).axes
    q = ax.patches[2].get_xy()[:, 0]
    assert (q.min(), q.max()) == pytest.approx((1 / 13, 1 / 4))


def test_more_errors_can_cost_less():
    grades = {"healthy": {1: 0.75, 2: 0.2, 3: 0.05}, "ill": {1: 0.1, 2: 0.4, 3: 0.5}}
    errors, losses = figures.errors_and_losses(bl.Problem(PRIORS, grades, LOSS)).axes
    assert [bar.get_height() for bar in errors.patches] == pytest.approx([50, 10, 45, 225])
    assert [bar.get_height() for bar in losses.patches] == pytest.approx([300, 60, 45, 225])


@pytest.fixture(scope="module")
def explorer():
    return figures.explore_losses()


@pytest.mark.parametrize(
    "miss, false_alarm, crossing, least_risk, verdict",
    [
        (6, 1, 1 / 7, 9 / 11, "Decision: ill."),
        (4.5, 1, 2 / 11, 9 / 11, "A tie, so each of these is optimal: healthy, ill."),
        (0.5, 1, 2 / 3, 1 / 11, "Decision: healthy."),
        (12, 2, 1 / 7, 18 / 11, "Decision: ill."),
        (6, 0.1, 1 / 61, 9 / 110, "Decision: ill."),
        (6, 2.5, 5 / 17, 12 / 11, "Decision: healthy."),
    ],
)
def test_the_crossing_follows_the_losses(explorer, miss, false_alarm, crossing, least_risk, verdict):
    frame = explorer.set(miss=miss, false_alarm=false_alarm)
    healthy, ill = (area.get_xy() for area in frame.artists["areas"])
    assert (healthy[:, 0].max(), ill[:, 0].min()) == pytest.approx((crossing, crossing))
    assert [list(line.get_ydata()) for line in frame.artists["lines"]] == [[0, miss], [false_alarm, 0]]
    assert frame.artists["point"].get_xydata()[0] == pytest.approx([2 / 11, least_risk])
    assert frame.verdict == verdict
    assert f"{crossing:.3f}" in frame.details[1]
