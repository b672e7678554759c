"""Works out the state of a board's application from the last results of its commands."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.planning.setup import Setup, setup_of
from jetfleet.text import command_text


class ApplicationState(StrEnum):
    STARTED = "started"
    # A running job will start the application again, or is checking its health.
    RESTARTING = "restarting"
    # It was started before the newest engine was installed.
    RESTART_NEEDED = "restart-needed"
    DOWN = "down"


def application_state(board: Board, setup: Setup) -> ApplicationState | None:
    """Returns the state, or None if the set-up has no start command or jetfleet has not run it yet."""
    record = board.status.application
    if not (record and setup.start_command):
        return None
    if record["failure"] or record["is_left_stopped"]:
        return ApplicationState.DOWN
    if record["restart_is_coming"] or record.get("is_starting"):
        return ApplicationState.RESTARTING
    return ApplicationState.RESTART_NEEDED if record["has_new_files"] else ApplicationState.STARTED


def is_restart_due(board: Board, setup: Setup) -> bool:
    """Returns whether the application needs a restart that no job on the board will do."""
    is_needed = application_state(board, setup) in (ApplicationState.DOWN, ApplicationState.RESTART_NEEDED)
    record = board.status.application or {}
    return is_needed and not (record["restart_is_coming"] or record.get("is_starting"))


def down_text(board_name: str, failure: Mapping[str, Any] | None) -> str:
    """Explains why the application counts as down. `failure` is None if its start was not confirmed."""
    if failure is None:
        return (
            f"The application on {board_name} may be down. A job stopped it, and the job ended before it "
            "could confirm that the application had started again."
        )
    state = "is down, or still runs with its old engines" if failure["command"] == "stop" else "is down"
    return f"The application on {board_name} {state}: {failure_text(failure)}."


def failure_text(failure: Mapping[str, Any]) -> str:
    """Says how one of the application's commands failed, as part of a sentence."""
    ending = "timed out" if failure["status"] is None else f"exited with status {failure['status']}"
    ending += f" and printed “{failure['output']}”" if failure["output"] else ""
    if failure["command"] != "health":
        return f"its {failure['command']} command {ending}"
    if failure.get("had_passed"):
        return f"its health command passed at first, but then {ending}"
    return f"its health command did not pass within {failure.get('timeout_s')} s, and last {ending}"


def down_fix(board_name: str) -> str:
    return (
        "Fix the application or its commands, which `jetfleet setup show` lists. "
        f"Then start it again with {command_text('sync', board_name)}, or with Restart in the window."
    )


def down_problem(board: Board) -> str:
    """Explains why the board's application is down, and what to do about it."""
    return f"{down_text(board.name, (board.status.application or {}).get('failure'))} {down_fix(board.name)}"


def is_down(board: Board, setups: Mapping[str, Setup]) -> bool:
    has_record = board.status.application is not None
    return has_record and application_state(board, setup_of(board, setups)) is ApplicationState.DOWN
