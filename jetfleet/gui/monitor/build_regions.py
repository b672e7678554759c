"""Shades the time span of each build on a board's charts."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from jetfleet.builders.build_record import Build
from jetfleet.gui.charts.chart_stack import Charts
from jetfleet.gui.charts.peak_curve import ViewFiller
from jetfleet.gui.theme.colours import colour, state_tone


class BuildRegions:
    def __init__(self) -> None:
        # The start time, the end time and the build of each region.
        self.regions: list[tuple[float, float, Build]] = []

    def add_to(self, charts: Charts) -> None:
        for chart in charts.by_title.values():
            chart.view.addItem(_RegionPainter(self), ignoreBounds=True)

    def show_builds(
        self, builds: Sequence[Build], board_ids: Collection[str], span: tuple[float, float]
    ) -> None:
        self.regions = []
        for build in builds:
            if build.board_id in board_ids and (build.started_at or build.duration_s):
                start = build.started_at or build.created_at
                end = span[1] if build.is_active else start + (build.duration_s or 0)
                if end >= span[0] and start <= span[1]:
                    self.regions.append((start, end, build))

    def build_at(self, moment: float) -> Build | None:
        return next((build for start, end, build in self.regions if start <= moment <= end), None)


class _RegionPainter(ViewFiller):
    def __init__(self, owner: BuildRegions) -> None:
        super().__init__()
        self._owner = owner
        self.setZValue(-10)

    def paint(self, painter: QPainter, *_: object) -> None:
        area = self.boundingRect()
        min_width = 2 * area.width() / max(1, self.getViewBox().width())
        for start, end, build in self._owner.regions:
            region = QRectF(start, area.top(), max(end - start, min_width), area.height())
            painter.fillRect(region.intersected(area), colour(state_tone(build.state), 40))
