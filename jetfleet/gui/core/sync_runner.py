"""Runs a sync in the background, and reports its result in the window."""

from collections.abc import Sequence
from functools import partial

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.fleet.sync.run import SyncOutcome
from jetfleet.gui.core.bridge import Bridge
from jetfleet.messages.boards_and_builds import boards_to_restart_text, unchecked_mark
from jetfleet.planning.application import ApplicationState, down_problem
from jetfleet.planning.plan import SyncOptions
from jetfleet.text import counted


def start_sync(
    bridge: Bridge, boards: Sequence[Board], options: SyncOptions, waits_for_tools: bool = False
) -> None:
    def run() -> SyncOutcome:
        result = bridge.api.sync(
            boards,
            models=options.model_names,
            native=options.native,
            take_over=options.take_over,
            wait_for_tools=waits_for_tools,
        )
        return result.internal

    bridge.run(run, partial(_report, bridge))


def _report(bridge: Bridge, outcome: SyncOutcome) -> None:
    ready = [build for build in outcome.builds if build.has_passed]
    bridge.status.emit(_summary(ready, outcome.is_complete))
    for notice in _notices(outcome, ready):
        bridge.notice.emit(notice)


def _summary(ready: Sequence[Build], is_complete: bool) -> str:
    if not ready:
        return "Rebuild done: nothing is left to do." if is_complete else "Rebuild ended with no new engine."
    built = sum(build.is_native for build in ready)
    checked = sum(bool(build.request.source and build.request.source.kept_path) for build in ready)
    text = f"Rebuild done: {built} built, {len(ready) - built - checked} copied"
    text += f", {checked} checked." if checked else "."
    if unchecked := sum(bool(unchecked_mark(build)) for build in ready):
        text += f" Some outputs of {counted(unchecked, 'engine')} were not checked."
    if names := boards_to_restart_text(ready):
        text += f" If an application on {names} uses these engines, restart it."
    return text


def _notices(outcome: SyncOutcome, ready: Sequence[Build]) -> list[str]:
    # An application that is down is listed under "Needs you".
    shown_elsewhere = {
        down_problem(cell.board) for cell in outcome.cells if cell.application is ApplicationState.DOWN
    }
    notices = [problem for problem in outcome.problems if problem not in shown_elsewhere]
    notices += [build.detail for build in ready if build.detail and build.state == "ready"]
    return [*dict.fromkeys(notices)]
