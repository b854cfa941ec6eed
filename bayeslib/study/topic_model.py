"""Reading the priors, likelihoods and losses of a story, and checking that its steps suit them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from bayeslib.language import _
from bayeslib.study.topic_draws import REST, Story, fill, fraction

# What the number after a step's name counts.
STEPS = {
    "joint": "class",
    "evidence": None,
    "first_posterior": "class",
    "posterior": "class",
    "risk": "action",
    "decision": None,
    "likelihood_ratio": None,
    "threshold": None,
    "h": None,
    "h_threshold": None,
    "boundary": None,
    "class_error": "class",
    "error_rate": None,
    "mahalanobis_squared": "class",
}
MOST_OBSERVATIONS = 10


def read_model(
    data: Mapping[str, Any], classes: int, actions: int, outcomes: Sequence[str], drawn: Sequence[str]
) -> tuple[str, dict[str, Any], tuple[int, ...]]:
    """The kind of likelihoods, the model with text in every cell, and the positions of the outcomes seen."""

    def read(key: str, part: object, *shape: int, rest: bool = False) -> Any:
        if shape:
            if not isinstance(part, list) or len(part) != shape[0]:
                message = _("In {key}, expected a list of {count} items, not {value!r}.")
                raise ValueError(message.format(key=key, count=shape[0], value=part))
            return [read(key, item, *shape[1:], rest=rest and part.count(REST) <= 1) for item in part]
        cell = str(part).strip()
        if cell == REST and not rest:
            raise ValueError(_('"rest" may stand once among the priors, and once in each table.'))
        if cell != REST and cell not in drawn:
            try:
                fraction(cell)
            except ValueError:
                message = _("In {key}, {value!r} is neither a number nor one of the drawn numbers ({names}).")
                raise ValueError(message.format(key=key, value=part, names=", ".join(drawn))) from None
        return cell

    def read_normal(normal: object, *shape: int) -> dict[str, Any]:
        spreads = ({"mean", "cov"},) if shape else ({"mean", "sd"}, {"mean", "var"})
        if not isinstance(normal, dict) or set(normal) not in spreads:
            message = _(
                "A normal class has a mean with sd or var, or a pair of means with cov, not {value!r}."
            )
            raise ValueError(message.format(value=normal))
        cells = {
            key: read(key, part, *shape, *(shape if key == "cov" else ())) for key, part in normal.items()
        }
        if shape and cells["cov"][0][1] != cells["cov"][1][0]:
            raise ValueError(_("cov must be symmetric. Write the same covariance in both places."))
        return cells

    if "priors" not in data and "alpha" not in data:
        raise ValueError(_("The key {key} is missing. Add it.").format(key="priors"))
    given, x = data["likelihoods"], data.get("x")
    first = given[0] if isinstance(given, list) and len(given) == classes else None
    model = {
        "priors": read("priors", data.get("priors", [f"1/{classes}"] * classes), classes, rest=True),
        "loss": read("loss", data["loss"], actions, classes) if "loss" in data else None,
        "alpha": read("alpha", data["alpha"]) if "alpha" in data else None,
        "x": None,
    }
    if isinstance(first, list):
        if not outcomes:
            raise ValueError(_("The key {key} is missing. Add it.").format(key="outcomes"))
        model["likelihoods"] = read("likelihoods", given, classes, len(outcomes), rest=True)
        return "tables", model, read_seen(x, outcomes)
    if outcomes:
        raise ValueError(_("With outcomes, each class's likelihood must be a list of their probabilities."))
    if isinstance(first, dict):
        shape = (2,) if isinstance(first.get("mean"), list) else ()
        model["likelihoods"] = [read_normal(normal, *shape) for normal in given]
        model["x"] = None if x is None else read("x", x, *shape)
        return "plane" if shape else "line", model, ()
    if x is not None:
        raise ValueError(_("Likelihoods that are plain numbers are already the values at x. Remove x."))
    model["likelihoods"] = read("likelihoods", given, classes)
    return "values", model, ()


def read_seen(x: object, outcomes: Sequence[str]) -> tuple[int, ...]:
    seen = [str(outcome).strip() for outcome in ([] if x is None else x if isinstance(x, list) else [x])]
    if len(seen) > MOST_OBSERVATIONS or not set(seen) <= set(outcomes):
        message = _("x must be one of the outcomes ({outcomes}) or a list of up to {most}, not {value!r}.")
        raise ValueError(message.format(outcomes=", ".join(outcomes), most=MOST_OBSERVATIONS, value=x))
    return tuple(outcomes.index(outcome) for outcome in seen)


def check_ranges(story: Story) -> None:
    """Whatever is drawn, probabilities sum to 1 and spreads are positive."""
    model = story.model
    distributions = [("priors", model["priors"])]
    if story.kind == "tables":
        distributions += [("likelihoods", table) for table in model["likelihoods"]]
    for key, cells in distributions:
        for numbers in extremes(story, cells):
            values = fill(cells, numbers, fraction)
            if sum(values) != 1 or min(values) < 0:
                shown = ", ".join(numbers.get(cell, cell) for cell in cells)
                message = _(
                    "The {key} can be {values}, but they must sum to 1 with none negative. "
                    'Write "rest" for one of them, or draw them together.'
                )
                raise ValueError(message.format(key=key, values=shown))

    limits = [("priors", cell, True) for cell in model["priors"] if cell != REST]
    limits += [("alpha", model["alpha"], True)] if model["alpha"] else []
    for likelihood in model["likelihoods"]:
        if story.kind == "values":
            limits.append(("likelihoods", likelihood, False))
        elif story.kind == "line":
            limits += [(key, likelihood[key], False) for key in ("sd", "var") if key in likelihood]
        elif story.kind == "plane":
            limits += [("cov", likelihood["cov"][axis][axis], False) for axis in (0, 1)]
    for key, cell, is_probability in limits:
        for numbers in extremes(story, [cell]):
            text = numbers.get(cell, cell)
            if is_probability and not 0 < fraction(text) < 1:
                raise ValueError(_("In {key}, {value} must lie between 0 and 1.").format(key=key, value=text))
            if fraction(text) <= 0:
                raise ValueError(_("In {key}, {value} must be above 0.").format(key=key, value=text))


def extremes(story: Story, cells: Sequence[str]) -> list[dict[str, str]]:
    """The draws that make the sum of the cells, and each cell alone, smallest and largest."""
    groups = {names: rows for names, rows in story.groups.items() if set(names) & set(cells)}

    def extreme(sign: int, summed: Sequence[str]) -> dict[str, str]:
        numbers: dict[str, str] = {}
        for names, rows in groups.items():
            places = [names.index(cell) for cell in summed if cell in names]
            totals = [sign * sum((fraction(row[place]) for place in places), Fraction()) for row in rows]
            numbers.update(zip(names, rows[totals.index(max(totals))], strict=True))
        return numbers

    sums = [cells, *([cell] for cell in cells if len(cells) > 1)]
    return [extreme(sign, summed) for summed in sums for sign in (1, -1)]


def check_step(step: str, story: Story) -> None:
    name, _space, position = step.partition(" ")
    if name not in STEPS:
        known = ", ".join(f"{key} 1" if counted else key for key, counted in STEPS.items())
        raise ValueError(
            _("There is no step {step!r}. The steps are: {known}.").format(step=step, known=known)
        )
    count = {"class": len(story.classes), "action": len(story.actions), None: 0}[STEPS[name]]
    allowed = [f"{name} {index + 1}" for index in range(count)] or [name]
    if step not in allowed:
        message = _("The step {step!r} must be one of: {allowed}.")
        raise ValueError(message.format(step=step, allowed=", ".join(allowed)))
    if need := unmet_need(name, story):
        raise ValueError(_("The step {step!r} does not suit this story. {need}").format(step=step, need=need))


def unmet_need(name: str, story: Story) -> str | None:
    two_classes, normals = len(story.classes) == 2, story.model["likelihoods"]
    two_verdicts = two_classes and story.actions == story.classes
    one_boundary = (
        story.kind == "line"
        and two_verdicts
        and all(normals[0].get(key) == normals[1].get(key) for key in ("sd", "var"))
    )
    if story.model["alpha"]:
        if not one_boundary or story.model["loss"] or name not in ("boundary", "class_error", "threshold"):
            return _(
                "With alpha, give two normal classes with one spread and no loss, "
                "and ask for boundary, class_error or threshold."
            )
    elif name in ("boundary", "class_error", "error_rate"):
        on_table = name != "boundary" and story.kind == "tables" and two_verdicts
        if not one_boundary and not on_table:
            return _(
                "It needs two classes that are also the actions, both normal with one spread. "
                "For an error, tables will do too."
            )
    elif name in ("likelihood_ratio", "h", "threshold", "h_threshold") and not (
        two_classes and len(story.actions) == 2
    ):
        return _("It needs two classes and two actions.")
    elif name == "mahalanobis_squared" and story.kind not in ("line", "plane"):
        return _("It needs normal classes.")
    elif name == "first_posterior" and len(story.seen) < 2:
        return _("It needs a list of two or more outcomes as x.")
    elif name in ("joint", "evidence", "likelihood_ratio", "h") and len(story.seen) > 1:
        return _("It needs a single observation.")
    elif name not in ("threshold", "h_threshold") and not story.is_observed:
        return _("It needs an observation. Add x.")
    return None
