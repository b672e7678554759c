"""Stage 4 of a build: judges a finished job by its log, its exit statuses and its telemetry."""

import shlex
from dataclasses import dataclass, field, replace

from jetfleet.app_log import ignoring
from jetfleet.boards.facts import read_stack
from jetfleet.boards.replies.jobs import JobResult, JobStatus
from jetfleet.boards.replies.values import ErrorReport
from jetfleet.builders.build_record import Build
from jetfleet.builders.job import CANDIDATE
from jetfleet.diagnosis.figures import Figures, Report
from jetfleet.diagnosis.logs.levels import Level, LogLine
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.diagnosis.verdict import Verdict
from jetfleet.errors import BoardError
from jetfleet.fleet.builds.application_failure import is_application_failure
from jetfleet.fleet.builds.failure_context import judge_interruption, judge_job, uses_stock_plugins
from jetfleet.fleet.builds.figures import measure
from jetfleet.fleet.builds.job_files import fetch_job_file
from jetfleet.fleet.files.repair import DAMAGED_FILE_FIX, REPLACE_DAMAGED_FILE, DamagedCopyError
from jetfleet.fleet.jobs.follow import runner_crash
from jetfleet.fleet.jobs.log_reader import JobLogReader, TimedSample
from jetfleet.fleet.lab import Lab
from jetfleet.ssh.agent.errors import DamagedFileError, fault_error

# ENOENT on Linux.
_NO_SUCH_FILE = 2


@dataclass(frozen=True)
class JobOutput:
    """The log and the telemetry of a job."""

    log: list[LogLine]
    samples: list[TimedSample]
    # False if the log is damaged both on the desktop and on the board.
    is_log_intact: bool


@dataclass(frozen=True)
class Assessment:
    """The verdict and the figures of a build, as far as the stages so far have determined them."""

    verdict: Verdict
    figures: Figures
    # The build failed, but the engine may be good. It stays on the board for the next sync to check.
    keeps_engine: bool = False
    report: Report = field(default_factory=Report)
    # Its engine path never had an engine before, so no application can be running with an old one.
    is_first_install: bool = False

    @property
    def has_passed(self) -> bool:
        return self.verdict.state == "ready"


def read_job_output(lab: Lab, build: Build, result: JobResult | None) -> JobOutput:
    """Reads the desktop's copies of the log and the telemetry. A damaged copy is downloaded again first."""
    written = result["written"] if result else {}
    damaged = [name for name, file in written.items() if not _repair_copy(lab, build, name, **file)]
    reader = JobLogReader(lab.store.job_logs(build.id))
    lines = reader.new_lines()
    # The lines that came after the job's result are about the application, and say nothing about the engine.
    end = next((index for index, line in enumerate(lines) if is_application_failure(line)), None)
    return JobOutput(lines[:end], reader.new_samples(), "log" not in damaged)


def judge_build(lab: Lab, build: Build, output: JobOutput, status: JobStatus) -> Assessment:
    """Decides whether the engine was built, loaded and run without an error. If so, computes its figures."""
    result = status["result"]
    if crash := runner_crash(build.board, status):
        return Assessment(failure_of(crash), build.figures)
    if not result:
        board = lab.store.boards.get(build.board_id)
        return Assessment(judge_interruption(board, output.log, output.samples, status), build.figures)
    verdict = _verdict_of_job(lab, build, output, result)
    if verdict.state != "ready":
        return Assessment(verdict, build.figures)
    if not result["product"]:
        gone = BoardError(f"The engine was missing on {build.board} after its test.")
        return Assessment(failure_of(gone), build.figures)
    figures, report = measure(lab, build, output.log, output.samples, result)
    return Assessment(verdict, figures, report=report)


def failure_of(error: BoardError) -> Verdict:
    """Returns the verdict for an error that the model did not cause. A later sync retries such a build."""
    verdict = Verdict("failed", error.cause, str(error), recurs=Recurrence.NEVER)
    if isinstance(error, DamagedFileError | DamagedCopyError):
        return replace(verdict, fix=DAMAGED_FILE_FIX, remedies=[REPLACE_DAMAGED_FILE])
    return verdict


def stack_changed_verdict(build: Build, changes: list[str]) -> Verdict:
    which = f" ({'; '.join(changes)})" if changes else ""
    return Verdict(
        "failed",
        "engine-version-mismatch",
        f"The stack of {build.board} has changed since this job was planned{which}, "
        "so its engine was not installed.",
        "The next sync builds an engine for the new stack.",
        recurs=Recurrence.NEVER,
    )


def _repair_copy(lab: Lab, build: Build, name: str, size: int, sha256: str) -> bool:
    """Downloads a job's file again if the desktop's copy is damaged. Returns whether the copy is intact."""
    logs = lab.store.job_logs(build.id)
    if logs.starts_with(name, size, sha256):
        return True
    with ignoring(DamagedFileError, doing=f"downloading the {name} of build {build.short_id} again"):
        logs.repair(name, fetch_job_file(lab, build, name, sha256, size))
        return True
    return False


def verdict_of_runner_error(board_name: str, report: ErrorReport, log: list[LogLine]) -> Verdict:
    """Returns the verdict for an error that stopped the job's runner."""
    path = report["path"] or ""
    # The runner logs each command before it starts the tool.
    command = next((line.text for line in reversed(log) if line.level is Level.COMMAND), "")
    if report["errno"] == _NO_SUCH_FILE and path and f"{command} ".startswith(f"{shlex.quote(path)} "):
        error = BoardError(
            f"{path} was missing on {board_name} when the job tried to run it.", "tool-missing"
        )
        return replace(failure_of(error), fix="Install the tool on the board, and try again.")
    verdict = failure_of(fault_error(board_name, report))
    if REPLACE_DAMAGED_FILE in verdict.remedies:
        if path.endswith(CANDIDATE):
            return replace(verdict, cause="engine-corrupt")
        if "/models/" in path:
            return replace(verdict, cause="model-corrupt")
    return verdict


def _verdict_of_job(lab: Lab, build: Build, output: JobOutput, result: JobResult) -> Verdict:
    if result["cancelled"] or build.cancel_requested:
        return Verdict("cancelled")
    if (changes := _stack_changes_during(lab, build, result)) is not None:
        return stack_changed_verdict(build, changes)
    if result["error"]:
        return verdict_of_runner_error(build.board, result["error"], output.log)
    if not output.is_log_intact:
        return failure_of(
            DamagedFileError(f"The job's log was damaged on {build.board}. Check the board's storage.")
        )
    source = build.request.source
    if source and result["product"] and result["product"]["sha256"] != source.sha256:
        return Verdict("failed", "engine-corrupt", f"The engine was changed on the disk of {build.board}.")
    board = lab.store.boards.get(build.board_id)
    model = lab.store.models.of_build(build)
    uses_plugins, model_format = uses_stock_plugins(model), model.network.format
    return judge_job(
        lab, board, output.log, output.samples, result, build.is_native, uses_plugins, model_format
    )


def _stack_changes_during(lab: Lab, build: Build, result: JobResult) -> list[str] | None:
    """Returns how the stack differed from the planned one during the job, or None if it did not."""
    planned = replace(lab.store.boards.stack(build.stack_id), plugin_library=None, jetpack=None)
    seen = (replace(read_stack(facts), jetpack=None) for facts in result.get("stacks", ()))
    return next((stack.changes_from(planned) for stack in seen if stack != planned), None)
