"""Runs the stages of a build in order. Each stage has a module with its name in this folder.

`start_build` runs the first three stages:

1. check: checks the model and the board, and plans the job.
2. send: uploads the files that the job needs.
3. run: queues the job. The board then builds and tests the engine without the desktop.

`finish_build` runs the others after the job has ended, possibly in another process:

4. judge: decides from the log whether the engine was built and ran without an error.
5. compare: compares the engine's outputs with ONNX Runtime's.
6. install: moves an engine that passed to its engine path.

`record.py` then stores the outcome. `lifecycle.py` decides which of the two functions to call, and tries
again when the connection to the board is lost.
"""

from jetfleet.app_log import log
from jetfleet.boards.replies.jobs import JobStatus, Undone
from jetfleet.builders.build_record import Build, SubmitState
from jetfleet.errors import BoardError, InputError, OfflineError, UnusableBoardError
from jetfleet.fleet.builds.check import check_build
from jetfleet.fleet.builds.compare import compare_with_reference
from jetfleet.fleet.builds.install import install_if_passed
from jetfleet.fleet.builds.judge import judge_build, read_job_output
from jetfleet.fleet.builds.record import prune_after, record_failure, record_outcome
from jetfleet.fleet.builds.restart_app import (
    ApplicationOutcome,
    application_after_job,
    has_application,
    has_health_command,
)
from jetfleet.fleet.builds.run import cancel_if_superseded, queue_job
from jetfleet.fleet.builds.send import BuildCancelledError, send_files
from jetfleet.fleet.builds.twin_wait import after_twins_build
from jetfleet.fleet.events import Activity
from jetfleet.fleet.jobs.follow import poll_job
from jetfleet.fleet.lab import Lab

_AWAITS_SYNC = "The job has ended. The next sync installs its engine and checks the application."


def start_build(lab: Lab, build: Build) -> None:
    """Checks the build, uploads its files and queues its job. If a stage fails, the build fails."""
    try:
        cancel_if_superseded(lab, build)
        if not (ready := after_twins_build(lab, build)):
            return
        build = ready
        _log_stage(build, "check")
        checked = check_build(lab, build)
        _log_stage(build, "send")
        job = send_files(lab, build, checked)
        _log_stage(build, "run")
        queue_job(lab, build, checked, job)
    except BuildCancelledError:
        _log_stage(build, "cancelled before its job was queued")
    except OfflineError:
        raise
    except (BoardError, InputError) as error:
        # If the job was sent and only the reply was lost, the job may be running. So the build stays active.
        is_offered = lab.store.builds.get(build.id).handover == SubmitState.OFFERED
        if is_offered and isinstance(error, UnusableBoardError):
            raise
        record_failure(lab, build, error)


def finish_build(lab: Lab, build: Build, status: JobStatus, may_restart: bool) -> None:
    """Judges a job whose steps have ended, installs its engine if it passed, and records the outcome.

    Call this after the job's whole log has been downloaded. It is safe to call it again, from any process,
    because the board keeps the first verdict. With `may_restart`, it also restarts an application that
    has not loaded its new engine. Without it, an engine that needs a health check is left uninstalled.
    """
    result = status["result"]
    with lab.store.job_logs(build.id).finalize_lock():
        if not lab.store.builds.get(build.id).is_active:
            return
        if not may_restart and _needs_restart_to_finish(lab, build, status):
            _leave_to_sync(lab, build)
            return
        output = read_job_output(lab, build, result)
        _log_stage(build, "judge")
        assessment = judge_build(lab, build, output, status)
        if result and assessment.has_passed:
            _log_stage(build, "compare")
            lab.publish(Activity(build.id, "Comparing outputs"))
            assessment = compare_with_reference(lab, build, assessment, result)
        if status["phase"] != "missing":
            _log_stage(build, "install" if assessment.has_passed else "tell the board of the failure")
            if assessment.has_passed and not build.trial:
                lab.publish(Activity(build.id, "Installing"))
            assessment = install_if_passed(lab, build, assessment, may_restart)
        if status["phase"] == "awaiting-verdict":
            # The job still has to start the application. This function is called again after that.
            return
        if not (outcome := _application_outcome(lab, build, status, may_restart)):
            return
        record_outcome(lab, build, assessment, output, result, *outcome)
    prune_after(lab, build)


def _application_outcome(
    lab: Lab, build: Build, status: JobStatus, may_restart: bool
) -> tuple[ApplicationOutcome, Undone | None] | None:
    """Returns how the application has fared with the job's engine, or None if that is not decided yet."""
    if not has_application(lab, build.board_id):
        return application_after_job(lab, build, status, may_restart), None
    # While another job tries the application with this engine, the board reports this job as running.
    if _catch_up(lab, build)["phase"] == "running":
        return None
    application = application_after_job(lab, build, status, may_restart)
    status = _catch_up(lab, build)
    if status["phase"] == "running":
        return None
    if status["is_unverified"] and not application.problem and has_health_command(lab, build.board_id):
        if not may_restart:
            _leave_to_sync(lab, build)
            return None
        unchecked = f"The application on {build.board} has not been checked with this engine."
        application = ApplicationOutcome(application.state, unchecked)
    return application, status["undone"]


def _leave_to_sync(lab: Lab, build: Build) -> None:
    if build.detail != _AWAITS_SYNC:
        lab.store.builds.update(build.id, state="running", detail=_AWAITS_SYNC)


def _needs_restart_to_finish(lab: Lab, build: Build, status: JobStatus) -> bool:
    """Returns whether the job's engine may be installed only together with a check of the application."""
    has_engine = status["result"] and status["result"]["product"]
    is_open = has_engine and not (status["has_verdict"] or build.trial or build.cancel_requested)
    return bool(is_open) and has_health_command(lab, build.board_id)


def _catch_up(lab: Lab, build: Build) -> JobStatus:
    """Downloads what a restart of the application has added to the job's log. Returns the job's status."""
    while True:
        status, new_bytes = poll_job(lab.link(build.board_id).agent(), build.id, lab.store.job_logs(build.id))
        if not new_bytes:
            return status


def _log_stage(build: Build, stage: str) -> None:
    log.debug("Build %s of %s on %s: %s", build.short_id, build.model, build.board, stage)
