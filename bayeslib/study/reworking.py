"""The same problem worked in each wrong way, so that diagnosis needs no list of wrong numbers.

Each working yields what its mistake could give, and nothing where the problem leaves no room for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context
from typing import TYPE_CHECKING, Any

import sympy as sp

from bayeslib.maths.decision import conditional_risks
from bayeslib.maths.distributions.normal import Normal
from bayeslib.study.quantities import distance_from, normal_of

if TYPE_CHECKING:
    from bayeslib.study.questions import Question

Results = Iterator[Any]
Working = Callable[["Question"], Results]
WORKINGS: list[tuple[str, tuple[str, ...], Working]] = []

RISKS = ("risk", "least_risk")
POSTERIORS = ("posterior", "posterior_odds", "conditional_error", *RISKS, "decision")
AT_X = ("joint", "evidence", "discriminant", *POSTERIORS)
RATIOS = ("likelihood_ratio", "h")
THRESHOLDS = ("threshold", "h_threshold")
CUTS = ("boundary", "boundaries", "region")
RULE = (*CUTS, "confusion", "action_rate", "error_rate", "overall_risk")
CRITERIA = ("rule_threshold", "rule_prior")
DISTANCES = ("mahalanobis", "mahalanobis_squared")
WITH_LOSSES = (*RISKS, "decision", *THRESHOLDS, "posterior_threshold", "reject_threshold", *RULE, *CRITERIA)


def rework(question: Question) -> Iterator[tuple[str, Any]]:
    """Each mistake that can be made on this question, with its result."""
    for mistake, asks, working in WORKINGS:
        if question.ask in asks:
            # A wrong working may lead nowhere, as when it finds no boundary. Then it explains no answer.
            with suppress(ValueError):
                yield from (
                    (mistake, result) for result in working(question) if _is_definite(question, result)
                )


def rounded_early(q: Question, figures: int) -> Results:
    """The right working, carried on from the values of the step before as they are rounded on paper."""

    def rounded(value: Any) -> sp.Expr:
        return sp.Float(str(Context(figures, ROUND_HALF_UP).create_decimal(str(sp.N(value)))))

    if q.ask == "posterior":
        joint, evidence = q.decision.joint[q.of], rounded(q.decision.evidence)
        yield from (value for value in (joint / evidence, rounded(joint) / evidence) if float(value) < 1)
    elif q.ask in RISKS:
        yield _with_posteriors(q, {cls: rounded(value) for cls, value in q.decision.posteriors.items()})
    elif q.ask in ("h", "h_threshold"):
        yield -sp.log(rounded(sp.exp(-q.answer)))


def _is_definite(question: Question, result: Any) -> bool:
    if question.ask == "decision":
        return len(result) < len(question.problem.actions)
    return not isinstance(result, sp.Expr) or not result.has(sp.oo, -sp.oo, sp.zoo, sp.nan)


def on(*asks: str) -> Callable[[Working], Working]:
    """Register a working, named after its mistake, for the quantities that it can spoil."""

    def register(working: Working) -> Working:
        WORKINGS.append((working.__name__, asks, working))
        return working

    return register


def _changed(q: Question, **changes: Mapping[Any, Any]) -> Results:
    """The answer to the problem as misread, unless that is the same problem."""
    if any(new != getattr(q.problem, name) for name, new in changes.items()):
        if q.ask in (*RULE, *CRITERIA):
            # A wrong answer needs no closed form, and normal classes are quicker in floats.
            likelihoods = changes.get("likelihoods", q.problem.likelihoods)
            changes["likelihoods"] = {
                cls: Normal.from_floats(*each.floats) if isinstance(each, Normal) else each
                for cls, each in likelihoods.items()
            }
        yield q.but(problem=q.problem.replace(**changes)).answer


def _with_posteriors(q: Question, weights: Mapping[Any, sp.Expr]) -> Any:
    """The answer when other numbers are used in place of the posteriors."""
    classes, actions = q.problem.classes, q.problem.actions
    if q.ask == "posterior":
        return weights[q.of]
    if q.ask == "conditional_error":
        return sum(weights.values()) - max(weights.values(), key=float)
    rows = [[q.problem.loss[action][cls] for cls in classes] for action in actions]
    risks = dict(zip(actions, conditional_risks(rows, [weights[cls] for cls in classes]), strict=True))
    return risks[q.action] if q.ask == "risk" else min(risks.values(), key=float)


def _all_verdicts(q: Question) -> bool:
    return set(q.problem.actions) == set(q.problem.classes)


def _has_priors(q: Question) -> bool:
    return q.criterion != "neyman_pearson"


def _losses_by_class(q: Question) -> dict[Any, sp.Expr]:
    """Each class's expected loss under the rule or, for the error rate, its chance of error."""
    return dict(q.rule.class_risks if q.ask == "overall_risk" else q.rule.class_errors)


