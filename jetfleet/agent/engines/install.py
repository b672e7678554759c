"""Installs an engine with its plugin libraries and companion files, and keeps the files that they replace.

A record calls both kinds of file beside the engine "libraries". Its "companions" name those that are not
plugins. They are taken away again when a later version lacks them.
"""

import errno
import os
from typing import Any, Dict, List, Optional, Tuple

from ..disk import needs_root, write_json
from ..errors import OTHER_LAB, AgentError, os_error
from ..hashing import identify, sha256_if_readable, sha256_of
from ..jobs import job_status
from ..jobs.application import note_new_files
from ..rejections import add_rejections
from ..system.permissions import closed_to_others
from .kept_files import keep_engine, keep_library, kept_path, worth_keeping
from .placing import set_mark
from .records import all_records, installer, mark_of, read_record, record_path, records_folder
from .swap import Swap, new_file
from .undo import reserve_space
from .writers import Writer

# The `source` and the `sha256` of each file beside the engine, by name.
_Libraries = Dict[str, Dict[str, str]]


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
    about = {name: record.get(name) for name in ("key", "job", "companions_key")}
    return dict(about, sha256=file["sha256"], size=file["size"], companions=record.get("companions", []))


def paths_to_write(job: Dict[str, Any], target: str) -> List[str]:
    """Lists the paths that the job's install may change."""
    record = read_record(target)
    names = [*job.get("libraries", {}), *record.get("companions", job.get("companions_of_any_version", []))]
    names += [name for kept in record["kept"] if job.get("is_rollback") for name in kept.get("libraries", {})]
    return [target, *(_beside(target, name) for name in names)]


def install(
    job_id: str,
    job: Dict[str, Any],
    sha256: str,
    target: str,
    ready: Dict[str, Any],
    has_application: bool,
    writer: Writer,
) -> Dict[str, Any]:
    """Installs the engine. Returns `ready`, or a cancelled verdict if it must not be installed."""
    old = read_record(target)
    if job_status.is_cancelled(job_id):
        return {"state": "cancelled"}
    if old.get("sequence", 0) > job["sequence"]:
        return {
            "state": "cancelled",
            "detail": "A newer build has already installed its engine at this path.",
        }
    found = check_owner(target, {}, job["lab"], job["take_over"])
    is_there = bool(found and found["sha256"] == sha256)
    if found and "sha256" not in old and installer(target, found["sha256"]).get("lab") == job["lab"]:
        old.update(_companions_of_lost_record(job, target))
    libraries, companions = _libraries_to_install(job, sha256, target, old)
    record: Dict[str, Any] = dict(_new_record(job, libraries, old), sha256=sha256, job=job_id, **companions)
    given_back, deleted = _dropped_companions(target, old, libraries)
    files = _changed_libraries(target, dict(libraries, **given_back))
    if not (is_there and job.get("is_recheck")):
        product = job_status.job_path(job_id, job["product"])
        changed = "The engine changed on disk after it was tested"
        files.append(new_file(target, product, sha256, changed, may_link=True, mark=mark_of(record)))
    elif not needs_root(target):
        set_mark(target, mark_of(record))
    os.makedirs(records_folder(target), exist_ok=True)
    with Swap(target, writer) as swap:
        swap.stage(files, deleted)
        before = {path: sha256_if_readable(path) for path in [*(file["path"] for file in files), *deleted]}
        replaced, originals = _keep_libraries(target, before, job, old)
        # The first file that was replaced is the one that `board remove --clean` puts back.
        originals.update(old.get("replaced_libraries", {}))
        record["replaced_libraries"] = {name: originals[name] for name in originals if name not in given_back}
        if found and not is_there:
            keep_engine(target, dict(found, libraries=replaced, replaced_by=job_id), old)
        closed = closed_to_others(swap.staged(target))
        if closed and closed["path"] == swap.staged(target):
            closed["path"] = target
        # An application may still have loaded an engine that has since been deleted.
        record["verdict"] = dict(ready, closed=closed, is_first_install=not (found or old.get("sha256")))
        record["unverified"] = old.get("unverified")
        if swap.moves and has_application:
            record["unverified"] = _unverified(job_id, job, before if found else None, old)
            reserve_space(job_id, job["lab"], [path for path in before if path != target])
            note_new_files(job["lab"])
        else:
            add_rejections(job["lab"], job.get("rejects", []))
            if swap.moves:
                record["unverified"] = None
        record["kept"] = worth_keeping(old["kept"], target, record)
        swap.commit(record)
    return dict(record["verdict"])


def _companions_of_lost_record(job: Dict[str, Any], target: str) -> Dict[str, Any]:
    """Recognises the companion files beside this lab's engine by their hashes, if its record is damaged."""
    known = job.get("companions_of_any_version", {})
    found = {name: sha256_if_readable(_beside(target, name)) for name in known}
    libraries = {name: sha256 for name, sha256 in found.items() if sha256 in known[name]}
    return {"libraries": libraries, "companions": sorted(libraries)}


