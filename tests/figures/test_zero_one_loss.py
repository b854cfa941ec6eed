import numpy as np
import pytest
from matplotlib.path import Path

from bayeslib.presentation.figures import zero_one_loss as figures
from bayeslib.presentation.figures.beliefs import CORNERS, region_of
from bayeslib.presentation.figures.leukemia import fever_clinic


def area(corners):
    x, y = np.transpose(corners)
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_the_filled_pieces_add_up_to_the_risks():
    (ax,) = figures.what_is_left(fever_clinic()).axes
    filled = np.reshape([bar.get_width() * bar.get_fill() for bar in ax.patches], (3, 3))
    assert filled.sum(axis=1) == pytest.approx([8 / 13, 7 / 13, 11 / 13])


def test_the_zero_one_loss_cuts_the_triangle_into_thirds():
    (ax,) = figures.triangle(fever_clinic()).axes
    assert [area(region.get_xy()) for region in ax.patches] == pytest.approx([np.sqrt(3) / 12] * 3)
    inside = [region.get_path().contains_point(ax.lines[0].get_xydata()[0]) for region in ax.patches]
    assert inside == [False, True, False]


@pytest.mark.parametrize("seed", range(10))
def test_every_belief_lies_in_the_region_of_its_best_action(seed):
    random = np.random.default_rng(seed)
    loss = random.uniform(0, 5, (4, 3))
    beliefs = random.dirichlet([1, 1, 1], 200)
    best = (beliefs @ loss.T).argmin(axis=1)
    for action in range(4):
        inside = Path(region_of(action, loss) @ CORNERS).contains_points(beliefs @ CORNERS)
        assert (inside == (best == action)).all()


@pytest.fixture(scope="module")
def explorer():
    return figures.explore_triangle()


@pytest.mark.parametrize("constant", [0, 4])
@pytest.mark.parametrize(
    "miss, verdict",
    [
        (0.2, "Decision: infected."),
        (1, "Decision: infected."),
        (3, "A tie, so each of these is optimal: infected, ill."),
        (8, "Decision: ill."),
    ],
)
def test_a_constant_lifts_the_risks_and_only_the_miss_moves_the_borders(explorer, miss, constant, verdict):
    frame = explorer.set(miss=miss, constant=constant)
    risks = (np.array([6 + 2 * miss, 5 + 2 * miss, 11]) + 2 * constant) / 13
    assert [bar.get_height() for bar in frame.artists["bars"]] == pytest.approx(risks)
    assert max(risks) < explorer.figure.axes[1].get_ylim()[1]
    assert frame.verdict == verdict
    # All three risks are equal where P(healthy) = P(infected) = m P(ill).
    meeting = np.array([miss, miss, 1]) / (2 * miss + 1) @ CORNERS
    for region in frame.artists["regions"]:
        assert np.linalg.norm(region.get_xy() - meeting, axis=1).min() < 1e-9
