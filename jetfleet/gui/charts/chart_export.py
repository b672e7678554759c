"""The menu that exports the visible part of the charts as CSV or PNG."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from jetfleet.boards.telemetry.series import Series
from jetfleet.exchange.reports.readings_csv import write_readings
from jetfleet.gui.charts.chart_stack import Charts
from jetfleet.gui.charts.picture_export import blank_picture, offer_picture
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import RIGHT, draw_text, line_height
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING
from jetfleet.gui.widgets.prompts import choose_where_to_save
from jetfleet.text import counted, listed


class ChartExport(QMenu):
    def __init__(
        self, bridge: Bridge, parent: QWidget, current_charts: Callable[[], Charts], has_dates: bool
    ) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._current_charts = current_charts
        self._has_dates = has_dates
        self.addAction("Visible readings as CSV…", self._choose_table)
        self.addAction("Charts as PNG…", self._choose_picture)

    def picture(self) -> QImage:
        """Returns the charts as they are shown, under a title that names their boards and their period."""
        charts = self._current_charts()
        view = charts.viewport().rect()
        heading = QRectF(PADDING, PADDING, view.width(), line_height(TextStyle.HEADING))
        area = QRectF(view).translated(PADDING, heading.bottom() + NEAR)
        picture = blank_picture(area.right() + PADDING, area.bottom() + PADDING)
        names = listed([*filter(None, charts.sources)])
        with QPainter(picture) as painter:
            charts.render(painter, area, view)
            used = draw_text(painter, heading, self._period(charts), ink=Tone.NEUTRAL, side=RIGHT)
            title = f"Readings of {names}" if names else "Readings"
            draw_text(painter, heading.adjusted(0, 0, -used - GAP, 0), title, TextStyle.HEADING)
        return picture

    def _period(self, charts: Charts) -> str:
        if not self._has_dates:
            return ""
        first, last = map(datetime.fromtimestamp, charts.top.viewRange()[0])
        return f"{first:%d %b %Y %H:%M} to {last:{'%H:%M' if first.date() == last.date() else '%d %b %H:%M'}}"

    # Both actions copy the visible data first, because it may change while the user chooses a file.
    def _choose_table(self) -> None:
        charts = self._current_charts()
        choose_where_to_save(charts, "Export", "readings.csv", partial(self._save_table, charts.in_view()))

    def _choose_picture(self) -> None:
        offer_picture(self._bridge, self._current_charts(), self.picture(), "readings.png")

    def _save_table(self, sources: dict[str, Series], path: Path) -> None:
        work, status = partial(write_readings, sources, path, self._has_dates), self._bridge.status
        self._bridge.run(work, lambda count: status.emit(f"Wrote {counted(count, 'sample')} to {path.name}"))
