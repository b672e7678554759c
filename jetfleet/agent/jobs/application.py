"""Records the last result of the stop and start commands of each lab's application."""

import contextlib
import os
from typing import Any, Dict, List, Optional

from ..disk import own_folder, own_lock, own_path, read_json, remove, write_json
from . import job_status

# A file with this suffix exists while the application is stopped. It is empty, so it fits on a full disk.
STOPPED = ".stopped"
_EMPTY_RECORD = {"failure": None, "has_new_files": False}


def application_status(lab: str) -> Optional[Dict[str, Any]]:
    """Returns the state of the lab's application, or None if jetfleet has never stopped it."""
    path = own_path("applications", lab)
    if not (os.path.exists(path) or os.path.exists(path + STOPPED)):
        return None
    # A scan takes no lock, so it lists the jobs twice. A job may start or end in between.
    before = _pending_restarts(lab)
    is_stopped, record = os.path.exists(path + STOPPED), read_json(path)
    pending = before + _pending_restarts(lab)
    return dict(
        record or _EMPTY_RECORD,
        # If the record is damaged, the application counts as stopped.
        is_left_stopped=(is_stopped or record is None) and not pending,
        restart_is_coming=any(pending),
        is_starting=is_stopped and bool(pending),
    )


def note_new_files(lab: str) -> None:
    """Records that the application has to be restarted to load what is being installed."""
    with own_lock("applications"):
        _update(lab, has_new_files=True)


def has_new_files(lab: str) -> bool:
    return bool((read_json(own_path("applications", lab)) or _EMPTY_RECORD)["has_new_files"])


def note_stopping(lab: str) -> None:
    with own_lock("applications"):
        open(os.path.join(own_folder("applications"), lab + STOPPED), "w").close()


def note_starting(lab: str) -> None:
    """Records that the application is about to load the installed files. Ignores a full disk."""
    with contextlib.suppress(OSError), own_lock("applications"):
        _update(lab, has_new_files=False)


def note_started(lab: str, failure: Optional[Dict[str, Any]]) -> None:
    """Records the result of the start. If the disk is full, the application still counts as stopped."""
    with contextlib.suppress(OSError), own_lock("applications"):
        _update(lab, failure=failure)
        remove(own_path("applications", lab + STOPPED))


def _update(lab: str, **entries: Any) -> None:
    path = os.path.join(own_folder("applications"), lab)
    write_json(path, dict(read_json(path) or _EMPTY_RECORD, **entries))


def _pending_restarts(lab: str) -> List[bool]:
    """Returns, for each running job that stops the lab's application, whether its restart is pending."""
    jobs = {job_id: job_status.read_job(job_id) for job_id in job_status.running_jobs()}
    return [
        not job_status.has_file(job_id, "starting")
        for job_id, job in jobs.items()
        if job and job_status.stops_application(job, lab)
    ]
