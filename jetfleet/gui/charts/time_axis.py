"""The time axis under the charts.

It replaces pyqtgraph's axis, whose layout takes longer than drawing a dozen curves.
"""

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from jetfleet.gui.charts.ticks import ticks
from jetfleet.gui.theme.colours import Tone, colour

_TICK_PIXELS = 4
_WIDEST_LABEL = "000:00:00 "


class TimeAxis(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, view: pg.ViewBox, has_dates: bool) -> None:
        super().__init__()
        self._view, self._has_dates = view, has_dates
        metrics = QFontMetricsF(self.font())
        self._label_width = metrics.horizontalAdvance(_WIDEST_LABEL)
        self.setFixedHeight(metrics.height() + _TICK_PIXELS + 1)
        view.sigXRangeChanged.connect(self._redraw)

    def boundingRect(self) -> QRectF:
        return self.rect().adjusted(-self._label_width / 2, 0, self._label_width / 2, 0)  # type: ignore[no-any-return]

    def paint(self, painter: QPainter, *_: object) -> None:
        (left, right), width, label_width = self._view.viewRange()[0], self.width(), self._label_width
        painter.setPen(colour(Tone.NEUTRAL))
        painter.drawLine(QLineF(0, 0, width, 0))
        for moment, label in ticks(left, right, width / label_width, self._has_dates):
            x = (moment - left) / (right - left) * width
            painter.drawLine(QLineF(x, 0, x, _TICK_PIXELS))
            area = QRectF(x - label_width / 2, _TICK_PIXELS, label_width, self.height() - _TICK_PIXELS)
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, label)

    def _redraw(self) -> None:
        self.update()
