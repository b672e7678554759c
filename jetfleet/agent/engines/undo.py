"""Settles the installs that an application has not run with yet: confirms them, or undoes them."""

import contextlib
import os
from typing import Any, Dict, List

from ..disk import free_bytes, own_path, remove, write_json
from ..hashing import link_or_copy, sha256_if_readable
from ..jobs import job_status
from ..rejections import add_rejections
from .candidates import KEEP
from .kept_files import keep_library, kept_path
from .records import all_records, mark_of, read_record, record_path
from .swap import Swap, new_file
from .writers import Writer

# Enough for the engine's record, the report of the failure and one more rejection.
_RECORDS_BYTES = 64 << 10


def reserve_space(job_id: str, lab: str, replaced: List[str]) -> None:
    """Marks the job's install as unverified, with a file that takes the disk space that an undo needs.

    An application in a crash loop can fill the disk. `replaced` has the files that an undo would copy.
    """
    rewritten = filter(os.path.isfile, [*replaced, own_path("rejections", lab)])
    size = _RECORDS_BYTES + sum(os.path.getsize(path) + os.stat(path).st_blksize for path in rewritten)
    with open(job_status.job_path(job_id, job_status.UNVERIFIED), "wb") as marker:
        try:
            os.posix_fallocate(marker.fileno(), 0, size)
        except OSError:
            remove(marker.name)
            raise


def release_space(install: Dict[str, Any]) -> None:
    with contextlib.suppress(OSError):
        os.truncate(job_status.job_path(install["unverified"]["job"], job_status.UNVERIFIED), 0)


def unverified_installs(lab: str) -> List[Dict[str, Any]]:
    """Returns the records of the lab's installs that wait for the application."""
    return [each for each in all_records().values() if each.get("unverified") and each.get("lab") == lab]


def paths_to_undo(lab: str) -> List[str]:
    befores = (record["unverified"]["before"] for record in unverified_installs(lab))
    return [path for before in befores if before for path in before["files"]]


def is_replaced(install: Dict[str, Any]) -> bool:
    """Returns whether a later job has installed its files at the same path."""
    return bool(read_record(install["path"]).get("sequence", 0) > install["sequence"])


def is_unchanged(install: Dict[str, Any]) -> bool:
    """Returns whether no later install, and no person, has replaced the engine."""
    is_recorded = read_record(install["path"]).get("unverified") == install["unverified"]
    return bool(is_recorded and sha256_if_readable(install["path"]) == install["sha256"])


def confirm(install: Dict[str, Any]) -> None:
    """Makes the install final."""
    record = read_record(install["path"])
    if record.get("unverified") == install["unverified"]:
        add_rejections(install["lab"], install["unverified"]["if_healthy"])
        write_json(record_path(install["path"]), dict(record, unverified=None))
    remove(job_status.job_path(install["unverified"]["job"], job_status.UNVERIFIED))


def undo(install: Dict[str, Any], failure: Dict[str, Any], writer: Writer) -> None:
    """Rejects the installed version, and puts back the files and the record that it replaced."""
    target, unverified = install["path"], install["unverified"]
    earlier, hashes = unverified["before"]["record"], unverified["before"]["files"]
    # The application matters more than the rejection and the candidate, which need disk space.
    with contextlib.suppress(OSError):
        add_rejections(install["lab"], [dict(each, failure=failure) for each in unverified["if_unhealthy"]])
    _keep_edited_files(install)
    lost = "The earlier file is missing or damaged"
    files = [
        new_file(path, kept_path(target, sha256), sha256, lost, may_link=path == target)
        for path, sha256 in sorted(hashes.items())
        if sha256 and sha256_if_readable(path) != sha256
    ]
    for file in files:
        if file["path"] == target and file["sha256"] == earlier.get("sha256"):
            file["mark"] = mark_of(earlier)
    # An engine that is back in place does not have to be kept any more.
    kept = [each for each in install["kept"] if each["sha256"] != hashes.get(target)]
    with Swap(target, writer) as swap:
        swap.stage(files, [path for path in hashes if not hashes[path] and os.path.lexists(path)])
        with contextlib.suppress(OSError):
            _keep_as_candidate(target, unverified["job"])
        swap.commit(dict(earlier, kept=kept))
    remove(job_status.job_path(unverified["job"], job_status.UNVERIFIED))


def _keep_edited_files(install: Dict[str, Any]) -> None:
    """Keeps the files beside the engine that someone has written since the install."""
    target = install["path"]
    for path, before in install["unverified"]["before"]["files"].items():
        sha256 = sha256_if_readable(path) if path != target else None
        is_known = sha256 in (before, install["libraries"].get(os.path.basename(path)))
        if sha256 and not is_known and not os.path.exists(kept_path(target, sha256)):
            keep_library(target, path, sha256, is_own=False)


def _keep_as_candidate(target: str, job_id: str) -> None:
    """Returns a newly built engine to its job's folder, so that it never has to be built again."""
    job = job_status.read_job(job_id) or {}
    if job.get("product") and job["product"] not in job["inputs"]:
        folder = job_status.job_path(job_id)
        is_link = os.stat(folder).st_dev == os.stat(target).st_dev and os.stat(target).st_uid == os.geteuid()
        if is_link or free_bytes(folder) > os.path.getsize(target) + _RECORDS_BYTES:
            link_or_copy(target, os.path.join(folder, job["product"]))
            open(os.path.join(folder, KEEP), "w").close()
