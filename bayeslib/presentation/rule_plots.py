"""A rule drawn on a line, on finite outcomes, or in a plane."""

from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes

from bayeslib.language import _, listing
from bayeslib.maths.decision import conditional_risks
from bayeslib.maths.distributions.densities import as_density
from bayeslib.maths.distributions.normal import as_normal
from bayeslib.maths.likelihoods import Likelihood
from bayeslib.maths.problem import Problem
from bayeslib.maths.rules.rule import Rule
from bayeslib.presentation import plot_parts as parts
from bayeslib.presentation import plot_values as values
from bayeslib.presentation.style import INK, NEUTRAL, look

SHADE = 0.45  # Errors are see-through, since those of several classes can overlap.


def _is_error(problem: Problem, action: Hashable, cls: Hashable) -> bool:
    return action != cls and action in problem.priors


def _chances(rule: Rule, outcome: Hashable) -> dict[Hashable, float]:
    """How likely the rule is to take each action on one of finitely many outcomes."""
    if rule.randomised and outcome in rule.randomised.where:
        return {action: float(chance) for action, chance in rule.randomised.chances.items()}
    return {action: 1.0 for action, region in rule.regions.items() if outcome in region}


def _add_error_key(ax: Axes, problem: Problem) -> None:
    if any(action in problem.priors for action in problem.actions):
        parts.add_key(ax, _("shaded: errors"), facecolor="none", linewidth=0)


def _ceiling(problem: Problem, joint: np.ndarray, width: float) -> float:
    """The height of the plot. A needle or an infinite peak runs off the top rather than flatten the rest."""
    spreads = np.array([np.ptp(as_density(each).span(0.25)) for each in problem.likelihoods.values()])
    peaks = np.fmin(
        np.fmax.reduce(joint, axis=1), 2 * np.array(values.floats(problem.priors.values())) / spreads
    )
    broad = peaks[(spreads > width / 150) & (peaks > 0)]
    return 1.08 * min(peaks.max(), 3 * broad.max() if broad.size else np.inf)


def on_line(rule: Rule, ax: Axes) -> None:
    problem = rule.problem
    boundaries = values.floats(rule.boundaries)
    grid = values.line_grid(problem, boundaries)
    joint = values.joint_at(problem, [grid])
    top = _ceiling(problem, joint, grid[-1] - grid[0])
    pieces = [(float(low), float(high), best[0]) for low, high, best in rule.intervals]
    for index, (cls, curve) in enumerate(zip(problem.classes, joint, strict=True)):
        name = parts.class_name(cls)
        if np.nanmax(curve) > top:
            name = _("{name} (peak off the top)").format(name=name)
        curve = np.minimum(curve, 1e6 * top)
        ax.plot(grid, curve, label=name, **look(index).line)
        for low, high, _action in parts.joined(
            (a, b, True) for a, b, act in pieces if _is_error(problem, act, cls)
        ):
            inside = (grid >= low) & (grid <= high)
            colour = look(index).colour
            ax.fill_between(
                grid[inside], curve[inside], facecolor=colour, alpha=SHADE, linewidth=0, gid="error"
            )
    ax.set(xlim=(grid[0], grid[-1]), xlabel=parts.feature_name(problem), ylabel=_("Density × prior"))
    beyond = [point for point in boundaries if not grid[0] <= point <= grid[-1]]
    for point in sorted(set(boundaries).difference(beyond)):
        ax.axvline(point, color=INK, linewidth=1, gid="boundary", zorder=1.5)
    if beyond:
        note = _("{feature} (the action also changes outside the picture, at {points})")
        ax.set_xlabel(
            note.format(feature=ax.get_xlabel(), points=listing(f"{point:.4g}" for point in beyond))
        )
    _add_error_key(ax, problem)
    parts.region_strip(ax, [(low, high, parts.action_key(problem, act)) for low, high, act in pieces], top)


