"""One chart of a build: its curves, a legend that reads them at the cursor, and a word on what is missing."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPalette

from jetfleet.gui.theme import Tone, colour, curve_colour, palette_colour
from jetfleet.text import duration_text

_AXIS_WIDTH = 62
_LEGEND_WIDTH = 178
_MOST_LEGEND_ROWS = 4


@dataclass(frozen=True)
class ChartKind:
    title: str
    unit: str
    decimals: int
    # Readings that the legend names even when the board reports none.
    expected: tuple[str, ...]
    when_empty: str


class _TimeAxis(pg.AxisItem):  # type: ignore[misc]
    _STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        least = (maxVal - minVal) * 70 / max(size, 1)
        return [(next((step for step in self._STEPS_S if step >= least), least), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [duration_text(value) for value in values]


class Chart:
    def __init__(self, layout: pg.GraphicsLayout, row: int, kind: ChartKind, shows_time: bool) -> None:
        self.kind = kind
        self.plot = layout.addPlot(row, 0, axisItems={"bottom": _TimeAxis("bottom")}, enableMenu=False)
        self.curves: dict[str, pg.PlotDataItem] = {}
        self._values: Mapping[str, Sequence[float]] = {}
        self._set_up_axes(shows_time)
        self.legend = layout.addLabel("", row, 1, justify="left")
        layout.layout.setColumnFixedWidth(1, _LEGEND_WIDTH)
        self.cursor = pg.InfiniteLine(pen=pg.mkPen(palette_colour(QPalette.ColorRole.Text)))
        self.cursor.hide()
        self.plot.addItem(self.cursor, ignoreBounds=True)
        self.notice = pg.LabelItem("", parent=self.plot.vb, color=colour(Tone.NEUTRAL))
        self.notice.anchor((0.5, 0.5), (0.5, 0.5))

    def _set_up_axes(self, shows_time: bool) -> None:
        plot, muted = self.plot, colour(Tone.NEUTRAL)
        plot.hideButtons()
        plot.setMouseEnabled(x=True, y=False)
        plot.disableAutoRange()
        plot.showGrid(x=True, y=True, alpha=0.2)
        for side in ("left", "bottom"):
            plot.getAxis(side).setPen(muted)
            plot.getAxis(side).setTextPen(muted)
        plot.getAxis("left").setWidth(_AXIS_WIDTH)
        plot.getAxis("left").enableAutoSIPrefix(False)
        plot.getAxis("left").setLabel(self.kind.unit)
        plot.getAxis("left").setStyle(maxTickLevel=0)
        plot.getAxis("bottom").setStyle(showValues=shows_time)

    def show_curves(
        self, seconds: Sequence[float], values: Mapping[str, Sequence[float]], notice: str
    ) -> None:
        self._values = values
        for name in self.curves.keys() - values.keys():
            self.plot.removeItem(self.curves.pop(name))
        for index, (name, curve) in enumerate(values.items()):
            if name not in self.curves:
                self.curves[name] = self.plot.plot(connect="finite")
                # Thinning keeps each peak.
                self.curves[name].setDownsampling(auto=True, method="peak")
            self.curves[name].setData(
                np.asarray(seconds), np.asarray(curve), pen=pg.mkPen(curve_colour(index), width=2)
            )
        self.notice.setText("" if values else notice)
        self.plot.getAxis("left").setStyle(showValues=bool(values))

    def extent(self) -> tuple[float, float]:
        """The lowest and the highest value."""
        everything = np.concatenate([np.asarray(curve) for curve in self._values.values()] or [np.zeros(1)])
        return float(np.nanmin(everything)), float(np.nanmax(everything))

    def read_out(self, sample: int | None) -> None:
        """Writes the values of one sample into the legend."""
        cells = []
        for index, (name, curve) in enumerate(self._values.items()):
            value = math.nan if sample is None else curve[sample]
            reading = (
                "no reading" if math.isnan(value) else f"{value:.{self.kind.decimals}f} {self.kind.unit}"
            )
            swatch = f'<span style="color:{curve_colour(index).name()}">■</span>'
            cells.append(f"{swatch} {html.escape(name)} <b>{reading}</b>")
        if sample is not None:
            cells += [f"{name}: not reported" for name in self.kind.expected if name not in self._values]
        # An AGX Xavier has six rails, which fit only in smaller type and without the title.
        is_crowded = len(cells) >= _MOST_LEGEND_ROWS
        title = f'<span style="color:{colour(Tone.NEUTRAL).name()}">{self.kind.title}</span>'
        self.legend.setText(
            "<br>".join(cells if is_crowded else [title, *cells]),
            color=palette_colour(QPalette.ColorRole.Text),
            size="6.5pt" if len(cells) > _MOST_LEGEND_ROWS else "8pt",
        )
