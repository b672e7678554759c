"""Starts a job's runner, detached from this login."""

import contextlib
import fcntl
import glob
import os
import shutil
import subprocess
import sys
from typing import Any, Dict, List, Optional

from .. import loader
from ..disk import own_folder, own_lock, own_path, read_json, scratch_file, write_json
from ..engines.install import paths_to_write
from ..engines.records import install_target
from ..engines.undo import paths_to_undo
from ..engines.writers import open_writer
from ..jobs.job_status import RUNNER_STDERR, boot_id, job_path, running_jobs, stops_application, was_started
from ..jobs.logind import choose_launcher
from .job_pauses import prepare_pauses


def start_job(job_id: str, job: Dict[str, Any], password: Optional[str] = None, secret: str = "") -> bool:
    """Starts the job, unless it was already started. Returns whether lingering was turned on for it.

    Only sudo gets the password. The secret is kept only in the runner's memory.
    """
    with own_lock("jobs"):
        if was_started(job_id):
            return False
        launch = choose_launcher()
        job = dict(job, sequence=_next_sequence(), after=running_jobs(), boot=boot_id())
        job.update(remark=launch.remark, ends_at_logout=launch.ends_at_logout)
        job["turned_on_lingering"] = launch.turned_on_lingering
        folder = own_folder("jobs", job_id)
        try:
            for name, text in job.pop("texts").items():
                os.makedirs(os.path.dirname(job_path(job_id, name)), exist_ok=True)
                with open(job_path(job_id, name), "w", encoding="utf-8") as file:
                    file.write(text)
            # The runner inherits this lock. It is taken before job.json exists, so the job never looks dead.
            with open(job_path(job_id, "alive"), "w") as alive, contextlib.ExitStack() as cleanup:
                job["pauses"] = prepare_pauses(job["pauses"], folder, password, launch.launcher, cleanup)
                job["writer"] = _prepare_writer(job, password, launch.launcher, cleanup)
                pairs = [pair for pause in job["pauses"] for pair in pause["waiting"].values()]
                descriptors = [each for pair in [*pairs, job["writer"] or []] for each in pair]
                fcntl.flock(alive, fcntl.LOCK_EX)
                write_json(job_path(job_id, "job.json"), job)
                subprocess.run(
                    [*launch.launcher, sys.executable, *loader.python_arguments("runner"), job_id],
                    input=loader.program(loader.running_sources(), "runner.job_runner") + secret.encode(),
                    stdout=subprocess.DEVNULL,
                    stderr=cleanup.enter_context(open(job_path(job_id, RUNNER_STDERR), "wb")),
                    cwd=folder,
                    pass_fds=[alive.fileno(), *descriptors],
                    start_new_session=True,
                )
        except OSError:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    return launch.turned_on_lingering


def _prepare_writer(
    job: Dict[str, Any], password: Optional[str], launcher: List[str], cleanup: contextlib.ExitStack
) -> Optional[List[int]]:
    """Starts the helper with which the runner can undo an install in root's folder, if it may need one."""
    if not stops_application(job, job["lab"]):
        return None
    paths = [*job.pop("paths", []), *paths_to_undo(job["lab"])]
    if job.get("engine_path"):
        paths += paths_to_write(job, install_target(job["engine_path"], {}))
    writer = open_writer(paths, password, cleanup.enter_context(scratch_file()), launcher)
    cleanup.callback(writer.close)
    return writer.helper


def _next_sequence() -> int:
    """Returns the next job number. The clock cannot order jobs, because it may reset at every boot."""
    last = read_json(own_path("sequence.json"))
    if last is None:
        # Starting again from 1 would make every new engine look older than the installed one.
        paths = (
            glob.glob(glob.escape(own_path()) + each)
            for each in ("/jobs/*/job.json", "/engines/*/record.json")
        )
        last = max(((read_json(path) or {}).get("sequence", 0) for each in paths for path in each), default=0)
    write_json(own_path("sequence.json"), last + 1)
    return int(last + 1)
