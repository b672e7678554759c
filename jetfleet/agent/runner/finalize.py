"""Gives a finished job its verdict, and installs an engine that has passed."""

import contextlib
import itertools
import os
from typing import Any, Dict, Optional

from ..disk import (
    FINALIZE_LOCK,
    own_lock,
    read_json,
    remove,
    scratch_file,
    write_json,
)
from ..engines.candidates import KEEP
from ..engines.install import install, note_failed_check, paths_to_write
from ..engines.records import install_target, link_itself, read_record
from ..engines.swap import finish_interrupted
from ..engines.writers import Writer, open_writer
from ..errors import DAMAGED, AgentError
from ..jobs import job_status
from .job_start import start_job

# A job's folder has this file once its install has begun.
_INSTALLING = "installing"


def finalize(
    job_id: str,
    verdict: Dict[str, Any],
    keep_product: bool = False,
    has_application: bool = False,
    restart: Optional[Dict[str, Any]] = None,
    password: Optional[str] = None,
) -> Dict[str, Any]:
    """Records the verdict, and installs a ready engine. Returns the first verdict that the job got.

    `restart` is a job that restarts the application. It is started before the install, and waits for it. So
    the board finishes the work even if this agent ends.
    """
    with own_lock(FINALIZE_LOCK), contextlib.ExitStack() as cleanup:
        first: Optional[Dict[str, Any]] = read_json(job_status.job_path(job_id, "verdict.json"))
        if first:
            return first
        job, result = (read_json(job_status.job_path(job_id, name)) for name in ("job.json", "result.json"))
        path, installed_as = job.get("engine_path") if job else None, None
        if path:
            is_writing = verdict["state"] == "ready" or job_status.has_file(job_id, _INSTALLING)
            paths = paths_to_write(job, install_target(path, {})) if is_writing else []
            if is_writing and restart and not job_status.will_start_application(job_id):
                start_job(_unused_restart_id(job_id), dict(restart, paths=paths), password)
            writer = open_writer(paths, password, cleanup.enter_context(scratch_file()))
            cleanup.callback(writer.close)
            installed_as = _earlier_install(job_id, path, writer)
        if verdict["state"] == "ready" and not installed_as:
            if not (job and result):
                raise AgentError(DAMAGED, "The job's files changed on disk", job_status.job_path(job_id))
            if path:
                open(job_status.job_path(job_id, _INSTALLING), "w").close()
                sha256, target = result["product"]["sha256"], install_target(path, {})
                verdict = install(job_id, job, sha256, target, verdict, has_application, writer)
        elif path and job.get("is_recheck") and verdict.get("comparison") == "differs":
            note_failed_check(install_target(path, {}), result["product"]["sha256"])
        verdict = installed_as or verdict
        if verdict["state"] != "ready":
            # An install that stopped before its first rename has left this.
            remove(job_status.job_path(job_id, job_status.UNVERIFIED))
        if keep_product and not installed_as:
            open(job_status.job_path(job_id, KEEP), "w").close()
        elif job and not job_status.has_file(job_id, job_status.UNDONE):
            remove(job_status.job_path(job_id, job["product"]))
        try:
            write_json(job_status.job_path(job_id, "verdict.json"), verdict)
        except OSError:
            # The record of an installed engine already contains the verdict.
            if not (path and verdict["state"] == "ready"):
                raise
        return verdict


def _unused_restart_id(job_id: str) -> str:
    """The restart job of an earlier attempt may have ended, because it found nothing installed."""
    ids = ("restart-{}-{}".format(job_id, number) for number in itertools.count(1))
    return next(each for each in ids if not job_status.was_started(each))


def _earlier_install(job_id: str, path: str, writer: Writer) -> Optional[Dict[str, Any]]:
    """Returns the verdict of this job's earlier install. That may have replaced a link or its target."""
    undone = read_json(job_status.job_path(job_id, job_status.UNDONE))
    verdicts = [undone["verdict"]] if undone else []
    for target in {os.path.realpath(path), link_itself(path)}:
        finish_interrupted(target, writer)
        record = read_record(target)
        verdicts += [record["verdict"]] if record.get("job") == job_id else []
    return verdicts[0] if verdicts else None
