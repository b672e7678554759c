"""Settles jobs, and puts engines at their paths. The records kept here are the truth about the board."""

import errno
import hashlib
import os
from typing import Any, Dict, Optional

from . import jobs
from .content import link_or_copy, sha256_of
from .disk import (
    free_bytes,
    nearest_existing,
    own_folder,
    own_lock,
    publish,
    read_json,
    remove,
    write_json,
)


def check_destination(path: str) -> Dict[str, Any]:
    """Raises now what the install would raise after the build, and changes nothing."""
    path = os.path.abspath(os.path.expanduser(path))
    target = os.path.realpath(path)
    folder = nearest_existing(os.path.dirname(target))
    if os.path.isdir(target):
        raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if not os.path.isdir(folder):
        raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), folder)
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), folder)
    if any(len(os.fsencode(part)) > os.statvfs(folder).f_namemax for part in target.split("/")):
        raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG), path)
    if os.path.exists(target):
        # It has to be readable to be kept. In a sticky folder, only an owner may replace it.
        owners = (0, os.stat(target).st_uid, os.stat(folder).st_uid)
        is_protected = os.stat(folder).st_mode & 0o1000 and os.geteuid() not in owners
        if is_protected or not os.path.isfile(target) or not os.access(target, os.R_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), path)
    return {"path": path, "free_bytes": free_bytes(folder)}


def settle(job_id: str, verdict: Dict[str, Any], keep_product: bool = False) -> Dict[str, Any]:
    """Records the verdict, installing the engine if it is ready. The first verdict wins and is returned."""
    with own_lock("settle"):
        first: Optional[Dict[str, Any]] = read_json(jobs.job_path(job_id, "verdict.json"))
        if first:
            return first
        job = read_json(jobs.job_path(job_id, "job.json"))
        if verdict["state"] == "ready" and job["engine_path"]:
            verdict = _install(job_id, job) or verdict
        write_json(jobs.job_path(job_id, "verdict.json"), verdict)
        if not keep_product:
            remove(jobs.job_path(job_id, job["product"]))
        return verdict


def _install(job_id: str, job: Dict[str, Any]) -> Optional[Dict[str, Any]]:
    """Returns a verdict only where the engine must not be installed after all."""
    target = os.path.realpath(job["engine_path"])
    records = own_folder("engines", hashlib.sha256(os.fsencode(target)).hexdigest())
    record = read_json(os.path.join(records, "record.json")) or {}
    if record.get("job") == job_id:
        return None
    if jobs.is_cancelled(job_id):
        return {"state": "cancelled"}
    if record.get("sequence", 0) > job["sequence"]:
        return {
            "state": "cancelled",
            "detail": "A newer build has already installed its engine at this path.",
        }

    sha256 = read_json(jobs.job_path(job_id, "result.json"))["product"]["sha256"]
    _make_readable_folders(os.path.dirname(target))
    staged = os.path.join(os.path.dirname(target), ".jetfleet-" + job_id)
    try:
        link_or_copy(jobs.job_path(job_id, job["product"]), staged)
        if sha256_of(staged) != sha256:
            raise OSError(errno.EBADMSG, "The engine changed on disk after it was tested", staged)
        os.chmod(staged, 0o644)
        previous = _keep_previous(target, records, record, sha256)
        publish(staged, target)
    finally:
        remove(staged)
    installed = {"path": target, "sha256": sha256, "job": job_id, "previous": previous}
    installed.update({name: job[name] for name in ("key", "lab", "sequence")})
    write_json(os.path.join(records, "record.json"), installed)
    # An engine that jetfleet built can be built again; one that somebody put there is kept for good.
    dropped = record.get("previous")
    if dropped and dropped["built_here"] and dropped != previous:
        remove(os.path.join(records, dropped["file"]))
    return None


def _keep_previous(target: str, records: str, record: Dict[str, Any], new_sha256: str) -> Any:
    sha256 = sha256_of(target) if os.path.exists(target) else None
    if sha256 in (None, new_sha256):
        return record.get("previous")
    built_here = sha256 == record.get("sha256")
    name = "{}-{}.engine".format("previous" if built_here else "found", sha256)
    link_or_copy(target, os.path.join(records, "keeping"))
    publish(os.path.join(records, "keeping"), os.path.join(records, name))
    return {"file": name, "sha256": sha256, "built_here": built_here}


def _make_readable_folders(folder: str) -> None:
    """Whatever the umask: the application that loads the engine may run as another user."""
    if not os.path.isdir(folder):
        _make_readable_folders(os.path.dirname(folder))
        os.mkdir(folder)
        os.chmod(folder, 0o755)
