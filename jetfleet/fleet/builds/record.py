"""Records how a build ended, and deletes the files that it no longer needs."""

import shlex
from dataclasses import asdict, replace
from typing import Any

from jetfleet.app_log import ignoring, log
from jetfleet.boards.replies.jobs import JobAttempt, JobResult, Undone
from jetfleet.boards.replies.values import FileIdentity
from jetfleet.builders.build_record import APPLICATION_FAILED, UNDONE, Build
from jetfleet.builders.workspace import workspace_of
from jetfleet.diagnosis.logs.levels import LogLine
from jetfleet.diagnosis.recurrence import Recurrence
from jetfleet.diagnosis.verdict import BUILDING_STEPS, Verdict
from jetfleet.errors import BoardError, InputError
from jetfleet.fleet.builds.application_failure import undone_fields, with_diagnosis
from jetfleet.fleet.builds.judge import Assessment, JobOutput, failure_of
from jetfleet.fleet.builds.rejections import note_install
from jetfleet.fleet.builds.restart_app import ApplicationOutcome
from jetfleet.fleet.files.engine_cache import cache_products
from jetfleet.fleet.files.prune import prune_board, prune_cache
from jetfleet.fleet.files.repair import REPLACE_DAMAGED_FILE
from jetfleet.fleet.jobs.log_reader import JobLogReader, TimedSample
from jetfleet.fleet.lab import Lab
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.planning.application import ApplicationState, down_fix
from jetfleet.text import printable

# These causes depend only on the model and the stack, so a retry would fail again.
_LOGGED_LINES = 10
_PERMANENT_CAUSES = ("bad-option", "unsupported-onnx-version")


def record_failure(lab: Lab, build: Build, error: BoardError | InputError) -> None:
    """Records that a build failed with an error, and not with a verdict from its job.

    For a teammate's build, this raises the error instead. The teammate may have a login, key or approval that
    is missing on this computer.
    """
    if build.request.desktop not in ("", lab.store.database.desktop):
        raise error
    verdict = failure_of(error if isinstance(error, BoardError) else BoardError(str(error)))
    if verdict.cause in _PERMANENT_CAUSES:
        verdict = replace(verdict, recurs=Recurrence.ALWAYS)
    _save(lab, build, asdict(verdict))
    lab.store.drop_finished_scratch()


def record_outcome(
    lab: Lab,
    build: Build,
    assessment: Assessment,
    output: JobOutput,
    result: JobResult | None,
    application: ApplicationOutcome,
    undone: Undone | None,
) -> None:
    """Stores the verdict, the figures and the application's state, and caches what the job made."""
    verdict, source = assessment.verdict, build.request.source
    values = asdict(verdict) | _job_fields(build, output.log, output.samples, result)
    values |= _application_fields(lab, build, assessment, application, undone)
    if result and result["product"] and (assessment.has_passed or assessment.keeps_engine):
        values |= _engine_fields(build, result, result["product"])
        if assessment.has_passed and values["application"] != UNDONE:
            cache_products(lab, build, result, result["product"], values["reduced_workspace_mb"])
            _note_latency(lab, build, verdict)
            note_install(lab, build)
        else:
            # The next plan has to know that the board keeps the engine.
            lab.link(build.board_id).scan()
    elif REPLACE_DAMAGED_FILE in verdict.remedies and source and source.kept_path:
        # The next plan must not choose the damaged engine again.
        lab.link(build.board_id).reread_engines()
    elif verdict.cause == "engine-version-mismatch" or build.request.is_recheck:
        # The last scan of the installed engines is out of date.
        lab.link(build.board_id).scan()
    if not assessment.has_passed:
        _log_failure(build, output, verdict)
    _save(lab, build, values | {"figures": asdict(assessment.figures)})


def prune_after(lab: Lab, build: Build) -> None:
    """Deletes the files on the board and on this computer that are not needed after the build."""
    with ignoring(BoardError, doing=f"pruning {build.board}"):
        prune_board(lab, build.board_id)
    # A copy adds nothing to the cache.
    if build.is_native or build.request.is_rollback:
        prune_cache(lab.store)
    else:
        lab.store.drop_finished_scratch()


def _log_failure(build: Build, output: JobOutput, verdict: Verdict) -> None:
    """Copies the job's last lines, up to the line that shows the cause, into the app's log."""
    end = verdict.line or len(output.log)
    for index in range(max(end - _LOGGED_LINES, 0), min(end, len(output.log))):
        log.debug("Build %s, line %d: %.500s", build.short_id, index + 1, output.log[index].text)


