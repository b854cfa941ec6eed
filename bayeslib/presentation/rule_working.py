"""The working of a whole rule: the test, the regions, and the probabilities of error."""

from collections.abc import Iterator
from itertools import pairwise

import sympy as sp

from bayeslib.language import _
from bayeslib.maths.decision import conditional_risks, weighted
from bayeslib.maths.distributions.closed_forms import Term
from bayeslib.maths.distributions.densities import as_density
from bayeslib.maths.likelihoods import CONTINUOUS, x
from bayeslib.maths.numbers import settled
from bayeslib.maths.rules.outcomes import outcomes_of
from bayeslib.maths.rules.rule import Rule, Stretch
from bayeslib.presentation.decision_working import sum_of_products
from bayeslib.presentation.document import Document, Heading, Inline, Strong, Table, sentence
from bayeslib.presentation.notation import (
    Math,
    compact,
    decimal,
    equals,
    formula,
    fraction,
    is_readable,
    joined,
    number,
    with_decimal,
)
from bayeslib.presentation.problem_working import (
    MOST_SHOWN,
    action_label,
    alpha,
    class_label,
    letter,
    omega,
    omitted,
    outcome_name,
    series,
)

LONGEST_FORM = 48  # characters; a longer closed form is shown as its decimal
MOST_FEATURES = 4  # in a boundary equation that is written out


def _value(value: sp.Expr) -> Math:
    return compact(value, LONGEST_FORM)


def explain_rule(rule: Rule) -> Document:
    if rule.intervals:
        regions = _line_regions(rule)
    elif CONTINUOUS in rule.problem.kinds:
        regions = _equations(rule)
    else:
        regions = _outcome_regions(rule)
    return Document(*_criterion(rule), regions, _confusion(rule), *_totals(rule), *_accuracy(rule))


def _criterion(rule: Rule) -> Iterator[Inline]:
    problem, p = rule.problem, letter(rule.problem)
    if rule.criterion == "neyman_pearson":
        message = _(
            "Neyman–Pearson: miss as little as possible, "
            "while {name} raises a false alarm with probability at most {alpha}."
        )
        yield sentence(message, name=class_label(problem, rule.null), alpha=with_decimal(rule.alpha))
    elif rule.criterion == "minimax":
        priors = series([equals(formula(f"P({omega(problem, c)})"), v) for c, v in rule.priors.items()])
        yield sentence(_("Minimax: the Bayes rule for the least favourable priors, {priors}."), priors=priors)
    elif problem.has_zero_one_loss:
        yield sentence(
            _("At each $x$, choose the class with the largest {score}."), score=formula(f"{p}(x|ωᵢ) P(ωᵢ)")
        )
    else:
        yield sentence(
            _("At each $x$, choose the action with the least {score}."),
            score=formula(f"Σⱼ λᵢⱼ {p}(x|ωⱼ) P(ωⱼ)"),
        )
    try:
        threshold = problem.ratio_threshold() if rule.threshold is None else rule.threshold
    except ValueError:  # not a choice between two actions
        return
    if threshold.is_infinite:  # no ratio exceeds it, yet the first class may still be chosen where l(x) = ∞
        return
    ratio = fraction(formula(f"{p}(x|ω₁)"), formula(f"{p}(x|ω₂)"))
    test = equals(formula("l(x) = {} > θ", ratio), threshold)
    yield sentence(
        _("That is, choose {name} when {test}."), name=action_label(problem, problem.sides()[0]), test=test
    )


def _line_regions(rule: Rule) -> Document:
    problem, shown = rule.problem, rule.intervals[:MOST_SHOWN]
    digits = _digits_to_tell_apart([end for stretch in shown for end in stretch[:2]])
    roots: dict[Inline, list[Inline]] = {}
    for before, after in pairwise(shown):
        if (point := before.high) == after.low and before.best_actions[0] != after.best_actions[0]:
            root = (
                equals(formula("x"), point, 2 * LONGEST_FORM)
                if is_readable(point)
                else formula("x ≈ {}", decimal(point, digits))
            )
            roots.setdefault(_reason(rule, before, after), []).append(root)
    lines = [line for reason, found in roots.items() for line in (reason, *found)]
    rows: list[list[Inline]] = []
    for low, high, best in shown:
        ends = [
            number(end) if end.is_Rational and is_readable(end) else decimal(end, digits)
            for end in (low, high)
        ]
        choice: Inline = Strong(action_label(problem, best[0]))
        if len(best) > 1:
            others = series([action_label(problem, action) for action in best[1:]])
            choice = sentence(_("{name}, tied with {others}"), name=choice, others=others)
        rows.append([formula("{} < x < {}", *ends), choice])
    return Document(
        *([Heading(_("Boundaries")), *lines] if lines else []),
        Heading(_("Regions")),
        Table([_("where"), _("choose")], rows),
        omitted(shown, rule.intervals),
    )


