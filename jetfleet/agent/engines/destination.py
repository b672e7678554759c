"""Checks an engine path before a build."""

import errno
import os
import re
from typing import Any, Dict, Sequence, Set

from ..disk import (
    free_bytes,
    nearest_existing,
    needs_root,
    read_text,
)
from ..errors import os_error
from ..system.permissions import group_that_would_be_lost
from .install import check_owner
from .records import install_target


def check_destination(
    path: str, lab: str, take_over: bool, known: Dict[str, str], libraries: Sequence[str] = ()
) -> Dict[str, Any]:
    """Checks, before a build, for anything that would stop the install. It changes nothing.

    `libraries` names the files beside the engine that the install would write too.
    """
    # After a symbolic link, ".." is the parent of the link's target.
    folder, name = os.path.split(os.path.expanduser(path))
    path = os.path.join(os.path.realpath(folder) if ".." in folder.split("/") else folder, name)
    target = install_target(path, known)
    folder = nearest_existing(os.path.dirname(target))
    if not os.path.isdir(folder):
        raise os_error(errno.ENOTDIR, folder)
    # Root can write for this account, but the account itself has to read what is installed.
    if not os.access(folder, os.X_OK if needs_root(target) else os.W_OK | os.X_OK):
        raise os_error(errno.EACCES, folder)
    if any(len(os.fsencode(part)) > os.statvfs(folder).f_namemax for part in target.split("/")):
        raise os_error(errno.ENAMETOOLONG, path)
    beside = [os.path.join(os.path.dirname(target), name) for name in libraries]
    for file, shown in [(target, path), *zip(beside, beside)]:
        _check_replaceable(file, shown, needs_root(target))
    check_owner(target, known, lab, take_over)
    mounted, as_root = _mount_points(), needs_root(target)
    groups = {file: group_that_would_be_lost(file) for file in [target, *beside] if not as_root}
    return {
        "path": path,
        "needs_root": as_root,
        "free_bytes": free_bytes(folder),
        "mounted": [file for file in [target, *beside] if file in mounted],
        "foreign_groups": {file: group for file, group in groups.items() if group},
    }


def _check_replaceable(path: str, shown: str, as_root: bool) -> None:
    if os.path.isdir(path):
        raise os_error(errno.EISDIR, shown)
    # The file must be readable for its backup.
    is_unreadable = os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.R_OK))
    if is_unreadable or (needs_root(path) and not as_root):
        raise os_error(errno.EACCES, shown)


def _mount_points() -> Set[str]:
    """Returns the mount points. The kernel escapes whitespace and backslashes in them as octal."""
    lines = (read_text("/proc/self/mountinfo") or "").split("\n")
    return {
        re.sub(r"\\([0-7]{3})", lambda digits: chr(int(digits.group(1), 8)), line.split(" ")[4])
        for line in lines
        if line
    }
