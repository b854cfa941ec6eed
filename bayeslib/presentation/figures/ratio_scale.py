"""A strip on which a sample is held against a threshold. Positions along it are logarithms."""

from collections.abc import Hashable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from bayeslib.language import _
from bayeslib.presentation.figures.leukemia import CELL_MARKER, look_of
from bayeslib.presentation.style import INK, label

REACH = 4.4
THICKNESS = 0.24
RATIO_TICKS = (np.log(3) * np.arange(-3, 4), ["1/27", "1/9", "1/3", "1", "3", "9", "27"])


class Strip:
    """`sides` names the verdicts to the left and to the right of the threshold."""

    def __init__(self, ax: Axes, bottom: float, sides: Sequence[Hashable]) -> None:
        ax.set(xlim=(-REACH, REACH), ylim=(0, 1), yticks=[])
        ax.spines["left"].set_visible(False)
        self.figure = ax.figure
        self.bottom, self.middle, self.top = bottom, bottom + THICKNESS / 2, bottom + THICKNESS
        # The sides are translucent because moving parts are painted over the names.
        self.sides = [
            Rectangle((0, bottom), 0, THICKNESS, facecolor=look_of(name).colour, alpha=0.3) for name in sides
        ]
        for side in self.sides:
            ax.add_patch(side)
        ax.text(0.1 - REACH, self.middle, label(sides[0]), ha="left", va="center")
        ax.text(REACH - 0.1, self.middle, label(sides[1]), ha="right", va="center")
        (self.threshold,) = ax.plot(
            [], [], color=INK, linewidth=3, solid_capstyle="butt", label=_("threshold")
        )
        (self.sample,) = ax.plot([], [], label=_("our cell"), **CELL_MARKER)

    def add_legend(self) -> None:
        self.figure.legend(handles=[self.sample, self.threshold], loc="outside lower center", ncols=2)

    def show(self, sample: float, threshold: float) -> list[Artist]:
        left, right = self.sides
        left.set_bounds(-REACH, self.bottom, REACH + threshold, THICKNESS)
        right.set_bounds(threshold, self.bottom, REACH - threshold, THICKNESS)
        self.threshold.set_data([threshold, threshold], [self.bottom, self.top])
        self.sample.set_data([sample], [self.middle])
        return [left, right, self.threshold, self.sample]
