"""Deletes a lab's working files when the board leaves that lab: uploaded files, jobs, caches and claims."""

import contextlib
import os
import shutil
from typing import Any, Dict, Iterator, List, Set

from ..disk import DRAFT, names_in, own_lock, own_path, read_json, remove
from ..engines.records import all_records
from ..jobs import job_status
from ..jobs.application import STOPPED
from ..jobs.other_labs import all_jobs, is_shared, records_of_others, wait_for_ended_jobs

# These are useless once everything else is deleted.
_BOOKKEEPING = ("locks", "sequence.json")


def remove_working_files(lab: str, engines_go: bool, dry_run: bool) -> Dict[str, Any]:
    """Deletes the files that no other lab or running job uses.

    `engines_go` is True if the lab's engines are removed too.
    """
    wait_for_ended_jobs(lab)
    with contextlib.ExitStack() as locks:
        if os.path.isdir(own_path()) and not dry_run:
            # The locks stop other labs from claiming a file or starting a job before the deletion.
            locks.enter_context(own_lock("models"))
            locks.enter_context(own_lock("jobs"))
        described, running = all_jobs(), job_status.running_jobs()
        staying = {
            job_id: job
            for job_id, job in described.items()
            if job_id in running or job.get("lab", lab) != lab
        }
        libraries = _libraries_in_use(lab if engines_go else "")
        paths = [
            *_uploaded_files(lab, [staying[job_id] for job_id in running if job_id in staying], libraries),
            *_caches(lab, described, staying),
            *(job_status.job_path(job_id) for job_id in described if job_id not in staying),
            *_own_records(lab),
        ]
        report = {
            "has_files": bool(paths),
            "bytes": _size(paths),
            "is_shared": is_shared(lab),
            "running_jobs": len(running),
            "own_running_jobs": sum(staying.get(job_id, {}).get("lab") == lab for job_id in running),
            "libraries": libraries,
            "has_replaced_files": bool(names_in("setup", "kept")),
        }
        if paths and not dry_run:
            for path in paths:
                _delete(path)
            if not (report["is_shared"] or running):
                _delete_what_is_empty()
    return report


def _libraries_in_use(leaving_lab: str) -> List[str]:
    """Finds the uploaded plugin libraries that an application may load from here.

    An engine whose record has no `libraries` was installed without its libraries beside it.
    """
    records = [each for each in all_records().values() if each.get("lab", leaving_lab) != leaving_lab]
    if all("libraries" in each or not os.path.exists(each["path"]) for each in records):
        return []
    return [
        own_path("models", folder, name)
        for folder in names_in("models")
        for name in names_in("models", folder)
        if name.endswith(".so") or ".so." in name
    ]


def _uploaded_files(lab: str, running: List[Dict[str, Any]], libraries: List[str]) -> Iterator[str]:
    claims = [each for claimed in records_of_others(lab, "claims").values() for each in claimed or []]
    read = {path: sha256 for job in running for path, sha256 in job.get("hashes", {}).items()}
    hashes = {*read.values(), *(sha256 for each in claims for sha256 in each["files"])}
    for name in names_in("files"):
        if name.partition(".")[0] not in hashes:
            yield own_path("files", name)
    for name in set(names_in("models")) - {each["folder"] for each in claims}:
        folder = own_path("models", name)
        if any(path.startswith(folder + "/") for path in read):
            continue
        if any(path.startswith(folder + "/") for path in libraries):
            inside = (os.path.join(folder, each) for each in names_in("models", name))
            yield from (path for path in inside if path not in libraries)
        else:
            yield folder


def _caches(lab: str, described: Dict[str, Dict[str, Any]], staying: Dict[str, Dict[str, Any]]) -> List[str]:
    """Lists the caches to delete. On a shared account, these are the ones that only this lab's jobs used."""

    def used_by(some_jobs: Dict[str, Dict[str, Any]]) -> Set[str]:
        return {name for job in some_jobs.values() for name in job.get("caches", {}).values()}

    names = names_in("caches")
    unused = used_by(described) if is_shared(lab) else {name.partition(".")[0] for name in names}
    unused -= used_by(staying)
    return [own_path("caches", name) for name in names if name.partition(".")[0] in unused]


def _own_records(lab: str) -> List[str]:
    paths = [
        own_path(folder, lab + end)
        for folder in ("claims", "applications", "rejections")
        for end in ("", DRAFT, STOPPED)
    ]
    # The logs of plugin library builds.
    paths += [own_path(name) for name in names_in() if name.endswith("-{}.log".format(lab))]
    # A set-up's ledger stays for as long as there is something to undo.
    ledger = read_json(own_path("setup", lab)) or {}
    if not any(value for name, value in ledger.items() if name not in ("edited_at", "format")):
        paths.append(own_path("setup", lab))
    return [path for path in paths if os.path.lexists(path)]


def _size(paths: List[str]) -> int:
    """Returns the total size. A file with several hard links counts once."""
    sizes = {}
    for path in paths:
        inside = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
        for each in inside if os.path.isdir(path) else [path]:
            with contextlib.suppress(OSError):
                status = os.lstat(each)
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def _delete(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    else:
        remove(path)


def _delete_what_is_empty() -> None:
    for path in [own_path("setup", "kept"), *map(own_path, names_in())]:
        with contextlib.suppress(OSError):
            os.rmdir(path)
    if all(name in _BOOKKEEPING for name in names_in()):
        shutil.rmtree(own_path(), ignore_errors=True)
