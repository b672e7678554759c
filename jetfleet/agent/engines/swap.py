"""Replaces an engine, the files beside it and its record: all of them, or none.

The new files are staged first, and then the new record is written as a draft that lists the renames. After a
crash, the draft shows whether to finish the renames or to forget them.
"""

import glob
import os
from typing import Any, Dict, List, Set

from ..disk import (
    DRAFT,
    draft_json,
    is_newer,
    names_in,
    own_path,
    publish,
    read_any_format,
    read_json,
    remove,
    sync,
)
from ..hashing import sha256_if_readable
from .records import OWN_FILE, read_record, record_path, records_folder
from .writers import Writer, staging_prefix


def new_file(path: str, source: str, sha256: str, if_damaged: str, **more: Any) -> Dict[str, Any]:
    """Describes a file to install. `may_link` allows a hard link, and `mark` is its extended attribute."""
    file = {"path": path, "source": source, "sha256": sha256, "if_damaged": if_damaged}
    return dict(file, **dict({"may_link": False, "mark": None}, **more))


class Swap:
    """One change at an engine path. Use it in a `with` statement, which deletes what is left staged."""

    def __init__(self, target: str, writer: Writer) -> None:
        self._target, self._writer = target, writer
        self._prefix = staging_prefix(target)
        self.moves: List[List[str]] = []

    def stage(self, files: List[Dict[str, Any]], deleted: List[str]) -> None:
        """Takes the values of `new_file`, and the paths to delete. Nothing is replaced yet."""
        files = [dict(file, staged=self._new_name(number)) for number, file in enumerate(files)]
        self._writer.stage(self._target, files)
        self.moves = [[file["staged"], file["path"]] for file in files]
        self.moves += [[path, self._new_name(number)] for number, path in enumerate(deleted, len(files))]

    def staged(self, path: str) -> str:
        """Returns where the file for this path waits. For a file that does not change, that is the path."""
        return next((old for old, new in self.moves if new == path), path)

    def commit(self, record: Dict[str, Any]) -> None:
        # Everything that needs disk space is written before any file is replaced.
        draft = draft_json(record_path(self._target), dict(record, path=self._target, moves=self.moves))
        # Without the draft, nothing could finish the renames after a power cut.
        sync(draft)
        sync(os.path.dirname(draft))
        self._writer.rename(self._target, self.moves)
        _publish(self._target, draft)

    def __enter__(self) -> "Swap":
        return self

    def __exit__(self, *_: Any) -> None:
        finish_interrupted(self._target, self._writer)

    def _new_name(self, number: int) -> str:
        return "{}.{}".format(self._prefix, number)


def finish_interrupted(target: str, writer: Writer) -> None:
    """Finishes a change that has replaced a file already, and forgets any other."""
    path = record_path(target) + DRAFT
    draft = read_json(path) or {}
    if "moves" in draft:
        has_begun = not all(os.path.lexists(old) for old, _ in draft["moves"])
    else:
        # The draft of the first release has no moves, and its engine was renamed last.
        has_begun = "sha256" in draft and draft["sha256"] == sha256_if_readable(target)
    if has_begun:
        writer.rename(target, draft.get("moves", []))
        _publish(target, path)
    elif os.path.lexists(path):
        remove(path)
        # A draft that outlived its staged files would look like a change that has begun.
        sync(os.path.dirname(path))
    # The first release used the shorter name for every engine in a folder.
    earlier = staging_prefix(target).rpartition("-")[0]
    for leftover in [earlier, *glob.glob(glob.escape(earlier) + ".*")]:
        remove(leftover)
    if glob.glob(glob.escape(staging_prefix(target)) + "*"):
        writer.clear(target, staging_prefix(target))


def interrupted_targets() -> List[str]:
    """Lists the paths where a change may be unfinished. One that stopped while staging has no draft yet."""
    files = ("record.json", "record.json" + DRAFT)
    records = (
        read_any_format(own_path("engines", name, file)) for name in names_in("engines") for file in files
    )
    return sorted({each["path"] for each in records if each and not is_newer(each) and "path" in each})


def _publish(target: str, draft: str) -> None:
    """Makes the draft the record, and deletes the kept files that only the old record needed."""
    needed_before = _kept_names(read_record(target))
    publish(draft, record_path(target))
    for name in needed_before - _kept_names(read_record(target)):
        remove(os.path.join(records_folder(target), name))


def _kept_names(record: Dict[str, Any]) -> Set[str]:
    """Names the kept engines and the kept copies of this lab's files. Other kept files are never deleted."""
    before = (record.get("unverified") or {}).get("before") or {"files": {}}
    hashes = {sha256 for each in record["kept"] for sha256 in each.get("libraries", {}).values()}
    hashes.update(filter(None, before["files"].values()))
    return {sha256 + OWN_FILE for sha256 in hashes} | {each["sha256"] for each in record["kept"]}
