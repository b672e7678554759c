"""Defines the agent's errors, and how they are reported to the desktop."""

import os
from typing import Any, Dict, Optional

# The desktop's `ErrorCode` has the same values, and says what each one means.
SYSTEM = "system"
FAILED = "failed"
DAMAGED = "damaged"
OTHER_LAB = "other-lab"
NEWER_RECORD = "newer-record"
SUDO_NEEDS_PASSWORD = "sudo-needs-password"
SUDO_WRONG_PASSWORD = "sudo-wrong-password"
SUDO_REFUSED = "sudo-refused"
HEALTH_HANGS = "health-hangs"
INTERNAL = "internal"

# These messages quote only names in the code. Any other exception's message may quote a password or command.
_SAFE_TO_QUOTE = (AttributeError, ImportError, LookupError, NameError, SyntaxError, TypeError)


class AgentError(OSError):
    """An expected failure that has no errno. It is an OSError, so the same cleanup code handles both."""

    def __init__(self, code: str, message: str, path: Optional[str] = None) -> None:
        super().__init__(None, message, path)
        self.code = code


def os_error(number: int, path: str) -> OSError:
    return OSError(number, os.strerror(number), path)


def error_report(error: Exception) -> Dict[str, Any]:
    """Describes the error for a reply or a job's result. Anything but an OSError is a bug in jetfleet."""
    if not isinstance(error, OSError):
        report = {"code": INTERNAL, "errno": None, "message": _summary(error), "path": None}
        return dict(report, traceback=traceback_text(error))
    return {
        "code": error.code if isinstance(error, AgentError) else SYSTEM,
        "errno": error.errno,
        "message": error.strerror,
        "path": os.fsdecode(error.filename) if isinstance(error.filename, (str, bytes)) else None,
    }


def traceback_text(error: Exception) -> str:
    """Formats the traceback as Python does, but without any value."""
    import traceback  # It is slow to import.

    frames = "".join(traceback.format_tb(error.__traceback__))
    return "Traceback (most recent call last):\n" + frames + _summary(error)


def _summary(error: Exception) -> str:
    name = type(error).__name__
    return "{}: {}".format(name, error) if isinstance(error, _SAFE_TO_QUOTE) else name
