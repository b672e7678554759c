"""A stack of charts that share one time axis and one cursor."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Signal

from jetfleet.boards.telemetry.channels import CORES, DLA, LOAD, MEMORY, POWER, SENSORS, TEMPERATURE
from jetfleet.boards.telemetry.series import Series
from jetfleet.gui.charts.chart import Chart, ChartKind
from jetfleet.gui.charts.time_axis import TimeAxis
from jetfleet.gui.theme.colours import Surface, colour

_NO_POWER = "No power readings. On some JetPack releases, tegrastats shows them to root only."
BRIEF = (
    ChartKind(MEMORY, 0, 9, ("RAM", "Swap"), "", only=("RAM", "Swap")),
    ChartKind(LOAD, 0, 4, ("GPU", "CPU"), "This board's tegrastats reports no load.", only=("GPU", "CPU")),
    ChartKind(TEMPERATURE, 1, 4, (), "This board's tegrastats reports no temperature."),
    ChartKind(POWER, 2, 5, (), _NO_POWER),
)
DETAILED = (
    replace(BRIEF[0], height=6, only=()),
    replace(BRIEF[1], expected=("GPU", "CPU", "EMC"), only=()),
    ChartKind(CORES, 0, 4),
    ChartKind(DLA, 0, 3),
    replace(BRIEF[2], title=SENSORS),
    replace(BRIEF[3], height=4),
)
# An overlay shows the first curve of each source: RAM, GPU, the hottest sensor, and the total power (or the
# first power rail if there is no total).
OVERLAID = (*BRIEF[:2], replace(BRIEF[2], only=("Hottest",)), BRIEF[3])
_CLICK_TOLERANCE_PIXELS = 8
# This factor leaves space above the total RAM for its label and for the error marks.
_HEADROOM = 1.25
_MIN_LEGEND_WIDTH, _MAX_LEGEND_FRACTION = 150, 1 / 3


class Charts(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    # The clicked time, and the tolerance of the click in seconds.
    moment_clicked = Signal(float, float)
    hovered = Signal(object)

    def __init__(self, kinds: Sequence[ChartKind], has_dates: bool = False) -> None:
        super().__init__()
        self.setMinimumHeight(220)
        self.ci.setSpacing(5)
        self.ci.setContentsMargins(2, 6, 2, 2)
        self.by_title = {kind.title: Chart(kind) for kind in kinds}
        self.sources: Mapping[str, Series] = {}
        self.cursor_s: float | None = None
        self.is_zoomed = False
        self._span = (0.0, 1.0)
        self._hovered_s: float | None = None
        self._shown: list[Chart] = []
        self.top = self.by_title[MEMORY].view
        self._time_axis = TimeAxis(self.top, has_dates)
        for chart in self.by_title.values():
            chart.view.sigRangeChangedManually.connect(lambda _, view=chart.view: self._on_zoomed(view))
            chart.legend.geometryChanged.connect(self._fit_legends)
        self.ci.geometryChanged.connect(self._fit_legends)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.scene().sigMouseMoved.connect(self._on_hover)
        self.restyle()

    def show_sources(self, sources: Mapping[str, Series], span: tuple[float, float], notice: str) -> None:
        """Shows the readings of the sources in a time span.

        Shows `notice` if there are no readings at all.
        """
        self.sources, self._span = sources, span
        has_any = any(sources.values())
        total_mb = max((each.ram_total_mb for each in sources.values()), default=0)
        for title, chart in self.by_title.items():
            chart.show_curves(sources, (chart.kind.when_empty or "") if has_any else notice)
            chart.view.setLimits(xMin=span[0], xMax=span[1], minXRange=2)
            chart.view.setYRange(*_value_range(title, *chart.extent(), total_mb))
        self._arrange(
            [each for each in self.by_title.values() if each.curves or each.kind.when_empty is not None]
        )
        self.set_range(*(self.top.viewRange()[0] if self.is_zoomed else span))
        self._update_cursors()

    def set_range(self, left: float, right: float) -> None:
        for chart in self._shown:
            chart.view.setXRange(left, right)

    def set_cursor(self, seconds: float | None) -> None:
        self.cursor_s, self._hovered_s = seconds, None
        left, right = self.top.viewRange()[0]
        if seconds is not None and self.is_zoomed and not left <= seconds <= right:
            self.set_range(seconds - (right - left) / 2, seconds + (right - left) / 2)
        self._update_cursors()

    def in_view(self) -> dict[str, Series]:
        return {name: series.between(*self.top.viewRange()[0]) for name, series in self.sources.items()}

    def restyle(self) -> None:
        self.setBackground(colour(Surface.CARD))
        for chart in self.by_title.values():
            chart.restyle()
        self.show_sources(self.sources, self._span, self.by_title[MEMORY].notice.text)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.restyle()
        super().changeEvent(event)

    def showEvent(self, event: QEvent) -> None:
        self.restyle()
        super().showEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._on_hover(None)
        super().leaveEvent(event)

    def _arrange(self, shown: list[Chart]) -> None:
        if shown == self._shown:
            return
        self.ci.clear()
        for row in range(len(self.by_title) + 1):
            self.ci.layout.setRowStretchFactor(row, shown[row].kind.height if row < len(shown) else 0)
        for row, chart in enumerate(shown):
            for column, item in enumerate((chart.axis, chart.view, chart.legend)):
                self.ci.addItem(item, row, column)
        self.ci.addItem(self._time_axis, len(shown), 1)
        self._shown = shown
        # While the layout was empty, it shrank to the width of its one fixed column.
        self.ci.setGeometry(self.range)

    def _update_cursors(self) -> None:
        moment = self.cursor_s if self._hovered_s is None else self._hovered_s
        for chart in self._shown:
            chart.cursor.setVisible(moment is not None)
            chart.cursor.setPos(moment or 0)
            chart.update_legend(moment)
        self._fit_legends()

    def _fit_legends(self) -> None:
        wanted = max((chart.legend.wanted_width for chart in self._shown), default=0)
        width = max(_MIN_LEGEND_WIDTH, min(wanted, int(self.width() * _MAX_LEGEND_FRACTION)))
        if width != self.ci.layout.columnMaximumWidth(2):
            self.ci.layout.setColumnFixedWidth(2, width)

    def _on_zoomed(self, view: pg.ViewBox) -> None:
        left, right = view.viewRange()[0]
        self.is_zoomed = right - left < (self._span[1] - self._span[0]) * 0.999
        self.set_range(left, right)

    def _moment_at(self, position: QPointF | None) -> float | None:
        area = self.top.sceneBoundingRect()
        return (
            self.top.mapSceneToView(position).x()
            if position and area.left() <= position.x() <= area.right()
            else None
        )

    def _on_hover(self, position: QPointF | None) -> None:
        if (moment := self._moment_at(position)) != self._hovered_s:
            self._hovered_s = moment
            self._update_cursors()
            self.hovered.emit(moment)

    def _on_click(self, click: Any) -> None:
        moment = self._moment_at(click.scenePos())
        if moment is not None and click.double():
            self.is_zoomed = False
            self.set_cursor(None)
            self.set_range(*self._span)
        elif moment is not None:
            self.moment_clicked.emit(moment, _CLICK_TOLERANCE_PIXELS * self.top.viewPixelSize()[0])


def _value_range(title: str, lowest: float, highest: float, total_mb: float) -> tuple[float, float]:
    """Returns the range of a chart's vertical axis."""
    if title == MEMORY:
        return 0, max(total_mb, highest, 1) * _HEADROOM
    if title in (LOAD, CORES):
        return 0, 115
    if title in (TEMPERATURE, SENSORS):
        return lowest - 6, highest + 6
    return 0, max(highest, 1) * 1.2