def _digits_to_tell_apart(points: list[sp.Expr]) -> int:
    distinct = set(points)
    return next((n for n in range(4, 15) if len({decimal(p, n - 1) for p in distinct}) == len(distinct)), 15)


def _reason(rule: Rule, before: Stretch, after: Stretch) -> Inline:
    """Why the action changes between two stretches: the equation that holds there."""
    problem, point = rule.problem, before.high
    densities = [as_density(likelihood) for likelihood in problem.likelihoods.values()]
    has_symbols = any(p.free_symbols for row in rule.confusion.values() for p in row.values())
    if not has_symbols and any(point in density.cuts for density in densities):
        return _("A density starts, stops or changes its formula at")
    if rule.criterion == "neyman_pearson":
        return _("The false alarms reach their limit with a cut at")
    if rule.criterion == "minimax":
        return _("The two classes have equal risks with a cut at")
    a, b = sorted([before.best_actions[0], after.best_actions[0]], key=problem.actions.index)
    if problem.has_zero_one_loss:
        steps = [formula("p(x|{0}) P({0}) = p(x|{1}) P({1})".format(omega(problem, a), omega(problem, b)))]
    else:
        steps = [formula(f"R({alpha(problem, a)}|x) = R({alpha(problem, b)}|x)")]
    if has_symbols:
        return steps[0]
    weights = [(problem.loss[b][c] - problem.loss[a][c]) * prior for c, prior in problem.priors.items()]
    parts = [(w, density.terms_at(point)) for w, density in zip(weights, densities, strict=True) if w != 0]
    if len(parts) > 3 or any(terms is None for _weight, terms in parts):
        return steps[0]
    sides = [
        [Term(abs(w) * r, q) for w, terms in parts if w * side > 0 for r, q in terms or ()]
        for side in (1, -1)
    ]
    # Dividing by one constant clears what the sides share, such as the normal density's √(2π).
    unit = next((r.as_independent(x, as_Add=False)[0] for r, _q in sides[1] if r.has(sp.pi)), 1)
    steps.append(formula("{} = {}", *(sp.Add(*(r / unit * sp.exp(q) for r, q in side)) for side in sides)))
    if (
        list(map(len, sides)) == [1, 1]
        and (gap := sp.expand(sides[0][0].exponent - sides[1][0].exponent)) != 0
    ):
        log_ratio = sp.expand_log(sp.log(sides[1][0].factor / sides[0][0].factor), force=True)
        steps.append(formula("{} = {}", gap, settled(log_ratio)))
    return joined(" ⇒ ", steps)


def _equations(rule: Rule) -> Document:
    problem, pairs = rule.problem, list(rule.equations)
    if len(problem.kinds) > MOST_FEATURES:
        return Document(_("The boundaries are too long to show. They are in rule.equations."))
    rows: list[list[Inline]] = [
        [series([action_label(problem, action) for action in pair]), number(rule.equations[pair])]
        for pair in pairs[:MOST_SHOWN]
    ]
    return (
        Document(Heading(_("Boundaries")), Table([_("between"), _("equation")], rows), omitted(rows, pairs))
        if rows
        else Document()
    )


