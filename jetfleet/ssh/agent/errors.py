"""Turns the errors that a board reports into messages for the user."""

from jetfleet.app_log import log, log_internal_error
from jetfleet.boards.replies.values import ErrorCode, ErrorReport
from jetfleet.errors import BoardError, SudoPasswordError, UnusableBoardError, conflict_error

# These are Linux's errno values. The desktop's own may differ.
_NO_SPACE = {28, 122}  # ENOSPC, EDQUOT
_NOT_WRITABLE = {1, 13, 20, 21, 30, 36}  # EPERM, EACCES, ENOTDIR, EISDIR, EROFS, ENAMETOOLONG
# EBADMSG. A file system uses it for a bad checksum. Jobs of the first release use it for any damaged file.
_DAMAGED = 74


class BadReplyError(UnusableBoardError):
    """The board sent an invalid reply. Unlike a lost connection, waiting does not fix this."""

    def __init__(self, board: str, problem: str) -> None:
        super().__init__(
            f"{board} sent an invalid reply ({problem}), so jetfleet disconnected. "
            "Check the board's storage, and check that its login scripts print nothing in the background."
        )


class DamagedFileError(BoardError):
    """A file on the board does not have the expected hash."""


class RejectedSudoPasswordError(SudoPasswordError):
    """The password that was sent is wrong."""


class NewerRecordError(UnusableBoardError):
    """A newer jetfleet wrote a record on the board. The record is left as it is."""

    def __init__(self, board: str, record: str) -> None:
        super().__init__(f"{record} on {board} was written by a newer jetfleet. Upgrade jetfleet.")


def internal_error(board: str, traceback: str) -> BoardError:
    """Logs the traceback of a bug in the agent or the runner, and returns the error to show for it."""
    error = BoardError(f"Internal error in jetfleet on {board}")
    path = log_internal_error(error)
    log.error("%s:\n%s", error, traceback)
    last_line = traceback.strip().rpartition("\n")[2][:200]
    log_name = f"the log, {path}" if path else "the log"
    return BoardError(f"{error} ({last_line}). Please report it with {log_name}.")


def fault_error(board: str, report: ErrorReport) -> BoardError:
    """Returns the error to raise for what the agent or a job's runner reported."""
    reason, path = report["message"] or "an error", report["path"] or ""
    match report.get("code", ErrorCode.SYSTEM):
        case ErrorCode.SYSTEM:
            return _system_error(board, report["errno"], reason, path)
        case ErrorCode.FAILED:
            return _plain_error(board, reason, path)
        case ErrorCode.DAMAGED:
            return _damage_error(board, reason)
        case ErrorCode.OTHER_LAB:
            return conflict_error(board, path, reason)
        case ErrorCode.NEWER_RECORD:
            return NewerRecordError(board, path)
        case ErrorCode.SUDO_NEEDS_PASSWORD:
            return SudoPasswordError(
                f"sudo on {board} requires a password. Enter it when asked, or use --password-stdin."
            )
        case ErrorCode.SUDO_WRONG_PASSWORD:
            return RejectedSudoPasswordError(f"sudo on {board} refused the password. Enter the correct one.")
        case ErrorCode.SUDO_REFUSED:
            return _sudo_refusal(board, reason)
        case ErrorCode.HEALTH_HANGS:
            return BoardError(
                f"The health command on {board} did not end within {reason}, so the application was not "
                "stopped "
                "and nothing was installed. Give a command that checks once and then exits. If the "
                "application "
                "itself hangs, restart it or roll back.",
                "application-failed",
            )
        case ErrorCode.INTERNAL:
            return internal_error(board, report.get("traceback", reason))


def _system_error(board: str, number: int | None, reason: str, path: str) -> BoardError:
    if number in _NO_SPACE:
        return BoardError(f"The disk of {board} is full. Free some space there and try again.", "disk-full")
    if number in _NOT_WRITABLE:
        return BoardError(
            f"The account on {board} cannot use {path or 'a file'} ({reason.lower()}). "
            "Change the permissions on the board, or choose another path.",
            "file-permission",
        )
    return _damage_error(board, reason) if number == _DAMAGED else _plain_error(board, reason, path)


def _sudo_refusal(board: str, sudo_output: str) -> BoardError:
    if "not allowed to execute" in sudo_output:
        return BoardError(
            f"sudo on {board} lets this account run only certain commands. Use `sudo -n COMMAND` "
            "for a command that requires no password, or add the account to the sudo group."
        )
    return BoardError(
        f"This account cannot use sudo on {board} ({sudo_output.rstrip('.')}). "
        "Add the account to the sudo group, or repair /etc/sudoers on the board."
    )


def _damage_error(board: str, reason: str) -> BoardError:
    return DamagedFileError(f"{reason} on {board}. Check the board's storage and try again.")


def _plain_error(board: str, reason: str, path: str) -> BoardError:
    detail = f"{reason} ({path})" if path else reason
    return BoardError(f"{board} reports: {detail}. Check the board and try again.")
