"""Runs a job's pauses. A pause stops a program, such as the application, and restarts it after the job."""

import contextlib
import os
from typing import IO, Any, Callable, Dict, List, Optional

from .. import shell
from ..jobs.job_status import APPLICATION
from ..shell import WaitingCommand, last_line, text_from

OUTPUT, CHECK_OUTPUT = "pause.log", "health.log"
# systemd gives a service 90 s to stop.
_STOP_TIMEOUT_S = 120
# A start command that is the application itself never returns.
_START_TIMEOUT_S = 15
LOG_TIMEOUT_S = 10
_MAX_LOGGED_LINES = 20
_MAX_QUOTE_LENGTH = 300
# The runner creates this file just before it starts the application.
_STARTED_AT = 'export STARTED_AT=$(stat -c %Y "$1/starting")\n'


def prepare_pauses(
    pauses: List[Dict[str, Any]],
    folder: str,
    password: Optional[str],
    launcher: List[str],
    cleanup: contextlib.ExitStack,
) -> List[Dict[str, Any]]:
    """Prepares each command. In the result, a pause's "waiting" has the descriptors that the runner needs."""

    def opened(name: str) -> IO[bytes]:
        return cleanup.enter_context(open(os.path.join(folder, name), "a+b"))

    def prepared(command: Dict[str, Any], output: IO[bytes], timeout_s: Optional[int] = None) -> List[int]:
        arguments = ["bash", "-c", command["script"], "bash", folder]
        if timeout_s:
            arguments = shell.with_timeout(arguments, timeout_s)
        waiter = shell.AT_EACH_SIGNAL if timeout_s else shell.AT_SECOND_SIGNAL
        waiting = shell.prepare(arguments, command["as_root"], password, output, launcher, waiter)
        cleanup.callback(waiting.close)
        return waiting.descriptors

    output, result = opened(OUTPUT), []
    for pause in pauses:
        waiting = {name: prepared(pause[name], output) for name in ("stop", "start")}
        if pause["subject"] == APPLICATION:
            # These two run if the application fails, and an earlier engine is put back.
            waiting.update({name + " again": prepared(pause[name], output) for name in ("stop", "start")})
        if pause.get("health"):
            waiting["health"] = prepared(pause["health"], opened(CHECK_OUTPUT), pause["timeout_s"])
        if pause.get("log"):
            command = dict(pause["log"], script=_STARTED_AT + pause["log"]["script"])
            waiting["log"] = prepared(command, opened(CHECK_OUTPUT), LOG_TIMEOUT_S)
        times = {name: pause.get(name) for name in ("timeout_s", "watch_s")}
        result.append(dict(times, subject=pause["subject"], waiting=waiting))
    return result


def failure(command: str, status: Optional[int], printed: str) -> Dict[str, Any]:
    """Describes a command that failed. Its status is None if it did not end in time."""
    return {"command": command, "status": status, "output": last_line(printed)[-_MAX_QUOTE_LENGTH:]}


class Pause:
    """Runs the prepared stop and start commands of one program.

    After `stop` begins, the start command runs even if the runner is killed.
    """

    def __init__(self, pause: Dict[str, Any], note: Callable[[str], None]) -> None:
        self.subject = pause["subject"]
        self.settings = pause
        self.commands = {name: WaitingCommand(*pair) for name, pair in pause["waiting"].items()}
        self._note = note
        # The start command, for as long as it has not ended.
        self._starting: Optional[WaitingCommand] = None
        # Where the output of the last command begins.
        self._output_at = 0

    def stop(self, again: str = "") -> Optional[Dict[str, Any]]:
        """Returns the failure, if there is one. `again` is " again" for the second pair of commands."""
        for command in ("start", "stop"):
            self.commands[command + again].signal()
        status = self._run(self.commands["stop" + again], "Stopping " + self.subject, _STOP_TIMEOUT_S)
        return None if status == 0 else failure("stop", status, self.printed())

    def start(self, again: str = "") -> Optional[Dict[str, Any]]:
        command = self.commands["start" + again]
        status = self._run(command, "Starting {} again".format(self.subject), _START_TIMEOUT_S)
        self._starting = command if status is None else None
        return failure("start", status, self.printed()) if status else None

    def late_failure(self) -> Optional[Dict[str, Any]]:
        """Returns the failure of a start command that was left running, and has failed since."""
        status = self._starting.status(0) if self._starting else None
        if status is not None:
            self._starting = None
        return failure("start", status, self.printed()) if status else None

    def printed(self) -> str:
        """Returns what the last command has printed so far, with the programs that it started."""
        with open(OUTPUT, "rb") as output:
            return text_from(output, self._output_at)

    def _run(self, waiting: WaitingCommand, action: str, timeout: float) -> Optional[int]:
        """Returns the command's exit status, which is None while it still runs."""
        self._output_at = os.path.getsize(OUTPUT)
        self._note(action + ".")
        waiting.signal()
        status = waiting.status(timeout)
        for line in self.printed().splitlines()[:_MAX_LOGGED_LINES]:
            self._note(line)
        if status is None:
            self._note("{}: the command is still running. jetfleet leaves it running.".format(action))
        elif status:
            self._note("{}: the command exited with status {}.".format(action, status))
        return status
