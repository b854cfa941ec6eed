import pytest

from bayeslib.presentation.figures import earthquake as figures


@pytest.fixture(scope="module")
def explorer():
    return figures.explore_prior()


@pytest.mark.parametrize(
    "prior, odd, normal, fraction, forecast",
    [
        (0, 0, 0, "0", False),
        (0.16, 20 / 41, 20 / 209, "20/41", False),
        (0.17, 85 / 168, 85 / 832, "85/168", True),
        (0.2, 5 / 9, 5 / 41, "5/9", True),
        (1, 1, 1, "1", True),
    ],
)
def test_the_verdict_reverses_as_the_prior_crosses_a_sixth(explorer, prior, odd, normal, fraction, forecast):
    frame = explorer.set(prior=prior)
    assert frame.artists["points"].get_ydata() == pytest.approx([odd, normal])
    assert [bar.get_height() for bar in frame.artists["bars"]] == pytest.approx([odd, 1 - odd])
    assert f"is {fraction} " in frame.details[0]
    assert ("forecast an earthquake" in frame.verdict) == forecast


def test_the_turning_points_are_marked(explorer):
    assert (explorer.controls["prior"].low, explorer.controls["prior"].high) == (0, 1)
    assert {tick.get_text() for tick in explorer.figure.axes[0].get_xticklabels()} == {
        "0",
        "1/6",
        "9/14",
        "1",
    }


@pytest.mark.parametrize(
    "x, picked_out", [(1, ["1/10", "10", "2/25", "8"]), (0, ["1/10", "10", "18/25", "72"])]
)
def test_the_tree_picks_out_the_paths_of_the_observation(x, picked_out):
    texts = figures.tree(figures.EARTHQUAKE, x).axes[0].texts
    assert [text.get_text() for text in texts if text.get_weight() == "bold"] == picked_out


def test_the_mistakes_of_the_four_rules():
    misses, false_alarms = figures.four_rules(figures.EARTHQUAKE).axes[0].containers
    assert list(misses.datavalues) == [10, 20, 0, 10]
    assert list(false_alarms.datavalues) == [8, 0, 80, 72]
