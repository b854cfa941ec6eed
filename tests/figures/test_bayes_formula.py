import pytest

from bayeslib.presentation.figures import bayes_formula as figures

RESULTS = ["positive", "positive", "negative", "positive", "positive", "positive"]
START = {"prior": 0.04, "if_ill": 0.9, "if_healthy": 0.15}


@pytest.fixture(scope="module")
def explorer():
    return figures.explore_areas()


@pytest.mark.parametrize(
    "moved, healthy, ill",
    [
        ({}, 0.144, 0.036),
        ({"prior": 0.01}, 0.1485, 0.009),
        ({"prior": 0.99}, 0.0015, 0.891),
        ({"if_ill": 0.01}, 0.144, 0.0004),
        ({"if_ill": 1}, 0.144, 0.04),
        ({"if_healthy": 0}, 0, 0.036),
        ({"if_healthy": 1}, 0.96, 0.036),
        ({"prior": 0.01, "if_ill": 0.01, "if_healthy": 0}, 0, 0.0001),
    ],
)
def test_the_posterior_is_a_share_of_the_shaded_area(explorer, moved, healthy, ill):
    frame = explorer.set(**{**START, **moved})
    posterior = ill / (healthy + ill)
    assert [area.get_width() * area.get_height() for area in frame.artists["areas"]] == pytest.approx(
        [healthy, ill]
    )
    assert [part.get_height() for part in frame.artists["posteriors"]] == pytest.approx(
        [1 - posterior, posterior]
    )
    assert f"{posterior:.3f}" in frame.verdict


def test_there_is_a_mark_for_each_person():
    everyone, positives = (
        [len(marks.get_offsets()) for marks in ax.collections] for ax in figures.people().axes
    )
    assert everyone == [36, 4, 144, 816]
    assert positives == [36, 144]


def test_each_result_multiplies_the_odds():
    odds = [1 / 24, 1 / 4, 3 / 2, 3 / 17, 18 / 17, 108 / 17, 648 / 17]
    ill = figures.updating(figures.SCREENING, RESULTS).axes[0].containers[0]
    assert ill.datavalues == pytest.approx([each / (1 + each) for each in odds])


def test_frequencies_settle_and_beliefs_draw_together():
    counted, believed = figures.two_kinds_of_prior(figures.SCREENING, RESULTS).axes
    assert [line.get_ydata()[-1] for line in counted.lines] == pytest.approx([0.04] * 4, abs=0.006)
    ratio = 6**5 * 2 / 17
    expected = [ratio / (ratio + against) for against in (99, 24, 1)]
    assert [line.get_ydata()[-1] for line in believed.lines] == pytest.approx(expected)
