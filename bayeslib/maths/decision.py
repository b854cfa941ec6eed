"""One observation, one decision: Bayes' formula, the risk of each action, and the least of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp

from bayeslib.language import _, listing
from bayeslib.maths.numbers import compare, settled, sign
from bayeslib.maths.results import ByName, Label, ShowsWorking

if TYPE_CHECKING:
    from bayeslib.maths.problem import Problem

MOST_CLOSED_FORMS = 50  # classes; each closed-form posterior holds a term for every class


def _total(terms: Sequence[Any]) -> Any:
    # SymPy adds a long list in one pass, where sum() would take quadratic time.
    return sp.Add(*terms) if all(isinstance(term, sp.Expr) for term in terms) else sum(terms)


def weighted(priors: Iterable[Any], likelihoods: Iterable[Any]) -> list[Any]:
    """p(x | ω) P(ω) for each class."""
    return [likelihood * prior for prior, likelihood in zip(priors, likelihoods, strict=True)]


def bayes_formula(priors: Iterable[Any], likelihoods: Iterable[Any]) -> tuple[list[Any], Any, list[Any]]:
    """The joint values, the evidence and the posteriors, for numbers or for an array a class."""
    joint = weighted(priors, likelihoods)
    evidence = _total(joint)
    return joint, evidence, [value / evidence for value in joint]


def conditional_risks(loss_rows: Iterable[Iterable[Any]], posteriors: Sequence[Any]) -> list[Any]:
    """R(α | x) = Σ λ(α | ω) P(ω | x) for each row of the loss table."""
    return [_total(weighted(posteriors, row)) for row in loss_rows]


def least(values: Mapping[Label, sp.Expr]) -> tuple[Label, ...] | None:
    """Every key whose value is the smallest, or None if that depends on symbols."""
    leader, *others = values
    for key in others:
        if compare(values[key], values[leader]) == -1:
            leader = key
    signs = {key: 0 if key == leader else compare(value, values[leader]) for key, value in values.items()}
    return None if None in signs.values() else tuple(key for key in values if signs[key] == 0)


def best_actions(problem: Problem, joint: Sequence[sp.Expr]) -> tuple[Label, ...] | None:
    """The actions of least risk. The evidence divides every risk alike, so the joint values decide."""
    if problem.has_zero_one_loss:
        by_class = dict(zip(problem.classes, joint, strict=True))
        return least({action: -by_class[action] for action in problem.actions})
    rows = (row.values() for row in problem.loss.values())
    return least(dict(zip(problem.actions, conditional_risks(rows, joint), strict=True)))


def _ratio(value: sp.Expr, unit: sp.Expr) -> sp.Expr:
    """A value in units of another, with one exponential. A unit with cases may be zero, so is not used."""
    if unit.is_number and value.is_number:
        return value / unit
    ratio = value if unit.has(sp.Piecewise) else sp.powsimp(value / unit, combine="exp")
    return ratio.replace(sp.exp, lambda power: sp.exp(sp.expand(power)))


class Decision(ShowsWorking):
    """What `Problem.decide` found. It displays the full working.

    Attributes
    ----------
    likelihoods, joint, posteriors : by class: p(x | ω), p(x | ω) P(ω) and P(ω | x)
    evidence : p(x)
    risks : by action: R(α | x)
    best_actions : every action of least risk, in order
    action : the first of them

    Examples
    --------
    >>> from bayeslib import Problem
    >>> decision = Problem({"healthy": 0.9, "ill": 0.1}, {"healthy": 0.2, "ill": 0.4}).decide()
    >>> decision.evidence, decision.posteriors, decision.action
    (11/50, {'healthy': 9/11, 'ill': 2/11}, 'healthy')
    """

    def __init__(self, problem: Problem, point: tuple[Any, ...]) -> None:
        self.problem = problem
        self.x = None if not point else point[0] if len(point) == 1 else point
        self.likelihoods = ByName((cls, each.at(point)) for cls, each in problem.likelihoods.items())
        for cls, value in self.likelihoods.items():
            if value.has(sp.oo, sp.zoo, sp.nan):
                message = _(
                    "The density of class {name!r} is not finite at x = {x}. Choose a point beside it."
                )
                raise ValueError(message.format(name=cls, x=self.x))
        self._joint = weighted(problem.priors.values(), self.likelihoods.values())
        if not any(sign(value) != 0 for value in self._joint):
            raise ValueError(
                _(
                    "The observation is impossible: likelihood times prior is zero for every class, "
                    "so there is no posterior. Check the observation and the likelihoods."
                )
            )

    def _by_class(self, values: Iterable[sp.Expr]) -> ByName[sp.Expr]:
        return ByName(zip(self.problem.classes, map(settled, values), strict=True))

    @cached_property
    def joint(self) -> ByName[sp.Expr]:
        return self._by_class(self._joint)

    @cached_property
    def evidence(self) -> sp.Expr:
        return settled(_total(self._joint))

    @cached_property
    def _likeliest(self) -> int:
        sizes = [value.evalf(5) if value.is_number else 1 for value in self._joint]
        return max(range(len(sizes)), key=sizes.__getitem__)

    @cached_property
    def posteriors(self) -> ByName[sp.Expr]:
        # Measuring against the likeliest class cancels common factors, such as a normal density's √(2π).
        likeliest = self.problem.classes[self._likeliest]
        priors, likelihoods = (
            [_ratio(value, column[likeliest]) for value in column.values()]
            for column in (self.problem.priors, self.likelihoods)
        )
        if len(priors) > MOST_CLOSED_FORMS:
            likelihoods = [value if value.is_Rational else value.evalf() for value in likelihoods]
        return self._by_class(bayes_formula(priors, likelihoods)[2])

    @cached_property
    def risks(self) -> ByName[sp.Expr]:
        problem, posteriors = self.problem, self.posteriors
        if not problem.has_zero_one_loss:
            rows = [list(row.values()) for row in problem.loss.values()]
            risks = conditional_risks(rows, list(posteriors.values()))
            # The posteriors sum to 1, which SymPy may not see, so a loss common to all classes is the risk.
            risks = [row[0] if len(set(row)) == 1 else risk for row, risk in zip(rows, risks, strict=True)]
            return ByName(zip(problem.actions, map(settled, risks), strict=True))
        # 1 - P(ω | x) is quick for many classes, but would lose the digits of a posterior near 1.
        likeliest = problem.classes[self._likeliest]
        others = _total([value for cls, value in posteriors.items() if cls != likeliest])
        return ByName(
            (a, settled(others if a == likeliest else sp.S.One - posteriors[a])) for a in problem.actions
        )

    @cached_property
    def best_actions(self) -> tuple[Label, ...]:
        best = best_actions(self.problem, self._joint)
        if best is None:
            symbols = sorted({str(symbol) for risk in self.risks.values() for symbol in risk.free_symbols})
            message = _("The best action depends on {symbols}. Give numbers, or compare the risks yourself.")
            raise ValueError(message.format(symbols=listing(symbols)))
        return best

    @property
    def action(self) -> Label:
        return self.best_actions[0]
