"""Creates, follows and cancels builds.

A build's next step is read from the store and from its board, never from this process's memory. So any
process can continue any build, and the same code follows a running build and catches up with an old one.
"""

import time
from collections.abc import Sequence
from enum import Enum, auto

from filelock import Timeout

from jetfleet.app_log import ignoring, log_ignored
from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build, Request, Run, SubmitState
from jetfleet.errors import InputError, OfflineError, UnusableBoardError
from jetfleet.fleet.backoff import Backoff
from jetfleet.fleet.builds.pipeline import finish_build, start_build
from jetfleet.fleet.builds.record import record_failure
from jetfleet.fleet.builds.run import check_job_arrived
from jetfleet.fleet.events import Activity
from jetfleet.fleet.jobs.follow import poll_job
from jetfleet.fleet.jobs.output_limit import OutputLimitError
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.assignments import check_build_paths_are_free
from jetfleet.fleet.models.versions import version_for
from jetfleet.messages.runs import build_title
from jetfleet.models.version import ModelVersion, timing_only_text
from jetfleet.planning.assignments import destination
from jetfleet.ssh.agent import protocol

# This is long enough for a reboot or a network change, but a script does not wait forever.
OFFLINE_TIMEOUT_S = 600
_LONG_POLL_S = 1
# A long build's output is fetched in fewer, larger pieces. A short job is not delayed.
_LONG_BUILD_S, _PAUSE_S = 10, 0.4
# The board sends up to 1 MB of a file in one reply, so a much smaller reply means there is no more.
_CAUGHT_UP_BYTES = 512 << 10


class Until(Enum):
    """Says when `advance` returns."""

    # The board has accepted the job.
    SUBMITTED = auto()
    # The desktop has all the output that the job has written so far.
    CAUGHT_UP = auto()
    # The build has its outcome.
    ENDED = auto()


def record_builds(
    lab: Lab,
    model: ModelVersion,
    boards: Sequence[Board],
    trial: bool,
    take_over: bool = False,
    run: Run | None = None,
) -> list[Build]:
    """Adds a build for each board to the store. If an identical build is under way, it returns that one."""
    versions = [version_for(lab.store, model, board) for board in boards]
    if not trial:
        if timing_only := next((each for each in versions if each.timing_only), None):
            raise InputError(timing_only_text(timing_only))
        check_build_paths_are_free(lab.store, model, boards)
    assignments, builds = lab.store.assignments.all(), []
    run = run or Run(build_title([model.name], (board.name for board in boards), trial))
    # Lists show the newest build first, so the first board's build is created last.
    current = lab.store.models.named(model.name)
    for board, version in zip(reversed(boards), reversed(versions), strict=True):
        path = None if trial else destination(current, board, assignments)
        builds.append(
            lab.store.builds.open(board, version, Request(path, take_over, run=run, is_forced=not trial))
        )
    return builds[::-1]


def refuse_if_unreachable(lab: Lab, build: Build) -> None:
    """Fails a new build at once if its board is unreachable. A connection that is lost later is retried."""
    if build.handover == SubmitState.PENDING:
        try:
            lab.link(build.board_id).agent()
        except UnusableBoardError as error:
            record_failure(lab, build, error)


def cancel_build(lab: Lab, build_id: str) -> Build:
    """Cancels a build.

    If the board is unreachable, this raises an error. The request is still stored, so the engine is never
    installed.
    """
    builds = lab.store.builds
    if not builds.update(build_id, only_at=SubmitState.PENDING, state="cancelled", cause="none"):
        builds.update(build_id, cancel_requested=True)
    return advance(lab, build_id, Until.ENDED, timeout_s=0)


def advance(lab: Lab, build_id: str, until: Until, timeout_s: float, may_restart: bool = False) -> Build:
    """Starts or continues a build until it reaches `until`, and returns it.

    Raises OfflineError if the board is unreachable for `timeout_s`. The build then stays active. Only a
    caller that waits for the end restarts the application, unless `may_restart` allows that too.
    """
    backoff = Backoff(lab.closing, timeout_s)
    phase = ""
    while (build := lab.store.builds.get(build_id)).is_active:
        is_accepted = build.handover == SubmitState.ACCEPTED
        try:
            if not is_accepted:
                # Catching up must not start a job, because that uploads a model and stops the application.
                if until is not Until.CAUGHT_UP:
                    _start(lab, build_id)
                elif not check_job_arrived(lab, build):
                    break
            elif until is Until.SUBMITTED:
                break
            else:
                known_phase = phase
                phase, is_caught_up = _follow(lab, build, known_phase, until is Until.ENDED, may_restart)
                if not known_phase:
                    lab.publish(Activity(build_id, None))
                if is_caught_up and until is Until.CAUGHT_UP:
                    break
                if is_caught_up and phase == "running" and _is_long(build):
                    lab.closing.wait(_PAUSE_S)
            backoff.reset()
        except OfflineError as error:
            log_ignored(error, f"following build {build.short_id}")
            phase = ""
            if timeout_s:
                note = "the build continues on the board" if is_accepted else "nothing is lost"
                lab.publish(Activity(build_id, f"Reconnecting to {build.board}; {note}", is_trouble=True))
            if not backoff.wait():
                raise
    return lab.store.builds.get(build_id)


def _is_long(build: Build) -> bool:
    has_run_s = time.time() - build.started_at if build.started_at else 0
    return has_run_s > _LONG_BUILD_S and not build.cancel_requested


def _start(lab: Lab, build_id: str) -> None:
    """Starts the build, unless another process is doing so or its job is on the board already."""
    with (
        ignoring(Timeout, doing=f"waiting to start build {build_id}"),
        lab.store.job_logs(build_id).submit_lock().acquire(timeout=0.5),
    ):
        build = lab.store.builds.get(build_id)
        if not build.is_active or build.handover == SubmitState.ACCEPTED or check_job_arrived(lab, build):
            return
        if build.cancel_requested:
            lab.store.builds.update(build.id, state="cancelled", cause="none")
        else:
            start_build(lab, build)


def _follow(
    lab: Lab, build: Build, known_phase: str, is_waiting: bool, may_restart: bool
) -> tuple[str, bool]:
    """Downloads the job's new output, and finishes the build if the job has ended.

    Returns the job's phase, and whether the desktop has all of its output so far.
    """
    agent, wait_s = lab.link(build.board_id).agent(), _LONG_POLL_S if is_waiting else 0
    if build.cancel_requested:
        agent.call(protocol.Cancel(job_id=build.id))
    try:
        status, new_bytes = poll_job(agent, build.id, lab.store.job_logs(build.id), known_phase, wait_s)
    except OutputLimitError as error:
        record_failure(lab, build, error)
        return "ended", True
    phase = status["phase"]
    if phase in ("queued", "running"):
        if phase == "running" and build.state != phase:
            lab.store.builds.update(build.id, state=phase, started_at=time.time())
        return phase, new_bytes < _CAUGHT_UP_BYTES
    if new_bytes:
        # There may be more. With no known phase, the next request does not wait for news that cannot come.
        return "", False
    finish_build(lab, build, status, may_restart or is_waiting)
    return phase, True
