"""Keeps the engines and other files that an install replaces, in the folder of the engine path's record."""

import os
import shutil
from typing import Any, Dict, List

from ..disk import publish, remove, write_json
from ..hashing import link_or_copy
from .records import OTHER_FILE, OWN_FILE, record_path, records_folder


def kept_path(target: str, sha256: str) -> str:
    """Returns the path of the kept file with this hash. The file may be missing."""
    paths = [os.path.join(records_folder(target), sha256 + end) for end in (OTHER_FILE, OWN_FILE, "")]
    return next(filter(os.path.exists, paths), paths[0])


def keep_library(target: str, path: str, sha256: str, is_own: bool) -> None:
    """Keeps a copy of a file beside the engine. A file that stays in place must not share its data."""
    _keep(path, os.path.join(records_folder(target), sha256 + (OWN_FILE if is_own else OTHER_FILE)), is_own)


def keep_engine(target: str, found: Dict[str, Any], record: Dict[str, Any]) -> None:
    """Keeps the old engine, and records that before it is replaced, so that a crash cannot lose it."""
    _keep(target, os.path.join(records_folder(target), found["sha256"]))
    # An interrupted install may already have replaced this engine's libraries.
    for earlier in (each for each in record["kept"] if each["sha256"] == found["sha256"]):
        found["libraries"] = dict(earlier.get("libraries", {}), **found["libraries"])
    record["kept"] = [found, *(each for each in record["kept"] if each["sha256"] != found["sha256"])]
    write_json(record_path(target), record)


def worth_keeping(kept: List[Dict[str, Any]], target: str, record: Dict[str, Any]) -> List[Dict[str, Any]]:
    """Selects the engines to keep beside the new `record`.

    They are the last one that this lab built, the one that an undo needs, and all that it cannot build again.
    """
    before = (record["unverified"] or {}).get("before") or {"files": {}}
    built_here = [each for each in kept if each["key"] and each["sha256"] != record["sha256"]]
    needed = built_here[:1] + [each for each in built_here if each["sha256"] == before["files"].get(target)]
    return [each for each in kept if not each["key"] or each in needed]


def _keep(path: str, kept: str, must_copy: bool = False) -> None:
    draft = os.path.join(os.path.dirname(kept), "keeping")
    remove(draft)
    # A file with another link may be written later through that link, so it is copied.
    is_shared = must_copy or os.path.islink(path) or os.stat(path).st_nlink > 1
    (shutil.copyfile if is_shared else link_or_copy)(path, draft)
    publish(draft, kept)
    remove(draft)  # A rename does nothing if both names are links to the same file.
