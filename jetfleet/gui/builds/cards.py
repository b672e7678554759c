"""Decides what the card of a build shows."""

from dataclasses import dataclass, field

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.fleet.jobs.course import Course
from jetfleet.gui.builds.run_state import build_tone
from jetfleet.gui.builds.status_text import progress_tone
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import Progress, elapsed_seconds, progress_of, time_left_text
from jetfleet.gui.core.words import when_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.verdicts import verdict_of
from jetfleet.text import duration_text

_SHORTEST_SPAN_S = 5
# With no estimate, a running build fills this share of its chart, or less during its first minute.
_UNKNOWN_SHARE, _UNKNOWN_SPAN_S = 0.8, 60


@dataclass(frozen=True)
class Placeholder:
    """The card of work that has no build yet."""

    id: str
    title: str
    status: str
    board: Board = field(compare=False)


Subject = Build | Placeholder


@dataclass(frozen=True)
class Card:
    title: str
    status: str
    tone: Tone
    # The time that is left, or the time that it took.
    corner: str = ""
    ram_mb: int | None = None
    course: Course = field(default_factory=Course)
    span_s: float = _SHORTEST_SPAN_S
    # None for a build that has ended.
    progress: Progress | None = None
    figures: tuple[str, ...] = ()
    # It is shown in place of a curve.
    notice: str = ""
    # Whether the last kill, after which nothing was retried, was for memory too.
    ran_out_of_memory: bool = False

    @property
    def text(self) -> str:
        """The card in words, for a screen reader or a tooltip."""
        ram = f"{self.ram_mb} MB of RAM" if self.ram_mb else ""
        return "\n".join(
            filter(None, [self.title, dotted(self.status, self.corner), dotted(*self.figures, ram)])
        )


def placeholder_card(subject: Placeholder) -> Card:
    return Card(
        subject.title,
        subject.status,
        Tone.NEUTRAL,
        ram_mb=subject.board.hardware.ram_mb,
        progress=Progress(subject.status),
        notice="The chart starts with the build.",
    )


def active_card(bridge: Bridge, build: Build, course: Course | None, ram_mb: int | None) -> Card:
    progress, course = progress_of(bridge, build), course or Course()
    attempt = f"attempt {progress.attempt}" if progress.attempt > 1 else ""
    workspace = f", workspace {progress.workspace_mb} MB" if attempt and progress.workspace_mb else ""
    status = dotted(
        progress.phase,
        attempt + workspace or progress.repeats,
        None if progress.is_trouble else progress.note,
    )
    is_running = build.state == "running"
    if progress.memory_warning and course.shortage:
        status = dotted(course.shortage.label, attempt)
    so_far = f"{duration_text(elapsed_seconds(build, course))} so far" if is_running else ""
    return Card(
        f"{build.model} on {build.board}",
        status,
        progress_tone(build, progress),
        time_left_text(progress.seconds_left) or so_far,
        course.latest.ram_total_mb if course.latest else ram_mb,
        course,
        running_span_s(course.end_s, progress, course),
        progress,
        (*_peak(course), *_latest_figures(course)),
        "Waiting for readings…" if is_running else "The chart starts with the build.",
    )


def ended_card(build: Build, course: Course | None, ram_mb: int | None, span_s: float | None) -> Card:
    """`span_s` is the time axis of a comparison, which all of its cards share."""
    notice, course = "Loading…" if course is None else "No readings were recorded.", course or Course()
    took = duration_text(build.duration_s) if build.duration_s else None
    swap_mb = max((point.swap_mb for point in course.memory), default=0)
    return Card(
        f"{build.model} on {build.board}",
        verdict_of(build).headline,
        build_tone(build),
        dotted(when_text(build.created_at) if span_s else None, took and f"took {took}"),
        course.latest.ram_total_mb if course.latest else ram_mb,
        course,
        max(span_s or 0, course.end_s, _SHORTEST_SPAN_S),
        None,
        (
            *_peak(course),
            *([f"Swap {swap_mb:.0f} MB"] if swap_mb else []),
            f"Version {build.engine_version or build.model_version}",
        ),
        notice,
        build.cause == "out-of-memory",
    )


def running_span_s(end_s: float, progress: Progress, course: Course | None) -> float:
    """Returns the length of a running build's time axis, which leaves room for the time that is left."""
    shortage_s = course.shortage.seconds_left if course and course.shortage else 0
    if progress.seconds_left is None:
        span_s = max(end_s / _UNKNOWN_SHARE, _UNKNOWN_SPAN_S)
    else:
        span_s = max(end_s + progress.seconds_left, _SHORTEST_SPAN_S)
    return max(span_s, (end_s + shortage_s) * 1.02)


def _peak(course: Course) -> list[str]:
    return [f"Peak {course.peak_ram_mb} MB"] if course.peak_ram_mb else []


def _latest_figures(course: Course) -> list[str]:
    if (sample := course.latest) is None:
        return []
    milliwatts = sample.total_power_mw
    figures = [
        sample.swap_used_mb and f"Swap {sample.swap_used_mb} MB",
        sample.gpu_percent is not None and f"GPU {sample.gpu_percent}%",
        sample.hottest_c is not None and f"{sample.hottest_c:.0f} °C",
        milliwatts is not None and f"{milliwatts / 1000:.1f} W",
    ]
    return [each for each in figures if isinstance(each, str)]
