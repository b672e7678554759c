"""Says what each active build is doing, and how far it has got. Every page that shows progress uses this."""

import time
from dataclasses import dataclass

from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.planning.build_history import expected_seconds


@dataclass(frozen=True)
class Progress:
    # Such as "Building", "Testing" or "Waiting in the queue".
    phase: str
    # From 0 to 1. This and the time are None if there is no earlier build to estimate them from.
    fraction: float | None = None
    seconds_left: float | None = None
    # The builder starts again with a smaller workspace after it has run out of memory.
    attempt: int = 1
    # A sentence, while the board's memory is climbing towards its end.
    memory_warning: str = ""


def progress_of(bridge: Bridge, build: Build) -> Progress:
    """Returns the progress of a queued or running build. It is quick enough to call while painting."""
    if build.state != "running":
        transfer = bridge.transfers.get(build.board)
        if transfer and transfer.model == build.model:
            return Progress("Sending", transfer.sent / transfer.total)
        return Progress("Waiting in the queue")
    phase = "Building" if build.is_native else "Testing"
    expected_s = expected_seconds(build, bridge.snapshot.builds)
    if not (expected_s and build.started_at):
        return Progress(phase)
    elapsed_s = time.time() - build.started_at
    return Progress(phase, min(0.99, elapsed_s / expected_s), max(0, expected_s - elapsed_s) or None)


def seconds_left_in_lab(bridge: Bridge) -> float | None:
    """Returns the time until the lab's work in progress is done, or None if that is unknown."""
    times = [progress_of(bridge, build).seconds_left for build in bridge.active_builds]
    return max(filter(None, times), default=None)


def time_left_text(seconds: float | None) -> str:
    """Returns a text such as `6 min left`, or nothing if the time is unknown."""
    if seconds is None:
        return ""
    return f"{max(1, round(seconds))} s left" if seconds < 59.5 else f"{round(seconds / 60)} min left"
