"""Installs an engine and its plugin libraries, and keeps the files that they replace."""

import contextlib
import errno
import glob
import os
import shutil
from typing import Any, Dict, List, Optional, Tuple

from ..disk import DRAFT, draft_json, publish, read_json, remove, write_json
from ..errors import DAMAGED, OTHER_LAB, AgentError, os_error
from ..hashing import identify, link_or_copy, sha256_if_readable, sha256_of
from ..jobs import job_status
from ..jobs.application import note_new_files
from ..system.permissions import closed_to_others, copy_permissions, make_readable_folders
from .records import installer, mark, read_record, record_path, records_folder


def check_owner(target: str, known: Dict[str, str], lab: str, take_over: bool) -> Optional[Dict[str, Any]]:
    """Returns the file at `target` as an entry for a record's "kept". Raises if another lab installed it."""
    file = identify(target, known)
    if file is None:
        if os.path.exists(target):
            raise os_error(errno.EACCES, target)
        return None
    record = installer(target, file["sha256"])
    if record and record["lab"] != lab:
        if not take_over:
            raise AgentError(OTHER_LAB, str(record["owner"]), target)
        record = {}
    return {
        "sha256": file["sha256"],
        "size": file["size"],
        "key": record.get("key"),
        "job": record.get("job"),
    }


def verdict_of_install(job_id: str, target: str) -> Optional[Dict[str, Any]]:
    """Completes or cleans up an interrupted install.

    Returns the verdict if this job's engine is installed.
    """
    _clear_staging(target)
    draft = read_json(record_path(target) + DRAFT) or {}
    if draft.get("job") == job_id and draft["sha256"] == sha256_if_readable(target):
        publish(record_path(target) + DRAFT, record_path(target))
    record = read_record(target)
    return record["verdict"] if record.get("job") == job_id else None


def install(
    job_id: str, job: Dict[str, Any], sha256: str, target: str, ready: Dict[str, Any], has_application: bool
) -> Dict[str, Any]:
    """Installs the engine. Returns `ready`, or a cancelled verdict if it must not be installed."""
    record = read_record(target)
    if job_status.is_cancelled(job_id):
        return {"state": "cancelled"}
    if record.get("sequence", 0) > job["sequence"]:
        return {
            "state": "cancelled",
            "detail": "A newer build has already installed its engine at this path.",
        }
    found = check_owner(target, {}, job["lab"], job["take_over"])
    is_there = bool(found and found["sha256"] == sha256)
    # An application may still have loaded an engine that has since been deleted.
    is_first = not (found or record.get("sha256"))
    libraries = _libraries_to_install(job, sha256, target, record)
    installed = _new_record(job, libraries, record)
    installed.update(path=target, sha256=sha256, job=job_id)
    os.makedirs(records_folder(target), exist_ok=True)
    make_readable_folders(os.path.dirname(target))
    try:
        moves, replaced = _stage_libraries(libraries, target, job.get("own_libraries", []))
        # The first file that was replaced is the one that `board remove --clean` puts back.
        installed["replaced_libraries"] = dict(replaced, **record.get("replaced_libraries", {}))
        engine = target
        if not (is_there and job.get("is_recheck")):
            engine = _stage_engine(job_status.job_path(job_id, job["product"]), sha256, target)
            moves.append((engine, target))
        mark(engine, installed)
        if found and not is_there:
            _keep(target, dict(found, libraries=replaced), record)
        kept = _worth_keeping(record["kept"], sha256)
        closed = closed_to_others(engine)
        if closed and closed["path"] == engine:
            closed["path"] = target
        verdict = dict(ready, closed=closed, is_first_install=is_first)
        # Everything that needs disk space is written before any file is replaced.
        draft = draft_json(record_path(target), dict(installed, kept=kept, verdict=verdict))
        if moves and has_application:
            note_new_files(job["lab"])
        for staged, path in moves:
            publish(staged, path)
    finally:
        _clear_staging(target)
    publish(draft, record_path(target))
    for dropped in (each for each in record["kept"] if each not in kept):
        remove(os.path.join(records_folder(target), dropped["sha256"]))
    return verdict


def _new_record(
    job: Dict[str, Any], libraries: Dict[str, Dict[str, str]], old: Dict[str, Any]
) -> Dict[str, Any]:
    record = {name: job[name] for name in ("key", "lab", "owner", "serial", "sequence")}
    record.update({name: job.get(name) for name in ("check", "asked_at")})
    record["libraries"] = {name: library["sha256"] for name, library in libraries.items()}
    # Earlier libraries stay beside the engine, because another model or a rollback may need them.
    earlier = dict(old.get("former_libraries", {}), **old.get("libraries", {}))
    record["former_libraries"] = {name: earlier[name] for name in earlier if name not in libraries}
    return record


