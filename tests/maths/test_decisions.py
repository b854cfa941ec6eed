"""One observation, one decision. Expected values are worked by hand."""

import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import stats

import bayeslib as bl

PRIORS = {"healthy": 0.9, "ill": 0.1}
LIKELIHOODS = {"healthy": 0.2, "ill": 0.4}
QUAKE = bl.Problem({"quake": "20%", "calm": "80%"}, {"quake": {1: 0.5, 0: 0.5}, "calm": {1: 0.1, 0: 0.9}})
EVEN = [0.5, 0.5]


def leukemia(miss):
    return bl.Problem(
        PRIORS, LIKELIHOODS, {"healthy": {"healthy": 0, "ill": miss}, "ill": {"healthy": 1, "ill": 0}}
    )


def shown(mapping):
    return " ".join(map(str, mapping.values()))


def test_leukemia_minimum_error():
    problem = bl.Problem(PRIORS, LIKELIHOODS)
    decision = problem.decide()
    assert (shown(decision.joint), str(decision.evidence)) == ("9/50 1/25", "11/50")
    assert (shown(decision.posteriors), shown(decision.risks)) == ("9/11 2/11", "2/11 9/11")
    assert (decision.action, str(problem.ratio_threshold())) == ("healthy", "1/9")


def test_leukemia_minimum_risk_reverses_the_verdict():
    assert shown(leukemia(6).decide().risks) == "12/11 9/11"
    assert (leukemia(6).decide().action, str(leukemia(6).ratio_threshold())) == ("ill", "2/3")
    assert leukemia(4.5).decide().best_actions == ("healthy", "ill")


def test_earthquake():
    assert shown(QUAKE.decide(1).posteriors) == "5/9 4/9"
    assert shown(QUAKE.decide(0).posteriors) == "5/41 36/41"
    assert shown(QUAKE.update(1).decide(1).posteriors) == "25/29 4/29"


@pytest.mark.parametrize(
    "one", [1.0, True, "1", " １ ", np.int64(1), sp.Integer(1), [1], np.array([1])], ids=repr
)
def test_an_outcome_as_people_type_it(one):
    assert shown(QUAKE.decide(one).posteriors) == "5/9 4/9"


def test_text_outcomes_ignore_case_and_tuples_are_outcomes_too():
    assert bl.Problem(EVEN, [{"Yes": 1}, {"No": 1}]).decide(" no").action == 2
    assert bl.Problem(EVEN, [{"True": 1}, {"False": 1}]).decide(False).action == 2
    assert bl.Problem(EVEN, [{(0, 1): 1}, {(1, 0): 1}]).decide([1, 0]).action == 2


def test_symbols():
    p, a, b = sp.symbols("p a b", positive=True)
    decision = bl.Problem([p, 1 - p], [a, b]).decide()
    assert sp.simplify(decision.posteriors[1] - a * p / (a * p + b * (1 - p))) == 0
    assert sp.simplify(decision.risks[1] + decision.posteriors[1]) == 1
    with pytest.raises(ValueError, match="depends on a, b, p"):
        assert decision.action
    assert bl.Problem(EVEN, [a, 2 * a]).decide().action == 2


def test_names_match_in_any_order_and_any_container():
    loss = {"ill": {"ill": 0, "healthy": 1}, "healthy": {"ill": 6, "healthy": 0}}
    for table in (loss, pd.DataFrame.from_dict(loss, orient="index")):
        problem = bl.Problem(pd.Series(PRIORS), {"ill": 0.4, "healthy": 0.2}, table)
        assert problem.decide().risks["healthy"] == sp.Rational(12, 11)
        assert problem.ratio_threshold() == sp.Rational(2, 3)
    for kind in (np.array, sp.Matrix):
        assert (
            shown(bl.Problem(kind([0.9, 0.1]), kind([0.2, 0.4]), kind([[0, 6], [1, 0]])).decide().risks)
            == "12/11 9/11"
        )


