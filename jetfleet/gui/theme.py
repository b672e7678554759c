"""Colours and icons by meaning, for a light or a dark palette."""

from enum import Enum
from functools import cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication, QWidget


class Tone(Enum):
    """On light, and on dark."""

    GOOD = ("#1a7f37", "#3fb950")
    BAD = ("#cf222e", "#ff7b72")
    WARNING = ("#9a6700", "#d29922")
    BUSY = ("#0969da", "#58a6ff")
    NEUTRAL = ("#656d76", "#9198a1")


# No red: that is for faults.
_CURVES = (
    *(("#0969da", "#58a6ff"), ("#bc4c00", "#f0883e"), ("#1a7f37", "#3fb950")),
    *(("#8250df", "#bc8cff"), ("#1b7c83", "#39c5cf"), ("#656d76", "#9198a1")),
)
_TONE_BY_STATE = {
    **dict.fromkeys(("online", "ready"), Tone.GOOD),
    **dict.fromkeys(("queued", "running", "building"), Tone.BUSY),
    **dict.fromkeys(("offline", "unknown", "cancelled"), Tone.NEUTRAL),
    **dict.fromkeys(("interrupted", "stale", "conflict", "key-changed"), Tone.WARNING),
}
# Strokes on a 32 by 32 disc, so that a state does not rest on colour alone.
_STROKES: dict[Tone, list[list[tuple[float, float]]]] = {
    Tone.GOOD: [[(10, 17), (14, 21), (22, 12)]],
    Tone.BAD: [[(11, 11), (21, 21)], [(21, 11), (11, 21)]],
    Tone.WARNING: [[(16, 9), (16, 17)], [(16, 23), (16, 23.1)]],
    Tone.BUSY: [[(16, 9), (16, 17), (21, 20)]],
    Tone.NEUTRAL: [[(10, 16), (22, 16)]],
}


def _is_dark() -> bool:
    return palette_colour(QPalette.ColorRole.Base).lightness() < 128


def palette_colour(role: QPalette.ColorRole) -> QColor:
    return QApplication.palette().color(role)


def colour(tone: Tone, alpha: int = 255) -> QColor:
    chosen = QColor(tone.value[_is_dark()])
    chosen.setAlpha(alpha)
    return chosen


def curve_colour(index: int) -> QColor:
    return QColor(_CURVES[index % len(_CURVES)][_is_dark()])


def state_tone(state: str) -> Tone:
    return _TONE_BY_STATE.get(state, Tone.BAD)


def icon(tone: Tone) -> QIcon:
    return _icon(tone, colour(tone).name())


@cache
def _icon(tone: Tone, fill: str) -> QIcon:
    image = QPixmap(32, 32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The rim sets it off from a selected row.
        painter.setPen(QPen(palette_colour(QPalette.ColorRole.Base), 2))
        painter.setBrush(QColor(fill))
        painter.drawEllipse(2, 2, 28, 28)
        painter.setPen(QPen(palette_colour(QPalette.ColorRole.Base), 3.5, c=Qt.PenCapStyle.RoundCap))
        for stroke in _STROKES[tone]:
            painter.drawPolyline([QPointF(*point) for point in stroke])
    made = QIcon(image)
    made.addPixmap(image, QIcon.Mode.Selected)
    return made


def tint(widget: QWidget, tone: Tone) -> None:
    """Makes a frame or a label a banner."""
    padding = "" if widget.layout() else "padding: 7px;"
    sheet = (
        f"#{widget.objectName()} {{ background: {colour(tone, 30).name(QColor.NameFormat.HexArgb)}; {padding}"
        f"border: 1px solid {colour(tone, 110).name(QColor.NameFormat.HexArgb)}; border-radius: 4px; }}"
    )
    if widget.styleSheet() != sheet:
        widget.setStyleSheet(sheet)


def fixed_font(scale: float = 1) -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(font.pointSizeF() * scale)
    return font
