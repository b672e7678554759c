"""Shows the recorded readings of one board in detail, or of several boards as an overlay."""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QHideEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QStackedWidget, QWidget

from jetfleet.boards.board import Board
from jetfleet.boards.telemetry.channels import Row, rows_of
from jetfleet.boards.telemetry.series import Series
from jetfleet.fleet.events import Reading
from jetfleet.fleet.monitoring.telemetry import Monitor
from jetfleet.gui.charts.chart_export import ChartExport
from jetfleet.gui.charts.chart_stack import DETAILED, Charts
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.monitor.build_regions import BuildRegions
from jetfleet.gui.monitor.overlay_charts import OverlayCharts
from jetfleet.gui.monitor.ram_ceiling import RamCeiling
from jetfleet.gui.monitor.sudo_readings_dialog import RootReadingsDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import NEAR, PADDING, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.callout import Offer, menu_of
from jetfleet.gui.widgets.controls import Line, button, column, row
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.boards_and_builds import state_text
from jetfleet.text import listed

SPANS_S = {
    "1 minute": 60,
    "2 minutes": 120,
    "10 minutes": 600,
    "1 hour": 3600,
    "24 hours": 86_400,
    "7 days": 604_800,
    "30 days": 2_592_000,
}
_USUAL_SPAN = "10 minutes"
# The charts are redrawn this many times per time span, which is about once for each pixel that they move.
_REDRAWS_PER_SPAN = 600
# A large overlay is redrawn less often, so that the window stays responsive.
_BOARDS_REDRAWN_PER_S = 20
# A day of one board's readings takes about 10 MB, so a larger overlay keeps only each minute's extremes.
_MOST_BOARDS_IN_FULL = 8
_MOST_BUILDS_IN_MENU = 30
_HINT = (
    "Scroll to zoom, drag to pan, double-click to zoom out. The top strip marks builds; click one to open it."
)
_NO_READINGS = "No readings in this period. They are recorded while jetfleet is running."


