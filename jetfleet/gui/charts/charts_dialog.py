"""The dialog that charts a saved tegrastats capture, or all the readings of a build."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from jetfleet.boards.telemetry.capture import series_of_capture
from jetfleet.boards.telemetry.series import Series
from jetfleet.errors import describe
from jetfleet.gui.charts.chart import ChartKind
from jetfleet.gui.charts.chart_export import ChartExport
from jetfleet.gui.charts.chart_stack import DETAILED, Charts
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.forms import Dialog, fill_with_form

# The readings by the name of their source, and a hint that explains the time axis.
_Readings = tuple[dict[str, Series], str]


class ChartsDialog(Dialog):
    def __init__(
        self,
        bridge: Bridge,
        parent: QWidget,
        title: str,
        kinds: Sequence[ChartKind],
        read: Callable[[], _Readings],
    ) -> None:
        super().__init__(parent)
        self.ui = fill_with_form(self, "charts_dialog")
        self.setWindowTitle(title)
        self.charts = Charts(kinds)
        self.ui.holder.layout().addWidget(self.charts)
        self.ui.export_button.setMenu(ChartExport(bridge, self, lambda: self.charts, has_dates=False))
        self.ui.close_button.clicked.connect(self.accept)
        self.charts.show_sources({}, (0, 60), "Loading…")
        bridge.run(read, self._show_sources, self._on_failure)

    def _show_sources(self, read: _Readings) -> None:
        sources, hint = read
        self.ui.hint.setText(hint)
        end_s = max((float(each.seconds[-1]) for each in sources.values() if each), default=0)
        self.charts.show_sources(sources, (0, max(end_s, 5)), "No readings were recorded.")

    def _on_failure(self, error: Exception) -> None:
        self._show_sources(({}, describe(error)))


def open_capture(bridge: Bridge, parent: QWidget, path: Path) -> None:
    def read() -> _Readings:
        series, has_times = series_of_capture(path)
        guess = "The capture has no usable times. Each line counts as one second, as is usual for tegrastats."
        return {path.name: series}, "The first line is at 0:00." if has_times else guess

    ChartsDialog(bridge, parent, path.name, DETAILED, read).show()


def open_readings(bridge: Bridge, parent: QWidget, title: str, read: Callable[[], dict[str, Series]]) -> None:
    """Charts every reading of a build."""
    ChartsDialog(bridge, parent, title, DETAILED, lambda: (read(), "The build starts at 0:00.")).show()
