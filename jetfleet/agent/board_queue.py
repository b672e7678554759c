"""One job at a time on a board, whoever asked for it: two builds would not fit in its memory."""

import contextlib
import fcntl
import os
import time
from typing import Callable, List, Optional

from . import jobs
from .disk import system_path

_LOOK_EVERY_S = 0.1


def wait_for_turn(job_id: str, earlier_jobs: List[str], on_wait: Callable[[], None]) -> Optional[int]:
    """The descriptor that holds the board, or None if the job was cancelled first."""
    lock = _open_shared_lock()
    has_waited = False
    while not jobs.is_cancelled(job_id):
        # flock alone wakes its waiters in no particular order.
        if not any(map(jobs.is_alive, earlier_jobs)):
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return lock
        if not has_waited:
            on_wait()
            has_waited = True
        time.sleep(_LOOK_EVERY_S)
    return None


def _open_shared_lock() -> int:
    path = system_path("/run/lock/jetfleet.lock")
    if not os.path.exists(path) and not os.access(os.path.dirname(path), os.W_OK):
        path = system_path("/tmp/jetfleet.lock")  # Outside Ubuntu, /run/lock may be root's alone.
    # In a sticky folder the kernel refuses O_CREAT on another user's file, so creating is a step of its own.
    mask = os.umask(0)
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o444))
    except FileExistsError:
        pass
    finally:
        os.umask(mask)
    return os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