@on(*AT_X, *THRESHOLDS, *RULE)
def prior_ignored(q: Question) -> Results:
    classes = q.problem.classes
    if q.criterion == "bayes":
        yield from _changed(q, priors=dict.fromkeys(classes, sp.Rational(1, len(classes))))
    if q.ask == "evidence":
        yield sum(q.decision.likelihoods.values())
    if q.ask in ("joint", "discriminant"):
        yield q.asking("likelihood") if q.ask == "joint" else sp.log(q.asking("likelihood"))


@on(*AT_X, *THRESHOLDS, *RULE)
def priors_swapped(q: Question) -> Results:
    classes = q.problem.classes
    # Under 0-1 loss this is the same as inverting the threshold: one mistake, not two.
    inverts = q.ask in (*THRESHOLDS, *CUTS) and q.problem.has_zero_one_loss
    if len(classes) == 2 and q.criterion == "bayes" and not inverts:
        yield from _changed(q, priors={a: q.problem.priors[b] for a, b in (classes, classes[::-1])})


@on("posterior", "conditional_error", *RISKS)
def evidence_not_divided(q: Question) -> Results:
    if q.decision.evidence != 1:
        yield _with_posteriors(q, q.decision.joint)


@on("posterior", *RISKS, "likelihood", "confusion")
def conditional_reversed(q: Question) -> Results:
    if q.ask == "likelihood":
        yield q.asking("posterior")
    elif q.ask == "confusion":
        if _has_priors(q):
            yield q.answer * q.rule.priors[q.of] / q.asking("action_rate")
    elif len(set(q.decision.likelihoods.values())) > 1:
        yield _with_posteriors(q, q.decision.likelihoods)


@on(*POSTERIORS)
def observation_ignored(q: Question) -> Results:
    if len(set(q.decision.likelihoods.values())) > 1:
        blind = q.updated.replace(likelihoods=dict.fromkeys(q.problem.classes, 1))
        yield q.but(problem=blind, x=None, earlier=()).answer


@on(*AT_X, "prior", *THRESHOLDS)
def earlier_ignored(q: Question) -> Results:
    if q.earlier:
        yield q.but(earlier=()).answer


@on("evidence", "error_rate", "overall_risk")
def term_missing(q: Question) -> Results:
    if q.ask == "evidence":
        terms = list(q.decision.joint.values())
    else:
        terms = [q.rule.priors[cls] * loss for cls, loss in _losses_by_class(q).items()]
    yield from (q.answer - term for term in terms if term != 0)


@on("prior", "likelihood", "joint", "posterior", "discriminant", *DISTANCES, "confusion", "rule_prior")
def other_class(q: Question) -> Results:
    for cls in q.problem.classes:
        if cls != q.of:
            yield q.but(of=cls).answer
    if q.ask == "confusion" and _all_verdicts(q) and q.action != q.of:
        yield q.rule.confusion[q.of][q.action]


@on("risk", "region")
def other_action(q: Question) -> Results:
    yield from (q.but(action=action).answer for action in q.problem.actions if action != q.action)


@on(*RATIOS, "posterior_odds", "rule_threshold")
def ratio_inverted(q: Question) -> Results:
    if q.ask != "rule_threshold" or not _has_priors(q):
        yield -q.answer if q.ask == "h" else 1 / q.answer


@on(*RATIOS)
def ratio_with_priors(q: Question) -> Results:
    if len(set(q.updated.priors.values())) > 1:
        odds = q.asking("posterior_odds")
        yield -sp.log(odds) if q.ask == "h" else odds


@on(*THRESHOLDS, "rule_threshold", *CUTS)
def threshold_inverted(q: Question) -> Results:
    if q.ask not in CUTS and _has_priors(q):
        yield -q.answer if q.ask == "h_threshold" else 1 / q.answer
    elif q.criterion == "bayes" and _all_verdicts(q) and (threshold := q.asking("threshold")) != 1:
        first, second = q.problem.classes
        priors = {first: threshold / (1 + threshold), second: 1 / (1 + threshold)}
        yield from _changed(q, priors=priors, loss=_zero_one(q))


@on("h", "h_threshold")
def log_sign(q: Question) -> Results:
    yield -q.answer


@on("h", "h_threshold")
def log_base(q: Question) -> Results:
    yield q.answer / sp.log(10)


@on("error_rate", "overall_risk")
def tails_unweighted(q: Question) -> Results:
    total = sum(_losses_by_class(q).values())
    yield total
    if len(set(q.rule.priors.values())) > 1 and q.criterion != "minimax":
        yield total / len(q.problem.classes)


