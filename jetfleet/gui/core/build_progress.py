"""Says what each active build is doing, and how far it has got. Every page that shows progress uses this."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from jetfleet.builders.build_record import Build, SubmitState
from jetfleet.fleet.jobs.course import Course
from jetfleet.gui.core.bridge import Bridge
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.time_left import seconds_until_done

_MOST_ESTIMATED = 0.99
# Before this share of a build, the builder's own figure says little about the time that is left.
_LEAST_REPORTED = 0.1


@dataclass(frozen=True)
class Progress:
    # Such as "Building", "Testing" or "Waiting in the queue".
    phase: str
    # From 0 to 1. This and the time are None if there is no earlier build to estimate them from.
    fraction: float | None = None
    # This includes the wait in the board's queue. It is also None once the estimate has been exceeded.
    seconds_left: float | None = None
    # The builder starts again with a smaller workspace after it has run out of memory.
    attempt: int = 1
    # A sentence, while the board's memory is climbing towards its end.
    memory_warning: str = ""
    # The workspace of the current attempt.
    workspace_mb: int | None = None
    # More about the phase, such as the amount that was sent or why the board does not answer.
    note: str = ""
    is_trouble: bool = False
    # Such as "after it failed on nano-1", if the same engine has already failed in this run.
    repeats: str = ""

    @property
    def is_doubtful(self) -> bool:
        """Whether the build is shown in amber."""
        return bool(self.is_trouble or self.memory_warning or self.attempt > 1 or self.repeats)

    @property
    def is_overdue(self) -> bool:
        return self.seconds_left is None and self.fraction == _MOST_ESTIMATED


def progress_of(bridge: Bridge, build: Build) -> Progress:
    """Returns the progress of a queued or running build. It is quick enough to call while painting."""
    progress = _running(bridge, build) if build.state == "running" else _queued(bridge, build)
    activity = bridge.activities.get(build.id)
    if activity and activity.text and activity.is_trouble:
        # Nothing is known about the memory of a board that does not answer.
        return replace(progress, phase="Reconnecting", note=activity.text, is_trouble=True, memory_warning="")
    if build.cancel_requested:
        return replace(progress, phase="Cancelling", seconds_left=None, memory_warning="")
    course = bridge.watcher.tracker.courses.get(build.id)
    if course and course.steps and course.steps[-1].is_checking_health:
        return Progress("Checking the application")
    if activity and activity.text:
        phase, _, note = activity.text.partition(": ")
        return replace(progress, phase=phase, note=note, memory_warning="")
    return progress


def seconds_left_in_lab(bridge: Bridge) -> float | None:
    """Returns the time until the lab's running, queued and planned work is done, or None if it is unknown."""
    return seconds_left_for(bridge, bridge.active_builds, bridge.waiting_cells())


def seconds_left_for(bridge: Bridge, builds: Iterable[Build], planned: Sequence[Cell]) -> float | None:
    """Returns the time until these builds and these cells of a sync are done, or None if it is unknown."""
    active = ((build, progress_of(bridge, build).seconds_left) for build in builds if build.is_active)
    return seconds_until_done(active, planned, bridge.snapshot.usual_times)


def time_left_text(seconds: float | None) -> str:
    """Returns a text such as `6 min left`, or nothing if the time is unknown."""
    if seconds is None:
        return ""
    if seconds < 59.5:
        return f"{max(1, round(seconds))} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min left" if hours else f"{minutes} min left"


def estimate_text(seconds: float | None, is_active: bool) -> str:
    """Returns the time left for a page's line of figures, or says that it is unknown."""
    if seconds is None:
        return "no estimate of the time yet" if is_active else ""
    return f"about {time_left_text(seconds)}"


def elapsed_seconds(build: Build, course: Course | None) -> float:
    """Returns how long a running build has run. The board's clock also counts what no desktop has seen."""
    if course and course.end_s:
        return course.end_s + time.monotonic() - course.grown_at
    return max(0, time.time() - build.started_at) if build.started_at else 0


def _running(bridge: Bridge, build: Build) -> Progress:
    course = bridge.watcher.tracker.courses.get(build.id)
    step = course.building_step if course else None
    is_building = course.steps[-1].is_building if course and course.steps else build.is_native
    # Each attempt starts from the beginning.
    elapsed_s = max(0, elapsed_seconds(build, course) - (step.start_s if step else 0))
    fraction, left_s = None, None
    if usual_s := _usual_seconds(bridge, build):
        fraction = min(_MOST_ESTIMATED, elapsed_s / usual_s)
        left_s = usual_s - elapsed_s if elapsed_s < usual_s else None
    if course and course.reported:
        fraction = course.reported.percent / 100
        if left_s is None and _LEAST_REPORTED <= fraction < 1:
            left_s = elapsed_s * (1 - fraction) / fraction
    shortage = course.shortage if course else None
    if shortage and left_s is not None and left_s < shortage.seconds_left:
        # The build is expected to end before its memory does.
        shortage = None
    failed_on = bridge.snapshot.earlier_failures.get(build.id)
    return Progress(
        "Building" if is_building else "Testing",
        fraction,
        left_s,
        step.attempt if step else 1,
        shortage.text if shortage else "",
        step.workspace_mb if step else None,
        course.reported.phase if course and course.reported else "",
        repeats=f"after it failed on {failed_on}" if failed_on else "",
    )


def _queued(bridge: Bridge, build: Build) -> Progress:
    transfer = bridge.transfers.get(build.board)
    left_s = _seconds_through_queue(bridge, build)
    if transfer and transfer.model == build.model:
        return Progress("Sending", transfer.sent / transfer.total, left_s)
    is_sent = build.handover == SubmitState.ACCEPTED
    return Progress("Waiting in the queue" if is_sent else "Waiting to start", None, left_s)


def _seconds_through_queue(bridge: Bridge, build: Build) -> float | None:
    total_s = _usual_seconds(bridge, build)
    for other in bridge.snapshot.queues.get(build.board_id, ()):
        if other.state == "running":
            seconds = _running(bridge, other).seconds_left
        else:
            seconds = _usual_seconds(bridge, other) if other.created_at < build.created_at else 0
        if total_s is None or (seconds is None and other.is_native):
            return None
        total_s += seconds or 0
    return total_s


def _usual_seconds(bridge: Bridge, build: Build) -> float | None:
    return bridge.snapshot.usual_times.seconds(build.model, build.module, build.is_native)
