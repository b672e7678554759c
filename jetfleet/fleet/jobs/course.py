"""Sums up the course of a job from the desktop's copy of its log and readings, while they grow."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from jetfleet.boards.telemetry.forecast import MemoryForecast, Shortage
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.diagnosis.logs.levels import LogLine
from jetfleet.diagnosis.logs.progress import BuildProgress, progress_after
from jetfleet.fleet.jobs.log_reader import JobLogReader, TimedSample
from jetfleet.fleet.jobs.steps import Step, StepScanner
from jetfleet.store.files.job_logs import JobLogs

_MOST_POINTS = 360
_LINES_WITH_PROGRESS = 20
# This is more than the forecast looks at. Older readings only matter when a reader catches up.
_SAMPLES_FOR_FORECAST = 120


class MemoryPoint(NamedTuple):
    seconds: float
    ram_mb: float
    swap_mb: float


@dataclass(frozen=True)
class Course:
    """What a job has done so far. Times are seconds since it left the board's queue."""

    steps: Sequence[Step] = ()
    # A few hundred points at most. They include every peak and every drop.
    memory: Sequence[MemoryPoint] = ()
    latest: Sample | None = None
    peak_ram_mb: int = 0
    last_line: LogLine | None = None
    # Only some builders report their progress.
    reported: BuildProgress | None = None
    shortage: Shortage | None = None
    end_s: float = 0
    # When the files last grew, by `time.monotonic`.
    grown_at: float = field(default_factory=time.monotonic)

    @property
    def building_step(self) -> Step | None:
        """The current or last attempt to build the engine."""
        return next((step for step in reversed(self.steps) if step.is_building), None)


class CourseReader:
    def __init__(self, logs: JobLogs, is_native: bool) -> None:
        self.course = Course()
        self._reader = JobLogReader(logs, marks_deaths=True)
        self._scanner = StepScanner(is_native)
        self._forecast = MemoryForecast()
        self._warned_steps = 0

    def update(self) -> Course:
        """Reads what is new. Returns the same object if there is nothing."""
        course, last_lines = self.course, list[bytes]()
        for block in self._reader.new_blocks():
            self._scanner.add(block)
            last_lines = block.rsplit(b"\n", _LINES_WITH_PROGRESS)[-_LINES_WITH_PROGRESS:]
        if len(steps := self._scanner.steps) != len(course.steps) or (steps and steps[-1].ending):
            # Another process starts with other memory.
            self._forecast = MemoryForecast()
        if last_lines:
            lines = [*map(self._reader.indexer.read, last_lines)]
            course = replace(
                course,
                steps=steps,
                last_line=lines[-1],
                reported=progress_after(lines, course.reported if len(steps) == len(course.steps) else None),
                end_s=max(course.end_s, lines[-1].seconds),
            )
        if samples := self._reader.new_samples():
            course = self._with_samples(course, samples)
        if course is not self.course:
            self.course = replace(course, shortage=self._forecast.shortage, grown_at=time.monotonic())
        return self.course

    def new_warning(self) -> str | None:
        """Returns the warning that memory is about to run out, but only once for each attempt."""
        if self.course.shortage is None or self._warned_steps == len(self.course.steps):
            return None
        self._warned_steps = len(self.course.steps)
        return self.course.shortage.text

    def _with_samples(self, course: Course, samples: Sequence[TimedSample]) -> Course:
        if course.steps and not (step := course.steps[-1]).ending:
            for seconds, sample in samples[-_SAMPLES_FOR_FORECAST:]:
                if seconds >= step.start_s:
                    self._forecast.add(seconds, sample)
        new = [MemoryPoint(at, sample.ram_used_mb, sample.swap_used_mb or 0) for at, sample in samples]
        return replace(
            course,
            memory=_thinned([*course.memory, *new]),
            latest=samples[-1][1],
            peak_ram_mb=max(course.peak_ram_mb, *(sample.ram_used_mb for _, sample in samples)),
            end_s=max(course.end_s, samples[-1][0]),
        )


def _thinned(points: list[MemoryPoint]) -> list[MemoryPoint]:
    """Keeps the lowest and the highest point of each interval, and the last point, if there are too many."""
    if len(points) <= _MOST_POINTS:
        return points
    points.sort()
    interval_s, kept = max(points[-1].seconds, 1) / (_MOST_POINTS / 3), {points[-1]}
    for _, group in groupby(points, lambda point: point.seconds // interval_s):
        by_height = sorted(group, key=lambda point: (point.ram_mb, point.swap_mb))
        kept.update((by_height[0], by_height[-1]))
    return sorted(kept)
