"""The window's icons, from the Phosphor font that QtAwesome ships. They are named as Phosphor names them."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QPainter, QPixmap

from jetfleet.gui.theme.colours import Colour, Tone, colour
from jetfleet.gui.theme.spacing import ICON

# Each tone has its own shape, so that colour is not the only sign of a state.
TONE_ICONS = {
    Tone.GOOD: "check-circle-fill",
    Tone.BAD: "x-circle-fill",
    Tone.WARNING: "warning-fill",
    Tone.BUSY: "spinner-bold",
    Tone.NEUTRAL: "minus-circle",
}
WAITING_ICON = "clock"
_SCALES = (1, 2, 3)


def state_icon_name(state: str, tone: Tone) -> str:
    """Returns the name of the icon for a board's, engine's or build's state."""
    return WAITING_ICON if state == "queued" else TONE_ICONS[tone]


def icon(tone: Tone) -> QIcon:
    """Returns the icon that stands for a tone."""
    return named_icon(TONE_ICONS[tone], tone)


def named_icon(name: str, ink: Colour = Tone.NEUTRAL) -> QIcon:
    """Returns an icon in the current theme's colour."""
    return _icon(name, colour(ink).name())


def draw_icon(painter: QPainter, x: float, middle: float, name: str, ink: Colour, size: int = ICON) -> None:
    """Draws an icon with its left edge at `x`, centred on the height `middle`."""
    image = _pixmap(name, colour(ink).name(), size, painter.device().devicePixelRatioF())
    painter.drawPixmap(QPointF(round(x), round(middle - size / 2)), image)


@cache
def _icon(name: str, ink: str) -> QIcon:
    result = QIcon()
    for scale in _SCALES:
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
            result.addPixmap(_pixmap(name, ink, ICON, scale), mode)
    return result


@cache
def _pixmap(name: str, ink: str, size: int, scale: float) -> QPixmap:
    family, code_points = _phosphor()
    image = QPixmap(round(size * scale), round(size * scale))
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.transparent)
    glyphs = QFont(family)
    glyphs.setPixelSize(size)
    glyphs.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    glyphs.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    with QPainter(image) as painter:
        painter.setFont(glyphs)
        painter.setPen(ink)
        painter.drawText(0, 0, size, size, Qt.AlignmentFlag.AlignCenter, chr(int(code_points[name], 16)))
    return image


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """Loads the font, and returns its family and the code point of each icon."""
    # Importing QtAwesome would load all of its twelve fonts, and slow the window's start by a fifth.
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    [font_file], [code_points] = folder.glob("phosphor-*.ttf"), folder.glob("phosphor-charmap*.json")
    [family] = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font_file)))
    return family, json.loads(code_points.read_bytes())
