"""predict and predict_proba against the exact path, SciPy and hand values."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.special
import scipy.stats
import sympy as sp
from sympy import stats

import bayeslib as bl

EVEN = ["1/2", "1/2"]
x = sp.Symbol("x", real=True)
LINE = bl.Problem(EVEN, [bl.Normal(0, sd=1), bl.Normal(1, sd=1)])
REPORTS = bl.Problem(
    {"quake": 0.2, "calm": 0.8}, {"quake": {"odd": 0.5, "usual": 0.5}, "calm": {"odd": 0.1, "usual": 0.9}}
)


def plane(**options):
    return bl.Problem(EVEN, [bl.Normal([0, 0], sd=1), bl.Normal([2, 0], sd=1)], **options)


@pytest.mark.parametrize(
    "likelihoods, X",
    [
        (lambda: [bl.Normal(0, sd=1), bl.Normal(2, sd=3)], [-3, 0.5, "1/2", 9]),
        (lambda: [{0: 0.3, 1: 0.7}, {0: 0.5, 2: 0.5}], [0, 1.0, "2"]),
        (lambda: [{(0, 0): 0.3, (0, 1): 0.7}, {(0, 0): 0.6, (0, 1): 0.4}], [(0, 0), (0, 1)]),
        (lambda: [sp.exp(-abs(x)) / 2, scipy.stats.cauchy()], [-2, 0, 30]),
        (lambda: [stats.Exponential("A", 1), stats.Uniform("B", -2, 2)], [-1, 1, 3]),
        (lambda: [scipy.stats.poisson(2), {0: 0.5, 1: 0.5}], [0, 1, 5]),
        (lambda: [stats.Binomial("F", 3, sp.S.Half), stats.Binomial("G", 3, sp.Rational(2, 3))], [0, 1.0, 3]),
        (
            lambda: [bl.Independent([bl.Normal(m, sd=1), bl.Normal(0, sd=1 + m)]) for m in (0, 1)],
            [[0, 1], [3, 2]],
        ),
        (
            lambda: [
                bl.Independent([bl.Normal([m, 0], sd=1), {"a": p, "b": 1 - p}])
                for m, p in [(0, 0.2), (1, 0.7)]
            ],
            [(0.5, 1, "a"), (2, 0, " B")],
        ),
    ],
)
def test_the_exact_and_array_paths_agree(likelihoods, X):
    problem = bl.Problem([0.4, 0.6], likelihoods(), loss=[[0, 3], [1, 0], [0.5, 0.5]])
    decisions = [problem.decide(point) for point in X]
    expected = [[float(p) for p in decision.posteriors.values()] for decision in decisions]
    np.testing.assert_allclose(problem.predict_proba(X), expected, rtol=1e-10)
    assert problem.predict(X).tolist() == [decision.action for decision in decisions]


@pytest.mark.parametrize("d, c", [(2, 2), (5, 4), (17, 3), (40, 2)])
@pytest.mark.parametrize("shape", ["own", "shared", "diagonal"])
def test_gaussians_agree_with_scipy(d, c, shape):
    random = np.random.default_rng(d)
    roots = np.eye(d) + random.normal(size=(c, d, d)) / d
    covs = {"own": roots @ roots.mT, "shared": [roots[0] @ roots[0].T] * c, "diagonal": roots**2 * np.eye(d)}[
        shape
    ]
    means, X = random.normal(size=(c, d)) + 5, random.normal(size=(4000, d)) + 5
    problem = bl.Problem(
        [sp.Rational(1, c)] * c, [bl.Normal(m, cov=s) for m, s in zip(means, covs, strict=True)]
    )
    logs = np.transpose(
        [scipy.stats.multivariate_normal(m, s).logpdf(X) for m, s in zip(means, covs, strict=True)]
    )
    np.testing.assert_allclose(problem.predict_proba(X), scipy.special.softmax(logs, axis=1), atol=1e-9)
    assert (problem.predict(X) == logs.argmax(axis=1) + 1).all()


@pytest.mark.parametrize("d", [3, 20, 70])
@pytest.mark.parametrize("origin", [0, 4, 10**4])
@pytest.mark.parametrize("model", ["quadratic", "linear", "naive"])
def test_no_layout_or_origin_changes_the_posteriors_or_the_input(d, origin, model):
    random, y = np.random.default_rng(d), np.arange(900) % 3
    training = random.normal(size=(900, d)) + random.normal(size=(3, d))[y] / d
    problem = bl.fit(training + origin, y, model)
    X = random.integers(-1, 2, size=(50, d)) + origin
    normals = [normal.floats for normal in problem.likelihoods.values()]
    logs = np.transpose([scipy.stats.multivariate_normal(*normal).logpdf(X) for normal in normals])
    for given in (X, X.astype(float), np.asfortranarray(X, float), X.astype(np.float32), X.tolist()):
        found = problem.predict_proba(given)
        np.testing.assert_allclose(found, scipy.special.softmax(logs, axis=1), atol=1e-10)
        assert np.array_equal(given, X)


def test_exact_ties_go_to_the_first_action():
    random = np.random.default_rng(0)
    ties = 0
    for _ in range(60):
        first, *tables = (random.multinomial(10, [1 / 3] * 3) / 10 for _ in range(4))
        loss = random.integers(-1, 3, size=(3, 3)) / 10 if random.random() < 0.5 else None
        problem = bl.Problem(
            [0.4, 0.2, 0.4], [dict(enumerate(table)) for table in (first, *tables[:2])], loss
        )
        seen = np.flatnonzero(first).tolist()
        decisions = [problem.decide(outcome) for outcome in seen]
        assert problem.predict(seen).tolist() == [decision.action for decision in decisions]
        ties += sum(len(decision.best_actions) > 1 for decision in decisions)
    assert ties > 10
    heights = bl.Problem(EVEN, [bl.Normal(170.1, sd=3), bl.Normal(172.7, sd=3)])
    assert heights.predict([171.4, 171.4000001]).tolist() == [1, 2]


def test_far_tails_do_not_underflow():
    assert LINE.predict_proba([40])[0, 0] == pytest.approx(7.004352026e-18, rel=1e-9, abs=0)
    assert LINE.predict([-1e200, 1e200]).tolist() == [1, 2]


def test_a_very_narrow_class_far_from_a_wide_one():
    problem = bl.Problem(EVEN, [bl.Normal(0, sd=1e-9), bl.Normal(1000, sd=1000)])
    expected = float(problem.decide(7.5e-9).posteriors[1])
    assert 0.1 < expected < 0.9
    assert problem.predict_proba([7.5e-9])[0, 0] == pytest.approx(expected, rel=1e-10)


def test_a_class_with_no_prior_is_never_chosen():
    assert LINE.replace(priors=[0, 1]).predict_proba([-50, 0]).tolist() == [[0, 1], [0, 1]]


def test_shapes():
    assert LINE.predict_proba([0, 1, 2]).shape == LINE.predict_proba([[0], [1], [2]]).shape == (3, 2)
    np.testing.assert_allclose([LINE.predict_proba(0.5), plane().predict_proba([1, 7])], [[[0.5, 0.5]]] * 2)
    assert (
        plane().predict(np.empty((0, 2))).shape
        == plane().predict([]).shape
        == REPORTS.predict([]).shape
        == (0,)
    )
    assert REPORTS.predict("odd").tolist() == ["quake"]
    assert LINE.predict(value for value in (0, 1)).tolist() == [1, 2]


def test_the_input_is_left_alone():
    X = np.array([[1.0, 2.0], [3.0, 4.0]])
    bl.Problem(EVEN, [bl.Normal([0, 0], sd=1), bl.Normal([0, 0], sd=2)]).predict(X)
    assert X.tolist() == [[1, 2], [3, 4]]


def test_columns_are_matched_by_name():
    problem = plane(feature_names=["size", "shade"])
    frame = pd.DataFrame({"note": ["a", "b"], "shade": [5, 0], "size": [0, 5]})
    for X in (frame, frame.to_dict("list"), frame.to_dict("records"), frame.convert_dtypes()):
        assert problem.predict(X).tolist() == [1, 2]
    assert problem.predict(frame.iloc[1]).tolist() == [2]
    with pytest.raises(ValueError, match="lacks the columns 'size'"):
        problem.predict(frame.drop(columns="size"))


def test_actions_keep_their_type_and_order():
    loss = {2: [1, 0], 1: [0, 1], "reject": [0.4, 0.4]}
    assert LINE.replace(loss=loss).predict([-3, 0.5, 3]).tolist() == [1, "reject", 2]
    assert LINE.replace(loss={2: [1, 0], 1: [0, 1]}).predict([-3, 0.5, 3]).tolist() == [1, 2, 2]


def test_memory_stays_near_the_output():
    X = np.zeros((400_000, 2), np.float32)
    problem = bl.Problem(EVEN, [bl.Normal([0, 0], sd=1), bl.Normal([0, 0], cov=[[2, 1], [1, 2]])])
    problem.predict(X[0])
    tracemalloc.start()
    output = problem.predict_proba(X).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes + output


@pytest.mark.parametrize("bad, named", [(np.nan, "missing"), (np.inf, "infinite"), (-np.inf, "infinite")])
def test_a_bad_value_is_found_even_in_a_column_that_does_not_matter(bad, named):
    X = np.zeros((50_000, 2))
    X[49_000, 1] = bad
    with pytest.raises(ValueError, match=f"Row 49000 .*{named}.* column 1"):
        plane().predict(X)


@pytest.mark.parametrize(
    "problem, X, named",
    [
        (LINE, [0, None], "Row 1 .*missing"),
        (LINE, np.ma.masked_equal([0, -999], -999), "Row 1 .*missing"),
        (LINE, [0, "tall"], "Row 1 .*'tall'"),
        (LINE, np.array([1j]), "number is needed"),
        (
            plane(),
            pd.DataFrame({"a": [1, 2], "b": pd.array([1, None])}),
            "Row 1 .*missing value in column 'b'",
        ),
        (plane(), [[1, 2, 3]], "3 values for each sample"),
        (plane(), [1, 2, 3, 4], "4 values for each sample"),
        (plane(), [[1, 2], [3]], "same length"),
        (REPORTS, ["odd", "wild"], "row 1 .*'wild'.*'odd', 'usual'"),
        (REPORTS, ["odd", float("nan")], "Row 1 .*missing"),
        (bl.Problem(EVEN, [{0: 1, 1: 0}, {0: 1, 1: 0}]), [0, 0, 1], "Row 2 .*impossible"),
        (bl.Problem(EVEN, [0.2, 0.4]), [1], "plain numbers"),
        (bl.Problem(EVEN, [bl.Normal(sp.Symbol("m"), sd=1), bl.Normal(0, sd=1)]), [1], "symbols"),
        (LINE.replace(priors=[sp.Symbol("p"), 1 - sp.Symbol("p")]), [1], "symbols"),
    ],
)
def test_a_mistake_is_named(problem, X, named):
    for method in (problem.predict, problem.predict_proba):
        with pytest.raises(ValueError, match=named):
            method(X)