class HistoryView(QFrame):
    """A card with the charts. The page puts `controls` beside its title."""

    closed = Signal()
    period_changed = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.boards: Sequence[Board] = []
        self._series: dict[str, Series] | None = None
        self._new_rows: dict[str, list[Row]] = defaultdict(list)
        # The end of the visible time span. None means that the charts follow the current time.
        self._end_s: float | None = None
        self._drawn_at = 0.0
        # Identifies the latest request for history, so that the result of an older one is ignored.
        self._request = object()
        self._holder = QStackedWidget()
        self._regions: dict[Charts, BuildRegions] = {}
        for charts, name in (
            (Charts(DETAILED, has_dates=True), "Readings"),
            (OverlayCharts(), "Overlaid readings"),
        ):
            self._regions[charts] = BuildRegions(charts, shades=not isinstance(charts, OverlayCharts))
            charts.setFrameShape(QFrame.Shape.NoFrame)
            charts.setAccessibleName(name)
            charts.hovered.connect(self._describe_moment)
            charts.moment_clicked.connect(self._open_build)
            self._holder.addWidget(charts)
        self.ceiling = RamCeiling(next(iter(self._regions)))
        self.hint = Line(style=TextStyle.SMALL, ink=Tone.NEUTRAL)
        footer = row(self.hint)
        footer.setContentsMargins(PADDING - NEAR, 0, 0, 0)
        layout = column(self._holder, footer, spacing=TIGHT)
        layout.setContentsMargins(NEAR, NEAR, NEAR, NEAR)
        self.setLayout(layout)
        set_role(self, Role.CARD)
        self.controls = self._make_controls()
        bridge.reading.connect(self._on_reading)
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self._tick)

    @property
    def charts(self) -> Charts:
        return [*self._regions][len(self.boards) > 1]

    @property
    def period(self) -> str:
        """Describes the time span. It names the date, because the axis of a short span has none."""
        span = self.span.currentText()
        if self._end_s:
            return f"{span} until {datetime.fromtimestamp(self._end_s):%a %d %b %H:%M}"
        return f"the last {span.removeprefix('1 ')}"

    def show_boards(self, boards: Sequence[Board]) -> None:
        self.boards, self._end_s = boards, None
        self._holder.setCurrentWidget(self.charts)
        self._show_period()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _make_controls(self) -> QWidget:
        self.back_button = button("‹ All boards", self.closed.emit, Role.QUIET)
        self.back_button.setShortcut(QKeySequence(Qt.Key.Key_Escape))
        self.as_root = QCheckBox("As root")
        self.as_root.setToolTip("Also record the readings that require sudo")
        self.as_root.clicked.connect(self._on_root)
        self.earlier_button = button("‹", partial(self._step, -1))
        self.later_button = button("›", partial(self._step, 1))
        for each, name in ((self.earlier_button, "Earlier"), (self.later_button, "Later")):
            each.setAccessibleName(name)
            each.setToolTip(name)
        self.span = QComboBox()
        self.span.setAccessibleName("Time span")
        self.span.addItems([*SPANS_S])
        for text in (_USUAL_SPAN, str(self._bridge.settings.value("span", ""))):
            self.span.setCurrentText(text)
        self.span.currentTextChanged.connect(self._on_span)
        self.export = ChartExport(self._bridge, self, lambda: self.charts, has_dates=True)
        self.export_button = button("Export…", self._offer_exports, Role.PRIMARY)
        period = row(self.earlier_button, self.span, self.later_button, spacing=TIGHT)
        controls = QWidget()
        controls.setLayout(row(self.back_button, self.as_root, period, self.export_button))
        return controls

    def _offer_exports(self) -> None:
        self.export.popup(self.export_button.mapToGlobal(self.export_button.rect().bottomLeft()))

    @property
    def _span(self) -> tuple[float, float]:
        end_s = self._end_s or time.time()
        return end_s - SPANS_S[self.span.currentText()], end_s

    def _on_span(self, text: str) -> None:
        self._bridge.settings.setValue("span", text)
        self._show_period()

    def _step(self, direction: int) -> None:
        first_s, last_s = self._span
        end_s = last_s + direction * (last_s - first_s)
        self._end_s = end_s if end_s < time.time() - (last_s - first_s) / 2 else None
        self._show_period()

    def _show_period(self) -> None:
        self.charts.is_zoomed = False
        self.later_button.setEnabled(self._end_s is not None)
        self.charts.show_sources({}, self._span, "Loading…")
        self._describe_moment(None)
        self.period_changed.emit()
        if self.isVisible():
            self._load()

    def _load(self) -> None:
        self._series, self._new_rows = None, defaultdict(list)
        self._request = request = object()
        work = partial(_read_history, self._bridge.monitor, self.boards, self._span)
        self._bridge.run(work, partial(self._on_history, request))
        self._tick()

    def _on_history(self, request: object, series: dict[str, Series]) -> None:
        if request is self._request and series.keys() == {board.id for board in self.boards}:
            self._series = series
            self._draw()

    def _on_reading(self, reading: Reading) -> None:
        is_following = self._end_s is None and self.isVisible()
        if is_following and any(board.id == reading.board_id for board in self.boards):
            self._new_rows[reading.board_id] += rows_of(reading.at, reading.sample, reading.follows_gap)

    def _tick(self) -> None:
        first_s, last_s = self._span
        is_close_up = self.charts.is_zoomed and last_s - first_s <= 3600
        interval_s = 0 if is_close_up else (last_s - first_s) / _REDRAWS_PER_SPAN
        interval_s = max(interval_s, len(self.boards) / _BOARDS_REDRAWN_PER_S)
        if self._series is not None and time.time() - self._drawn_at >= interval_s - 0.5:
            self._draw()
        self.as_root.setChecked(all(board.id in self._bridge.monitor.as_root for board in self.boards))

    def _draw(self) -> None:
        assert self._series is not None
        span, self._drawn_at = self._span, time.time()
        for board_id, series in self._series.items():
            newest_s = series.seconds[-1] + 0.1 if series else 0
            new = Series.of_rows(self._new_rows.pop(board_id, [])).between(newest_s, span[1])
            self._series[board_id] = Series.joined([series.between(*span), new])
        self._regions[self.charts].show_builds(self._bridge.snapshot.builds, self._series.keys(), span)
        sources = {board.name: self._series[board.id] for board in self.boards}
        self.charts.show_sources(sources, span, _NO_READINGS)
        self.charts.setAccessibleDescription(f"Memory, load, temperature and power of {listed([*sources])}")

    def _describe_moment(self, moment: float | None) -> None:
        if not moment:
            self.hint.setText(_HINT)
            return
        builds = self._regions[self.charts].builds_at(moment)
        during = listed([f"{build.model} on {build.board}" for build in builds])
        state = f": {state_text(builds[0])}" if len(builds) == 1 else ""
        self.hint.setText(dotted(f"{datetime.fromtimestamp(moment):%a %d %b %H:%M:%S}", during + state))

    def _open_build(self, moment: float, tolerance_s: float) -> None:
        builds, open_build = (
            self._regions[self.charts].builds_at(moment, tolerance_s),
            self._bridge.build_wanted.emit,
        )
        if len(builds) == 1:
            open_build(builds[0].id)
        elif builds:
            offers = [
                Offer(f"{build.model} on {build.board}: {state_text(build)}", partial(open_build, build.id))
                for build in builds[:_MOST_BUILDS_IN_MENU]
            ]
            menu = menu_of(offers, self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(QCursor.pos())

    def _on_root(self, is_wanted: bool) -> None:
        if is_wanted:
            RootReadingsDialog(self._bridge, self, self.boards).show()
        else:
            self._bridge.read_as_root({*self._bridge.monitor.as_root} - {board.id for board in self.boards})


def _read_history(monitor: Monitor, boards: Sequence[Board], span: tuple[float, float]) -> dict[str, Series]:
    is_large = len(boards) > _MOST_BOARDS_IN_FULL and span[1] - span[0] > 2 * SPANS_S["1 hour"]
    found = ((board.id, monitor.history(board.id, *span)) for board in boards)
    return {board_id: series.thinned(60) if is_large else series for board_id, series in found}
