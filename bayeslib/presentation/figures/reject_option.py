"""Figures for lesson 8: the band of rejection, and the curve of error against rejection."""

import numpy as np
from matplotlib.patches import Polygon, Rectangle
from matplotlib.ticker import PercentFormatter

from bayeslib.language import _
from bayeslib.maths.decision import bayes_formula, conditional_risks
from bayeslib.maths.distributions.normal import Normal
from bayeslib.maths.problem import Problem
from bayeslib.presentation.explorer import Explorer, Frame, Slider
from bayeslib.presentation.figures.beliefs import RiskLines
from bayeslib.presentation.figures.leukemia import (
    CELL_MARKER,
    fever_clinic,
    floats,
    look_of,
    loss_rows,
    risk_list,
    screening,
    verdict,
)
from bayeslib.presentation.figures.zero_one_loss import triangle
from bayeslib.presentation.style import ERROR, GREY, INK, Picture, course_style, label, new_figure

ACTIONS = ("healthy", "ill", "reject")


@course_style()
def reject_band(problem: Problem) -> Picture:
    """The risk lines of a problem with two classes, and the stretch on which each action is best."""
    figure, ax = new_figure(height=3.2)
    lines = RiskLines(ax, problem.actions, floats(problem.decide().posteriors)[1], top=0.7)
    lines.show(loss_rows(problem))
    for action, span in zip(problem.actions, lines.spans, strict=True):
        if span and action not in problem.classes:
            ax.text(np.mean(span), 0.02, label(action), ha="center", va="bottom")
            ax.set_xticks([0, span[0], 0.5, span[1], 1])
    return figure


@course_style()
def reject_triangle(cost: float | str) -> Picture:
    """Chow's rule for the three classes of the fever clinic, with errors at 1 and rejection at this cost."""
    clinic = fever_clinic()
    return triangle(clinic.replace(loss={**clinic.loss, "reject": dict.fromkeys(clinic.classes, cost)}))


@course_style()
def explore_band() -> Explorer:
    """The band under unequal losses, as rejections and misses grow dearer."""
    figure, ax = new_figure()
    lines = RiskLines(ax, ACTIONS, floats(screening().decide().posteriors)[1], top=1.25)

    def draw(reject: float, miss: float) -> Frame:
        artists = lines.show([[0, miss], [1, 0], [reject, reject]])
        span = lines.spans[ACTIONS.index("reject")]
        band = (
            _("Reject when {low:.3f} < q < {high:.3f}.").format(low=span[0], high=span[1])
            if span
            else _("At this cost, rejection never beats both verdicts.")
        )
        return Frame(verdict(ACTIONS, lines.risks), band, risk_list(ACTIONS, lines.risks), **artists)

    return Explorer(
        figure,
        draw,
        reject=Slider(_("Cost of a rejection"), 0, 1, value=0.5, step=0.01, format=".2f"),
        miss=Slider(_("Loss for a miss, λ₁₂"), 1, 12, value=6, step=0.1, format=".1f"),
    )


class _Rejections:
    """Chow's rule at every cost at once: a fine grid of measurements, the most doubtful first."""

    def __init__(self, problem: Problem) -> None:
        self.x, step = np.linspace(-6, 8, 56_001, retstep=True)
        densities = [np.exp(problem.likelihoods[name].log_at([self.x])) for name in problem.classes]
        self.joint, evidence, posteriors = bayes_formula(floats(problem.priors), densities)
        doubt = np.min(conditional_risks(loss_rows(problem), posteriors), axis=0)
        order = np.argsort(-doubt)
        self.confidence = 1 - doubt[order]
        self.turn = self.x[order]
        self.rejected = np.cumsum([0, *evidence[order]]) * step
        prevented = np.cumsum([0, *(evidence * doubt)[order]]) * step
        self.wrong = prevented[-1] - prevented

    def at(self, cost: float) -> tuple[float, float, float, float]:
        """The two edges of the rejected strip, the reject rate and the error rate."""
        count = np.searchsorted(self.confidence, 1 - cost)
        strip = self.turn[: max(count, 1)]
        return strip.min(), strip.max(), self.rejected[count], self.wrong[count]


@course_style()
def explore_tradeoff() -> Explorer:
    """The rejected strip for the two normal classes of lesson 5, and its point on the curve of error."""
    machine = screening().replace(likelihoods={"healthy": Normal(0, sd=1), "ill": Normal(2, sd=1)})
    chow = _Rejections(machine)
    x, healthy, ill = (values[::100] for values in (chow.x, *chow.joint))
    figure, (left, right) = new_figure(1, 2, height=3.5)

    left.set(xlim=(-3, 5), ylim=(0, 0.12), xlabel=_("Measurement x"), ylabel=_("Density × prior"))
    for name, curve in zip(machine.classes, (healthy, ill), strict=True):
        left.plot(x, curve, label=label(name), **look_of(name).line)
    strip = left.add_patch(Rectangle((0, 0), 0, 1, facecolor=GREY, alpha=0.25, label=_("rejected")))
    misses = left.add_patch(Polygon([(0, 0)], facecolor=ERROR, alpha=0.7, label=_("errors")))
    false_alarms = left.add_patch(Polygon([(0, 0)], facecolor=ERROR, alpha=0.7))
    figure.legend(loc="outside upper left", ncols=4)

    right.plot(chow.rejected[::50], chow.wrong[::50], color=INK, label=_("Chow's rule"))
    right.plot([0, 1], [chow.wrong[0], 0], color=GREY, linestyle=":", label=_("rejecting at random"))
    right.set(xlim=(0, 1), ylim=(0, 0.08), xlabel=_("Reject rate"), ylabel=_("Error rate"))
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    right.legend(loc="upper right")
    (point,) = right.plot([], [], clip_on=False, **CELL_MARKER)

    def under(curve: np.ndarray, start: float, end: float) -> np.ndarray:
        places = np.linspace(start, end, 60)
        return np.column_stack([[start, *places, end], [0, *np.interp(places, x, curve), 0]])

    def draw(cost: float) -> Frame:
        low, high, rejected, wrong = chow.at(cost)
        strip.set_bounds(low, 0, high - low, 1)
        misses.set_xy(under(ill, -3, low))
        false_alarms.set_xy(under(healthy, high, 5))
        point.set_data([rejected], [wrong])
        return Frame(
            _("Rejected: {rejected:.1%}. Wrong: {wrong:.2%}.").format(rejected=rejected, wrong=wrong),
            _("The strip runs from x = {low:.2f} to x = {high:.2f}.").format(low=low, high=high),
            strip=strip,
            errors=[misses, false_alarms],
            point=point,
        )

    return Explorer(
        figure, draw, cost=Slider(_("Cost of a rejection, t"), 0.01, 0.5, value=0.1, step=0.01, format=".2f")
    )
