"""The view of one running or finished build: its result, its command, its charts and its log."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from jetfleet.boards.telemetry.series import Series
from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.logs.progress import BuildProgress, progress_after
from jetfleet.fleet.events import Activity
from jetfleet.gui.builds.charts import BuildCharts
from jetfleet.gui.builds.dialog import BuildDialog
from jetfleet.gui.builds.export_menu import ExportMenu
from jetfleet.gui.builds.fix_buttons import FixButtons
from jetfleet.gui.builds.log_reader import BuildLogReader
from jetfleet.gui.builds.report_view import ReportDialog
from jetfleet.gui.charts.chart_export import ChartExport
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.logs.model import MarkedPiece
from jetfleet.gui.logs.view import LogView
from jetfleet.gui.theme.colours import Tone, state_tone
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.theme.style import tint
from jetfleet.gui.widgets.forms import fill_with_form
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.messages import boards_and_builds as wording
from jetfleet.text import duration_text

_LINES_WITH_PROGRESS = 50
# Charts are slow to draw, so new readings of a running build are shown at this interval.
_REFRESH_EVERY_MS = 800
_WHILE_ACTIVE = {
    "queued": "Waiting in the board's queue.",
    "running": "Building on the board. The build continues if this computer sleeps or you close jetfleet.",
}


class BuildView(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.build: Build | None = None
        self._log_reader: BuildLogReader | None = None
        self._expected_s: float | None = None
        self._has_shown_line = False
        self._progress: BuildProgress | None = None
        self._next_refresh = QTimer(self, interval=_REFRESH_EVERY_MS, singleShot=True)
        self._next_refresh.timeout.connect(self._refresh)
        self.ui = ui = fill_with_form(self, "build_view")
        self.charts = BuildCharts()
        self.log = LogView()
        ui.log_holder.layout().addWidget(self.log)
        self.fixes = FixButtons(bridge, ui.fixes)
        ui.charts_holder.layout().addWidget(self.charts)
        ui.splitter.setSizes([560, 340])
        ui.command.setFont(fixed_font())
        ui.command.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        ui.command.setFixedHeight(3 * ui.command.fontMetrics().lineSpacing() + 12)
        ui.title.setMinimumWidth(120)
        ui.figures.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        ui.verdict.show()
        self.log.line_selected.connect(self.charts.set_cursor)
        self.charts.moment_clicked.connect(self._show_moment)
        ui.show_line_button.clicked.connect(self._show_line)
        ui.report_button.clicked.connect(self._show_report)
        bridge.settings.keep_splitter("build", ui.splitter)
        ui.copy_button.clicked.connect(self._copy_command)
        ui.again_button.clicked.connect(self._build_again)
        ui.cancel_button.clicked.connect(self._cancel)
        self.export = ExportMenu(bridge, self, lambda: self.build)
        self.export.addSeparator()
        self.export.addActions(ChartExport(bridge, self, lambda: self.charts, has_dates=False).actions())
        ui.export_button.setMenu(self.export)
        bridge.activity.connect(self._on_activity)

    def show_build(self, build: Build) -> None:
        if self.build is None or build.id != self.build.id:
            if self._log_reader:
                self._log_reader.stop()
            self.charts.clear_build()
            self._has_shown_line, self._progress = False, None
            self._log_reader = BuildLogReader(self._bridge, build.id, self._on_log_update)
            self.log.start(self._log_reader.reader.indexer.read)
            self._expected_s = self._bridge.snapshot.usual_times.seconds(
                build.model, build.module, build.is_native
            )
        if build != self.build:
            self.build = build
            self.ui.command.setPlainText(build.command or "")
            self._refresh()

    def _on_activity(self, activity: Activity) -> None:
        if self.build and activity.build_id == self.build.id:
            self._show_verdict(self.build)

    def _on_log_update(self, pieces: list[MarkedPiece], series: Series | None) -> None:
        had_readings, errors = bool(self.charts.series), len(self.log.model.error_seconds)
        if series:
            self.charts.series = series
        if pieces:
            lines = self.log.model.lines
            self.log.append(pieces)
            new = min(sum(piece.length for piece, _ in pieces), _LINES_WITH_PROGRESS)
            self._progress = progress_after(lines[-new:], self._progress)
            self.charts.set_log(lines[-1].seconds, self.log.model.error_seconds)
        is_routine = had_readings and errors == len(self.log.model.error_seconds)
        if not (is_routine and self.build and self.build.is_active):
            self._refresh()
        elif not self._next_refresh.isActive():
            self._next_refresh.start()

    def _refresh(self) -> None:
        if self.build is None:
            return
        build, ui = self.build, self.ui
        self.charts.redraw(build.is_active)
        figures = [wording.state_text(build)]
        if build.state == "running":
            figures[0] += f" for {duration_text(self.charts.end_s)}"
        figures += [f"version {build.model_version}", f"id {build.short_id}"]
        ui.title.setText(f"{build.model} on {build.board}")
        ui.figures.setText("  " + "  ·  ".join(figures))
        ui.cancel_button.setVisible(build.is_active)
        ui.again_button.setVisible(not build.is_active)
        for widget in (ui.command_label, ui.command, ui.copy_button):
            widget.setVisible(build.is_active or bool(build.command))
        ui.copy_button.setEnabled(bool(build.command))
        self.log.mark_root_cause(build.line if build.cause not in ("unknown", "inference-error") else None)
        ui.export_button.setVisible(not build.is_active)
        self._show_verdict(build)
        if not self._has_shown_line:
            self._show_line()

    def _show_verdict(self, build: Build) -> None:
        text = wording.outcome_text(build) or _WHILE_ACTIVE.get(build.state, "")
        tone = state_tone(build.state, wording.unchecked_mark(build))
        activity = self._bridge.activities.get(build.id)
        progress = self._progress if build.is_active else None
        expected_s = self._expected_s if build.state == "running" else None
        elapsed_s = self.charts.end_s
        self.ui.progress.setVisible(bool(progress or expected_s))
        if progress or expected_s:
            doing = f"{progress.phase}." if progress else text
            text = f"{doing} {_time_left_text(elapsed_s, expected_s)}".strip()
            self.ui.progress.setValue(
                progress.percent if progress else min(99, int(100 * elapsed_s / (expected_s or 1)))
            )
        if build.is_active and activity and activity.text:
            text, tone = activity.text, Tone.WARNING if activity.is_trouble else Tone.BUSY
        tint(self.ui.verdict, tone)
        self.ui.verdict_text.setText(text)
        self.ui.report_button.setVisible(build.has_passed or build.cause == "wrong-outputs")
        self.ui.show_line_button.setVisible(build.line is not None)
        self.fixes.show_for(build)

    def _show_report(self) -> None:
        if self.build:
            ReportDialog(self._bridge, self, self.build).show()

    def _show_line(self) -> None:
        if self.build and self.build.line and self.build.line <= len(self.log.model.lines):
            self._has_shown_line = True
            self.log.select_line(self.build.line - 1)
            self.charts.set_cursor(self.log.model.lines[self.build.line - 1].seconds)

    def _show_moment(self, seconds: float, tolerance_s: float) -> None:
        is_error = self.log.select_moment(seconds, tolerance_s)
        self.charts.set_cursor(self.log.model.lines[self.log.current_line].seconds if is_error else seconds)

    def _copy_command(self) -> None:
        QApplication.clipboard().setText(self.ui.command.toPlainText())

    def _build_again(self) -> None:
        if self.build:
            BuildDialog(self._bridge, self, self.build.model, [self.build.board_id or ""]).show()

    def _cancel(self) -> None:
        build = self.build
        consequence = "The build's progress is lost. The installed engine does not change."
        if build:
            cancel = partial(self._bridge.run, partial(self._bridge.api.cancel, build))
            confirm(
                self,
                f"Cancel the build of {build.model} on {build.board}?",
                consequence,
                "Cancel build",
                cancel,
            )


def _time_left_text(elapsed_s: float, expected_s: float | None) -> str:
    if not expected_s:
        return ""
    if elapsed_s > expected_s:
        return f"This build is taking longer than the previous build, which took {duration_text(expected_s)}."
    return f"About {duration_text(expected_s - elapsed_s)} left, based on the previous build."
