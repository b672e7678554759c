"""Marks the time spans of builds on the charts."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from jetfleet.builders.build_record import Build
from jetfleet.gui.charts.chart_stack import Charts
from jetfleet.gui.charts.peak_curve import ViewFiller
from jetfleet.gui.theme.colours import Tone, colour, state_tone
from jetfleet.messages.verdicts import has_caveat

_STRIP_PIXELS, _NARROWEST_PIXELS = 5, 2
_SHADE = 18
# In the order of painting, so that a failure is not hidden by a success.
_TONES = (Tone.NEUTRAL, Tone.GOOD, Tone.BUSY, Tone.WARNING, Tone.BAD)


class BuildRegions:
    """Draws a strip above the first chart. With `shades`, it also shades every chart below the strip.

    An overlay has no shades, because the builds of many boards would cover all of it.
    """

    def __init__(self, charts: Charts, shades: bool) -> None:
        # The start time, the end time and the build of each region.
        self.regions: list[tuple[float, float, Build]] = []
        self.spans: dict[Tone, list[tuple[float, float]]] = {}
        charts.top.addItem(_RegionPainter(self, is_strip=True), ignoreBounds=True)
        for chart in charts.by_title.values() if shades else ():
            chart.view.addItem(_RegionPainter(self, is_strip=False), ignoreBounds=True)

    def show_builds(
        self, builds: Sequence[Build], board_ids: Collection[str], span: tuple[float, float]
    ) -> None:
        self.regions, self.spans = [], {tone: [] for tone in _TONES}
        for build in builds:
            if build.board_id in board_ids and (build.started_at or build.duration_s):
                start = build.started_at or build.created_at
                end = span[1] if build.is_active else start + (build.duration_s or 0)
                if end >= span[0] and start <= span[1]:
                    self.regions.append((start, end, build))
                    self.spans[state_tone(build.state, has_caveat(build))].append((start, end))
        for spans in self.spans.values():
            spans.sort()

    def builds_at(self, moment: float, tolerance_s: float = 0) -> list[Build]:
        """Returns the builds that ran at this time, or else those that ran within `tolerance_s` of it."""
        exact = [build for start, end, build in self.regions if start <= moment <= end]
        return exact or [
            build for start, end, build in self.regions if start - tolerance_s <= moment <= end + tolerance_s
        ]


def _joined(spans: Sequence[tuple[float, float]], narrowest: float) -> list[tuple[float, float]]:
    """Joins sorted spans that overlap, so that their shades do not add up."""
    joined: list[tuple[float, float]] = []
    for start, end in spans:
        shown_end = max(end, start + narrowest)
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(shown_end, joined[-1][1])
        else:
            joined.append((start, shown_end))
    return joined


class _RegionPainter(ViewFiller):
    def __init__(self, owner: BuildRegions, is_strip: bool) -> None:
        super().__init__()
        self._owner, self._is_strip = owner, is_strip
        self.setZValue(-10)

    def paint(self, painter: QPainter, *_: object) -> None:
        area, view = self.boundingRect().normalized(), self.getViewBox()
        narrowest = _NARROWEST_PIXELS * area.width() / max(1, view.width())
        if self._is_strip:
            # The values grow upwards, so the rectangle's bottom is the top of the chart.
            area.setTop(area.bottom() - _STRIP_PIXELS * area.height() / max(1, view.height()))
        for tone, spans in self._owner.spans.items():
            fill = colour(tone, 255 if self._is_strip else _SHADE)
            for start, end in _joined(spans, narrowest):
                painter.fillRect(
                    QRectF(start, area.top(), end - start, area.height()).intersected(area), fill
                )