def test_a_roll_rules_out_a_die():
    dice = {n: {face: Fraction(1, n) for face in range(1, n + 1)} for n in (6, 8, 12)}
    problem = bl.Problem(dict.fromkeys(dice, 1 / 3), dice)
    assert shown(problem.update(1).update(3).update(5).decide(7).posteriors) == "0 81/97 16/97"


@pytest.mark.parametrize(
    "priors, likelihoods, loss, risks, best",
    [
        ([1 - 0.00148, 0.00148], [0.01, 0.93], [[0, 1000], [10, 0]], "286750/2367 41605/4734", (2,)),
        ([0.7, 0.2, 0.1], [1, 1, 1], [[0, 50, 100], [10, 5, 40], [20, 15, 10]], "20 12 18", (2,)),
        ([0.8, 0.2], [1, 1], [[0, 10], [10, 0], [3, 3]], "2 8 3", (1,)),
        ([0.6, 0.4], [1, 1], [[0, 10], [10, 0], [3, 3]], "4 6 3", (3,)),
        ([0.7, 0.3], [1, 1], [[0, 10], [10, 0], [3, 3]], "3 7 3", (1, 3)),
        ([0.25, 0.75], [0.3, 0.1], None, "1/2 1/2", (1, 2)),
        (EVEN, [3, 1], None, "1/4 3/4", (1,)),
        ([0, 1], [3, 1], None, "1 0", (2,)),
    ],
)
def test_risks_and_ties(priors, likelihoods, loss, risks, best):
    decision = bl.Problem(priors, likelihoods, loss).decide()
    assert (shown(decision.risks), decision.best_actions) == (risks, best)


def test_distributions_at_a_point():
    outside = bl.Problem(EVEN, [stats.Exponential("A", 1), stats.Uniform("B", -2, 2)]).decide(-1)
    assert shown(outside.posteriors) == "0 1"
    counts = bl.Problem(EVEN, [stats.Poisson("A", 1), scipy.stats.poisson(2)]).decide(3)
    assert sp.simplify(counts.posteriors[1] - 1 / (1 + 8 / sp.E)) == 0
    coins = bl.Problem(EVEN, [stats.Binomial("A", 2, 0.3), scipy.stats.binom(2, 0.5)]).decide(1)
    assert shown(coins.posteriors) == "21/46 25/46"
    shifted = bl.Problem(EVEN, [1 + 2 * stats.Uniform("A", 0, 1), scipy.stats.uniform(0, 4)]).decide(2.5)
    assert shown(shifted.posteriors) == "2/3 1/3"


def test_a_small_risk_keeps_its_digits():
    risk = bl.Problem(EVEN, [bl.Normal(0, sd=1), bl.Normal(1, sd=1)]).decide(600.5).risks[2]
    assert float(risk) == pytest.approx(np.exp(-600), rel=1e-9, abs=0)


def test_many_updates_and_many_classes():
    normals = bl.Problem(EVEN, [bl.Normal(0, sd=1), bl.Normal(1, sd=1)])
    for _step in range(60):
        normals = normals.update(1)
    assert sp.simplify(normals.priors[1] - 1 / (1 + sp.exp(30))) == 0
    assert bl.Problem([0.001] * 1000, range(1, 1001)).decide().posteriors[1000] == sp.Rational(2, 1001)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=2, max_size=5), st.integers(1, 5))
def test_zero_one_loss_however_scaled_takes_the_largest_posterior(classes, scale):
    weights, likelihoods = zip(*classes, strict=True)
    joint = [w * value for w, value in classes]
    priors = [Fraction(w, sum(weights)) for w in weights]
    for loss in (None, scale * (1 - np.eye(len(classes))) + np.arange(len(classes))):
        best = bl.Problem(priors, likelihoods, loss).decide().best_actions
        assert best == tuple(i for i, value in enumerate(joint, 1) if value == max(joint))


def test_a_problem_is_immutable_and_can_be_stored():
    with pytest.raises(AttributeError, match="replace"):
        QUAKE.priors = {}
    with pytest.raises(TypeError, match="replace"):
        QUAKE.priors["quake"] = 1
    assert shown(pickle.loads(pickle.dumps(QUAKE)).decide(1).posteriors) == "5/9 4/9"