def note_failed_check(target: str, sha256: str) -> None:
    """Records that the installed engine's outputs have turned out to be wrong."""
    record = read_record(target)
    if record.get("sha256") == sha256:
        verdict = dict(record["verdict"], comparison="not compared")
        write_json(record_path(target), dict(record, check="failed", verdict=verdict))


def kept_library_path(target: str, sha256: str) -> str:
    return os.path.join(records_folder(target), sha256 + ".so")


def staging_path(target: str) -> str:
    """Returns the path for a file that is being installed. An account installs one engine at a time."""
    return os.path.join(os.path.dirname(target), ".jetfleet-{}".format(os.geteuid()))


def _clear_staging(target: str) -> None:
    for path in [staging_path(target), *glob.glob(glob.escape(staging_path(target)) + ".*")]:
        with contextlib.suppress(OSError):
            remove(path)


def _stage_engine(product: str, sha256: str, target: str) -> str:
    staged = staging_path(target)
    if os.path.exists(product):
        link_or_copy(product, staged)
    if not os.path.exists(staged) or sha256_of(staged) != sha256:
        raise AgentError(DAMAGED, "The engine changed on disk after it was tested", product)
    copy_permissions(staged, target)
    return staged


def _libraries_to_install(
    job: Dict[str, Any], sha256: str, target: str, record: Dict[str, Any]
) -> Dict[str, Dict[str, str]]:
    """Returns the job's libraries by name. A rollback adds those that were kept with its engine."""
    libraries = dict(job.get("libraries", {}))
    for kept in (each for each in record["kept"] if each["sha256"] == sha256 and job.get("is_rollback")):
        for name, kept_hash in kept.get("libraries", {}).items():
            libraries[name] = {"source": kept_library_path(target, kept_hash), "sha256": kept_hash}
    return libraries


def _stage_libraries(
    libraries: Dict[str, Dict[str, str]], target: str, own_hashes: List[str]
) -> Tuple[List[Tuple[str, str]], Dict[str, str]]:
    """Returns the renames that install them, and the hashes of the files that were kept, by name.

    A file with one of `own_hashes` is not kept, because the desktop has it.
    """
    moves, replaced = [], {}
    for number, (name, library) in enumerate(sorted(libraries.items())):
        path, source = os.path.join(os.path.dirname(target), name), library["source"]
        there = sha256_of(path) if os.path.exists(path) else None
        if there == library["sha256"]:
            continue
        staged = "{}.{}".format(staging_path(target), number)
        if os.path.exists(source):
            shutil.copyfile(source, staged)
        if not os.path.exists(staged) or sha256_of(staged) != library["sha256"]:
            raise AgentError(DAMAGED, "The library {} changed on disk".format(name), source)
        copy_permissions(staged, path)
        if there and there not in own_hashes:
            _keep_file(path, kept_library_path(target, there))
            replaced[name] = there
        moves.append((staged, path))
    return moves, replaced


def _keep(target: str, found: Dict[str, Any], record: Dict[str, Any]) -> None:
    """Keeps the old engine, and records that before it is replaced, so that a crash cannot lose it."""
    _keep_file(target, os.path.join(records_folder(target), found["sha256"]))
    # An interrupted install may already have replaced this engine's libraries.
    for earlier in (each for each in record["kept"] if each["sha256"] == found["sha256"]):
        found["libraries"] = dict(earlier.get("libraries", {}), **found["libraries"])
    record["kept"] = [found, *(each for each in record["kept"] if each["sha256"] != found["sha256"])]
    write_json(record_path(target), record)


def _keep_file(path: str, kept: str) -> None:
    draft = os.path.join(os.path.dirname(kept), "keeping")
    remove(draft)
    # A file with another link may be written later through that link, so it is copied.
    is_shared = os.path.islink(path) or os.stat(path).st_nlink > 1
    (shutil.copyfile if is_shared else link_or_copy)(path, draft)
    publish(draft, kept)
    remove(draft)  # A rename does nothing if both names are links to the same file.


def _worth_keeping(kept: List[Dict[str, Any]], installed_sha256: str) -> List[Dict[str, Any]]:
    """Selects the engines to keep: the last one that this lab built, and all that it cannot build again."""
    built_here = [each for each in kept if each["key"] and each["sha256"] != installed_sha256]
    return [each for each in kept if not each["key"] or each in built_here[:1]]
