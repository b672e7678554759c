"""Draws the window's common shapes, for delegates and widgets that paint themselves."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from jetfleet.gui.theme.colours import TINT, Colour, Surface, Tone, colour
from jetfleet.gui.theme.fonts import TextStyle, font, metrics
from jetfleet.gui.theme.spacing import CARD_RADIUS, NEAR, TIGHT

LEFT, RIGHT, CENTRE = (
    Qt.AlignmentFlag.AlignVCenter | side
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter)
)


@lru_cache(maxsize=4096)
def text_width(text: str, style: TextStyle = TextStyle.BODY) -> int:
    return metrics(style).horizontalAdvance(text)


@cache
def line_height(style: TextStyle = TextStyle.BODY) -> int:
    return metrics(style).height()


def draw_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    style: TextStyle = TextStyle.BODY,
    ink: Colour = Surface.TEXT,
    side: Qt.AlignmentFlag = LEFT,
) -> int:
    """Draws one line of plain text, shortened to fit the area, and returns its width."""
    shown, width = _fitted(text, style, int(area.width()))
    painter.setFont(font(style))
    painter.setPen(colour(ink))
    painter.drawText(area, side | Qt.TextFlag.TextSingleLine, shown)
    return width


def draw_card(painter: QPainter, area: QRectF, edge: Colour = Surface.BORDER, edge_width: float = 1) -> None:
    painter.setPen(QPen(colour(edge), edge_width))
    painter.setBrush(colour(Surface.CARD))
    inset = edge_width / 2
    painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), CARD_RADIUS, CARD_RADIUS)


def fill_rounded(painter: QPainter, area: QRectF, fill: Colour, radius: float, alpha: int = 255) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(fill, alpha))
    painter.drawRoundedRect(area, radius, radius)


def chip_width(text: str) -> int:
    return text_width(text, TextStyle.SMALL_STRONG) + 2 * NEAR


def draw_chip(painter: QPainter, x: float, middle: float, text: str, ink: Colour) -> int:
    """Draws a small rounded tag with its left edge at `x`, and returns its width."""
    width, height = chip_width(text), line_height(TextStyle.SMALL_STRONG) + TIGHT
    area = QRectF(x, middle - height / 2, width, height)
    fill_rounded(painter, area, ink, height / 2, TINT)
    draw_text(painter, area, text, TextStyle.SMALL_STRONG, ink, CENTRE)
    return width


def draw_dot(painter: QPainter, centre: QPointF, ink: Colour, radius: float = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink))
    painter.drawEllipse(centre, radius, radius)


def draw_progress(painter: QPainter, area: QRectF, fraction: float | None, ink: Colour = Tone.BUSY) -> None:
    """Draws a progress bar. If the progress is unknown, the bar is dashed."""
    radius = area.height() / 2
    fill_rounded(painter, area, Surface.TRACK, radius)
    if fraction is None:
        pen = QPen(colour(ink, 4 * TINT), area.height(), c=Qt.PenCapStyle.RoundCap)
        pen.setDashPattern([1.5, 2.5])
        painter.setPen(pen)
        middle = area.center().y()
        painter.drawLine(QPointF(area.left() + radius, middle), QPointF(area.right() - radius, middle))
    else:
        width = max(area.height(), area.width() * min(1, fraction))
        fill_rounded(painter, QRectF(area.left(), area.top(), width, area.height()), ink, radius)


@lru_cache(maxsize=4096)
def _fitted(text: str, style: TextStyle, room: int) -> tuple[str, int]:
    # A width is rounded to whole pixels, so a text that just fits would otherwise be shortened.
    shown = metrics(style).elidedText(text, Qt.TextElideMode.ElideRight, room + 1)
    return shown, text_width(shown, style)
