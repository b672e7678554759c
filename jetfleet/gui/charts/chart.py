"""One chart: its curves, its legend, and a notice for when it has no readings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from jetfleet.boards.telemetry.channels import UNITS
from jetfleet.boards.telemetry.series import Series, Values
from jetfleet.gui.charts.legend import Entry, Legend
from jetfleet.gui.charts.peak_curve import PeakCurve
from jetfleet.gui.charts.pixel_columns import Timeline
from jetfleet.gui.theme.colours import Surface, Tone, colour, curve_colour

_AXIS_WIDTH = 62


@dataclass(frozen=True)
class ChartKind:
    title: str
    decimals: int
    # The chart's height, relative to the other charts.
    height: int
    # The readings that the legend lists even if the board does not report them.
    expected: tuple[str, ...] = ()
    # The notice to show while the chart has no curve. None hides the chart instead.
    when_empty: str | None = None
    # The names of the curves to show. If this is empty, all curves are shown.
    only: tuple[str, ...] = ()


class Chart:
    def __init__(self, kind: ChartKind) -> None:
        self.kind = kind
        self.view = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.view.setMouseEnabled(x=True, y=False)
        self.view.disableAutoRange()
        # By default pyqtgraph does this during painting, which paints every frame twice.
        self.view.sigStateChanged.connect(self.view.prepareForPaint)
        self.axis = pg.AxisItem("left", linkView=self.view)
        self.axis.setWidth(_AXIS_WIDTH)
        self.axis.enableAutoSIPrefix(False)
        self.axis.setStyle(maxTickLevel=0)
        self.axis.setGrid(40)
        self.legend = Legend(kind.title)
        self.curves: dict[str, PeakCurve] = {}
        self._sources: dict[str, Series] = {}
        self._is_overlay = False
        self.cursor = pg.InfiniteLine()
        self.cursor.hide()
        self.view.addItem(self.cursor, ignoreBounds=True)
        self.notice = pg.LabelItem("", parent=self.view)
        self.notice.anchor((0.5, 0.5), (0.5, 0.5))

    def restyle(self) -> None:
        muted = colour(Tone.NEUTRAL)
        self.axis.setPen(muted)
        self.axis.setTextPen(muted)
        self.axis.setLabel(UNITS[self.kind.title], color=muted.name())
        self.cursor.setPen(colour(Surface.TEXT))

    def show_curves(self, sources: Mapping[str, Series], notice: str) -> None:
        """Shows all curves of one source, or the first curve of each of several sources."""
        self._is_overlay = len(sources) > 1
        wanted: dict[str, tuple[Series, Values]] = {}
        for source, series in sources.items():
            curves = {
                name: each
                for name, each in series.curves(self.kind.title).items()
                if name in (self.kind.only or [name])
            }
            if not self._is_overlay:
                wanted = {name: (series, each) for name, each in curves.items()}
            elif curves:
                wanted[source] = series, next(iter(curves.values()))
        for name in self.curves.keys() - wanted.keys():
            self.view.removeItem(self.curves[name])
        self.curves = {name: self.curves.get(name) or self._add_curve() for name in wanted}
        self._sources = {name: series for name, (series, _) in wanted.items()}
        timelines = {id(series): Timeline(series.seconds) for series in sources.values()}
        for index, (name, (series, values)) in enumerate(wanted.items()):
            colour_index = [*sources].index(name) if self._is_overlay else index
            self.curves[name].set_data(timelines[id(series)], values, curve_colour(colour_index))
        if self.notice.text != (text := "" if wanted else notice):
            self.notice.setText(text, color=colour(Tone.NEUTRAL))
        if self.axis.style["showValues"] != bool(wanted):
            self.axis.setStyle(showValues=bool(wanted))

    def extent(self) -> tuple[float, float]:
        """Returns the lowest and the highest value of all curves."""
        arrays = [curve.values for curve in self.curves.values()]
        lowest = min((float(np.fmin.reduce(each, initial=np.inf)) for each in arrays), default=math.inf)
        highest = max((float(np.fmax.reduce(each, initial=-np.inf)) for each in arrays), default=-math.inf)
        return (lowest, highest) if lowest <= highest else (0, 0)

    def update_legend(self, moment: float | None) -> None:
        """Shows the values at a time in the legend. If `moment` is None, shows the latest values."""
        entries, unit, nearest = [], UNITS[self.kind.title], {}
        for name, curve in self.curves.items():
            if id(series := self._sources[name]) not in nearest:
                nearest[id(series)] = len(series) - 1 if moment is None else series.nearest(moment)
            index = nearest[id(series)]
            value = math.nan if index is None or index < 0 else curve.values[index]
            reading = "–" if math.isnan(value) else f"{value:.{self.kind.decimals}f} {unit}"
            entries.append(Entry(name, reading, curve.colour))
        if entries and not self._is_overlay:
            entries += [Entry(name, "not reported") for name in self.kind.expected if name not in self.curves]
        self.legend.show_entries(entries)

    def _add_curve(self) -> PeakCurve:
        self.view.addItem(curve := PeakCurve(), ignoreBounds=True)
        return curve
