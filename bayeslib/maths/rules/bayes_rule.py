"""Choosing how to find the Bayes rule, by the kind of observation."""

from collections.abc import Iterable

import sympy as sp

from bayeslib.language import _, listing
from bayeslib.maths.distributions.normal import as_normal
from bayeslib.maths.likelihoods import CONTINUOUS
from bayeslib.maths.problem import Problem
from bayeslib.maths.rules.line import line_rule
from bayeslib.maths.rules.outcomes import outcome_rule
from bayeslib.maths.rules.rule import Rule
from bayeslib.maths.rules.shifted_normals import ShiftedNormals


def refuse_symbols(values: Iterable[sp.Expr]) -> None:
    if symbols := sorted({str(symbol) for value in values for symbol in value.free_symbols}):
        raise ValueError(_("This needs numbers in place of {symbols}.").format(symbols=listing(symbols)))


def require_numbers(problem: Problem) -> None:
    losses = [] if problem.has_zero_one_loss else [v for row in problem.loss.values() for v in row.values()]
    refuse_symbols([*problem.priors.values(), *losses])


def bayes_rule(problem: Problem) -> Rule:
    problem.require_distributions()
    if CONTINUOUS not in problem.kinds:
        return outcome_rule(problem)
    if (pair := ShiftedNormals.of(problem)) and (rule := pair.bayes_rule()):
        return rule
    require_numbers(problem)
    if len(problem.kinds) == 1:
        return line_rule(problem)
    if all(as_normal(likelihood) for likelihood in problem.likelihoods.values()):
        from bayeslib.maths.rules.gaussian_rule import gaussian_rule

        return gaussian_rule(problem)
    raise ValueError(
        _(
            "With several features, rule() needs them all to be tables or all to be normal. "
            "Use decide(x) or predict(X)."
        )
    )
