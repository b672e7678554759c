"""Passes events and results from worker threads to the GUI thread.

Workers never call Qt, not even to emit a signal. They put calls in a queue, which the GUI thread runs.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from jetfleet.api.lab_api import LabApi
from jetfleet.builders.build_record import Build, Run
from jetfleet.errors import describe
from jetfleet.fleet.events import (
    Activity,
    Alert,
    Event,
    MemoryHolders,
    Notice,
    Planned,
    Preparing,
    Reading,
    RunCancelled,
    SetupChanged,
    Snapshot,
    Syncing,
    Transfer,
)
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.monitoring.telemetry import Monitor
from jetfleet.fleet.monitoring.watcher import Watcher
from jetfleet.fleet.parallel import in_background
from jetfleet.gui.core.own_runs import OwnRun
from jetfleet.gui.core.recent_readings import RecentReadings
from jetfleet.gui.core.settings import Settings
from jetfleet.planning.engine_status import Action, Cell
from jetfleet.planning.plan import SyncOptions

_DRAIN_EVERY_MS = 30
_MAX_ALERTS = 200


class Bridge(QObject):
    lab_changed = Signal(object)
    activity = Signal(object)
    # Both are shown as a toast, and kept under Messages. A notice is a warning, and counts as unread.
    notice = Signal(str)
    status = Signal(str)
    reading = Signal(object)
    alert = Signal(object)
    model_added = Signal()
    # Something in `own_runs` has changed.
    runs_changed = Signal()
    # Each `*_wanted` signal asks the main window to show something. This one shows these boards' readings.
    readings_wanted = Signal(object)
    alerts_wanted = Signal()
    # These take the name of a page, the id of a build, of a run and of a board, and thrice a model's name.
    page_wanted = Signal(str)
    build_wanted = Signal(str)
    run_wanted = Signal(str)
    board_wanted = Signal(str)
    model_wanted = Signal(str)
    edit_model_wanted = Signal(str)
    assign_model_wanted = Signal(str)
    add_board_wanted = Signal()
    find_boards_wanted = Signal()
    import_boards_wanted = Signal()
    add_model_wanted = Signal()
    assign_wanted = Signal()
    engines_wanted = Signal()
    # These two open the Build dialog and the Rebuild dialog for the given boards.
    new_build_wanted = Signal(object)
    rebuild_wanted = Signal(object)
    # Opens the Rebuild dialog for the named model, if it has any boards.
    rebuild_model_wanted = Signal(str)
    # Shows the next build of the named model as soon as that build exists.
    next_build_wanted = Signal(str)

    def __init__(self, lab: Lab, parent: QObject) -> None:
        super().__init__(parent)
        self.lab = lab
        # Its methods wait for the database and the network, so call them only through `run`.
        self.api = LabApi.around(lab)
        self.snapshot = Snapshot()
        self.settings = Settings(lab.store.folder, self)
        self.monitor = Monitor(lab)
        self.monitor.read_as_root(str(self.settings.value("as_root", "")).split())
        self.watcher = Watcher(lab, self.monitor)
        self.live = RecentReadings()
        # The queued and running builds of the snapshot, newest first.
        self.active_builds: list[Build] = []
        # The alerts since the window was opened, newest first.
        self.alerts: deque[Alert] = deque(maxlen=_MAX_ALERTS)
        # The uploads that are under way, by the name of the board.
        self.transfers: dict[str, Transfer] = {}
        self.activities: dict[str, Activity] = {}
        # The syncs that are running in this process.
        self.syncs: dict[Run, SyncOptions] = {}
        # The same syncs and those that have ended, by the id of their run.
        self.own_runs: dict[str, OwnRun] = {}
        self._calls: SimpleQueue[Callable[[], None]] = SimpleQueue()
        lab.events.subscribe(self._receive)
        timer = QTimer(self, interval=_DRAIN_EVERY_MS)
        timer.timeout.connect(self.drain)
        timer.start()

    def is_waiting(self, cell: Cell) -> bool:
        """Returns whether a sync of this window will work on the cell, but has not started on it yet."""
        has_work = cell.step is not None and cell.step.action is not Action.FOLLOW
        return has_work and any(self._will_start(run, cell) for run in self.syncs)

    def waiting_cells(self, run: Run | None = None) -> list[Cell]:
        """Returns the cells that one sync of this window, or any of them, has yet to start."""
        runs = [each for each in self.syncs if run in (None, each)]
        cells = self.snapshot.cells_to_start if runs else []
        return [cell for cell in cells if any(self._will_start(each, cell) for each in runs)]

    def note_sync(self, event: Syncing) -> None:
        """Notes that a sync has started or ended."""
        own = self.own_runs.setdefault(event.run.id, OwnRun(event.run))
        if event.options:
            self.syncs[event.run] = event.options
        else:
            self.syncs.pop(event.run, None)
            own.preparing.clear()
        self.lab_changed.emit(self.snapshot)

    def _will_start(self, run: Run, cell: Cell) -> bool:
        return self.syncs[run].covers(cell) and self.own_runs[run.id].will_start(cell)

    def read_as_root(self, board_ids: set[str]) -> None:
        """Sets and saves the boards on which tegrastats runs through sudo."""
        self.monitor.read_as_root(board_ids)
        self.settings.setValue("as_root", " ".join(sorted(board_ids)))

    def post(self, function: Callable[..., None], *arguments: object) -> None:
        """Queues a call of `function` for the GUI thread. Any thread may call this method."""
        self._calls.put(partial(function, *arguments))

    def run(
        self,
        work: Callable[[], Any],
        on_done: Callable[[Any], None] | None = None,
        on_error: Callable[[Exception], None] | None = None,
    ) -> None:
        """Runs `work` in a worker thread, and then `on_done` or `on_error` in the GUI thread.

        An error becomes a notice if there is no `on_error`, or if its widget has been deleted.
        """

        def ended(outcome: Future[Any]) -> None:
            self.watcher.work_ended.set()
            self.post(self._finish, outcome, on_done, on_error)

        in_background(work).add_done_callback(ended)

    def _finish(self, outcome: Future[Any], on_done: Any, on_error: Any) -> None:
        error = outcome.exception()
        if error is None:
            if _can_call(on_done):
                on_done(outcome.result())
        elif _can_call(on_error):
            on_error(error)
        elif isinstance(error, Exception):
            self.notice.emit(describe(error))

    def _receive(self, event: Event) -> None:
        if isinstance(event, Snapshot):
            # These go through every build or cell, so the publisher's thread computes them.
            _ = event.runs, event.usual_times, event.earlier_failures, event.cells_to_start
        self.post(self._dispatch, event)

    def _dispatch(self, event: Event) -> None:
        if isinstance(event, Reading):
            self.live.add(event)
            self.reading.emit(event)
        elif isinstance(event, MemoryHolders):
            self.live.largest_processes[event.board_id] = event.processes
        elif isinstance(event, Alert):
            self.alerts.appendleft(event)
            self.alert.emit(event)
        elif isinstance(event, Snapshot):
            self.snapshot = event
            self._take_active_builds(event)
            self.lab_changed.emit(event)
        elif isinstance(event, Activity):
            self.activities[event.build_id] = event
            self.activity.emit(event)
        elif isinstance(event, Transfer):
            self.transfers[event.board] = event
            if event.sent >= event.total:
                del self.transfers[event.board]
        elif isinstance(event, Notice):
            self.notice.emit(event.text)
        elif isinstance(event, SetupChanged):
            self.status.emit(f"Done on {event.board}: {event.text}")
        elif isinstance(event, Syncing):
            self.note_sync(event)
        elif isinstance(event, Preparing | Planned | RunCancelled) and event.run_id in self.own_runs:
            self._note_progress(self.own_runs[event.run_id], event)

    def _take_active_builds(self, snapshot: Snapshot) -> None:
        active = {build.id: build for queue in snapshot.queues.values() for build in queue}
        for ended in (build for build in self.active_builds if build.id not in active):
            self.activities.pop(ended.id, None)
            # An upload that was cancelled or failed never reports its last byte.
            if (transfer := self.transfers.get(ended.board)) and transfer.model == ended.model:
                del self.transfers[ended.board]
        self.active_builds = sorted(active.values(), key=lambda build: -build.created_at)

    def _note_progress(self, own: OwnRun, event: Preparing | Planned | RunCancelled) -> None:
        if isinstance(event, Planned):
            own.planned = event.cells
        elif isinstance(event, RunCancelled):
            own.is_cancelled = True
        elif event.text:
            own.preparing[event.board_id] = event.text
        else:
            own.preparing.pop(event.board_id, None)
        if isinstance(event, Preparing):
            self.runs_changed.emit()
        else:
            # The answers of `is_waiting` have changed.
            self.lab_changed.emit(self.snapshot)

    def drain(self) -> None:
        """Runs all queued calls."""
        while not self._calls.empty():
            self._calls.get()()


def _can_call(method: Any) -> bool:
    """Returns whether a callback can be called. Its dialog may have been deleted while the work ran."""
    method = method.func if isinstance(method, partial) else method
    return method is not None and isValid(getattr(method, "__self__", None))
