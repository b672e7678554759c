"""Puts a system error that happened on a board into words."""

from collections.abc import Mapping
from typing import Any

from jetfleet.errors import BoardError
from jetfleet.text import printable

# Linux's numbers, whatever system this desktop runs.
_NO_SPACE = {28, 122}  # ENOSPC, EDQUOT
_NOT_WRITABLE = {1, 13, 20, 21, 30, 36}  # EPERM, EACCES, ENOTDIR, EISDIR, EROFS, ENAMETOOLONG
_DAMAGED = 74  # EBADMSG


class DamagedFileError(BoardError):
    """A file on the board does not have the hash that it should."""


def fault_error(board: str, fault: Mapping[str, Any]) -> BoardError:
    number, reason = fault["errno"], printable(str(fault["message"]))
    path = printable(str(fault["path"] or ""))
    if number in _NO_SPACE:
        return BoardError(f"The disk of {board} is full; free some space there and try again.", "disk-full")
    if number in _NOT_WRITABLE:
        return BoardError(
            f"{board} does not let this account use {path or 'a file'} ({reason.lower()}); "
            "change its permissions there, or choose another path.",
            "file-permission",
        )
    if number == _DAMAGED:
        return DamagedFileError(f"{reason} on {board}; check its storage and try again.")
    return BoardError(
        f"{board} reports: {reason}{f' ({path})' if path else ''}; check the board and try again."
    )
