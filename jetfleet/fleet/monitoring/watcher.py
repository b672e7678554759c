"""Keeps a lab's state up to date while a window or another program watches it."""

import contextlib
import math
import random
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace

from jetfleet.app_log import log, log_ignored
from jetfleet.boards.board import Board
from jetfleet.errors import InputError, JetfleetError, UnusableBoardError, describe
from jetfleet.fleet.backoff import Backoff
from jetfleet.fleet.events import Activity, Notice, Snapshot
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.monitoring.alerts import alerts_between
from jetfleet.fleet.monitoring.build_tracker import BuildTracker
from jetfleet.fleet.monitoring.telemetry import Monitor
from jetfleet.fleet.parallel import in_background
from jetfleet.planning.assignments import paths_by_board
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import make_plan

_LOOK_EVERY_S = 0.2
# A large lab changes all the time, so the watcher limits its CPU use. After each update, it waits for
# _WAIT_FACTOR times the update's CPU time. After a routine scan, the next plan waits for _ROUTINE_WAIT_FACTOR
# times the last plan's CPU time.
_WAIT_FACTOR, _ROUTINE_WAIT_FACTOR = 2, 30
# This much CPU time causes no wait.
_CHEAP_S = 0.03
_RESCAN_EVERY_S = 60
# Each snapshot costs the window some work, so routine scans are gathered for this long for each board.
_GATHERING_S = 0.05
_PAUSE_AFTER_FAULT_S = 5
_WORTH_RETRYING = ("online", "offline", "unknown")


