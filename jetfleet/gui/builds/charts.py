"""The charts of one build, with marks for the total RAM, the peak RAM use and the errors in the log."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from jetfleet.boards.telemetry.channels import RAM
from jetfleet.boards.telemetry.series import Series
from jetfleet.gui.charts.chart_stack import BRIEF, Charts
from jetfleet.gui.theme.colours import Tone, colour, curve_colour
from jetfleet.gui.theme.fonts import TextStyle, font

_MIN_SPAN_S = 5


class BuildCharts(Charts):
    def __init__(self) -> None:
        self.total_ram_line = pg.InfiniteLine(angle=0)
        self._total_ram_label = pg.InfLineLabel(self.total_ram_line, position=0.005, anchors=[(0, 1), (0, 1)])
        # The font is small, because a low chart has few pixels above this line.
        self._total_ram_label.setFont(font(TextStyle.SMALL))
        self._total_ram_label.textItem.document().setDocumentMargin(0)
        self.peak = pg.ScatterPlotItem(size=8, pen=None)
        self._peak_label = pg.TextItem()
        self.error_marks = pg.ScatterPlotItem(symbol="x", size=12, pen=None)
        super().__init__(BRIEF)
        for item in (self.total_ram_line, self.peak, self._peak_label, self.error_marks):
            self.top.addItem(item, ignoreBounds=True)
        self.clear_build()

    def restyle(self) -> None:
        self.total_ram_line.setPen(pg.mkPen(colour(Tone.NEUTRAL), style=Qt.PenStyle.DashLine))
        self._total_ram_label.setColor(colour(Tone.NEUTRAL))
        self.peak.setBrush(curve_colour(0))
        self._peak_label.setColor(curve_colour(0))
        self.error_marks.setBrush(colour(Tone.BAD))
        super().restyle()

    def clear_build(self) -> None:
        self.series = Series()
        self._error_seconds: Sequence[float] = []
        self._log_end_s = 0.0
        self.is_zoomed = False
        self.set_cursor(None)
        self.redraw(is_active=True)

    def set_log(self, end_s: float, error_seconds: Sequence[float]) -> None:
        self._log_end_s, self._error_seconds = end_s, error_seconds

    @property
    def end_s(self) -> float:
        return float(max([self._log_end_s, *self.series.seconds[-1:]]))

    def redraw(self, is_active: bool) -> None:
        series, span_s = self.series, max(self.end_s, _MIN_SPAN_S) * 1.02
        self.show_sources(
            {"": series}, (0, span_s), "Waiting for readings…" if is_active else "No readings were recorded."
        )
        moments = np.unique(np.round(self._error_seconds, 1))
        self.error_marks.setData(moments, np.full(len(moments), self.top.viewRange()[1][1] * 0.91))
        for item in (self.total_ram_line, self.peak, self._peak_label):
            item.setVisible(bool(series))
        if series:
            ram = series.values[RAM]
            at = int(np.argmax(ram))
            self.total_ram_line.setPos(series.ram_total_mb)
            self._total_ram_label.setFormat(f"total RAM {series.ram_total_mb} MB")
            self.peak.setData([series.seconds[at]], [ram[at]])
            self._peak_label.setText(f"peak {ram[at]:.0f} MB")
            # The label goes below a peak that is near the total RAM, and away from the nearer side.
            is_high = ram[at] > 0.7 * series.ram_total_mb
            self._peak_label.setAnchor((float(series.seconds[at] > span_s / 2), -0.1 if is_high else 1))
            self._peak_label.setPos(series.seconds[at], float(ram[at]))
