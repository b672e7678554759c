"""Memory, load, temperature and power on one time axis, with the log's errors and one cursor across them."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette

from jetfleet.boards.series import LOAD, MEMORY, POWER, TEMPERATURE, Series
from jetfleet.gui.chart import Chart, ChartKind
from jetfleet.gui.theme import Tone, colour, curve_colour, palette_colour

_KINDS = (
    ChartKind(MEMORY, "MB", 0, ("RAM", "Swap"), ""),
    ChartKind(LOAD, "%", 0, ("GPU", "CPU"), "This board's tegrastats reports no load."),
    ChartKind(TEMPERATURE, "°C", 1, (), "This board's tegrastats reports no temperature."),
    ChartKind(POWER, "W", 2, (), "No power readings: on some releases tegrastats shows them to root only."),
)
_SHORTEST_SPAN_S = 5
_REACH_PIXELS = 8
# Room above the RAM ceiling for its label and for the error marks.
_HEADROOM = 1.25
# With the cursor further than this from any sample, the legend has nothing true to say.
_NEAREST_SAMPLE_S = 3


class Charts(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    # The moment, and how many seconds either way still count as a hit.
    moment_clicked = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self.setBackground(palette_colour(QPalette.ColorRole.Base))
        self.setMinimumHeight(300)
        self.ci.setSpacing(3)
        self.ci.setContentsMargins(2, 6, 2, 2)
        self.by_title = {
            kind.title: Chart(self.ci, row, kind, kind is _KINDS[-1]) for row, kind in enumerate(_KINDS)
        }
        self._memory = self.by_title[MEMORY].plot
        for row, (chart, share) in enumerate(zip(self.by_title.values(), (9, 4, 4, 5), strict=True)):
            self.ci.layout.setRowPreferredHeight(row, 0)
            self.ci.layout.setRowStretchFactor(row, share)
            chart.plot.vb.sigRangeChangedManually.connect(self._on_zoomed)
            if row:
                chart.plot.setXLink(self._memory)
        self._add_memory_marks()
        self.scene().sigMouseClicked.connect(self._on_click)
        self.clear_build()

    def _add_memory_marks(self) -> None:
        muted = colour(Tone.NEUTRAL)
        self.ceiling = pg.InfiniteLine(angle=0, pen=pg.mkPen(muted, style=Qt.PenStyle.DashLine))
        self._ceiling_label = pg.InfLineLabel(
            self.ceiling, position=0.005, anchors=[(0, 1), (0, 1)], color=muted
        )
        self.peak = pg.ScatterPlotItem(size=8, pen=None, brush=curve_colour(0))
        self._peak_label = pg.TextItem(color=curve_colour(0))
        self.error_marks = pg.ScatterPlotItem(symbol="x", size=12, pen=None, brush=colour(Tone.BAD))
        for item in (self.ceiling, self.peak, self._peak_label, self.error_marks):
            self._memory.addItem(item, ignoreBounds=True)

    def clear_build(self) -> None:
        self._series = Series()
        self._error_seconds: Sequence[float] = []
        self._log_end_s = 0.0
        self._is_zoomed = False
        self.set_cursor(None)
        self.redraw(is_active=True)

    def set_series(self, series: Series) -> None:
        self._series = series

    def set_log(self, end_s: float, error_seconds: Sequence[float]) -> None:
        self._log_end_s, self._error_seconds = end_s, error_seconds

    def set_cursor(self, seconds: float | None) -> None:
        self.cursor_s = seconds
        for chart in self.by_title.values():
            chart.cursor.setVisible(seconds is not None)
            chart.cursor.setPos(seconds or 0)
        left, right = self._memory.viewRange()[0]
        if seconds is not None and self._is_zoomed and not left <= seconds <= right:
            self._memory.setXRange(seconds - (right - left) / 2, seconds + (right - left) / 2, padding=0)
        self._read_out()

    @property
    def end_s(self) -> float:
        return max([self._log_end_s, *self._series.seconds[-1:]])

    def redraw(self, is_active: bool) -> None:
        series = self._series
        nothing = "Waiting for readings…" if is_active else "No readings were taken."
        span_s = max(self.end_s, _SHORTEST_SPAN_S) * 1.02
        for title, chart in self.by_title.items():
            chart.show_curves(
                series.seconds,
                series.curves.get(title, {}),
                chart.kind.when_empty if series.seconds else nothing,
            )
            chart.plot.setLimits(xMin=0, xMax=span_s, minXRange=2)
            lowest, highest = chart.extent()
            bottom, top = {
                MEMORY: (0, max(series.ram_total_mb or 1, highest) * _HEADROOM),
                LOAD: (0, 115),
                TEMPERATURE: (lowest - 6, highest + 6),
                POWER: (0, max(highest, 1) * 1.2),
            }[title]
            chart.plot.setYRange(bottom, top, padding=0)
        if not self._is_zoomed:
            self._memory.setXRange(0, span_s, padding=0)
        self._mark_memory(span_s)
        self._read_out()

    def _mark_memory(self, span_s: float) -> None:
        series = self._series
        moments = np.unique(np.round(self._error_seconds, 1))
        self.error_marks.setData(moments, np.full(len(moments), self._memory.viewRange()[1][1] * 0.91))
        for item in (self.ceiling, self.peak, self._peak_label):
            item.setVisible(bool(series.seconds))
        if series.seconds:
            ram = series.curves[MEMORY]["RAM"]
            at = int(np.argmax(ram))
            self.ceiling.setPos(series.ram_total_mb)
            self._ceiling_label.setFormat(f"RAM ceiling {series.ram_total_mb} MB")
            self.peak.setData([series.seconds[at]], [ram[at]])
            self._peak_label.setText(f"peak {ram[at]:.0f} MB")
            # Under the curve where the ceiling is close, and inwards from the nearer edge.
            is_high = ram[at] > 0.7 * (series.ram_total_mb or 0)
            self._peak_label.setAnchor((float(series.seconds[at] > span_s / 2), -0.1 if is_high else 1))
            self._peak_label.setPos(series.seconds[at], ram[at])

    def _read_out(self) -> None:
        seconds, moment = self._series.seconds, self.cursor_s
        sample = len(seconds) - 1 if seconds else None
        if seconds and moment is not None:
            after = min(bisect_left(seconds, moment), len(seconds) - 1)
            nearest = min((max(after - 1, 0), after), key=lambda index: abs(seconds[index] - moment))
            sample = nearest if abs(seconds[nearest] - moment) <= _NEAREST_SAMPLE_S else None
        for chart in self.by_title.values():
            chart.read_out(sample)

    def _on_zoomed(self) -> None:
        left, right = self._memory.viewRange()[0]
        self._is_zoomed = left > 0 or right < self.end_s

    def _on_click(self, click: Any) -> None:
        view = self._memory.vb
        if not view.sceneBoundingRect().left() <= click.scenePos().x() <= view.sceneBoundingRect().right():
            return
        if click.double():
            self._is_zoomed = False
            self.set_cursor(None)
            self._memory.setXRange(0, view.state["limits"]["xLimits"][1], padding=0)
        else:
            self.moment_clicked.emit(
                view.mapSceneToView(click.scenePos()).x(), _REACH_PIXELS * view.viewPixelSize()[0]
            )
