"""Reads the records of what is installed at each engine path, and of who installed it."""

import json
import os
from typing import Any, Dict, List, Optional, Sequence

from ..disk import names_in, needs_root, own_path, read_json, real_path
from ..hashing import drop_from_memory, identify, sha256_hex
from .candidates import kept_candidates

# Records are private to an account, so an extended attribute on the engine tells the other accounts.
MARK, _MARK_KEYS = "user.jetfleet", ("sha256", "lab", "owner")
# The names of the kept files that were beside an engine end in one of these: this lab's files, and all
# others.
OWN_FILE, OTHER_FILE = ".own", ".so"
_INSTALL_KEYS = ("key", "job", "lab", "owner", "serial", "check", "asked_at", "companions_key", "canary_of")
_CANDIDATE_KEYS = ("sha256", "size", "key", "job", "lab", "path")


def records_folder(target: str) -> str:
    return own_path("engines", sha256_hex(os.fsencode(target)))


def record_path(target: str) -> str:
    return os.path.join(records_folder(target), "record.json")


def read_record(target: str) -> Dict[str, Any]:
    record = read_json(record_path(target)) or {"kept": _kept_unrecorded(records_folder(target))}
    # These renames are done. In the draft of an update, they would be made again with other staged files.
    return {name: value for name, value in record.items() if name != "moves"}


def _kept_unrecorded(folder: str) -> List[Dict[str, Any]]:
    """Lists the kept engines of a lost record. Their origin is unknown, so they count as hand-made."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [
        {"sha256": name, "size": os.path.getsize(os.path.join(folder, name)), "key": None, "job": None}
        for name in names
        if len(name) == 64
    ]


def all_records() -> Dict[str, Dict[str, Any]]:
    """Returns the record of each engine path, by the record's folder. A damaged one is empty."""
    folders = (own_path("engines", name) for name in names_in("engines"))
    return {folder: read_json(os.path.join(folder, "record.json")) or {} for folder in folders}


def mark_of(record: Dict[str, Any]) -> str:
    return json.dumps({name: record[name] for name in _MARK_KEYS})


def installer(target: str, sha256: str) -> Dict[str, Any]:
    """Returns the install record of the file with this hash. It is empty if jetfleet did not install it."""
    record = read_record(target)
    if record.get("sha256") != sha256:
        try:
            marked = json.loads(os.getxattr(target, MARK).decode())
            record = {name: marked[name] for name in _MARK_KEYS}
        except (OSError, ValueError, LookupError, TypeError):
            return {}
    return record if record.get("sha256") == sha256 else {}


def link_itself(path: str) -> str:
    """Resolves the path's folders, but not a link at its end."""
    folder, name = os.path.split(os.path.expanduser(path))
    return os.path.join(os.path.realpath(folder), name)


def install_target(path: str, known: Dict[str, str]) -> str:
    """Returns the file that an install at this path replaces.

    A link is followed, unless its target is a file that jetfleet did not install. That file belongs to the
    user, so the install replaces the link instead.
    """
    target = real_path(path)
    file = _readable(target, known) if target != link_itself(path) else None
    return link_itself(path) if file and not installer(target, file["sha256"]) else target


def inspect_engine(path: str, known: Dict[str, str], libraries: Sequence[str]) -> Dict[str, Any]:
    return describe_engine(path, known, libraries, kept_candidates())


def describe_engine(
    path: str, known: Dict[str, str], libraries: Sequence[str], candidates: List[Dict[str, Any]]
) -> Dict[str, Any]:
    """Describes the engine at the path, its libraries, the engines that it replaced, and its candidate.

    `libraries` names more files beside the engine to describe.
    """
    target = install_target(path, known)
    file, record = _readable(target, known), read_record(target)
    installed = installer(target, file["sha256"]) if file else {}
    about = {name: installed.get(name) for name in _INSTALL_KEYS}
    waiting = [
        each
        for each in candidates
        if real_path(each["engine_path"]) == real_path(path) and each["sequence"] > record.get("sequence", 0)
    ]
    return {
        "target": target,
        "file": file,
        "needs_root": needs_root(target),
        "was_installed": "sha256" in record,
        "installed": dict(about, comparison=installed.get("verdict", {}).get("comparison")),
        "libraries": {
            name: _readable(os.path.join(os.path.dirname(target), name), known)
            for name in {*record.get("libraries", ()), *libraries}
        },
        "recorded_libraries": record.get("libraries", {}),
        "former_libraries": record.get("former_libraries", {}),
        "candidate": {name: waiting[-1][name] for name in _CANDIDATE_KEYS} if waiting else None,
        "kept": [
            dict(each, path=os.path.join(records_folder(target), each["sha256"])) for each in record["kept"]
        ],
    }


def _readable(path: str, known: Dict[str, str]) -> Optional[Dict[str, Any]]:
    """Identifies a file, and returns None for one that the disk can no longer read."""
    try:
        if not known and os.path.isfile(path):
            drop_from_memory(path)
        return identify(path, known)
    except OSError:
        return None
