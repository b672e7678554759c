"""Keeps a lab up to date for as long as a window shows it."""

import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future

from jetfleet.errors import InputError, OfflineError, UnusableBoardError, describe
from jetfleet.fleet.backoff import Backoff
from jetfleet.fleet.builds import Until, advance
from jetfleet.fleet.events import Activity, Notice, Snapshot
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import in_background

_LOOK_EVERY_S = 0.2
_RESCAN_EVERY_S = 60
_PAUSE_AFTER_FAULT_S = 5
# A refused password is not sent again unasked, since that can lock an account.
_WORTH_RETRYING = ("online", "offline", "unknown")


class Watcher:
    """Publishes a snapshot whenever any process changes the store, reconnects boards, and follows builds."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._workers: dict[str, Future[None]] = {}

    def run(self) -> None:
        store = self._lab.store
        seen_revision, snapshot = None, Snapshot([], [], [])
        while not self._lab.closing.is_set():
            with self._reporting_faults():
                if (revision := store.database.revision()) != seen_revision:
                    snapshot = Snapshot(store.boards.all(), store.models.all(), store.builds.all())
                    seen_revision = revision
                    self._lab.publish(snapshot)
                self._start_workers(snapshot)
            self._lab.closing.wait(_LOOK_EVERY_S)

    def _start_workers(self, snapshot: Snapshot) -> None:
        reachable = {board.id for board in snapshot.boards if board.state in _WORTH_RETRYING}
        for board in snapshot.boards:
            # Each board is tried once at the start, whatever was wrong with it last time.
            if board.id in reachable or board.id not in self._workers:
                self._keep_running(board.id, self._watch_board)
        for build in snapshot.builds:
            if build.is_active and build.board_id in reachable:
                self._keep_running(build.id, self._follow_build)

    def _keep_running(self, subject_id: str, work: Callable[[str], None]) -> None:
        def guarded() -> None:
            with self._reporting_faults():
                work(subject_id)

        if subject_id not in self._workers or self._workers[subject_id].done():
            self._workers[subject_id] = in_background(guarded)

    @contextlib.contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._lab.publish(Notice(describe(error)))
            self._lab.closing.wait(_PAUSE_AFTER_FAULT_S)

    def _watch_board(self, board_id: str) -> None:
        closing = self._lab.closing
        backoff = Backoff(closing)
        while not closing.is_set():
            try:
                link = self._lab.link(board_id)
                link.scan()
            except OfflineError:
                backoff.wait()
            except (UnusableBoardError, InputError):
                # The board list shows why. Waiting lets the next snapshot catch up with that.
                closing.wait(_RESCAN_EVERY_S)
                return
            else:
                backoff.reset()
                due = time.monotonic() + _RESCAN_EVERY_S
                while not closing.wait(1) and link.is_open and time.monotonic() < due:
                    pass

    def _follow_build(self, build_id: str) -> None:
        try:
            advance(self._lab, build_id, Until.ENDED, patience_s=float("inf"))
        except UnusableBoardError as error:
            self._lab.publish(Activity(build_id, str(error), is_trouble=True))
            self._lab.closing.wait(_PAUSE_AFTER_FAULT_S)
