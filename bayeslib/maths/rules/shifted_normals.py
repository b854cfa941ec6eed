"""Two normal classes with one variance, solved as on paper: ln l(x) is a line, so one cut is the whole rule.

The general methods give the same rules. This case has its own because practice and grading solve it many
times over, once for each mistake that a student might have made.
"""

from __future__ import annotations

from typing import NamedTuple

import sympy as sp

from bayeslib.maths.distributions.closed_forms import logarithm, normal_share_below
from bayeslib.maths.distributions.normal import Normal
from bayeslib.maths.numbers import settled
from bayeslib.maths.problem import Problem
from bayeslib.maths.results import ByName
from bayeslib.maths.rules.line import interval
from bayeslib.maths.rules.rule import Rule, Stretch


class ShiftedNormals(NamedTuple):
    problem: Problem
    means: tuple[sp.Expr, sp.Expr]
    variance: sp.Expr

    @classmethod
    def of(cls, problem: Problem) -> ShiftedNormals | None:
        normals = [n for n in problem.likelihoods.values() if isinstance(n, Normal) and not n.is_symbolic]
        if not (
            len(normals) == len(problem.classes) == len(problem.actions) == 2 and len(problem.kinds) == 1
        ):
            return None
        (mean, variance), (other_mean, other_variance) = ((n.mean[0], n.cov[0, 0]) for n in normals)
        return (
            cls(problem, (mean, other_mean), variance)
            if variance == other_variance and mean - other_mean
            else None
        )

    def bayes_rule(self) -> Rule | None:
        """None if one action is always best."""
        try:
            threshold = self.problem.ratio_threshold()
        except ValueError:
            return None
        if threshold in (0, sp.oo):
            return None
        first, second = self.means
        return self.rule((first + second) / 2 + self.variance / (first - second) * logarithm(threshold))

    def neyman_pearson(self, alpha: sp.Expr, null: int) -> tuple[Rule, sp.Expr]:
        """The rule that cuts off a tail of size alpha from class number `null`, and its threshold."""
        own, other = self.means[null], self.means[1 - null]
        cut = own + sp.sqrt(2 * self.variance) * sp.erfinv(1 - 2 * alpha if own < other else 2 * alpha - 1)
        first, second = self.means
        log_ratio = sp.expand_mul((first - second) / self.variance * (settled(cut) - (first + second) / 2))
        return self.rule(cut), settled(sp.exp(log_ratio))

    def rule(self, cut: sp.Expr) -> Rule:
        problem, cut = self.problem, settled(sp.expand_mul(cut))
        left, right = problem.sides()[:: 1 if self.means[0] < self.means[1] else -1]
        reaches = [(cut - mean) / sp.sqrt(2 * self.variance) for mean in self.means]
        confusion = {
            action: ByName(
                (cls, settled(normal_share_below(side * z)))
                for cls, z in zip(problem.classes, reaches, strict=True)
            )
            for action, side in ((left, 1), (right, -1))
        }
        is_left_first = left == problem.actions[0]
        regions = {
            left: interval(-sp.oo, cut, True, not is_left_first),
            right: interval(cut, sp.oo, is_left_first, True),
        }
        return Rule(
            problem,
            ByName((action, regions[action]) for action in problem.actions),
            ByName((action, confusion[action]) for action in problem.actions),
            intervals=(Stretch(-sp.oo, cut, (left,)), Stretch(cut, sp.oo, (right,))),
        )
