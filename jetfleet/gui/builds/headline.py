"""The headline and the line of figures of one build."""

from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.run_state import kind_of
from jetfleet.gui.builds.status_text import progress_tone
from jetfleet.gui.core.build_progress import Progress, time_left_text
from jetfleet.gui.core.words import when_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import WAITING_ICON
from jetfleet.gui.widgets.callout import Message
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.text import duration_text


def active_message(build: Build, progress: Progress) -> Message:
    """Describes a queued or running build."""
    tone, is_running = progress_tone(build, progress), build.state == "running"
    if progress.is_trouble:
        return Message(
            tone, f"Reconnecting to {build.board}", f"{progress.note.rpartition('; ')[2].capitalize()}."
        )
    if progress.memory_warning:
        then = "If the builder is killed, it starts again with a smaller workspace, if there is one."
        return Message(tone, "About to run out of memory", join_sentences(progress.memory_warning, then))
    title, retry = progress.phase, ""
    if progress.attempt > 1:
        title += f", attempt {progress.attempt}" if progress.phase == "Building" else ""
        smaller = f"a workspace of {progress.workspace_mb} MB" if progress.workspace_mb else "less memory"
        retry = f"Memory ran out, so the build started again with {smaller}."
    if left := time_left_text(progress.seconds_left):
        estimate = f"About {left}."
    else:
        estimate = "It is taking longer than the last build did." if progress.is_overdue else ""
    goes_on = (
        "It goes on if this computer sleeps or you close the window." if is_running and not retry else ""
    )
    percent = None if progress.fraction is None or progress.is_overdue else f"{progress.fraction:.0%}"
    detail = join_sentences(retry, progress.note and f"{progress.note}.", estimate, goes_on)
    return Message(tone, dotted(title, percent), detail, icon=WAITING_ICON if tone is Tone.NEUTRAL else "")


def figures_of(build: Build, elapsed_s: float) -> str:
    """Returns a line such as `Version 2 · FP16 · failed after 21:40 · started 14:02`."""
    source, kind = build.request.source, kind_of(build)
    origin = f"copy from {source.built_on}" if kind == "copy" and source and source.built_on else kind
    if build.is_active:
        state = f"running for {duration_text(elapsed_s)}" if build.state == "running" else "queued"
    else:
        state = f"{build.state} after {duration_text(build.duration_s)}" if build.duration_s else build.state
    return dotted(
        f"Version {build.engine_version}" if build.engine_version else None,
        (build.figures.precision or "").upper(),
        None if kind == "build" else origin,
        state,
        f"started {when_text(build.started_at or build.created_at)}",
    )
