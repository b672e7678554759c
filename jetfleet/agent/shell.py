"""Runs a shell command, optionally as root, either at once or after a later signal.

The command's shell starts at once and then waits. So sudo gets its password while the desktop is connected,
and the process that sends the signal later, such as a job's runner, never sees the password.
"""

import contextlib
import os
import select
import subprocess
import time
from typing import IO, Any, Dict, List, Optional, Sequence, cast

from .disk import scratch_file
from .errors import SUDO_NEEDS_PASSWORD, SUDO_REFUSED, SUDO_WRONG_PASSWORD, AgentError

_PROMPT = "[jetfleet: password] "
_SUDO_TIMEOUT_S = 30
_MAX_OUTPUT_BYTES = 1 << 20
_PUNCH_HOLE = 3
# These scripts decide when a prepared command runs. With the first one, the first signal arms the command.
# It then runs at the second signal, or when the sender of the signals dies.
AT_SECOND_SIGNAL = 'read armed || exit 0; read go; "$@" </dev/null >&2; echo $?'
AT_EACH_SIGNAL = 'while read go; do "$@" </dev/null >&2; echo $?; done'
# The command itself reads from the one pipe, and writes to the other.
AT_ONCE = 'exec "$@"'


class WaitingCommand:
    """Controls a waiting command through two pipes. Its output goes to a file, so it needs no reader."""

    def __init__(self, signals: int, answers: int) -> None:
        self.descriptors = [signals, answers]

    def signal(self) -> None:
        self.send(b"\n")

    def send(self, data: bytes) -> None:
        with contextlib.suppress(BrokenPipeError):
            while data:
                data = data[os.write(self.descriptors[0], data) :]

    def answer(self, timeout: float) -> Optional[bytes]:
        is_ready = select.select(self.descriptors[1:], [], [], timeout)[0]
        return os.read(self.descriptors[1], 4096) if is_ready else None

    def status(self, timeout: float, output: Optional[IO[bytes]] = None) -> Optional[int]:
        """Waits for the exit status. Returns None if the command is still running after the timeout.

        With `output`, only the end of what the command prints to that file is kept.
        """
        deadline = time.monotonic() + timeout
        answer = self.answer(0 if output else timeout)
        while output and answer is None and time.monotonic() < deadline:
            answer = self.answer(0.02)
            _keep_only_end(output)
        return None if answer is None else int(answer or -1)

    def close(self) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)


def prepare(
    arguments: List[str],
    as_root: bool,
    password: Optional[str],
    output: IO[bytes],
    launcher: Sequence[str] = (),
    waiter: str = AT_SECOND_SIGNAL,
) -> WaitingCommand:
    """Starts the shell that waits to run the command, and gives sudo its password."""
    home = os.path.expanduser("~")
    sudo = ["sudo", "-k", "-S", "-p", _PROMPT] if as_root and os.geteuid() else []
    start = os.fstat(output.fileno()).st_size
    process = subprocess.Popen(
        [
            *launcher,
            *sudo,
            "sh",
            "-c",
            "HOME=$1; shift; echo ready; " + waiter,
            "jetfleet-waiter",
            home,
            *arguments,
        ],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=output,
        cwd=home,
        start_new_session=True,
    )
    with cast(IO[bytes], process.stdin) as signals, cast(IO[bytes], process.stdout) as answers:
        waiting = WaitingCommand(os.dup(signals.fileno()), os.dup(answers.fileno()))
    try:
        _wait_until_ready(waiting, password, output, start)
    except OSError:
        waiting.close()
        raise
    output.truncate(start)
    # The command shares this position, and would otherwise leave a hole where the prompt was.
    os.lseek(output.fileno(), start, os.SEEK_SET)
    return waiting


def _wait_until_ready(
    waiting: WaitingCommand, password: Optional[str], output: IO[bytes], start: int
) -> None:
    """Waits for sudo. Sends the password once, and only if sudo asks, so that the command never gets it."""
    deadline, has_sent_password = time.monotonic() + _SUDO_TIMEOUT_S, False
    while True:
        answer = waiting.answer(0.02)
        if answer:
            return
        printed = text_from(output, start)
        # If sudoers allows only one attempt, sudo does not ask again.
        if has_sent_password and (printed.count(_PROMPT) > 1 or "incorrect password" in printed):
            raise AgentError(SUDO_WRONG_PASSWORD, "sudo refused the password")
        if _PROMPT in printed and not has_sent_password:
            if password is None:
                raise AgentError(SUDO_NEEDS_PASSWORD, "sudo requires a password")
            os.write(waiting.descriptors[0], password.encode() + b"\n")
            has_sent_password = True
        elif answer is not None or time.monotonic() > deadline:
            raise AgentError(SUDO_REFUSED, last_line(printed.replace(_PROMPT, "")) or "sudo did not answer")


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def text_from(output: IO[bytes], start: int) -> str:
    start = max(start, os.fstat(output.fileno()).st_size - _MAX_OUTPUT_BYTES)
    return os.pread(output.fileno(), _MAX_OUTPUT_BYTES, start).decode(errors="replace")


def with_timeout(arguments: List[str], timeout: float) -> List[str]:
    # Only root can kill a process of root, so the timeout is part of the command.
    return ["timeout", "-k", "3", str(timeout), *arguments]


def run(
    script: str, as_root: bool, password: Optional[str], timeout: float, arguments: Sequence[str] = ()
) -> Dict[str, Any]:
    command = with_timeout(["bash", "-c", script, "bash", *arguments], timeout)
    with scratch_file() as output:
        with contextlib.closing(prepare(command, as_root, password, output)) as waiting:
            deadline = time.monotonic() + timeout
            waiting.signal()
            waiting.signal()
            status = waiting.status(timeout + 10, output)
        return {
            "status": status,
            # The clock decides, because the command itself could exit with the status that `timeout` uses.
            "is_late": status != 0 and time.monotonic() >= deadline,
            "output": text_from(output, 0),
            "is_cut": os.fstat(output.fileno()).st_size > _MAX_OUTPUT_BYTES,
        }


def _keep_only_end(output: IO[bytes]) -> None:
    """Frees the start of the output, so that a command that prints endlessly cannot fill the memory.

    This punches a hole, because truncating the file would lose what is printed at that moment.
    """
    status = os.fstat(output.fileno())
    if status.st_blocks * 512 >= 8 * _MAX_OUTPUT_BYTES:
        import ctypes

        start, length = ctypes.c_int64(0), ctypes.c_int64(status.st_size - _MAX_OUTPUT_BYTES)
        ctypes.CDLL(None).fallocate64(output.fileno(), _PUNCH_HOLE, start, length)
