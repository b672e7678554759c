"""Runs a sync in the background, opens its run on the Builds page, and reports its result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build, Run
from jetfleet.errors import describe
from jetfleet.fleet.events import Syncing
from jetfleet.fleet.sync.run import SyncOutcome, new_sync_run
from jetfleet.gui.core.bridge import Bridge
from jetfleet.messages.boards_and_builds import unchecked_mark
from jetfleet.messages.verdicts import cause_label
from jetfleet.messages.window_words import for_window
from jetfleet.planning.application import ApplicationState, down_problem
from jetfleet.planning.plan import SyncOptions
from jetfleet.text import counted, listed


def start_sync(
    bridge: Bridge, boards: Sequence[Board], options: SyncOptions, waits_for_tools: bool = False
) -> None:
    """Starts a sync and shows its run. `waits_for_tools` is for boards that have just been reflashed."""
    run = new_sync_run(boards, len(bridge.snapshot.boards), options.model_names, waits_for_tools)

    def sync() -> SyncOutcome:
        result = bridge.api.sync(
            boards,
            models=options.model_names,
            native=options.native,
            take_over=options.take_over,
            wait_for_tools=waits_for_tools,
            run=run,
        )
        return result.internal

    # The sync announces itself too, but only after its thread has started.
    bridge.note_sync(Syncing(run, replace(options, board_ids={board.id for board in boards})))
    bridge.run_wanted.emit(run.id)
    bridge.run(sync, partial(_report, bridge, run), partial(_report_error, bridge, run))


def summary_of(outcome: SyncOutcome) -> str:
    """Says what a sync built and copied, what failed, and where an application needs a restart."""
    ready = [build for build in outcome.builds if build.has_passed]
    failed = [build for build in outcome.builds if build.state in ("failed", "interrupted")]
    built = sum(build.is_native for build in ready)
    checked = sum(bool(build.request.source and build.request.source.kept_path) for build in ready)
    counts = {"built": built, "copied": len(ready) - built - checked, "checked": checked}
    done = ", ".join(f"{count} {verb}" for verb, count in counts.items() if count)
    if outcome.is_cancelled:
        text = f"Rebuild cancelled: {done}." if done else "Rebuild cancelled."
    elif outcome.is_complete and not failed:
        text = f"Rebuild done: {done or 'nothing is left to do'}."
    else:
        text = f"Rebuild ended: {done}." if done else "Rebuild ended with no new engine."
    if failed:
        text += f" Failed: {listed([*map(_failure_text, failed)])}."
    if unchecked := sum(bool(unchecked_mark(build)) for build in ready):
        text += f" Some outputs of {counted(unchecked, 'engine')} were not checked."
    # No application can be using an engine that was not there.
    replacing = [each for each in ready if each.state == "ready" and each.id not in outcome.first_install_ids]
    if names := [*dict.fromkeys(build.board for build in replacing if build.restart_needed)]:
        text += f" If an application on {listed(names)} uses these engines, restart it."
    return text


def _failure_text(build: Build) -> str:
    why = cause_label(build.cause) if build.state == "failed" else build.state
    if build.is_undone:
        why = "the application failed, so the board went back"
    return f"{build.model} on {build.board} ({why})"


def _report(bridge: Bridge, run: Run, outcome: SyncOutcome) -> None:
    own, tried = bridge.own_runs[run.id], {(build.board_id, build.model) for build in outcome.builds}
    own.problems = [*dict.fromkeys(outcome.problems)]
    own.skipped = [cell for cell in outcome.unmet if (cell.board.id, cell.model.name) not in tried]
    bridge.runs_changed.emit()
    bridge.status.emit(summary_of(outcome))
    for notice in _notices(outcome):
        bridge.notice.emit(notice)


def _report_error(bridge: Bridge, run: Run, error: Exception) -> None:
    bridge.own_runs[run.id].problems = [describe(error)]
    bridge.note_sync(Syncing(run, None))
    bridge.notice.emit(describe(error))


def _notices(outcome: SyncOutcome) -> list[str]:
    # An application that is down is listed under "Needs you".
    shown_elsewhere = {
        down_problem(cell.board) for cell in outcome.cells if cell.application is ApplicationState.DOWN
    }
    notices = [problem for problem in outcome.problems if problem not in shown_elsewhere]
    notices += [build.detail for build in outcome.builds if build.detail and build.state == "ready"]
    return [*dict.fromkeys(map(for_window, notices))]
