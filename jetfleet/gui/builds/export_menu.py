"""The menu that exports what the Builds page shows: a build's report, the readings, or the charts."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from jetfleet.builders.build_record import Build
from jetfleet.fleet.jobs.log_reader import JobLogReader
from jetfleet.gui.builds.run_view import RunView
from jetfleet.gui.charts.picture_export import blank_picture, offer_picture
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Surface, colour
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import draw_text, line_height
from jetfleet.gui.theme.spacing import NEAR, PADDING
from jetfleet.gui.widgets.prompts import choose_where_to_save
from jetfleet.text import counted

if TYPE_CHECKING:
    from jetfleet.boards.telemetry.series import Series
    from jetfleet.gui.builds.view import BuildView


class ExportMenu(QMenu):
    """Its items are made each time that it opens, for the view that is shown."""

    def __init__(self, bridge: Bridge, page: QWidget, shown: Callable[[], "RunView | BuildView"]) -> None:
        super().__init__(page)
        self._bridge, self._page, self._shown = bridge, page, shown
        self.aboutToShow.connect(self.fill)

    def show_below(self, button: QWidget) -> None:
        self.popup(button.mapToGlobal(button.rect().bottomLeft()))

    def fill(self) -> None:
        self.clear()
        if isinstance(view := self._shown(), RunView):
            read = partial(_read_builds, self._bridge, view.builds)
            self.addAction("Readings as CSV…", partial(self._choose_table, read))
            self.addAction("Charts as PNG…", partial(self._choose_picture, view.title, view.grid.viewport()))
        elif build := view.build:
            self.addAction("Copy for a forum", partial(self._copy, build))
            self.addAction("Save as Markdown…", partial(self._choose_report, build, "md"))
            self.addAction("Save as a web page…", partial(self._choose_report, build, "html"))
            for action in self.actions():
                action.setEnabled(not build.is_active)
            self.addSeparator()
            title, in_view = f"{build.model} on {build.board}", {"": view.chart.in_view()}
            self.addAction("Visible readings as CSV…", partial(self._choose_table, lambda: in_view))
            self.addAction("Chart as PNG…", partial(self._choose_picture, title, view.chart))
            self.addAction("Open all sensors and rails", partial(self._open_readings, build))

    def _copy(self, build: Build) -> None:
        self._bridge.run(partial(self._bridge.api.report_text, build, "md"), self._put_on_clipboard)

    def _put_on_clipboard(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self._say_redacted("Copied the report to the clipboard.")

    def _say_redacted(self, news: str) -> None:
        from jetfleet.exchange.reports.build_report import REDACTED

        self._bridge.status.emit(f"{news} {REDACTED}")

    def _choose_report(self, build: Build, kind: Literal["html", "md"]) -> None:
        def write(path: Path) -> None:
            # The file dialog has already asked whether to overwrite the file.
            work = partial(self._bridge.api.write_report, build, path, kind, overwrite=True)
            self._bridge.run(work, lambda _: self._say_redacted(f"Wrote {path.name}."))

        choose_where_to_save(self._page, "Save the report", f"build-{build.short_id}.{kind}", write)

    def _choose_table(self, read: Callable[[], dict[str, "Series"]]) -> None:
        from jetfleet.exchange.reports.readings_csv import write_readings

        def write(path: Path) -> None:
            self._bridge.run(
                lambda: write_readings(read(), path, has_dates=False),
                lambda count: self._bridge.status.emit(f"Wrote {counted(count, 'sample')} to {path.name}"),
            )

        choose_where_to_save(self._page, "Export", "readings.csv", write)

    def _choose_picture(self, title: str, charts: QWidget) -> None:
        heading = QRectF(PADDING, PADDING, charts.width(), line_height(TextStyle.HEADING))
        top = round(heading.bottom()) + NEAR
        picture = blank_picture(heading.right() + PADDING, top + charts.height() + PADDING)
        # The corners of the cards have this colour.
        picture.fill(colour(Surface.PAGE))
        with QPainter(picture) as painter:
            draw_text(painter, heading, title, TextStyle.HEADING)
            charts.render(painter, QPoint(PADDING, top))
        offer_picture(self._bridge, self._page, picture, "readings.png")

    def _open_readings(self, build: Build) -> None:
        from jetfleet.gui.charts.charts_dialog import open_readings  # pyqtgraph is slow to import.

        title = f"{build.model} on {build.board}"
        open_readings(self._bridge, self._page, title, partial(_read_builds, self._bridge, [build]))


def _read_builds(bridge: Bridge, builds: Sequence[Build]) -> dict[str, "Series"]:
    from jetfleet.boards.telemetry.series import Series

    return {
        f"{build.model} on {build.board} ({build.id[:4]})": Series.of_samples(
            JobLogReader(bridge.lab.store.job_logs(build.id)).new_samples()
        )
        for build in builds
    }
