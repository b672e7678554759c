"""Draws a curve with a tinted area below it, and the other parts that all memory charts share."""

from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF

from jetfleet.gui.theme.colours import TINT, Colour, Hue, Surface, Tone, colour
from jetfleet.gui.theme.icons import TONE_ICONS, draw_icon
from jetfleet.gui.theme.painting import draw_dot
from jetfleet.gui.theme.spacing import ICON

RAM_INK, SWAP_INK = Hue.BLUE, Hue.PURPLE
# Qt draws a wide line a hundred times more slowly than a thin one, so a curve is several thin lines.
_STROKES = ((0, 0), (0.5, 0.5))


@dataclass(frozen=True)
class Plot:
    """Maps seconds and values to the pixels of an area."""

    area: QRectF
    left_s: float
    right_s: float
    top: float
    bottom: float = 0

    def x(self, seconds: float) -> float:
        return self.area.left() + (seconds - self.left_s) / (self.right_s - self.left_s) * self.area.width()

    def y(self, value: float) -> float:
        share = (value - self.bottom) / (self.top - self.bottom)
        return self.area.bottom() - min(1, max(0, share)) * self.area.height()

    def seconds_at(self, x: float) -> float:
        return self.left_s + (x - self.area.left()) / self.area.width() * (self.right_s - self.left_s)


def draw_area(painter: QPainter, plot: Plot, points: Iterable[tuple[float, float]], ink: Colour) -> None:
    """Draws points, each a time and a value. A value beyond the plot's top is drawn at the top."""
    base, top = plot.area.bottom(), plot.top
    per_second = plot.area.width() / (plot.right_s - plot.left_s)
    per_unit = plot.area.height() / (top - plot.bottom)
    x_zero, y_zero = plot.x(0), base + plot.bottom * per_unit
    line = [QPointF(x_zero + at * per_second, y_zero - min(value, top) * per_unit) for at, value in points]
    if not line:
        return
    painter.save()
    painter.setClipRect(plot.area.adjusted(0, -2, 0, 2), Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour(ink, TINT * 3 // 2))
    curve = QPolygonF(line)
    shape = QPolygonF(curve)
    shape.append([QPointF(line[-1].x(), base), QPointF(line[0].x(), base)])
    painter.drawPolygon(shape)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour(ink), 0))
    scale = painter.device().devicePixelRatioF()
    for shift in range(round(scale)):
        for right, down in _STROKES:
            painter.drawPolyline(curve.translated(right + shift / scale / 2, down + shift / scale))
    painter.restore()


def draw_rule(
    painter: QPainter, line: QLineF, ink: Colour, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> None:
    """Draws a sharp horizontal or vertical line of one pixel."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(colour(ink), 1, style))
    painter.drawLine(line)
    painter.restore()


def draw_ceiling(painter: QPainter, plot: Plot, ram_mb: float) -> None:
    y = plot.y(ram_mb)
    draw_rule(painter, QLineF(plot.area.left(), y, plot.area.right(), y), Tone.NEUTRAL, Qt.PenStyle.DashLine)


def draw_failure_mark(painter: QPainter, centre: QPointF, size: int = ICON) -> None:
    # The icon's cross is a hole, which would show the lines behind it.
    draw_dot(painter, centre, Surface.CARD, size / 2 - 1)
    draw_icon(painter, centre.x() - size / 2, centre.y(), TONE_ICONS[Tone.BAD], Tone.BAD, size)


def draw_shortage(painter: QPainter, plot: Plot, now_s: float, seconds_left: float) -> None:
    """Shades the time that is left until memory runs out, and marks its end."""
    area = plot.area
    left, right = (min(area.right(), max(area.left(), plot.x(at))) for at in (now_s, now_s + seconds_left))
    painter.fillRect(QRectF(left, area.top(), right - left, area.height()), colour(Tone.BAD, TINT))
    draw_rule(painter, QLineF(right, area.top(), right, area.bottom()), Tone.BAD, Qt.PenStyle.DashLine)
