"""Writes and renames the files of an install. In a folder that only root may write, it runs as root."""

import contextlib
import glob
import os
import shutil
from typing import Any, Dict, List

from ..disk import UNINTERRUPTED, remove, sync
from ..errors import DAMAGED, AgentError
from ..hashing import link_or_copy, sha256_of
from ..system.permissions import copy_permissions, make_readable_folders
from .records import MARK


def stage(files: List[Dict[str, Any]]) -> None:
    """Copies each file's `source` to its `staged` path, with the permissions of the file at its `path`."""
    for file in files:
        source, staged = file["source"], file["staged"]
        make_readable_folders(os.path.dirname(staged))
        remove(staged)
        if os.path.exists(source):
            # With a link, the account could still write to a file in root's folder.
            if file["may_link"] and os.stat(source).st_uid == os.geteuid():
                link_or_copy(source, staged)
            else:
                # Nobody else may read the copy until its hash shows that it is the intended file.
                os.close(os.open(staged, os.O_CREAT | os.O_EXCL, 0o600))
                shutil.copyfile(source, staged)
        if not os.path.exists(staged) or sha256_of(staged) != file["sha256"]:
            raise AgentError(DAMAGED, file["if_damaged"], source)
        if not (file.get("keeps_own_mode") and os.path.samefile(source, staged)):
            copy_permissions(staged, file["path"])
        if file["mark"]:
            set_mark(staged, file["mark"])
        sync(staged)
    # After a power cut, a staged file that is missing counts as renamed.
    for folder in {os.path.dirname(file["staged"]) for file in files}:
        sync(folder)


def set_mark(path: str, mark: str) -> None:
    with contextlib.suppress(OSError):  # Not every file system has attributes.
        os.setxattr(path, MARK, mark.encode())


def rename(moves: List[List[str]]) -> None:
    """Makes the renames that are still to do. Nothing slow comes between them."""
    with UNINTERRUPTED:
        for old, new in moves:
            with contextlib.suppress(FileNotFoundError):
                os.replace(old, new)
    for folder in {os.path.dirname(new) for _, new in moves}:
        sync(folder)


def clear(prefix: str) -> None:
    """Deletes the staged files whose paths start with `prefix`."""
    for path in glob.glob(glob.escape(prefix) + "*"):
        with contextlib.suppress(OSError):
            remove(path)
