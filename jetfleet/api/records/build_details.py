"""The records of a build's log, figures and report."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from jetfleet.api.records.builds import BuildInfo
from jetfleet.diagnosis.figures import Agreement, Figures, Report
from jetfleet.errors import JetfleetError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from jetfleet.builders.build_record import Build
    from jetfleet.diagnosis.logs.levels import LogLine
    from jetfleet.fleet.events import Event
    from jetfleet.store.store import Store

_POLL_INTERVAL_S = 0.1


@dataclass(frozen=True, slots=True)
class LogEntry:
    seconds: float
    level: str
    text: str

    @classmethod
    def of(cls, line: LogLine) -> Self:
        return cls(line.seconds, line.level, line.text)


class BuildLog:
    """The lines of a build's log. If the log may be incomplete, an error is raised after the last line."""

    def __init__(
        self,
        store: Store,
        build: Build,
        download: Future[Build],
        tegrastats: bool,
        warn: Callable[[Event], None] | None = None,
    ) -> None:
        """`warn` gets a notice when the build is about to run out of memory."""
        self._warn = warn if build.is_active else None
        self._store, self._build, self._tegrastats = store, build, tegrastats
        # Another thread downloads the rest of the log. The result is the updated build.
        self.download = download

    def __iter__(self) -> Iterator[LogEntry]:
        for lines in self.batches():
            yield from map(LogEntry.of, lines)
        self.download.result()
        if lost := self.loss:
            raise JetfleetError(lost)

    def batches(self) -> Iterator[list[LogLine]]:
        """Yields the new lines ten times a second, until the download ends. This is internal."""
        from concurrent.futures import wait

        from jetfleet.diagnosis.logs.levels import Level, LogLine
        from jetfleet.fleet.events import Notice
        from jetfleet.fleet.jobs.course import CourseReader
        from jetfleet.fleet.jobs.log_reader import JobLogReader, RecordReader

        files = self._store.job_logs(self._build.id)
        log, telemetry = JobLogReader(files), RecordReader(files.telemetry)
        course, is_last_poll = CourseReader(files, self._build.is_native), False
        while not is_last_poll:
            is_last_poll = bool(wait([self.download], _POLL_INTERVAL_S).done)
            if self._tegrastats:
                yield [LogLine(at, Level.INFO, text) for at, _, text in telemetry.read()]
            else:
                yield log.new_lines()
            if self._warn and course.update().shortage and (warning := course.new_warning()):
                self._warn(Notice(warning))

    @property
    def loss(self) -> str | None:
        """An error message if the build ran a tool but its log is missing."""
        from jetfleet.fleet.builds.lost_records import lost_log_text

        return lost_log_text(self._store, self._build)

    def json_value(self) -> list[LogEntry]:
        return [*self]


@dataclass(frozen=True, kw_only=True)
class ResultInfo(Figures):
    """The figures of an engine that has run."""

    id: str
    model: str
    engine_version: int | None
    board: str
    module: str | None
    origin: str
    trial: bool
    latency_ms: float | None
    peak_ram_mb: int | None
    internal: Build = field(repr=False)

    @classmethod
    def of(cls, build: Build, row: dict[str, Any]) -> Self:
        return cls(**row, internal=build)


@dataclass(frozen=True, kw_only=True)
class BuildReport(BuildInfo):
    outputs: list[Agreement]
    # The name and the milliseconds of each layer.
    layers: list[tuple[str, float]]
    gpu_layers: list[str]
    # An error message if the stored figures of the comparison are missing.
    error: str | None = field(repr=False)
    details: Report = field(repr=False)