@on("confusion")
def tail_weighted(q: Question) -> Results:
    if _has_priors(q):
        yield q.answer * q.rule.priors[q.of]


@on("conditional_error", "confusion", "action_rate", "error_rate", *RISKS)
def complement(q: Question) -> Results:
    # A risk is a chance under 0-1 loss. One near 1/2 leaves no room for this mistake.
    if q.ask not in RISKS or (q.problem.has_zero_one_loss and abs(float(q.answer) - 0.5) > 0.01):
        yield 1 - q.answer


@on("boundaries")
def boundary_missed(q: Question) -> Results:
    if len(q.answer) > 1:
        yield from (q.answer[:i] + q.answer[i + 1 :] for i in range(len(q.answer)))


@on("likelihood", *AT_X, *RATIOS, *DISTANCES, *RULE, *CRITERIA)
def variance_for_sd(q: Question) -> Results:
    normals = {
        cls: n for cls, n in q.problem.likelihoods.items() if isinstance(n, Normal) and n.dimension == 1
    }
    if any(normal.cov[0, 0] != 1 for normal in normals.values()):
        for power in (2, sp.S.Half):
            misread = {cls: Normal(n.mean[0], var=n.cov[0, 0] ** power) for cls, n in normals.items()}
            yield from _changed(q, likelihoods={**q.problem.likelihoods, **misread})


@on(*WITH_LOSSES)
def loss_transposed(q: Question) -> Results:
    problem = q.problem
    verdicts = [action for action in problem.actions if action in problem.classes]
    # A reject row stays as it is. Actions that are no verdicts pair off with the classes in order.
    rows = problem.classes if len(verdicts) == len(problem.classes) else problem.actions
    if len(rows) == len(problem.classes) and q.criterion != "neyman_pearson":
        pairs = list(zip(rows, problem.classes, strict=True))
        turned = {row: {cls: problem.loss[other][column] for other, cls in pairs} for row, column in pairs}
        yield from _changed(q, loss={**problem.loss, **turned})


@on("decision", "least_risk")
def largest_risk(q: Question) -> Results:
    if q.ask == "decision" and q.problem.has_zero_one_loss:
        return
    worst = max(q.decision.risks.values(), key=float)
    yield (
        worst if q.ask == "least_risk" else tuple(a for a, risk in q.decision.risks.items() if risk == worst)
    )


def _zero_one(q: Question) -> dict[Any, Any]:
    return {a: {cls: int(a != cls) for cls in q.problem.classes} for a in q.problem.classes}


@on(*WITH_LOSSES)
def losses_ignored(q: Question) -> Results:
    if set(q.problem.classes) <= set(q.problem.actions) and q.criterion != "neyman_pearson":
        keeps_reject = q.ask != "decision"
        if any(q.problem.loss[action] != row for action, row in _zero_one(q).items()):
            yield from _changed(q, loss={**(q.problem.loss if keeps_reject else {}), **_zero_one(q)})


@on(*WITH_LOSSES)
def correct_losses_ignored(q: Question) -> Results:
    loss = {
        a: {cls: 0 if a == cls else value for cls, value in row.items()} for a, row in q.problem.loss.items()
    }
    yield from _changed(q, loss=loss)


@on("decision", "least_risk", "error_rate", "overall_risk")
def reject_ignored(q: Question) -> Results:
    if verdicts := {action: row for action, row in q.problem.loss.items() if action in q.problem.classes}:
        yield from _changed(q, loss=verdicts)


@on("posterior_threshold", "reject_threshold")
def threshold_complement(q: Question) -> Results:
    yield 1 - q.answer


@on(*RULE, "rule_threshold")
def null_swapped(q: Question) -> Results:
    if q.criterion == "neyman_pearson":
        yield from (q.but(null=cls).answer for cls in q.problem.classes if cls != q.null)


@on(*RULE, "rule_threshold")
def wrong_tail(q: Question) -> Results:
    if q.criterion == "neyman_pearson":
        yield q.but(alpha=1 - q.alpha).answer


@on(*DISTANCES)
def square_confused(q: Question) -> Results:
    yield q.answer**2 if q.ask == "mahalanobis" else sp.sqrt(q.answer)


@on(*DISTANCES)
def covariance_ignored(q: Question) -> Results:
    if (normal := normal_of(q)).cov != sp.eye(normal.dimension):
        yield distance_from(Normal(normal.mean, var=1), q)


@on(*DISTANCES)
def covariance_not_inverted(q: Question) -> Results:
    if (normal := normal_of(q)).cov != sp.eye(normal.dimension):
        yield distance_from(Normal(normal.mean, cov=normal.precision), q)
