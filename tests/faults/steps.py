"""Runs a function in a child process, and interrupts it just before its nth change to the disk."""

import contextlib
import os
import resource
import signal
import sys
import traceback
import warnings

_CHANGES = {"os.rename", "os.link", "os.remove", "os.mkdir", "os.chmod", "os.setxattr", "os.truncate"}
_NOT_REACHED, _CRASHED = 3, 4


def interrupt(function, step, how):
    """Returns False if the function has fewer steps. `how` is "kill", "power" or "full disk"."""
    # The child only calls the agent's functions, and needs no lock of another thread.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            disk = _Disk(step, how)
            with contextlib.suppress(*[OSError] * (how == "full disk")):
                function()
            os._exit(0 if disk.is_interrupted else _NOT_REACHED)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(_CRASHED)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status != _CRASHED, f"an error at step {step}"
    return status != _NOT_REACHED


class _Disk:
    """Counts the changes, and knows which of them a power cut may lose."""

    def __init__(self, step, how):
        self._steps_left, self._how, self.is_interrupted = step, how, False
        # The paths whose data, and those whose new name, no fsync has covered.
        self._unsynced_data, self._unsynced_names = set(), set()
        sys.addaudithook(self._audit)
        os.fsync = self._fsync

    def _audit(self, event, arguments):
        is_write = event == "open" and isinstance(arguments[0], str) and arguments[2] & os.O_CREAT
        if self.is_interrupted or not (is_write or event in _CHANGES):
            return
        # Most calls make sure of something that is so already. They are not worth a run of their own.
        exists = os.path.lexists(arguments[0])
        is_lock = is_write and arguments[2] & os.O_APPEND
        if is_lock or (event, exists) in (("os.mkdir", True), ("os.remove", False)):
            return
        self._step()
        if is_write:
            self._unsynced_data.add(arguments[0])
            if not exists:
                self._unsynced_names.add(arguments[0])
        elif event == "os.link":
            self._unsynced_names.add(arguments[1])
        elif event == "os.rename" and arguments[0] in self._unsynced_data:
            self._unsynced_data.add(arguments[1])

    def _fsync(self, descriptor):
        if not self.is_interrupted:
            self._step()
        path = os.readlink(f"/proc/self/fd/{descriptor}")
        self._unsynced_data.discard(path)
        self._unsynced_names -= {each for each in self._unsynced_names if os.path.dirname(each) == path}

    def _step(self):
        self._steps_left -= 1
        if self._steps_left >= 0:
            return
        self.is_interrupted = True
        if self._how == "full disk":
            # As on a full disk, empty files and links can still be made.
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
            return
        if self._how == "power":
            for path in filter(os.path.exists, self._unsynced_data):
                os.truncate(path, 0)
            for path in filter(os.path.exists, self._unsynced_names):
                os.unlink(path)
        os.kill(os.getpid(), signal.SIGKILL)
