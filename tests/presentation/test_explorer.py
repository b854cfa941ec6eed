import io
from urllib.request import urlopen

import numpy as np
import pytest
from PIL import Image

from bayeslib.commands.stills import WIDGET_VIEW, before_saving
from bayeslib.language import get_language, set_language
from bayeslib.presentation import fonts
from bayeslib.presentation.explorer import Explorer, Frame, Slider, quick_png
from bayeslib.presentation.style import course_style, new_figure


@course_style()
def explore():
    figure, ax = new_figure()
    ax.set(xlim=(-1, 2), ylim=(-1, 2))
    (point,) = ax.plot([], [], "o")

    def draw(x, name):
        point.set_data([x], [0.5 / (x + 0.5)])
        return Frame(["a", "<b>&"][name], get_language(), point=point, area=[ax.fill_between([0, x], [1, 1])])

    return Explorer(figure, draw, x=Slider("x", -0.5, 1, 0.2), name=Slider("n", 0, 1, 0, step=1))


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)))


def test_pillow_reads_the_quick_png():
    noise = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)
    assert np.array_equal(pixels(quick_png(noise)), noise)


def test_a_frame_is_the_picture_that_a_full_redraw_gives():
    explorer = explore()
    for x in (1, 0, 0.6):
        frame = explorer.set(x=x)
    assert len(explorer.figure.axes[0].collections) == 1
    frame.artists["point"].set_animated(False)
    explorer.figure.agg.draw()
    assert np.array_equal(pixels(explorer.png), np.asarray(explorer.figure.agg.buffer_rgba()))


def test_the_widgets_drive_the_picture_and_the_readout_stays_text():
    explorer = explore()
    explorer.widgets["x"].value = 0.1 + 0.2
    explorer.widgets["name"].value = 1
    assert explorer.values == {"x": 0.3, "name": 1}
    assert "<b>&lt;b&gt;&amp;</b>" in explorer.readout.value
    assert urlopen(bytes(explorer.image.value).decode()).read() == explorer.png


def test_an_error_in_a_frame_is_shown_and_the_explorer_recovers():
    explorer = explore()
    explorer.widgets["x"].value = -0.5
    assert "ZeroDivisionError" in explorer.readout.value
    explorer.widgets["x"].value = 1
    assert "<b>a</b>" in explorer.readout.value
    with pytest.raises(ZeroDivisionError):
        explorer.set(x=-0.5)


def test_a_value_off_the_slider_is_refused():
    with pytest.raises(ValueError, match="does not reach 2"):
        explore().set(x=2)


def test_sliders_give_whole_numbers_and_a_log_scale_has_its_start_and_both_ends():
    assert repr(Slider("n", 0, 10, 5, step=1).read(3.0)) == "3"
    slider = Slider("loss", 0.03, 700, 6, log=True)
    widget = slider.widget()
    assert (slider.read(10**widget.min), slider.read(10**widget.max)) == (0.03, 700)
    steps = (np.log10(6) - widget.min) / widget.step
    assert steps == pytest.approx(round(steps))


def test_an_explorer_keeps_the_language_it_was_made_in(monkeypatch):
    monkeypatch.setattr(fonts, "chinese_font", lambda: "DejaVu Sans")
    explorer = explore()
    set_language("zh")
    assert explorer.set().details == ("en",)
    assert explore().set().details == ("zh",)


def test_saving_keeps_the_still_picture_and_spares_other_widgets():
    ours, theirs = {WIDGET_VIEW: {}, "image/png": "…"}, {WIDGET_VIEW: {}}
    before_saving(
        {"type": "notebook", "content": {"cells": [{}, {"outputs": [{"data": ours}, {"data": theirs}]}]}}
    )
    assert (ours, theirs) == ({"image/png": "…"}, {WIDGET_VIEW: {}})
