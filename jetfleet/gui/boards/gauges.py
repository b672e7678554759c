"""Charts of one board's last two minutes, side by side. They fill the room that a small lab leaves."""

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from jetfleet.gui.core.recent_readings import GAUGES, Gauge, RecentReadings
from jetfleet.gui.core.words import memory_text
from jetfleet.gui.theme.colours import Hue, Tone, colour
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import CENTRE, RIGHT, draw_card, draw_text, line_height
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING

_REFRESH_EVERY_MS = 1000
# While there are few readings, a chart spreads them over at least this time.
_MIN_SPAN_S, _ALMOST_FULL_SPAN_S = 20, 110
_LINES_TO_STACK = 20
_CHARTS = (("Memory", Hue.BLUE), ("GPU", Hue.PURPLE), ("Temperature", Hue.ORANGE))


class Gauges(QWidget):
    def __init__(self, live: RecentReadings) -> None:
        super().__init__()
        self._live, self._board_id = live, ""
        self.setAccessibleName("Readings of the last two minutes")
        self._timer = QTimer(self, interval=_REFRESH_EVERY_MS)
        self._timer.timeout.connect(self._refresh)

    def show_board(self, board_id: str) -> None:
        if board_id != self._board_id:
            self._board_id = board_id
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _refresh(self) -> None:
        self.setAccessibleDescription(
            ", ".join(f"{each.name} {self._live.text(self._board_id, each)}" for each in GAUGES)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for area, gauge, (title, hue) in zip(self._areas(), GAUGES, _CHARTS, strict=False):
                draw_card(painter, area)
                self._paint_chart(painter, area.adjusted(PADDING, GAP, -PADDING, -GAP), gauge, title, hue)

    def _areas(self) -> list[QRectF]:
        """Returns the three cards. In a tall room, the memory gets a large one beside the other two."""
        third, height = round((self.width() + GAP) / 3), self.height()
        last = QRectF(2 * third, 0, self.width() - 2 * third, height)
        if height < _LINES_TO_STACK * line_height():
            return [QRectF(0, 0, third - GAP, height), QRectF(third, 0, third - GAP, height), last]
        half = (height + GAP) // 2
        return [
            QRectF(0, 0, 2 * third - GAP, height),
            last.adjusted(0, 0, 0, -half),
            last.adjusted(0, half, 0, 0),
        ]

    def _paint_chart(self, painter: QPainter, area: QRectF, gauge: Gauge, title: str, hue: Hue) -> None:
        heading = QRectF(area.left(), area.top(), area.width(), line_height())
        chart = area.adjusted(0, heading.height() + NEAR, 0, 0)
        sample, runs = self._live.sample(self._board_id), self._live.history(self._board_id, gauge)
        used = draw_text(painter, heading, title, TextStyle.STRONG)
        if not (sample and runs):
            draw_text(painter, chart, "No readings", ink=Tone.NEUTRAL, side=CENTRE)
            return
        value = memory_text(sample) if gauge is GAUGES[0] else self._live.text(self._board_id, gauge)
        taken = draw_text(painter, heading, value, TextStyle.STRONG, side=RIGHT)
        painter.setPen(QPen(colour(Tone.NEUTRAL, 170), 1, Qt.PenStyle.DotLine))
        painter.drawLine(chart.topLeft() + QPointF(0, 0.5), chart.topRight() + QPointF(0, 0.5))
        newest_s, bottom = runs[-1][-1][0], chart.bottom()
        span_s = max(_MIN_SPAN_S, runs[0][0][0] - newest_s)
        per_second = chart.width() / span_s
        span = f"last {span_s:.0f} s" if span_s < _ALMOST_FULL_SPAN_S else "last 2 minutes"
        draw_text(
            painter, heading.adjusted(used + NEAR, 0, -taken - NEAR, 0), span, TextStyle.SMALL, Tone.NEUTRAL
        )
        for run in runs:
            points = [
                QPointF(chart.right() - (age - newest_s) * per_second, bottom - share * chart.height())
                for age, share in run
            ]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour(hue, 42))
            painter.drawPolygon([*points, QPointF(points[-1].x(), bottom), QPointF(points[0].x(), bottom)])
            painter.setPen(QPen(colour(hue), 1.6))
            painter.drawPolyline(points)
