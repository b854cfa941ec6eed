import math

import pytest

import bayeslib as bl
from bayeslib.presentation.figures import review


def test_the_route_shows_each_stage_of_the_bottle():
    bottle = bl.Problem(
        {"sound": 0.8, "cracked": 0.2},
        {"sound": 0.3, "cracked": 0.8},
        {"fill": {"sound": 0, "cracked": 5}, "discard": {"sound": 2, "cracked": 0}},
    )
    texts = {text.get_text() for text in review.route(bottle).axes[0].texts}
    assert {
        "sound 0.24",
        "cracked 0.16",
        "sound 0.6",
        "cracked 0.4",
        "fill 2",
        "discard 1.2",
        "discard",
    } <= texts


@pytest.mark.parametrize(
    ("prior", "miss", "for_error", "for_risk"),
    [(0.8, 5, 1 / 4, 5 / 8), (0.8, 8, 1 / 4, 1), (0.2, 1, 4, 2), (0.2, 20, 4, 40), (0.95, 1, 1 / 19, 1 / 38)],
)
def test_each_threshold_meets_the_ratio_at_its_boundary(prior, miss, for_error, for_risk):
    frame = review.explore_thresholds().set(prior=prior, miss=miss)
    for name, theta in {"likelihood": 1, "error": for_error, "risk": for_risk}.items():
        assert frame.artists[name].get_xydata()[1] == pytest.approx([1 - math.log(theta) / 2, theta])
    assert f"{1 - math.log(for_risk) / 2:.2f}" in frame.verdict
