"""Shows the progress of uploads and builds: bars on a terminal, and plain lines elsewhere."""

import sys
import threading
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Self

from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column

from jetfleet.app_log import log_ignored
from jetfleet.builders.build_record import Build
from jetfleet.cli.output.console import console, show_message, show_warnings
from jetfleet.diagnosis.logs.levels import Level
from jetfleet.errors import JetfleetError
from jetfleet.fleet.events import Activity, Alert, Event, Following, Transfer
from jetfleet.fleet.jobs.course import CourseReader
from jetfleet.fleet.jobs.log_reader import JobLogReader
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.monitoring.build_tracker import memory_alert
from jetfleet.messages.boards_and_builds import marked_state_text, readings_text
from jetfleet.text import size_text

LEVEL_STYLES = {
    Level.NOISE: "dim",
    Level.ERROR: "red",
    Level.WARNING: "yellow",
    Level.COMMAND: "bold",
    Level.NOTE: "cyan",
}

_REFRESH_EVERY_S = 0.2
_PAUSE_AFTER_ERROR_S = 2
_MAX_ROWS = 12
# The limit for each build and level. `jetfleet log` shows the whole log.
_MAX_LINES_SHOWN = 8


class ProgressDisplay:
    """A context manager that shows one row for each upload or build."""

    def __init__(self, lab: Lab, builds: Sequence[Build] = (), shown_levels: Collection[Level] = ()) -> None:
        self._lab = lab
        self._shown_levels = shown_levels
        self._bars = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(20),
            TimeElapsedColumn(),
            TextColumn("{task.fields[status]}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
            console=console(stderr=True),
            transient=True,
            expand=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not sys.stderr.isatty(),
        )
        self._rows: dict[object, TaskID] = {}
        self._log_readers = {build.id: JobLogReader(lab.store.job_logs(build.id)) for build in builds}
        self._activities: dict[str, str | None] = {}
        self._courses: dict[str, CourseReader] = {}
        self._shown: Counter[tuple[str, Level]] = Counter()
        self._lock = threading.Lock()
        self._done = threading.Event()
        self._follower = threading.Thread(target=self._follow, daemon=True)

    def __enter__(self) -> Self:
        self._subscription = self._lab.events.subscribe(self._on_event)
        self._bars.start()
        self._follower.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        try:
            self._follower.join()
        finally:
            # This must also run after a second Ctrl-C, or the terminal's cursor would stay hidden.
            self._bars.stop()
            self._subscription.cancel()

    def _row(self, key: object, board: str, model: str) -> TaskID:
        if key not in self._rows:
            self._rows[key] = self._bars.add_task(f"{model} on {board}", total=None, status="")
        return self._rows[key]

    def _on_event(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Transfer):
                row = self._row((event.board, event.model), event.board, event.model)
                status = f"uploaded {size_text(event.sent)} of {size_text(event.total)}"
                self._bars.update(row, completed=event.sent, total=event.total, status=status)
                if event.sent == event.total:
                    self._bars.remove_task(self._rows.pop((event.board, event.model)))
            elif isinstance(event, Following):
                self._log_readers[event.build_id] = JobLogReader(self._lab.store.job_logs(event.build_id))
            elif isinstance(event, Activity):
                if event.is_trouble and event.text != self._activities.get(event.build_id):
                    show_warnings(f"{event.text}.")
                self._activities[event.build_id] = event.text

    def _follow(self) -> None:
        is_last_refresh = False
        while not is_last_refresh:
            is_last_refresh = self._done.wait(_REFRESH_EVERY_S)
            try:
                self._refresh()
            except JetfleetError as error:
                # If the error lasts, the command gets it too, and reports it.
                log_ignored(error, "showing the progress of builds")
                is_last_refresh = self._done.wait(_PAUSE_AFTER_ERROR_S)

    def _refresh(self) -> None:
        with self._lock:
            for build_id, reader in list(self._log_readers.items()):
                build = self._lab.store.builds.get(build_id)
                self._show_build(build, reader)
                if not build.is_active:
                    del self._log_readers[build_id], self._courses[build_id]

    def _show_build(self, build: Build, reader: JobLogReader) -> None:
        lines = reader.new_lines() if self._shown_levels else []
        for line in lines:
            self._shown[build.id, line.level] += 1
            if line.level in self._shown_levels and self._shown[build.id, line.level] <= _MAX_LINES_SHOWN:
                show_message(f"{build.board} | {line.shown}", LEVEL_STYLES[line.level])
        if build.id not in self._courses:
            self._courses[build.id] = CourseReader(self._lab.store.job_logs(build.id), build.is_native)
        course = self._courses[build.id].update()
        if build.is_active and (warning := self._courses[build.id].new_warning()):
            show_warnings(memory_alert(build, warning).text)
        row = self._row(build.id, build.board, build.model)
        if build.is_active:
            progress, step = course.reported, course.building_step
            stage = f"{progress.percent}% {progress.phase.rpartition(' > ')[2]}" if progress else build.state
            if step and step.attempt > 1:
                stage += f", attempt {step.attempt}"
            readings = readings_text(course.latest) if course.latest else ""
            status = self._activities.get(build.id) or f"{stage}  {readings}"
            # While the model is being uploaded, the upload's bar replaces the build's bar.
            self._bars.update(row, status=status, visible=(build.board, build.model) not in self._rows)
        else:
            # A long sync would otherwise push the active rows off the screen.
            is_shown = len(self._rows) <= _MAX_ROWS
            self._bars.update(row, status=marked_state_text(build), total=1, completed=1, visible=is_shown)


def show_alert(event: Event) -> None:
    if isinstance(event, Alert):
        show_message(event.text, "red" if event.is_trouble else None)
