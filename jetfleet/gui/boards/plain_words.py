"""Puts a board's state and its errors in the window's words."""

import re
from datetime import datetime

from jetfleet.boards.board import Board
from jetfleet.errors import DifferentBoardError, HostKeyChangedError, LoginError, OfflineError

_STATES = {
    "online": "Online",
    OfflineError.state: "Offline",
    HostKeyChangedError.state: "New host key",
    DifferentBoardError.state: "Different board",
    LoginError.state: "Login refused",
    "unknown": "Not logged in",
}
_SENTENCE = re.compile(r"(?:`[^`]*`|.)+?(?:\.\s+|$)", re.DOTALL)
_COMMAND = re.compile(r"`|\s--\w")


def state_words(state: str) -> str:
    return _STATES.get(state, state.capitalize())


def without_commands(text: str) -> str:
    """Leaves out the sentences that tell the user what to type. The window has a button instead."""
    return "".join(each for each in _SENTENCE.findall(text) if not _COMMAND.search(each)).strip() or text


def last_seen_text(board: Board) -> str:
    return f"Last seen {datetime.fromtimestamp(board.seen_at):%d %b %Y %H:%M}" if board.seen_at else ""
