"""Pieces that plots and figures share: looks, legends, bars and the strip of regions."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from numbers import Integral
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from bayeslib.language import _, name_of
from bayeslib.maths.problem import Problem
from bayeslib.presentation.style import INK, NEUTRAL, Look, label, look

Key = tuple[str, Look]  # a name, and how it is drawn
Piece = tuple[float, float, Any]  # from, to, and what is done there
STRIP = 0.11  # The strip's height, as a share of the height of the curves.
MOST_IN_LEGEND = 13
LONGEST_NAME = 28


def short(name: Hashable) -> str:
    """A name as a label that leaves room for the plot. Several features are listed."""
    text = ", ".join(map(name_of, name)) if isinstance(name, tuple) else name_of(name)
    return label(text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…")


def class_name(cls: Hashable) -> str:
    return (
        _("class {number}").format(number=cls)
        if isinstance(cls, Integral) and not isinstance(cls, bool)
        else short(cls)
    )


def action_name(problem: Problem, action: Hashable) -> str:
    if action in problem.priors:
        return _("decide {name}").format(name=class_name(action))
    return _("action {number}").format(number=action) if isinstance(action, int) else short(action)


def action_look(problem: Problem, action: Hashable) -> Look:
    """A verdict looks like its class. The first other action is grey, and the rest take spare looks."""
    if action in problem.priors:
        return look(problem.classes.index(action))
    position = [other for other in problem.actions if other not in problem.priors].index(action)
    return look(len(problem.classes) + position - 1) if position else NEUTRAL


def action_key(problem: Problem, action: Hashable) -> Key:
    return action_name(problem, action), action_look(problem, action)


def feature_name(problem: Problem, index: int = 0) -> str:
    if problem.feature_names:
        return short(problem.feature_names[index])
    return "x" if len(problem.kinds) == 1 else "x" + "₁₂"[index]


def add_legend(ax: Axes, beside: bool) -> None:
    """A legend beside a figure of our own, or inside the reader's axes, whose layout is theirs."""
    handles, names = ax.get_legend_handles_labels()
    if len(names) > MOST_IN_LEGEND:
        handles = [*handles[: MOST_IN_LEGEND - 1], Patch(visible=False)]
        names = [*names[: MOST_IN_LEGEND - 1], "…"]
    place: dict[str, Any] = (
        {"loc": "upper left", "bbox_to_anchor": (1, 1)} if beside else {"fontsize": "small"}
    )
    if names:
        ax.legend(handles, names, **place)


def add_key(ax: Axes, name: str, **style: Any) -> None:
    """An entry in the legend for a kind of area."""
    ax.add_artist(Rectangle((0, 0), 0, 0, transform=ax.transAxes, label=name, **style))


def grouped_bars(
    ax: Axes, groups: Sequence[str], rows: Sequence[Any], styles: Sequence[dict[str, Any]]
) -> list[Any]:
    """A bar for each row in each group. The groups stand at 0, 1, 2, …"""
    width = 0.8 / len(rows)
    places = np.arange(len(groups))
    bars = [
        ax.bar(places - 0.4 + (index + 0.5) * width, row, width, **style)
        for index, (row, style) in enumerate(zip(rows, styles, strict=True))
    ]
    every = -(-len(groups) // 20)
    shown = groups[::every]
    crowded = len(shown) * max(map(len, shown)) > 56
    ax.set_xticks(places[::every], shown, rotation=40 if crowded else 0, ha="right" if crowded else "center")
    ax.set_xlim(-0.5, len(groups) - 0.5)
    return bars


def joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Neighbouring pieces with the same action, as one."""
    runs: list[Piece] = []
    for action, group in groupby(pieces, key=lambda piece: piece[2]):
        for position, (low, high, _action) in enumerate(group):
            start = runs.pop()[0] if position and np.isclose(runs[-1][1], low, rtol=1e-15, atol=0) else low
            runs.append((start, high, action))
    return runs


def make_room_for_strip(ax: Axes, top: float) -> None:
    ax.set_ylim(-STRIP * top, top)
    ax.set_yticks(
        [tick for tick in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, top) if 0 <= tick <= top]
    )
    ax.axhline(0, color=INK, linewidth=0.6)


def region_strip(ax: Axes, pieces: Iterable[Piece], top: float) -> None:
    """A strip under the curves that names each piece by its `Key`. The legend names the narrow ones."""
    make_room_for_strip(ax, top)
    left, right = ax.get_xlim()
    letters = (
        12 * ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
    )  # about as many as fit across
    unnamed = {}
    for low, high, (name, style) in joined(pieces):
        low, high = max(low, left), min(high, right)
        if low >= high:
            continue
        area = {"facecolor": style.tint, "edgecolor": style.colour}
        if (high - low) / (right - left) * letters > sum(1 + (east_asian_width(c) == "W") for c in name):
            ax.text((low + high) / 2, -STRIP * top / 2, name, ha="center", va="center", size=9, clip_on=True)
        else:
            area = unnamed[name] = style.area
        ax.add_patch(Rectangle((low, -STRIP * top), high - low, STRIP * top, gid="region", **area))
    for name, area in unnamed.items():
        add_key(ax, name, **area)
