"""The slider of an explorer: what it offers, and the widget that shows it."""

import math
from dataclasses import dataclass

import ipywidgets

from bayeslib.language import _

LOG_STEPS_A_DECADE = 20


@dataclass(frozen=True)
class Slider:
    """A number from `low` to `high` that starts at `value`. It is whole if all four numbers are.

    `format` is how the value is shown, such as ".1%"; by default, to the step's decimals. A `log` slider
    needs no step.
    """

    label: str
    low: float
    high: float
    value: float
    step: float = 0.01
    format: str = ""
    log: bool = False

    def read(self, value: float) -> float:
        """The value that was meant, where the browser's steps add up to 0.30000000000000004."""
        whole = all(isinstance(number, int) for number in (self.low, self.high, self.value, self.step))
        meant = round(value) if whole else float(f"{value:.12g}") if self.log else round(float(value), 12)
        if not self.low <= meant <= self.high:
            message = _("The control “{label}” does not reach {value}. Choose a value that it offers.")
            raise ValueError(message.format(label=self.label, value=meant))
        return meant

    def widget(self) -> ipywidgets.Widget:
        decimals = len(f"{self.step:.12f}".rstrip("0").partition(".")[2])
        common = {
            "value": self.value,
            "description": self.label,
            "readout_format": self.format or (".3r" if self.log else f".{decimals}f"),
            "continuous_update": True,
            "style": {"description_width": "230px"},
            "layout": {"width": "min(680px, 98%)"},
        }
        if self.log:
            low, high = math.log10(self.low), math.log10(self.high)
            # The browser snaps to whole steps from the low end, so one of them must land on the start.
            span = (math.log10(self.value) - low) or (high - low)
            step = span / max(1, round(span * LOG_STEPS_A_DECADE))
            return ipywidgets.FloatLogSlider(min=low, max=high, step=step, **common)
        return ipywidgets.FloatSlider(min=self.low, max=self.high, step=self.step, **common)
