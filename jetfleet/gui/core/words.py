"""The words for boards, times and memory that all pages share."""

from collections.abc import Sequence
from datetime import date, datetime

from jetfleet.boards.board import Board
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.errors import DifferentBoardError, HostKeyChangedError, LoginError, OfflineError
from jetfleet.text import listed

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
    return f"Last seen {when_text(board.seen_at)}" if board.seen_at else ""


def when_text(at: float) -> str:
    """Returns `14:02` for today, and otherwise `yesterday 14:02`, `30 Dec 14:02` or `30 Dec 2025`."""
    moment = datetime.fromtimestamp(at)
    days = (date.today() - moment.date()).days
    if days in (0, 1):
        return f"{'yesterday ' if days else ''}{moment:%H:%M}"
    return f"{moment.day} {moment:%b %H:%M}" if abs(days) < 300 else f"{moment.day} {moment:%b %Y}"


def names_of(boards: Sequence[Board]) -> str:
    return listed([board.name for board in boards])


def memory_text(sample: Sample) -> str:
    return f"{sample.ram_used_mb / 1024:.1f} of {sample.ram_total_mb / 1024:.1f} GB"
