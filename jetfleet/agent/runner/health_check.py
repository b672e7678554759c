"""Runs the application's health command and its log command."""

import os
import time
from typing import Any, Callable, Dict, List, Optional, Tuple

from ..errors import HEALTH_HANGS, AgentError
from ..shell import text_from
from .job_pauses import CHECK_OUTPUT, LOG_TIMEOUT_S, Pause, failure

_EVERY_S = 0.25
# `timeout` needs this long to end a command that ignores its first signal.
_GRACE_S = 5
_MOST_LINES, _LONGEST_LINE = 200, 2000


def refuse_hanging_check(pause: Pause) -> None:
    """Raises if the health command does not end. Such a command would make every version look bad."""
    if "health" in pause.commands and _run(pause, "health", pause.settings["timeout_s"])[0] is None:
        raise AgentError(HEALTH_HANGS, "{} s".format(pause.settings["timeout_s"]))


def check_health(pause: Pause, is_watched: bool, note: Callable[[str], None]) -> Optional[Dict[str, Any]]:
    """Waits for the health command to pass. Returns the failure, if there is one.

    With `is_watched`, the command then has to keep passing, which an application in a crash loop does not.
    """
    if "health" not in pause.commands:
        return None
    timeout_s, watch_s = pause.settings["timeout_s"], pause.settings["watch_s"] if is_watched else 0
    note("Waiting up to {} s for the health command to pass.".format(timeout_s))
    deadline, has_passed = time.monotonic() + timeout_s, False
    while True:
        status, printed = _run(pause, "health", timeout_s)
        crash = pause.late_failure()
        if crash:
            return crash
        if status == 0 and not has_passed:
            deadline, has_passed = time.monotonic() + watch_s, True
            if watch_s:
                note("The health command passes. It has to keep passing for {} s.".format(watch_s))
        is_over = time.monotonic() >= deadline
        if status != 0 and (has_passed or is_over):
            return dict(failure("health", status, printed), had_passed=has_passed, timeout_s=timeout_s)
        if is_over:
            note("The application is healthy.")
            return None
        time.sleep(_EVERY_S)


def application_log(pause: Pause) -> List[str]:
    """Returns the end of the log command's output. Without one, it returns that of the start command."""
    text = _run(pause, "log", LOG_TIMEOUT_S)[1] if "log" in pause.commands else pause.printed()
    return [line[:_LONGEST_LINE] for line in text.splitlines()[-_MOST_LINES:]]


def _run(pause: Pause, name: str, timeout_s: float) -> Tuple[Optional[int], str]:
    """Returns the command's exit status, which is None after its timeout, and its output."""
    began = time.monotonic()
    with open(CHECK_OUTPUT, "r+b") as output:
        start = os.fstat(output.fileno()).st_size
        pause.commands[name].signal()
        status = pause.commands[name].status(timeout_s + _GRACE_S, output)
        is_late = status != 0 and time.monotonic() - began >= timeout_s
        return None if is_late else status, text_from(output, start)
