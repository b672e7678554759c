"""The window's colours, named by their meaning. Each has a value for the light and for the dark theme."""

from enum import Enum
from functools import cache

from PySide6.QtGui import QColor, QGuiApplication


class Tone(Enum):
    """The colour of a state. Green is only for what is wholly well, and red only for a fault."""

    GOOD = ("#17742f", "#3fb950")
    BAD = ("#c4202c", "#ff7b72")
    WARNING = ("#8f5f00", "#e0a828")
    BUSY = ("#1560d4", "#58a6ff")
    NEUTRAL = ("#5b6472", "#9ba4b0")


class Surface(Enum):
    """The colours of the window itself."""

    PAGE = ("#f6f7f9", "#0f1318")
    SIDEBAR = ("#eceef2", "#141920")
    CARD = ("#ffffff", "#191f27")
    # Buttons, menus and toasts, which lie above the cards.
    RAISED = ("#ffffff", "#222933")
    BORDER = ("#dde1e7", "#2c343f")
    # The edge of a field, a button or a menu.
    EDGE = ("#c3c9d3", "#46505e")
    # The empty part of a progress bar, and a row under the pointer.
    TRACK = ("#e6e9ee", "#2a323d")
    SELECTED = ("#dfeafc", "#1d3251")
    TEXT = ("#1b1f26", "#e6edf3")
    DISABLED = ("#99a1ad", "#69727e")
    ACCENT = ("#1f6feb", "#2a6fdb")
    ACCENT_PRESSED = ("#195fcc", "#2460bf")
    ON_ACCENT = ("#ffffff", "#ffffff")


class Hue(Enum):
    """The colours of curves and bars. None is red, because red means a fault."""

    BLUE = ("#1f6feb", "#58a6ff")
    ORANGE = ("#bc4c00", "#f0883e")
    GREEN = ("#1a7f37", "#3fb950")
    PURPLE = ("#8250df", "#bc8cff")
    TEAL = ("#1b7c83", "#39c5cf")
    GREY = ("#8a93a0", "#7d8794")


Colour = Tone | Surface | Hue

# The opacity of a tone that is the background of a chip, a cell or a callout.
TINT = 28
_HUES = tuple(Hue)
_TONE_BY_STATE = {
    **dict.fromkeys(("online", "ready"), Tone.GOOD),
    **dict.fromkeys(("running", "building"), Tone.BUSY),
    **dict.fromkeys(("queued", "offline", "unknown", "cancelled"), Tone.NEUTRAL),
    **dict.fromkeys(("interrupted", "stale", "conflict", "key-changed"), Tone.WARNING),
}


@cache
def is_dark() -> bool:
    """Each call into Qt may have to wait for a worker thread, so `apply_theme` clears this cache instead."""
    return QGuiApplication.palette().base().color().lightness() < 128


def colour(name: Colour, alpha: int = 255) -> QColor:
    """Returns the colour's value in the current theme. Ask at each paint, because the theme can change.

    The value is shared, so copy it before you change it.
    """
    return _shared_colour(name.value[is_dark()], alpha)


@cache
def _shared_colour(value: str, alpha: int) -> QColor:
    chosen = QColor(value)
    chosen.setAlpha(alpha)
    return chosen


def curve_colour(index: int) -> QColor:
    # When all hues are in use, further curves get lighter and darker shades of them.
    lightness = (100, 65, 120) if is_dark() else (100, 160, 70)
    return colour(_HUES[index % len(_HUES)]).lighter(lightness[index // len(_HUES) % 3])


def state_tone(state: str, has_caveat: object = False) -> Tone:
    """Returns the tone of a board's, engine's or build's state. "ready" with a caveat is a warning."""
    return Tone.WARNING if state == "ready" and has_caveat else _TONE_BY_STATE.get(state, Tone.BAD)
