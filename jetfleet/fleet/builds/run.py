"""Stage 3 of a build: queues the job on the board, which then runs it without the desktop."""

import shlex
from dataclasses import asdict, replace
from typing import Any

from jetfleet.app_log import log
from jetfleet.builders.build_record import Build, SubmitState
from jetfleet.builders.cache_keys import companions_key
from jetfleet.builders.job import Job
from jetfleet.fleet.builds.check import CheckedBuild
from jetfleet.fleet.builds.install_checks import own_library_hashes
from jetfleet.fleet.builds.rejections import may_be_undone, rejections_if_unhealthy
from jetfleet.fleet.builds.send import BuildCancelledError
from jetfleet.fleet.jobs.follow import poll_job
from jetfleet.fleet.jobs.start import start_job
from jetfleet.fleet.lab import Lab
from jetfleet.models.version import Role, VersionState
from jetfleet.planning.build_history import room_mb
from jetfleet.planning.lab_state import model_subject, options_subject
from jetfleet.planning.version_choice import content_key


def queue_job(lab: Lab, build: Build, checked: CheckedBuild, job: Job) -> None:
    """Sends the job to the board. The build's record shows that it was offered, and then accepted."""
    # A board treats the last job that it receives as the newest, so jobs are sent one at a time.
    with lab.store.lock(f"offer-{build.board_id}"):
        cancel_if_superseded(lab, build)
        # The stack may have changed since the build was requested.
        build = replace(build, key=checked.key)
        is_still_active = lab.store.builds.update(
            build.id,
            handover=SubmitState.OFFERED,
            command=shlex.join(job.steps[0].alternatives[0]),
            engine_path=checked.engine_path,
            stack_id=checked.board.stack_id,
            key=build.key,
            room_mb=room_mb(checked.board, checked.setup),
            figures=asdict(checked.figures),
        )
        if not is_still_active:
            raise BuildCancelledError
        label = f"a build of {build.model}" if build.is_native else f"a load test of {build.model}"
        _log_job(build, checked, job)
        content = asdict(job) | _install_instructions(lab, build, checked)
        start_job(
            lab, checked.board, build.id, content, label, checked.setup.stop_start_hooks(), checked.secret
        )
        lab.store.builds.update(build.id, handover=SubmitState.ACCEPTED)


def _log_job(build: Build, checked: CheckedBuild, job: Job) -> None:
    board, stack = checked.board, checked.board.stack
    versions = f"L4T {stack.l4t}, CUDA {stack.cuda}, TensorRT {stack.tensorrt}"
    log.debug("Build %s runs on %s (%s, %s)", build.short_id, board.name, board.hardware.module, versions)
    for step in job.steps:
        log.debug("Build %s, step %s: %s", build.short_id, step.name, shlex.join(step.alternatives[0]))


def check_job_arrived(lab: Lab, build: Build) -> bool:
    """Returns whether the board received a job whose reply was lost. If so, marks the job as accepted."""
    if build.handover != SubmitState.OFFERED:
        return False
    status, _ = poll_job(lab.link(build.board_id).agent(), build.id)
    if status["phase"] == "missing":
        return False
    lab.store.builds.update(build.id, handover=SubmitState.ACCEPTED)
    return True


def cancel_if_superseded(lab: Lab, build: Build) -> None:
    """Cancels the build and raises an error if a later build has the same model and engine path."""
    if build.trial:
        return
    builds = lab.store.builds
    for other in [*builds.active_on(build.board_id), *builds.installs(build.board_id, build.model)]:
        has_same_target = (other.model, other.request.destination) == (build.model, build.request.destination)
        if has_same_target and other.created_at > build.created_at and not other.cancel_requested:
            detail = f"Build {other.short_id} was requested later, and replaces this one."
            builds.update(build.id, state="cancelled", cause="none", detail=detail)
            raise BuildCancelledError


def _install_instructions(lab: Lab, build: Build, checked: CheckedBuild) -> dict[str, Any]:
    """Returns the part of the job that tells the board where and how to install the engine."""
    store, model = lab.store, checked.model
    is_canary = model and model.state == VersionState.CANARY
    if_unhealthy = (
        rejections_if_unhealthy(store, build, checked.board, model)
        if model and checked.setup.start_command and not build.trial
        else []
    )
    return {
        "engine_path": checked.engine_path,
        "key": build.engine_key,
        "take_over": build.request.take_over,
        "is_rollback": build.request.is_rollback,
        "is_recheck": build.request.is_recheck,
        "asked_at": _asked_at(lab, build),
        "check": checked.check_key,
        "libraries": checked.libraries,
        "own_libraries": own_library_hashes(lab.store) if checked.libraries else [],
        "companions": [file.name for file in model.files_as(Role.COMPANION)] if model else None,
        "companions_of_any_version": _companions_of_any_version(lab, build.model),
        "companions_key": companions_key(model) if model else None,
        "canary_of": content_key(store.models.named(build.model)) if is_canary else None,
        "rejects": [*map(asdict, build.request.rejects)],
        "rejects_if_unhealthy": [*map(asdict, if_unhealthy)],
        "may_be_undone": may_be_undone(build, checked.board),
    }


def _companions_of_any_version(lab: Lab, model_name: str) -> dict[str, list[str]]:
    """Returns the hashes that each companion file has had. A board needs them if it has lost its record."""
    hashes: dict[str, set[str]] = {}
    for version in lab.store.models.versions(model_name):
        for name, sha256 in version.contents_as(Role.COMPANION):
            hashes.setdefault(name, set()).add(sha256)
    return {name: sorted(each) for name, each in hashes.items()}


def _asked_at(lab: Lab, build: Build) -> float:
    """Returns when the user last edited the model, or requested the rollback."""
    if build.request.is_rollback:
        return build.created_at
    times = lab.store.edit_times.all()
    return max(times.get(subject(build.model), 0) for subject in (model_subject, options_subject))
