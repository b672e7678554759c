"""Reads the local copy of a build's log and readings in a worker thread."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jetfleet.boards.telemetry.series import Series
from jetfleet.builders.build_record import Build
from jetfleet.fleet.jobs.log_reader import JobLogReader
from jetfleet.fleet.jobs.steps import Step, StepScanner
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.logs.model import MarkedPiece

_POLL_EVERY_S = 0.25


class LogUpdate(NamedTuple):
    # The new lines.
    pieces: list[MarkedPiece]
    # These two are complete. The series is None until the readings have been read.
    steps: Sequence[Step]
    series: Series | None


class BuildLogReader:
    """Calls `on_update` in the GUI thread: first with the existing data, and then whenever there is more."""

    def __init__(self, bridge: Bridge, build: Build, on_update: Callable[[LogUpdate], None]) -> None:
        self._bridge = bridge
        self.reader = JobLogReader(bridge.lab.store.job_logs(build.id), marks_deaths=True)
        self._scanner = StepScanner(build.is_native)
        self._on_update = on_update
        self._stopped = threading.Event()
        # A view that is hidden sets this, and gets what it missed when it clears it.
        self.is_paused = False
        bridge.run(self._read)

    def stop(self) -> None:
        self._stopped.set()

    def _read(self) -> None:
        # Show the log first, because hours of readings take a while to parse.
        self._post(self._new_pieces(), None)
        series = Series.of_samples(self.reader.new_samples())
        self._post([], series)
        while not (self._bridge.lab.closing.is_set() or self._stopped.wait(_POLL_EVERY_S)):
            if not self.is_paused:
                pieces = self._new_pieces()
                if samples := self.reader.new_samples():
                    series = Series.joined([series, Series.of_samples(samples)])
                if pieces or samples:
                    self._post(pieces, series)

    def _new_pieces(self) -> list[MarkedPiece]:
        pieces = [*self.reader.new_pieces()]
        for piece in pieces:
            self._scanner.add(piece.data)
        return [(piece, self.reader.indexer.marked(piece)) for piece in pieces]

    def _post(self, pieces: list[MarkedPiece], series: Series | None) -> None:
        self._bridge.post(self._deliver, LogUpdate(pieces, self._scanner.steps, series))

    def _deliver(self, update: LogUpdate) -> None:
        if not self._stopped.is_set():
            self._on_update(update)
