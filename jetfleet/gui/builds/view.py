"""The view of one build: its headline and fixes, its chart, its log, and its command on request."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from jetfleet.boards.telemetry.series import Series
from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Activity
from jetfleet.gui.builds.cards import running_span_s
from jetfleet.gui.builds.folded_offers import folded_fixes
from jetfleet.gui.builds.headline import active_message, figures_of
from jetfleet.gui.builds.log_reader import BuildLogReader, LogUpdate
from jetfleet.gui.builds.run_state import build_tone
from jetfleet.gui.builds.text_panel import TextPanel
from jetfleet.gui.builds.timeline_chart import TimelineChart
from jetfleet.gui.builds.timeline_painter import Timeline
from jetfleet.gui.builds.undone_build import undone_advice, undone_detail, undone_offers
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import elapsed_seconds, progress_of
from jetfleet.gui.logs.view import LogView
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.widgets.callout import Callout, Message, Offer
from jetfleet.gui.widgets.controls import column
from jetfleet.gui.widgets.prompts import confirm
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.verdicts import advice_of, verdict_of

# New readings of a running build are shown at this interval.
_REFRESH_EVERY_MS = 800
# The heights of the chart and the log. The splitter keeps their ratio.
_SHARES = (1950, 1000)


class BuildView(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.build: Build | None = None
        self._log_reader: BuildLogReader | None = None
        self._read = LogUpdate([], (), None)
        self._has_shown_line = False
        self.callout, self.panel, self.chart, self.log = Callout(), TextPanel(), TimelineChart(), LogView()
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for part in (self.chart, self.log):
            splitter.addWidget(part)
        splitter.setSizes(_SHARES)
        bridge.settings.keep_splitter("chart and log", splitter)
        layout = column(self.callout, self.panel, splitter, spacing=GAP)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.log.line_selected.connect(self.chart.set_cursor)
        self.chart.moment_clicked.connect(self._show_moment)
        bridge.activity.connect(self._on_activity)
        self._timer = QTimer(self, interval=_REFRESH_EVERY_MS)
        self._timer.timeout.connect(self._refresh_if_active)

    @property
    def command(self) -> str:
        """The command of the current or last attempt to build. For a copy, it is that of the load test."""
        steps = [step for step in self._read.steps if step.is_building] or self._read.steps[:1]
        return steps[-1].command if steps else (self.build and self.build.command) or ""

    def show_build(self, build: Build) -> None:
        if self.build is None or build.id != self.build.id:
            if self._log_reader:
                self._log_reader.stop()
            self.chart.clear()
            self._read, self._has_shown_line = LogUpdate([], (), None), False
            self._log_reader = BuildLogReader(self._bridge, build, self._on_log_update)
            self.log.start(self._log_reader.reader.indexer.read)
        if build != self.build:
            self.build = build
            self.refresh()
        else:
            # The fixes depend on the rest of the lab.
            self._show_message(build)

    def summary(self) -> str:
        if self.build is None:
            return ""
        course = self._bridge.watcher.tracker.courses.get(self.build.id)
        return figures_of(self.build, elapsed_seconds(self.build, course))

    def refresh(self) -> None:
        if (build := self.build) is None:
            return
        self._show_message(build)
        self._show_chart(build)
        self.panel.set_texts(self.command, _details(build))
        self.log.mark_root_cause(build.line if build.cause not in ("unknown", "inference-error") else None)
        self.log.set_key_line(build.line)
        if not self._has_shown_line:
            self._has_shown_line = self.log.show_key_line()

    def cancel(self) -> None:
        if build := self.build:
            question = f"Cancel the build of {build.model} on {build.board}?"
            consequence = "The build's progress is lost. The installed engine does not change."
            cancel = partial(self._bridge.run, partial(self._bridge.api.cancel, build))
            confirm(self, question, consequence, "Cancel build", cancel)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        if self._log_reader:
            self._log_reader.is_paused = False

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        if self._log_reader:
            self._log_reader.is_paused = True

    def _show_message(self, build: Build) -> None:
        if build.is_active:
            self.callout.show_message(active_message(build, progress_of(self._bridge, build)))
            return
        offers = [] if build.state == "ready" else folded_fixes(self._bridge, self, [build])
        if build.has_passed or build.cause == "wrong-outputs":
            offers.insert(0, Offer("Outputs and layers", partial(self._show_report, build)))
        verdict = verdict_of(build)
        detail = verdict.detail
        if build.is_undone:
            detail, offers = undone_detail(build), undone_offers(self._bridge, self, build)
        if later := self._later_build(build):
            news = "A later build has passed." if later.has_passed else "There is a later build."
            detail = join_sentences(detail, news)
            offers.append(Offer("Show the later build", partial(self._bridge.build_wanted.emit, later.id)))
        self.callout.show_message(Message(build_tone(build), verdict.headline, detail, offers))

    def _later_build(self, build: Build) -> Build | None:
        """Returns the newest build of the same model on the same board, if this one gave no engine."""
        if build.has_passed:
            return None
        newer = takewhile(lambda each: each.created_at > build.created_at, self._bridge.snapshot.builds)
        return next(
            (each for each in newer if (each.board_id, each.model) == (build.board_id, build.model)), None
        )

    def _show_chart(self, build: Build) -> None:
        series, lines = self._read.series or Series(), self.log.model.lines
        end_s = float(max([0, *(line.seconds for line in lines[-1:]), *series.seconds[-1:]]))
        notice = "Loading…" if self._read.series is None else "No readings were recorded."
        timeline, span_s = Timeline(series, self._read.steps, self.log.model.error_seconds, end_s), end_s
        if build.is_active:
            progress = progress_of(self._bridge, build)
            course = self._bridge.watcher.tracker.courses.get(build.id)
            span_s = running_span_s(end_s, progress, course)
            timeline = replace(
                timeline, shortage=course.shortage if course and progress.memory_warning else None
            )
            notice = (
                "Waiting for readings…" if build.state == "running" else "The chart starts with the build."
            )
        self.chart.show_timeline(replace(timeline, notice=notice), span_s, build.is_active)

    def _refresh_if_active(self) -> None:
        if self.build and self.build.is_active:
            self.refresh()

    def _on_activity(self, activity: Activity) -> None:
        if self.build and activity.build_id == self.build.id and self.isVisible():
            self._show_message(self.build)

    def _on_log_update(self, update: LogUpdate) -> None:
        before, self._read = self._read, update._replace(pieces=[])
        if update.pieces:
            self.log.append(update.pieces)
        is_routine = bool(before.series) and before.steps == update.steps
        if not (is_routine and self.build and self.build.is_active):
            self.refresh()

    def _show_report(self, build: Build) -> None:
        from jetfleet.gui.builds.report_view import ReportDialog

        ReportDialog(self._bridge, self, build).show()

    def _show_moment(self, seconds: float, tolerance_s: float) -> None:
        is_error = self.log.select_moment(seconds, tolerance_s)
        self.chart.set_cursor(self.log.model.lines[self.log.current_line].seconds if is_error else seconds)


def _details(build: Build) -> str:
    advice = undone_advice(build) if build.is_undone else advice_of(build)
    return "\n\n".join(filter(None, [advice, f"This is build {build.short_id}."]))
