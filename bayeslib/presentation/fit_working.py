"""Stating a fitted problem: the model, the classes, and how each column was treated."""

from itertools import islice

from bayeslib.language import _, listing, name_of
from bayeslib.maths.problem import Problem
from bayeslib.presentation.document import Document, Inline, Table, number, sentence
from bayeslib.presentation.problem_working import MOST_SHOWN, class_label, loss_table, omitted


def explain_fit(problem: Problem) -> Document:
    fitted = problem.fitted
    opening = {
        "quadratic": _(
            "Quadratic model, fitted to {count} samples: each class has its own mean and covariance."
        ),
        "linear": _(
            "Linear model, fitted to {count} samples: each class has its own mean, and all share a covariance."
        ),
        "naive": _("Naive Bayes, fitted to {count} samples: the features are independent given the class."),
    }[fitted.model]
    classes = problem.classes[:MOST_SHOWN]
    rows = [
        [class_label(problem, cls), str(fitted.counts[cls]), number(problem.priors[cls])] for cls in classes
    ]
    return Document(
        opening.format(count=sum(fitted.counts.values())),
        Table([_("class"), _("samples"), sentence(_("prior $P(ω)$"))], rows),
        omitted(classes, problem.classes),
        _columns(problem),
        loss_table(problem),
    )


def _columns(problem: Problem) -> Document:
    fitted = problem.fitted
    names = [name_of(name) for name in fitted.columns]
    rows: list[list[Inline]] = []
    if numeric := [name for j, name in enumerate(names) if j not in fitted.categories]:
        rows.append([listing(numeric), _("numbers, with a normal density")])
    for j, outcomes in islice(fitted.categories.items(), MOST_SHOWN):
        table = _("categories ({outcomes}), in a table with {smoothing} added to each count")
        rows.append(
            [names[j], table.format(outcomes=listing(map(name_of, outcomes)), smoothing=fitted.smoothing)]
        )
    if others := [names[j] for j in islice(fitted.categories, MOST_SHOWN, None)]:
        rows.append([listing(others), _("categories, in tables like those above")])
    return Document(Table([_("columns ({count} in all)").format(count=len(names)), _("treated as")], rows))
