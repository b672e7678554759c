"""Panning and zooming a day of 12 curves, beside pyqtgraph's own peak downsampling. It needs a display."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication

from benchmarks.harness import race
from jetfleet.boards.telemetry.channels import MEMORY
from jetfleet.boards.telemetry.series import Series
from jetfleet.gui.charts.chart import ChartKind
from jetfleet.gui.charts.chart_stack import Charts
from jetfleet.gui.theme.colours import curve_colour
from tests.support.readings import day_of_readings

DAY_S, FRAMES = 86_400, 50
PLOT_WIDTH, HEIGHT = 1250, 700


def stacked_curves():
    day = day_of_readings(DAY_S)
    noisy = [each[:-1] for each in day.values.values() if np.nanstd(each)][:12]
    stacked = {(MEMORY, f"#{place}"): each / each.max() + place for place, each in enumerate(noisy)}
    return Series(day.seconds[:-1], stacked)


def ours(series):
    """The window's own widget, with its grid, legend and clock."""
    charts = Charts([ChartKind(MEMORY, 0, 1)], has_dates=True)
    charts.show_sources({"board": series}, (0, DAY_S), "")
    return charts, charts.top


def theirs(series):
    plot = pg.PlotWidget()
    plot.disableAutoRange()
    for place, values in enumerate(series.values.values()):
        curve = plot.plot(series.seconds, values, pen=curve_colour(place), skipFiniteCheck=True)
        curve.setDownsampling(auto=True, method="peak")
        curve.setClipToView(True)
    return plot, plot.getViewBox()


def shown(widget, view):
    """Both get the same area to draw their curves in."""
    widget.resize(PLOT_WIDTH, HEIGHT)
    widget.show()
    for _ in range(5):
        QApplication.processEvents()
        widget.resize(widget.width() + PLOT_WIDTH - round(view.width()), HEIGHT)
    view.setYRange(0, 12)
    return widget, view


def move(view, widths):
    for step, width in enumerate(widths):
        left = (DAY_S - width) * step / FRAMES
        view.setXRange(left, left + width, padding=0)
        # One round marks what has changed, and the next draws it.
        QApplication.processEvents()
        QApplication.processEvents()


def main():
    application = QApplication([])
    plots = {"jetfleet": shown(*ours(stacked_curves())), "pyqtgraph, peak": shown(*theirs(stacked_curves()))}
    for title, widths in {
        "Panning 22 hours": [DAY_S * 22 / 24] * FRAMES,
        "Zooming from a day to 10 minutes": np.geomspace(DAY_S, 600, FRAMES),
    }.items():
        runners = {name: partial(shown_alone, plots, plot, widths) for name, plot in plots.items()}
        race(f"{title}, {FRAMES} frames", runners, application.processEvents, rounds=5)


def shown_alone(plots, plot, widths):
    for widget, _ in plots.values():
        widget.setVisible(widget is plot[0])
    QApplication.processEvents()
    move(plot[1], widths)


if __name__ == "__main__":
    main()
