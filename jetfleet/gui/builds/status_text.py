"""Says in a few words what a build is doing or how it ended, and what a planned build waits for."""

from typing import NamedTuple

from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.run_state import build_tone
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import Progress, progress_of
from jetfleet.gui.core.own_runs import OwnRun
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import TONE_ICONS, WAITING_ICON
from jetfleet.messages.verdicts import cause_label, caveat_label
from jetfleet.planning.engine_status import Action, Cell
from jetfleet.text import lower_first


class Status(NamedTuple):
    text: str
    tone: Tone
    icon: str


def build_status(bridge: Bridge, build: Build) -> Status:
    """Returns a status such as `building, 62%` or `out of memory`."""
    if not build.is_active:
        tone = build_tone(build)
        return Status(ended_text(build), tone, TONE_ICONS[tone])
    progress = progress_of(bridge, build)
    parts = [lower_first(progress.phase)]
    if progress.memory_warning:
        parts = ["running out of memory"]
    elif progress.attempt > 1:
        parts.append(f"attempt {progress.attempt}")
    if progress.fraction is not None and not progress.memory_warning and not progress.is_overdue:
        parts.append(f"{progress.fraction:.0%}")
    is_running = build.state == "running"
    icon = TONE_ICONS[Tone.WARNING if progress.memory_warning else Tone.BUSY] if is_running else WAITING_ICON
    return Status(", ".join(parts), progress_tone(build, progress), icon)


def ended_text(build: Build) -> str:
    if build.is_undone:
        return "application failed, undone"
    if build.state == "failed":
        return cause_label(build.cause) if build.cause not in (None, "none", "unknown") else "failed"
    state = "trial passed" if build.trial and build.state == "ready" else build.state
    return ", ".join(filter(None, [state, caveat_label(build)]))


def progress_tone(build: Build, progress: Progress) -> Tone:
    if progress.is_doubtful:
        return Tone.WARNING
    return Tone.BUSY if build.state == "running" or progress.fraction is not None else Tone.NEUTRAL


def planned_text(own: OwnRun | None, cell: Cell) -> str:
    """Returns what a cell that a sync has yet to start is waiting for, such as `waiting for nano-1`."""
    step = cell.step
    if step and step.action is Action.WAIT and step.twin:
        return f"waiting for {step.twin.name}"
    if own and (preparing := own.preparing.get(cell.board.id)):
        return lower_first(preparing)
    if step and step.action is Action.FETCH and step.twin:
        return f"fetching from {step.twin.name}"
    return "waiting to start"
