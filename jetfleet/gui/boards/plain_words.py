"""Puts a board's state and its errors in the window's words."""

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


def state_words(state: str) -> str:
    return _STATES.get(state, state.capitalize())


def last_seen_text(board: Board) -> str:
    return f"Last seen {datetime.fromtimestamp(board.seen_at):%d %b %Y %H:%M}" if board.seen_at else ""
