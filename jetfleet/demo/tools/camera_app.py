"""A small application for a simulated board: `camera-app start`, `stop` or `status`.

It reads the classifier's engine and the files beside it, and runs out of memory with too many cameras.
"""

import contextlib
import fcntl
import os
import re
import signal
import sys
import time
from typing import IO

_MOST_CAMERAS = 8
_OUT_OF_MEMORY = (
    "[TRT] [E] 1: [defaultAllocator.cpp::allocate::20] Error Code 1: Cuda Runtime (out of memory)"
)


def _read(name: str) -> bytes:
    try:
        with open(os.path.expanduser("~/jetfleet/engines/" + name), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _load() -> None:
    engine, labels = _read("classifier.engine"), _read("labels.txt").split()
    if not engine:
        print("camera-app: there is no classifier yet, so the frames are only recorded")
        return
    print("camera-app: loaded classifier.engine ({} bytes) and {} labels".format(len(engine), len(labels)))
    setting = re.search(rb"cameras=(\d+)", _read("camera.cfg"))
    for number in range(1, int(setting.group(1)) + 1 if setting else 2):
        print("camera-app: creating an execution context for camera {}".format(number))
        if number > _MOST_CAMERAS:
            print(_OUT_OF_MEMORY, flush=True)
            sys.exit(1)


def _is_running(pid_file: IO[str]) -> bool:
    """The application locks this file. If it does not run, the caller has the lock afterwards."""
    try:
        fcntl.flock(pid_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def _start(pid_file: IO[str]) -> None:
    """Returns when the application has loaded its files or has died, so a slow computer changes nothing."""
    reading, writing = os.pipe()
    if os.fork():
        os.close(writing)
        os.read(reading, 1)
        return
    os.setsid()
    print(os.getpid(), file=pid_file, flush=True)
    _load()
    sys.stdout.flush()
    os.close(writing)
    signal.pause()


def _stop(pid_file: IO[str]) -> None:
    while _is_running(pid_file):
        pid_file.seek(0)
        with contextlib.suppress(ValueError, ProcessLookupError):
            os.kill(int(pid_file.read()), signal.SIGTERM)
        time.sleep(0.01)


def main() -> None:
    with open(os.environ["JETFLEET_ROOT"] + "/run/camera-app.pid", "a+") as pid_file:
        if sys.argv[1] == "stop":
            _stop(pid_file)
        elif not _is_running(pid_file):
            pid_file.truncate(0)
            if sys.argv[1] != "start":
                sys.exit("camera-app is not running")
            _start(pid_file)