class Watcher:
    """Publishes a snapshot whenever the store changes, reconnects and reads boards, and follows builds."""

    def __init__(self, lab: Lab, monitor: Monitor | None = None, follows_builds: bool = True) -> None:
        self._follows_builds = follows_builds
        self._lab = lab
        self._monitor = monitor
        self.tracker = BuildTracker(lab)
        self._boards: dict[str, Board] = {}
        self._building: set[str | None] = set()
        self._workers: dict[str, Future[None]] = {}
        # The inputs of each board's scan, by board id. A change in them starts a new scan.
        self._scan_inputs: dict[str, object] = {}
        # Set this event to make the watcher check the store immediately.
        self.work_ended = threading.Event()
        self._revision: int | None = None
        self._state: LabState | None = None
        self._snapshot: Snapshot | None = None
        self._snapshot_due = self._routine_due = math.inf
        # Until this time, routine scans cause no snapshot, unless the user asked for them.
        self._quiet_until = 0.0

    def run(self) -> None:
        # The first snapshot comes before the workers start, so that the window fills its tables sooner.
        with self._reporting_errors():
            self.look()
        while self._await_next_look():
            began = time.thread_time()
            with self._reporting_errors():
                self.look()
                if self._snapshot:
                    self._start_workers(self._snapshot)
            self._lab.closing.wait(_WAIT_FACTOR * _cpu_time_since(began))

    def publish_scans(self) -> None:
        """Publishes the latest scans without gathering more. Call this after a scan that the user awaits."""
        self._quiet_until = 0
        self.work_ended.set()

    def _await_next_look(self) -> bool:
        self.work_ended.wait(_LOOK_EVERY_S)
        self.work_ended.clear()
        return not self._lab.closing.is_set()

    def look(self) -> None:
        """Publishes a snapshot, if one is due."""
        store = self._lab.store
        if (revision := store.database.revision()) != self._revision:
            state = store.state()
            is_routine = self._state is not None and _only_readings_differ(self._state, state)
            self._snapshot_due = min(self._snapshot_due, self._routine_due if is_routine else 0)
            self._revision, self._state = revision, state
        due = self._snapshot_due and max(self._snapshot_due, self._quiet_until)
        if self._state and time.monotonic() >= due:
            began = time.thread_time()
            self._publish(self._state)
            self._snapshot_due = math.inf
            self._quiet_until = time.monotonic() + _GATHERING_S * len(self._state.boards)
            self._routine_due = time.monotonic() + _ROUTINE_WAIT_FACTOR * _cpu_time_since(began)

    def _publish(self, state: LabState) -> None:
        alerts = list(alerts_between(self._snapshot, state)) if self._snapshot else []
        self._snapshot = Snapshot(**vars(state), plan=make_plan(state))
        self._boards = {board.id: board for board in state.boards}
        self.tracker.builds = [build for build in state.builds if build.state == "running"]
        self._building = {build.board_id for build in self.tracker.builds}
        pins = self._lab.store.logins.board_pins()
        paths = paths_by_board(state.boards, state.models, state.assignments)
        self._scan_inputs = {
            board.id: (board.address, pins.get(board.id), paths[board.id]) for board in state.boards
        }
        self._lab.publish(self._snapshot)
        for alert in alerts:
            self._lab.publish(alert)
            log.warning("%s", alert.text)

    def _start_workers(self, snapshot: Snapshot) -> None:
        reachable = {board.id for board in snapshot.boards if board.state in _WORTH_RETRYING}
        for board in snapshot.boards:
            # A rejected password is not sent again automatically, because that can lock the account.
            if board.state != "auth-failed" or board.id not in self._workers:
                self._keep_running(board.id, self._watch_board)
            if self._monitor and self._lab.is_connected(board.id) and "tegrastats" in board.status.tools:
                self._keep_running(f"readings {board.id}", lambda name: self._read_board(name.split()[1]))
        if monitor := self._monitor:
            self._keep_running("tidying", lambda _: monitor.maintain_periodically())
        if self.tracker.builds:
            self._keep_running("tracking", lambda _: self.tracker.run())
        if self._follows_builds:
            for build in snapshot.builds:
                if build.is_active and build.board_id in reachable:
                    self._keep_running(build.id, self._follow_build)

    def _keep_running(self, subject_id: str, work: Callable[[str], None]) -> None:
        def guarded() -> None:
            with self._reporting_errors():
                work(subject_id)

        if subject_id not in self._workers or self._workers[subject_id].done():
            self._workers[subject_id] = in_background(guarded)

    @contextlib.contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._lab.publish(Notice(describe(error)))
            self._lab.closing.wait(_PAUSE_AFTER_FAULT_S)

    def _watch_board(self, board_id: str) -> None:
        closing = self._lab.closing
        backoff = Backoff(closing)
        while not closing.is_set():
            # This is read before the scan, so that a change during the scan causes another scan.
            inputs = self._scan_inputs.get(board_id)
            try:
                link = self._lab.link(board_id)
                link.scan()
            except (UnusableBoardError, InputError) as error:
                log_ignored(error, "keeping a board connected")
                if isinstance(error, UnusableBoardError) and error.state == "offline":
                    backoff.wait()
                    continue
                # The board list shows the error. The wait gives the next snapshot time to include it.
                self._wait_for_next_scan(board_id, inputs, is_open=False)
                return
            else:
                backoff.reset()
                self._wait_for_next_scan(board_id, inputs, is_open=True)

    def _wait_for_next_scan(self, board_id: str, inputs: object, is_open: bool) -> None:
        """Waits until a scan is due, the connection opens or closes, or the inputs of the scan change."""
        # The boards connect at the same time. A random delay spreads their scans, which keeps the window
        # responsive.
        due = time.monotonic() + _RESCAN_EVERY_S * random.uniform(0.5, 1)
        while not self._lab.closing.wait(_LOOK_EVERY_S) and time.monotonic() < due:
            if self._scan_inputs.get(board_id) != inputs or self._lab.is_connected(board_id) != is_open:
                return

    def _read_board(self, board_id: str) -> None:
        assert self._monitor
        # The worker in `_watch_board` reconnects, and reports connection errors.
        while (
            self._lab.is_connected(board_id)
            and (board := self._boards.get(board_id))
            and "tegrastats" in board.status.tools
        ):
            try:
                self._monitor.read(board, board_id in self._building or bool(board.status.occupant))
            except JetfleetError as error:
                log_ignored(error, "reading a board's telemetry")
                self._lab.closing.wait(_PAUSE_AFTER_FAULT_S if self._lab.is_connected(board_id) else 0)

    def _follow_build(self, build_id: str) -> None:
        from jetfleet.fleet.builds.lifecycle import Until, advance  # The window starts sooner without it.

        try:
            advance(self._lab, build_id, Until.ENDED, timeout_s=float("inf"))
        except UnusableBoardError as error:
            self._lab.publish(Activity(build_id, str(error), is_trouble=True))
            self._lab.closing.wait(_PAUSE_AFTER_FAULT_S)


def _cpu_time_since(began: float) -> float:
    return max(0, time.thread_time() - began - _CHEAP_S)


def _only_readings_differ(before: LabState, after: LabState) -> bool:
    return (
        replace(before, now=after.now, boards=after.boards) == after
        and len(before.boards) == len(after.boards)
        and all(
            old is new or _without_readings(old) == _without_readings(new)
            for old, new in zip(before.boards, after.boards, strict=True)
        )
    )


def _without_readings(board: Board) -> Board:
    """Returns the board without the values that change at every scan."""
    return replace(
        board,
        seen_at=None,
        hardware=replace(board.hardware, disk_free_mb=None),
        status=replace(board.status, revision=0, ram_available_mb=None, memory_holders=[]),
    )