def on_outcomes(rule: Rule, ax: Axes) -> None:
    problem = rule.problem
    outcomes, columns = values.outcome_columns(problem)
    joint = values.joint_at(problem, columns)
    chances = [_chances(rule, outcome) for outcome in outcomes]
    names, looks = list(map(parts.short, outcomes)), list(map(look, range(len(problem.classes))))
    wrong = [
        [
            sum(chance for action, chance in taken.items() if _is_error(problem, action, cls))
            for taken in chances
        ]
        for cls in problem.classes
    ]
    shading = [{"facecolor": each.colour, "alpha": SHADE, "gid": "error"} for each in looks]
    parts.grouped_bars(ax, names, list(joint * wrong), shading)
    outlines = [each.area | {"facecolor": "none", "linewidth": 1.5} for each in looks]
    for cls, outline in zip(problem.classes, outlines, strict=True):
        parts.add_key(ax, parts.class_name(cls), **outline)
    parts.grouped_bars(ax, names, list(joint), outlines)
    ax.set(xlabel=_("Outcome"), ylabel=_("Probability × prior"))
    toss = _("toss a coin"), NEUTRAL
    keys = [parts.action_key(problem, *taken) if len(taken) == 1 else toss for taken in chances]
    pieces = [(place - 0.5, place + 0.5, key) for place, key in enumerate(keys)]
    _add_error_key(ax, problem)
    parts.region_strip(ax, pieces, 1.08 * joint.max())


def _box(likelihood: Likelihood) -> list[values.Span]:
    """The range of each feature that holds most of one class."""
    normal = as_normal(likelihood)
    assert normal is not None  # Only normal classes have a rule in the plane.
    mean, spread = normal.floats
    reach = 3 * np.sqrt(spread if spread.ndim == 1 else spread.diagonal())
    return list(zip(mean - reach, mean + reach, strict=True))


def _log_costs(rule: Rule, columns: list[np.ndarray]) -> dict[Hashable, np.ndarray]:
    """For each action, values that are least where the rule takes it. Logarithms keep the boundary smooth."""
    problem = rule.problem
    with np.errstate(all="ignore"):
        if rule.threshold is not None:
            first, second = values.log_likelihoods(problem, columns)
            gap = np.clip(first - second - np.log(float(rule.threshold)), -700, 700)
            return dict(zip(problem.sides(), (-gap, gap), strict=True))
        loss = values.loss_table(problem)
        regrets = conditional_risks(loss - loss.min(axis=0), list(values.posteriors_at(problem, columns)))
        return dict(zip(problem.actions, np.log(np.maximum(regrets, 1e-300)), strict=True))


def in_plane(rule: Rule, ax: Axes) -> None:
    problem = rule.problem
    boxes = [_box(likelihood) for likelihood in problem.likelihoods.values()]
    across, up = (values.view(spans) for spans in zip(*boxes, strict=True))
    if 0.4 < np.ptp(across) / np.ptp(up) < 2.5:  # Features on like scales keep their true shapes.
        spare = max(0, 1.2 * np.ptp(up) - np.ptp(across)) / 2
        across = across[0] - spare, across[1] + spare
        ax.set_aspect("equal")
    for index, (cls, box) in enumerate(zip(problem.classes, boxes, strict=True)):
        xs, ys = np.meshgrid(*(np.linspace(*span, 151) for span in box))
        logs = problem.likelihoods[cls].log_at([xs.ravel(), ys.ravel()]).reshape(xs.shape)
        # These contours lie one and two standard deviations from the mean.
        below_peak = logs - logs.max()
        style = look(index)
        ax.contour(
            xs, ys, below_peak, [-2, -0.5], colors=style.colour, linestyles=[style.linestyle], linewidths=1.5
        ).set_gid("contours")
        ax.plot([], [], label=parts.class_name(cls), **style.line)

    xs, ys = np.meshgrid(np.linspace(*across, 301), np.linspace(*up, 301))
    by_action = _log_costs(rule, [xs.ravel(), ys.ravel()])
    # The small steps give a tie to the first action.
    costs = np.array([cost.reshape(xs.shape) + 1e-9 * step for step, cost in enumerate(by_action.values())])
    for position, action in enumerate(by_action):
        lead = np.delete(costs, position, axis=0).min(axis=0, initial=1e3) - costs[position]
        if not (lead > 0).any():
            continue
        tint = parts.action_look(problem, action).tint
        ax.contourf(xs, ys, lead, [0, np.inf], colors=[tint], alpha=0.6, zorder=0).set_gid("region")
        if (lead < 0).any():
            ax.contour(xs, ys, lead, [0], colors=INK, linewidths=1.5).set_gid("boundary")
        parts.add_key(ax, parts.action_name(problem, action), facecolor=tint)
    ax.set(xlim=across, ylim=up, xlabel=parts.feature_name(problem, 0), ylabel=parts.feature_name(problem, 1))
