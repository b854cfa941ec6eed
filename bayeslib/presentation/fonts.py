"""Finding a font with Chinese characters among those that the system has."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import cbook, font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text

CHINESE_FONTS = (
    # Windows
    "Microsoft YaHei",
    "DengXian",
    "SimHei",
    "SimSun",
    # macOS
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti SC",
    "Heiti TC",
    "Arial Unicode MS",
    # Linux. Before 3.11, matplotlib knows Noto's collection only by its first face, the Japanese one.
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Noto Sans CJK JP",
)
# Never translated: it is drawn only where Chinese cannot be.
ADVICE = (
    "For Chinese labels, install the font Noto Sans CJK SC (Debian: fonts-noto-cjk) and restart the kernel."
)


def _first_known() -> str | None:
    fonts = font_manager.fontManager.ttflist
    present = {font.name for font in fonts if font.name in CHINESE_FONTS and Path(font.fname).exists()}
    return next((name for name in CHINESE_FONTS if name in present), None)


@cache
def chinese_font() -> str | None:
    """The family name of an installed Chinese font, if there is one."""
    if not _first_known():
        # matplotlib lists the system's fonts once, and never notices those installed later.
        listed = {font.fname for font in font_manager.fontManager.ttflist}
        for path in sorted(set(font_manager.findSystemFonts()) - listed):
            with suppress(OSError, RuntimeError, ValueError):  # Bitmap and damaged fonts cannot be read.
                font_manager.fontManager.addfont(path)
    return _first_known()


def has_chinese(text: str) -> bool:
    return any("\u3000" <= character <= "\u9fff" for character in text)


def families(chinese_first: bool) -> list[str]:
    """The fonts to try for each character, in order."""
    font = chinese_font()
    if font is None:
        return ["DejaVu Sans"]
    return [font, "DejaVu Sans"] if chinese_first else ["DejaVu Sans", font]


def fit_axes(ax: Axes) -> None:
    """Give Chinese labels a font on a reader's axes, which were made with matplotlib's own."""
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label, *ax.get_xticklabels()):
        if has_chinese(text.get_text()):
            text.set_fontfamily(families(chinese_first=False))


def fit(text: Text) -> None:
    """Choose the font of a label that holds a formula, since all its words must come from a single font."""
    words = text.get_text()
    if cbook.is_math_text(words):
        text.set_fontfamily(families(chinese_first=has_chinese(words)))
        if has_chinese(words):  # Chinese fonts have no subscripts.
            text.set_text(
                re.sub("[₀-₉ᵢⱼₖ]+", lambda sub: f"$_{{{unicodedata.normalize('NFKC', sub[0])}}}$", words)
            )