def _new_record(job: Dict[str, Any], libraries: _Libraries, old: Dict[str, Any]) -> Dict[str, Any]:
    record = {name: job[name] for name in ("key", "lab", "owner", "serial", "sequence")}
    record.update({name: job.get(name) for name in ("check", "asked_at", "canary_of")})
    record["libraries"] = {name: library["sha256"] for name, library in libraries.items()}
    # Earlier plugins stay beside the engine, because another model or a rollback may need them.
    earlier = dict(old.get("former_libraries", {}), **old.get("libraries", {}))
    gone = {*libraries, *old.get("companions", [])}
    record["former_libraries"] = {name: earlier[name] for name in earlier if name not in gone}
    return record


def _unverified(
    job_id: str, job: Dict[str, Any], files: Optional[Dict[str, Any]], old: Dict[str, Any]
) -> Dict[str, Any]:
    """Describes an install that the application has not run with yet, and how to undo it.

    `files` has the hash that each changed path had before. It is None if there was no engine to go back to.
    """
    before = {"files": files, "record": dict(old, unverified=None)} if files else None
    earlier = (old.get("unverified") or {}).get("before")
    if before and earlier:
        # The application never ran with the engine that is being replaced either.
        before = dict(earlier, files=dict(before["files"], **earlier["files"]))
    return {
        "job": job_id,
        "before": before if job.get("may_be_undone", True) else None,
        "if_healthy": job.get("rejects", []),
        "if_unhealthy": job.get("rejects_if_unhealthy", []),
    }


def note_failed_check(target: str, sha256: str) -> None:
    """Records that the installed engine's outputs have turned out to be wrong."""
    record = read_record(target)
    if record.get("sha256") == sha256:
        verdict = dict(record["verdict"], comparison="not compared")
        write_json(record_path(target), dict(record, check="failed", verdict=verdict))


def _beside(target: str, name: str) -> str:
    return os.path.join(os.path.dirname(target), name)


def _libraries_to_install(
    job: Dict[str, Any], sha256: str, target: str, old: Dict[str, Any]
) -> Tuple[_Libraries, Dict[str, Any]]:
    """Returns the files to install beside the engine, and the record's entries about its companions.

    A rollback adds the files that were kept with its engine. The job names no companions if the desktop
    does not know the engine's version, and then those that were kept count.
    """
    libraries, about = dict(job.get("libraries", {})), job
    for kept in (each for each in old["kept"] if each["sha256"] == sha256 and job.get("is_rollback")):
        is_known = job.get("companions") is not None
        about = job if is_known else kept
        skipped = [name for each in (job, kept, old) if is_known for name in each.get("companions", [])]
        for name, kept_hash in kept.get("libraries", {}).items():
            if name not in skipped:
                libraries[name] = {"source": kept_path(target, kept_hash), "sha256": kept_hash}
    names = [name for name in about.get("companions") or [] if name in libraries]
    return libraries, {"companions": names, "companions_key": about.get("companions_key")}


def _dropped_companions(
    target: str, old: Dict[str, Any], libraries: _Libraries
) -> Tuple[_Libraries, List[str]]:
    """Finds the companions that the new version lacks.

    Returns the files that they once replaced, which come back, and the paths of the others, which go.
    """
    dropped = [name for name in old.get("companions", []) if name not in libraries]
    others = (
        [each for each in all_records().values() if each.get("path", target) != target] if dropped else []
    )
    shared = {_beside(each["path"], name) for each in others for name in each.get("libraries", {})}
    given_back, deleted = {}, []
    for name in dropped:
        path, original = _beside(target, name), old.get("replaced_libraries", {}).get(name)
        # A file that someone has edited stays.
        if path not in shared and sha256_if_readable(path) == old["libraries"][name]:
            if original and os.path.exists(kept_path(target, original)):
                given_back[name] = {"source": kept_path(target, original), "sha256": original}
            else:
                deleted.append(path)
    return given_back, deleted


def _changed_libraries(target: str, libraries: _Libraries) -> List[Dict[str, Any]]:
    files = []
    for name, library in sorted(libraries.items()):
        path, changed = _beside(target, name), "The file {} changed on disk".format(name)
        if not os.path.exists(path) or sha256_of(path) != library["sha256"]:
            files.append(new_file(path, library["source"], library["sha256"], changed))
    return files


def _keep_libraries(
    target: str, before: Dict[str, Optional[str]], job: Dict[str, Any], old: Dict[str, Any]
) -> Tuple[Dict[str, str], Dict[str, str]]:
    """Keeps the files that are about to change, and all companions of the old engine.

    Returns the hashes by name: of what a rollback to the old engine restores, and of what is not this lab's.
    """
    companions = old.get("companions", [])
    hashes = {name: sha256_if_readable(_beside(target, name)) for name in companions if target in before}
    hashes.update({os.path.basename(path): sha256 for path, sha256 in before.items() if path != target})
    own = {*job.get("own_libraries", []), *(old["libraries"][name] for name in companions)}
    replaced, originals = {}, {}
    for name, sha256 in hashes.items():
        if sha256:
            keep_library(target, _beside(target, name), sha256, sha256 in own)
            if sha256 not in own:
                originals[name] = sha256
            # The desktop sends this lab's plugins again with a rollback.
            if name in companions or sha256 not in own:
                replaced[name] = sha256
    return replaced, originals