def test_a_decision_loads_no_heavy_library():
    script = "import sys, bayeslib as bl; print(bl.Problem([.2, .8], [.5, .1]).decide()); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split()
    assert b"5/9" in words and not {b"numpy", b"scipy", b"matplotlib", b"sklearn"} & set(words)


@pytest.mark.parametrize(
    "mistake, named",
    [
        (lambda: bl.Problem([0.5, 0.6], [1, 1]), "sum to 11/10"),
        (lambda: bl.Problem([20, 80], [1, 1]), "20%"),
        (lambda: bl.Problem([1.2, -0.2], [1, 1]), "prior of class 2 is -0.2"),
        (lambda: bl.Problem([1], [1]), "two classes"),
        (lambda: bl.Problem(0.5, [1, 1]), "list or a mapping"),
        (lambda: bl.Problem({0.4, 0.6}, [1, 1]), "list or a mapping"),
        (lambda: bl.Problem(EVEN, [1, 1, 1]), "3 entries"),
        (lambda: bl.Problem(EVEN, [1, -1]), "class 2.*negative"),
        (lambda: bl.Problem(EVEN, [[0.5, 0.5], [0.1, 0.9]]), "outcome: probability"),
        (lambda: bl.Problem(EVEN, [{1: 0.5}, {1: 1}]), "class 1.*sum to 1/2"),
        (lambda: bl.Problem(EVEN, [{1: 1}, bl.Normal(0, sd=1)]), "table.*density"),
        (lambda: bl.Problem(EVEN, [{"yes": 1}, {"Yes": 1}]).decide("yes"), "letter case"),
        (lambda: bl.Problem(EVEN, LIKELIHOODS), "names"),
        (lambda: bl.Problem(PRIORS, {"healthy": 0.2, "sick": 0.4}), "'sick'.*'ill'"),
        (lambda: bl.Problem(EVEN, [1, 1], [[0, 1, 3], [1, 0, 3]]), "Rows are actions"),
        (lambda: bl.Problem(EVEN, [1, 1], []), "empty"),
        (lambda: bl.Problem(PRIORS, LIKELIHOODS, [[0, 6], [1, 0]]), "names"),
        (lambda: bl.Problem(PRIORS, LIKELIHOODS, {"Ill": {"healthy": 1, "ill": 0}}), "letter case"),
        (lambda: bl.Problem(EVEN, [0, 0]).decide(), "impossible"),
        (lambda: bl.Problem(EVEN, [1, 1]).decide(1), "leave it out"),
        (lambda: bl.Problem(EVEN, [1, 1]).rule(), "plain numbers"),
        (lambda: bl.Problem(EVEN, [1, 1]).predict([1]), "plain numbers"),
        (lambda: bl.Problem(EVEN, [1, 1], [[0, 0], [1, 1]]).ratio_threshold(), "never worse"),
        (lambda: bl.Problem([0.5, 0.25, 0.25], [1, 1, 1]).ratio_threshold(), "two classes"),
        (lambda: QUAKE.decide("yes"), "'yes'.*1, 0"),
        (lambda: QUAKE.decide(), "what was observed"),
        (lambda: QUAKE.decide([1, 1]), "update"),
        (lambda: QUAKE.discriminant("Quake"), "Choose from"),
    ],
)
def test_a_mistake_is_named(mistake, named):
    with pytest.raises(ValueError, match=named):
        mistake()


def test_a_loss_that_is_the_same_for_every_class_is_its_own_risk():
    loss = [[0, 1], [1, 0], [0.3, 0.3]]
    problem = bl.Problem([0.3, 0.7], [bl.Normal(0, sd=1), bl.Normal(2, sd=3)], loss)
    assert problem.decide(1).risks[3] == sp.Rational(3, 10)


def test_a_probability_too_small_for_a_float_still_counts_among_many_samples():
    tiny = sp.Rational(1, 10**400)
    tables = [{"a": k * tiny, "b": 1 - k * tiny} for k in (1, 3)]
    assert bl.Problem([0.5, 0.5], tables).predict_proba(["a"])[0] == pytest.approx([0.25, 0.75])
