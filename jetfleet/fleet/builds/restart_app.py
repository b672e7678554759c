"""Restarts a board's application after an install, and finds out its state after a job."""

import uuid
from dataclasses import asdict, dataclass
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.boards.replies.jobs import JobResult, JobStatus, Resumed
from jetfleet.boards.replies.readings import FailedCommand
from jetfleet.builders.build_record import Build
from jetfleet.builders.job import Job
from jetfleet.errors import BoardError, UnusableBoardError
from jetfleet.fleet.events import Notice
from jetfleet.fleet.jobs.auxiliary import run_auxiliary_job
from jetfleet.fleet.jobs.start import with_metadata
from jetfleet.fleet.lab import Lab
from jetfleet.planning.application import ApplicationState, application_state, down_text, is_restart_due
from jetfleet.planning.setup import APPLICATION, DESKTOP, Setup, setup_of

# A restart that is queued for longer is behind a build. It will run later, without the desktop.
_QUEUE_TIMEOUT_S = 2
_RESTART_LABEL = "a restart of the application"


@dataclass(frozen=True)
class ApplicationOutcome:
    state: ApplicationState | None = None
    # Why the application may not be running correctly.
    problem: str | None = None


def has_application(lab: Lab, board_id: str | None) -> bool:
    return bool(_board_and_setup(lab, board_id)[1].start_command)


def has_health_command(lab: Lab, board_id: str | None) -> bool:
    setup = _board_and_setup(lab, board_id)[1]
    return bool(setup.start_command and setup.health_command)


def restart_after_install(lab: Lab, board_id: str | None) -> dict[str, Any] | None:
    """Returns the job with which a board loads newly installed files. Returns None if it must not run one."""
    board, setup = _board_and_setup(lab, board_id)
    if not setup.start_command or setup.why_hooks_may_not_run(board.name):
        return None
    job = asdict(Job([])) | {"only_for_new_files": True}
    return with_metadata(lab, board, job, _RESTART_LABEL, _application_pause(setup))


def application_after_job(lab: Lab, build: Build, status: JobStatus, may_restart: bool) -> ApplicationOutcome:
    """Returns the application's state. With `may_restart`, it first restarts the application if needed."""
    resumed = _resumed(status["result"]) or Resumed(after_verdict=False, started={})
    if resumed["started"].get(DESKTOP) is False:
        lab.publish(
            Notice(f"The desktop on {build.board} did not start again. See `jetfleet log {build.short_id}`.")
        )
    elif refusal := resumed.get("failures", {}).get(DESKTOP):
        lab.publish(Notice(f"The desktop on {build.board} was not stopped. {refusal['output']}"))
    if not has_application(lab, build.board_id):
        return ApplicationOutcome()
    failure = resumed.get("failures", {}).get(APPLICATION)
    # This also covers a job of format 1, which leaves no record of the application.
    is_start_unseen = status["was_paused"] and not failure and not resumed["started"].get(APPLICATION)
    record = lab.link(build.board_id).scan().status.application or {}
    board, setup = _board_and_setup(lab, build.board_id)
    if (
        may_restart
        and not setup.why_hooks_may_not_run(board.name)
        and (record.get("has_new_files") or record.get("is_left_stopped") or is_start_unseen)
    ):
        return restart_application(lab, build.board_id, is_due=is_start_unseen and not record)
    # A later restart has the last word, unless the board could not record this one.
    if (failure and (not record or record["is_left_stopped"])) or (is_start_unseen and not record):
        return ApplicationOutcome(ApplicationState.DOWN, down_text(build.board, failure))
    return _from_last_scan(board, setup)


def restart_application(lab: Lab, board_id: str | None, is_due: bool = False) -> ApplicationOutcome:
    """Stops and starts the application, if it is down or has not loaded the newest engines."""
    link = lab.link(board_id)
    with lab.store.lock(f"application-{board_id}"):
        # Another process may have restarted it meanwhile.
        link.scan()
        board, setup = _board_and_setup(lab, board_id)
        if not (is_due or is_restart_due(board, setup)):
            return _from_last_scan(board, setup)
        try:
            failure = _run_restart_job(lab, board, setup)
        except UnusableBoardError:
            raise
        except BoardError as error:
            problem = f"The application on {board.name} could not be restarted. {error}"
            return ApplicationOutcome(application_state(board, setup), problem)
        link.scan()
    # A board whose disk is full has no record of the failure.
    if failure:
        return ApplicationOutcome(ApplicationState.DOWN, down_text(board.name, failure))
    return _from_last_scan(*_board_and_setup(lab, board_id))


def _board_and_setup(lab: Lab, board_id: str | None) -> tuple[Board, Setup]:
    board = lab.store.boards.get(board_id)
    return board, setup_of(board, lab.store.setups.all())


def _from_last_scan(board: Board, setup: Setup) -> ApplicationOutcome:
    state = application_state(board, setup)
    if state is not ApplicationState.DOWN:
        return ApplicationOutcome(state)
    return ApplicationOutcome(state, down_text(board.name, (board.status.application or {})["failure"]))


def _run_restart_job(lab: Lab, board: Board, setup: Setup) -> FailedCommand | None:
    """Restarts the application, and returns the command that failed, if any.

    The restart is a job without steps, so it waits in the queue and never interrupts a build.
    """
    if problem := setup.why_hooks_may_not_run(board.name):
        raise BoardError(problem)
    job_id, pauses = f"restart-{uuid.uuid4()}", _application_pause(setup)
    outcome = run_auxiliary_job(lab, board, job_id, Job([]), _RESTART_LABEL, pauses, _QUEUE_TIMEOUT_S)
    if outcome.is_queued:
        return None
    if not (resumed := _resumed(outcome.result)):
        raise BoardError("The restart job ended early. Check the board's free disk space.")
    return resumed.get("failures", {}).get(APPLICATION)


def _application_pause(setup: Setup) -> list[dict[str, Any]]:
    return [pause for pause in setup.stop_start_hooks() if pause["subject"] == APPLICATION]


def _resumed(result: JobResult | None) -> Resumed | None:
    return result.get("resumed") if result else None
