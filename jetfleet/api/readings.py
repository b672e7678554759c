"""Monitoring boards, exporting their readings, and parsing saved tegrastats output."""

from __future__ import annotations

import contextlib
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from jetfleet.api.comparisons import ComparisonMethods
from jetfleet.api.session import Boards, FilePath, local_path
from jetfleet.errors import BoardError, OfflineError, describe

if TYPE_CHECKING:
    from jetfleet.api.records.diagnostics import MonitorResult, ReadingsExport
    from jetfleet.boards.board import Board
    from jetfleet.boards.telemetry.tegrastats import Sample
    from jetfleet.fleet.events import Event
    from jetfleet.fleet.lab import Lab
    from jetfleet.fleet.monitoring.telemetry import Monitor


class ReadingMethods(ComparisonMethods):
    def monitor(
        self, boards: Boards | None = None, *, seconds: float | None = None, sudo: bool = False
    ) -> MonitorResult:
        """Records the boards' readings for `seconds`, or until Ctrl-C. Then it closes the connections.

        Subscribe to get each `Reading` and `Alert`. `sudo` also takes the readings that need root.
        """
        from concurrent.futures import wait

        from jetfleet.api.records.diagnostics import MonitorResult
        from jetfleet.fleet.events import Reading
        from jetfleet.fleet.monitoring.telemetry import Monitor
        from jetfleet.fleet.parallel import in_background

        lab, chosen = self.core, self._boards_to_contact(boards)
        self._front_end.before_sudo(lab, chosen if sudo else [])
        answered: set[str] = set()
        failed: set[str] = set()

        def on_event(event: Event) -> None:
            if isinstance(event, Reading):
                answered.add(event.board_id)

        # The readers stop only when the lab closes. The next call opens it again.
        with (
            contextlib.closing(self),
            contextlib.closing(Monitor(lab)) as reader,
            lab.events.subscribe(on_event),
        ):
            reader.read_as_root([board.id for board in chosen] if sudo else ())
            in_background(reader.maintain_periodically)
            with contextlib.suppress(KeyboardInterrupt):
                wait([in_background(_keep_reading, lab, reader, board, failed) for board in chosen], seconds)
            lab.closing.set()
        return MonitorResult(
            silent=[board.name for board in chosen if board.id not in answered | failed],
            failed=[board.name for board in chosen if board.id in failed or reader.is_failing(board.id)],
        )

    def export_readings(
        self, csv: FilePath, boards: Boards | None = None, *, hours: float = 24
    ) -> ReadingsExport:
        """Writes the readings that were recorded in the last `hours` to a CSV file."""
        from jetfleet.api.records.diagnostics import ReadingsExport
        from jetfleet.exchange.reports.readings_csv import write_readings
        from jetfleet.store.files.telemetry import FULL_DAYS

        now, telemetry = time.time(), self.store.telemetry()
        recorded = {
            each.name: telemetry.read(each.id, now - hours * 3600, now) for each in self._boards(boards)
        }
        return ReadingsExport(
            samples=write_readings(recorded, local_path(csv), has_dates=True),
            boards_without_readings=[name for name, series in recorded.items() if not len(series)],
            is_thinned=any(len(series.between(0, now - FULL_DAYS * 86_400)) for series in recorded.values()),
        )

    def stats(self, logfile: FilePath) -> list[Sample]:
        """Returns the samples in the saved output of tegrastats."""
        from jetfleet.boards.telemetry.tegrastats import read_capture

        return read_capture(local_path(logfile))


def _keep_reading(lab: Lab, reader: Monitor, board: Board, failed: set[str]) -> None:
    """Reads one board until the lab closes. The board's id is in `failed` while its last attempt failed."""
    from jetfleet.fleet.backoff import Backoff
    from jetfleet.fleet.events import Alert

    backoff, reported = Backoff(lab.closing), None
    while not lab.closing.is_set():
        try:
            status = lab.link(board.id).last_inventory().status
            if "tegrastats" not in status.tools:
                raise BoardError(f"{board.name} has no tegrastats.")
            reader.read(replace(board, status=status), is_building=False)
            backoff, reported = Backoff(lab.closing), None
            failed.discard(board.id)
        except Exception as error:
            if lab.closing.is_set():
                return
            failed.add(board.id)
            if (message := describe(error)) != reported:
                reported = message
                lab.publish(Alert(time.time(), message, board_id=board.id))
            if not (isinstance(error, OfflineError) and backoff.wait()):
                return