def _outcome_regions(rule: Rule) -> Document:
    problem, table = rule.problem, outcomes_of(rule.problem)
    if len(table) > MOST_SHOWN or max(len(problem.classes), len(problem.actions)) > 6:
        actions = problem.actions[:MOST_SHOWN]
        lists = [[outcome_name(k) for k in table if k in rule.regions[action]] for action in actions]
        for action, own in zip(actions, lists, strict=True):
            if rule.searched and len(problem.kinds) == 1 and rule.searched[1] in rule.regions[action]:
                own[MOST_SHOWN - 1 :] = ["…"]  # the counts go on for ever
        rows: list[list[Inline]] = [
            [action_label(problem, a), series(own or ["∅"])] for a, own in zip(actions, lists, strict=True)
        ]
        return Document(
            Heading(_("Regions")),
            Table([_("choose"), _("where")], rows),
            omitted(actions, problem.actions),
            _coin(rule),
        )
    if rule.criterion != "bayes":
        header = ["P(x|ω₁)", "P(x|ω₂)", "l(x)"]
    elif problem.has_zero_one_loss:
        header = [f"P(x|{omega(problem, cls)}) P({omega(problem, cls)})" for cls in problem.classes]
    else:
        header = [f"R({alpha(problem, action)}|x) P(x)" for action in problem.actions]
    rows = []
    for outcome, values in table.items():
        scores = weighted(problem.priors.values(), values)
        if rule.criterion != "bayes":
            scores = [*values, values[0] / values[1] if values[1] != 0 else sp.oo]
        elif not problem.has_zero_one_loss:
            scores = conditional_risks((row.values() for row in problem.loss.values()), scores)
        taken: list[Inline] = [
            Strong(action_label(problem, a)) for a in problem.actions if outcome in rule.regions[a]
        ]
        rows.append(
            [outcome_name(outcome), *(_value(settled(v)) for v in scores), *(taken or [_("toss a coin")])]
        )
    return Document(
        Heading(_("Regions")), Table([formula("x"), *map(formula, header), _("choose")], rows), _coin(rule)
    )


def _coin(rule: Rule) -> Document:
    if not rule.randomised:
        return Document()
    where = series([outcome_name(k) for k in outcomes_of(rule.problem) if k in rule.randomised.where])
    (first, chance), (second, _rest) = rule.randomised.chances.items()
    names = {"first": action_label(rule.problem, first), "second": action_label(rule.problem, second)}
    message = _("When $x$ is {where}, choose {first} with probability {chance}, and otherwise {second}.")
    return Document(sentence(message, where=where, chance=_value(chance), **names))


def _confusion(rule: Rule) -> Document:
    problem = rule.problem
    classes, actions = problem.classes[:6], problem.actions[:MOST_SHOWN]
    header: list[Inline] = [
        _("choose"),
        *(sentence(_("if {name}"), name=class_label(problem, cls)) for cls in classes),
    ]
    rows = [[action_label(problem, a), *(_value(rule.confusion[a][cls]) for cls in classes)] for a in actions]
    if len(classes) < len(problem.classes):
        header, rows = [*header, "…"], [[*row, "…"] for row in rows]
    return Document(
        Heading(_("The probability of each choice, given the true class")),
        Table(header, rows),
        omitted(actions, problem.actions),
    )


def _totals(rule: Rule) -> Iterator[Heading | Math]:
    problem, priors = rule.problem, list(rule.priors.values())

    if set(problem.actions) & set(problem.classes):
        yield Heading(_("Error rate"))
        yield equals(
            formula("P(e) = Σⱼ P(ωⱼ) pⱼ(e) = {}", sum_of_products(priors, list(rule.class_errors.values()))),
            rule.error_rate,
        )
    if not problem.has_zero_one_loss:
        yield Heading(_("Overall risk"))
        yield equals(
            formula(
                "R = Σⱼ P(ωⱼ) Σᵢ λᵢⱼ P(αᵢ|ωⱼ) = {}", sum_of_products(priors, list(rule.class_risks.values()))
            ),
            rule.risk,
        )


def _accuracy(rule: Rule) -> Iterator[Inline]:
    if rule.standard_error is not None:
        message = _("These probabilities are estimated by a seeded simulation, with standard error {error}.")
        yield sentence(message, error=decimal(rule.standard_error, 2))
    elif rule.searched and not rule.intervals:
        message = _(
            "These values are numeric: they add up the counts to {high}, and the rest are negligible."
        )
        yield sentence(message, high=number(rule.searched[1]))
    elif rule.searched:
        message = _(
            "Found numerically, by a search from $x$ = {low} to {high}. It would miss a change of action "
            "outside that range, or in a band far narrower than any class."
        )
        yield sentence(message, low=decimal(rule.searched[0], 2), high=decimal(rule.searched[1], 2))
    elif not rule.is_exact:
        yield _("These values are numeric, not closed forms.")
