"""Locates, reads, writes and locks the agent's files."""

import contextlib
import fcntl
import glob
import json
import os
import zlib
from typing import IO, Any, Iterator, List, Optional

DRAFT = ".new"
# Locked while a job is finalized. Every release must lock the same file, so the name cannot change.
FINALIZE_LOCK = "settle"
# A self-test sets this variable to a folder that takes the place of ~/.jetfleet.
OWN_FOLDER_VARIABLE = "JETFLEET_OWN_FOLDER"
# A record without a "format" has format 1. Raise this when an older jetfleet would misread a record.
_NEWEST_FORMAT = 1


def system_path(path: str) -> str:
    """Returns the path of a system file. A simulated board sets JETFLEET_ROOT to move all such files."""
    return os.environ.get("JETFLEET_ROOT", "") + path


def system_files(*patterns: str) -> List[str]:
    return [path for each in patterns for path in glob.glob(glob.escape(system_path("")) + each)]


def system_text(path: str) -> Optional[str]:
    return read_text(system_path(path))


def own_path(*parts: str) -> str:
    folder = os.environ.get(OWN_FOLDER_VARIABLE) or os.path.join(os.path.expanduser("~"), ".jetfleet")
    return os.path.join(folder, *parts)


def own_folder(*parts: str) -> str:
    """Creates a folder in ~/.jetfleet, which only this account can open, and returns its path."""
    os.makedirs(own_path(), mode=0o700, exist_ok=True)
    if os.stat(own_path()).st_mode & 0o077:
        with contextlib.suppress(OSError):
            os.chmod(own_path(), 0o700)
    os.makedirs(own_path(*parts), exist_ok=True)
    return own_path(*parts)


def names_in(*folder: str) -> List[str]:
    """Lists a folder in ~/.jetfleet. A missing folder is empty."""
    return sorted(os.listdir(own_path(*folder))) if os.path.isdir(own_path(*folder)) else []


def real_path(path: str) -> str:
    """Expands ~ and resolves links."""
    return os.path.realpath(os.path.expanduser(path))


def free_bytes(path: str) -> int:
    disk = os.statvfs(nearest_existing(path))
    return disk.f_bavail * disk.f_frsize


def nearest_existing(path: str) -> str:
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return path


def needs_root(path: str) -> bool:
    """Returns whether this account lacks the permission to create or replace the file."""
    folder = nearest_existing(os.path.dirname(path))
    disk = os.statvfs(folder) if os.path.isdir(folder) else None
    # Root cannot write to a read-only file system either, or to one like /proc.
    if not disk or disk.f_flag & os.ST_RDONLY or not disk.f_blocks:
        return False
    if not os.access(folder, os.W_OK | os.X_OK):
        return True
    # In a sticky folder, only an owner may replace a file.
    is_sticky = os.stat(folder).st_mode & 0o1000 and os.path.lexists(path)
    return bool(is_sticky and os.geteuid() not in (0, os.lstat(path).st_uid, os.stat(folder).st_uid))


def read_text(path: str) -> Optional[str]:
    try:
        with open(path, "rb") as file:
            content: Optional[bytes] = file.read()
    except OSError:
        return None
    # The read returns None for EAGAIN, which an Orin's sensor gives while it is powered down.
    return None if content is None else content.decode(errors="replace")


def read_json(path: str) -> Any:
    """Returns a record, or None if it is missing or damaged. Raises for one that a newer jetfleet wrote."""
    record = read_any_format(path)
    if is_newer(record):
        from .errors import NEWER_RECORD, AgentError

        raise AgentError(NEWER_RECORD, "Unknown format", path)
    return record


def is_newer(record: Any) -> bool:
    return isinstance(record, dict) and record.get("format", 1) not in range(_NEWEST_FORMAT + 1)


def read_any_format(path: str) -> Any:
    """Returns a record, or None if it is missing or has a wrong checksum. SD cards can corrupt files."""
    try:
        sealed = json.loads(read_text(path) or "")
        return sealed["value"] if sealed["crc32"] == _checksum(sealed["value"]) else None
    except (ValueError, LookupError, TypeError):
        return None


def write_json(path: str, value: Any) -> None:
    publish(draft_json(path, value), path)


def draft_json(path: str, value: Any) -> str:
    """Writes a draft for `publish`, and returns its path. After this, a full disk cannot stop `publish`."""
    with open(path + DRAFT, "w") as file:
        json.dump({"crc32": _checksum(value), "value": value}, file)
    return path + DRAFT


def _checksum(value: Any) -> int:
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())


def scratch_file() -> IO[bytes]:
    """Opens a temporary file, in memory if possible, so that commands still run when the disk is full."""
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else "/tmp"
    path = os.path.join(folder, "jetfleet-" + os.urandom(12).hex())
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    return open(descriptor, "a+b")


def publish(finished: str, path: str) -> None:
    """Renames a file atomically, even if the power fails."""
    sync(finished)
    os.replace(finished, path)
    sync(os.path.dirname(path))


def sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)


@contextlib.contextmanager
def own_lock(name: str) -> Iterator[None]:
    """Locks out this account's other agents, and this agent's other threads."""
    with open(os.path.join(own_folder("locks"), name), "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
