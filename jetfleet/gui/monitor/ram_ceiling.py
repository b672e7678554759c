"""Draws a board's total RAM as a dotted line across its memory chart."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from jetfleet.gui.charts.chart_stack import Charts
from jetfleet.gui.charts.peak_curve import ViewFiller
from jetfleet.gui.theme.colours import Tone, colour
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import draw_text, line_height
from jetfleet.gui.theme.spacing import NEAR


class RamCeiling(ViewFiller):
    def __init__(self, charts: Charts) -> None:
        super().__init__()
        self._charts = charts
        charts.top.addItem(self, ignoreBounds=True)

    @property
    def total_mb(self) -> int:
        return max((series.ram_total_mb for series in self._charts.sources.values()), default=0)

    def paint(self, painter: QPainter, *_: object) -> None:
        if not (total_mb := self.total_mb):
            return
        area, height = self.boundingRect(), line_height(TextStyle.SMALL)
        line = painter.transform().map(QLineF(area.left(), total_mb, area.right(), total_mb))
        has_room_above = line.y1() - painter.transform().mapRect(area).top() > height + NEAR
        # The rest is drawn in pixels, because the chart's own scale would distort the text and the dots.
        painter.resetTransform()
        painter.setPen(QPen(colour(Tone.NEUTRAL), 1, Qt.PenStyle.DotLine))
        painter.drawLine(line)
        label = QRectF(line.x1() + NEAR, line.y1() - height * has_room_above, line.dx(), height)
        draw_text(painter, label, f"Total RAM: {total_mb} MB", TextStyle.SMALL, Tone.NEUTRAL)
