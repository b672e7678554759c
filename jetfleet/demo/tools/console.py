"""The output, errors and crashes of the imitated tools."""

import os
from typing import Callable

# Takes a level (V, I, W or E) and a line.
Log = Callable[[str, str], None]


class ToolError(Exception):
    """A program has failed. Each argument is a line that it logs as an error."""


class LibraryError(Exception):
    """The TensorRT library has failed. Each argument is a line for its caller's logger."""


def out(text: str, end: str = "\n") -> None:
    os.write(1, os.fsencode(text + end))


def err(text: str) -> None:
    os.write(2, os.fsencode(text + "\n"))


def segfault() -> None:
    _kill_self("SIGSEGV")


def be_killed_for_memory() -> None:
    _kill_self("SIGKILL")


def abort(*lines: str) -> None:
    for line in lines:
        err(line)
    _kill_self("SIGABRT")


def _kill_self(name: str) -> None:
    import resource
    import signal

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.kill(os.getpid(), getattr(signal, name))
