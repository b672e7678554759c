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
from jetfleet.boards.replies.jobs import JobStatus
from jetfleet.builders.build_record import Build, SubmitState
from jetfleet.errors import BoardError, InputError, OfflineError, UnusableBoardError
from jetfleet.fleet.builds.check import check_build
from jetfleet.fleet.builds.compare import compare_with_reference
from jetfleet.fleet.builds.install import install_if_passed
from jetfleet.fleet.builds.judge import judge_build, read_job_output
from jetfleet.fleet.builds.record import prune_after, record_failure, record_outcome
from jetfleet.fleet.builds.run import cancel_if_superseded, queue_job
from jetfleet.fleet.builds.send import BuildCancelledError, send_files
from jetfleet.fleet.events import Activity
from jetfleet.fleet.lab import Lab


def start_build(lab: Lab, build: Build) -> None:
    """Checks the build, uploads its files and queues its job. If a stage fails, the build fails."""
    try:
        cancel_if_superseded(lab, build)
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
    has not loaded its new engine.
    """
    result = status["result"]
    with lab.store.job_logs(build.id).finalize_lock():
        if not lab.store.builds.get(build.id).is_active:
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
            assessment = install_if_passed(lab, build, assessment)
        if status["phase"] == "awaiting-verdict":
            # The job still has to start the application. This function is called again after that.
            return
        record_outcome(lab, build, assessment, output, status, may_restart)
    prune_after(lab, build)


def _log_stage(build: Build, stage: str) -> None:
    log.debug("Build %s of %s on %s: %s", build.short_id, build.model, build.board, stage)