def _save(lab: Lab, build: Build, values: dict[str, Any]) -> None:
    lab.store.builds.update(build.id, **values)
    outcome = (values["state"], values["cause"], values["detail"] or "")
    log.info(
        "Build %s of %s on %s ended: %s, cause %s. %s", build.short_id, build.model, build.board, *outcome
    )


def _application_fields(
    lab: Lab, build: Build, assessment: Assessment, application: ApplicationOutcome, undone: Undone | None
) -> dict[str, Any]:
    """Returns the build's fields that depend on the application. If it failed, the build fails too."""
    verdict, replaces_nothing = assessment.verdict, build.trial or assessment.is_first_install
    has_new_engine = verdict.state == "ready" and not (replaces_nothing or build.request.is_recheck)
    needs_restart = application.state in (ApplicationState.RESTART_NEEDED, ApplicationState.DOWN)
    values: dict[str, Any] = {
        "application": application.state,
        "restart_needed": needs_restart if application.state else has_new_engine,
    }
    if (application.problem or undone) and verdict.state == "ready":
        board = lab.store.boards.get(build.board_id)
        values |= {"state": "failed", "cause": APPLICATION_FAILED, "recurs": Recurrence.NEVER}
        if undone and not undone["error"]:
            values |= {"application": UNDONE, "restart_needed": False}
            values |= undone_fields(
                build, lab.store.models.of_build(build), board, undone, application.problem
            )
        else:
            stuck = undone and f"The earlier engine could not be put back: {undone['error']}."
            detail = join_sentences(application.problem, stuck or None, verdict.detail)
            values |= {"detail": detail, "fix": down_fix(build.board)}
        values = with_diagnosis(values, board, JobLogReader(lab.store.job_logs(build.id)).new_lines())
    elif application.problem:
        values["detail"] = " ".join(filter(None, [verdict.detail, application.problem]))
    return values


def _job_fields(
    build: Build, lines: list[LogLine], samples: list[TimedSample], result: JobResult | None
) -> dict[str, Any]:
    used_mb = [sample.ram_used_mb for _, sample in samples]
    last_times = [*(line.seconds for line in lines[-1:]), *(seconds for seconds, _ in samples[-1:])]
    built_with = _build_attempts(result)[-1:] if result else []
    return {
        "command": printable(shlex.join(built_with[0]["arguments"])) if built_with else build.command,
        "peak_ram_mb": max(used_mb, default=None),
        "ram_needed_mb": max(used_mb) - min(used_mb) if used_mb else None,
        "duration_s": result["seconds"] if result else max(last_times, default=None),
        "attempts": [
            {
                "step": attempt["step"],
                "status": attempt["status"],
                "seconds": attempt["seconds"],
                "workspace_mb": workspace_of(attempt["arguments"]),
            }
            for attempt in (result["attempts"] if result else [])
        ],
    }


def _engine_fields(build: Build, result: JobResult, product: FileIdentity) -> dict[str, Any]:
    workspaces_mb = [workspace_of(attempt["arguments"]) for attempt in _build_attempts(result)]
    reduced_mb = workspaces_mb[-1] if len(set(workspaces_mb)) > 1 else None
    source = build.request.source
    return {
        "engine_sha256": product["sha256"],
        "engine_size": product["size"],
        "reduced_workspace_mb": source.reduced_workspace_mb if source else reduced_mb,
    }


def _note_latency(lab: Lab, build: Build, verdict: Verdict) -> None:
    """Adds the change of latency to the board's history, if the stack has changed since the last install."""
    if build.trial or not build.board_id:
        return
    earlier = next(iter(lab.store.builds.installs(build.board_id, build.model)), None)
    if earlier and earlier.latency_ms is not None and earlier.stack_id != build.stack_id:
        change = f"{earlier.latency_ms:.2f} ms → {verdict.latency_ms:.2f} ms on the new stack"
        if earlier.engine_version != build.engine_version:
            change += ", with another version of the model"
        lab.store.history.add(build.board_id, "latency", f"{build.model}: {change}")


def _build_attempts(result: JobResult) -> list[JobAttempt]:
    return [attempt for attempt in result["attempts"] if attempt["step"] in BUILDING_STEPS]
