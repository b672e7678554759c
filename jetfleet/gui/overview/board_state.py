"""Works out what a board's card says: what the board is doing, and the state of its engines."""

from collections.abc import Sequence
from dataclasses import dataclass

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import progress_of, time_left_text
from jetfleet.gui.core.cell_look import look_of
from jetfleet.gui.core.words import last_seen_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import WAITING_ICON
from jetfleet.gui.widgets.page import dotted
from jetfleet.messages.boards_and_builds import occupant_text
from jetfleet.planning.application import ApplicationState
from jetfleet.planning.engine_status import Cell
from jetfleet.text import lower_first

# The icon and the words for each state of a board that is not online.
_ABSENCES = {
    "offline": ("wifi-slash", "Does not answer"),
    "key-changed": ("key", "New host key; not logged in"),
    "different-board": ("warning", "Another board has this address"),
    "auth-failed": ("lock", "Not logged in"),
    "unknown": (WAITING_ICON, "Not reached yet"),
}
_URGENCY = (Tone.BAD, Tone.BUSY, Tone.WARNING, Tone.NEUTRAL, Tone.GOOD)


@dataclass(frozen=True)
class Doing:
    text: str
    tone: Tone = Tone.NEUTRAL
    # The build that a click on the card opens.
    build: Build | None = None
    fraction: float | None = None
    is_memory_short: bool = False
    # For a small card, if the text is too long for it.
    short_text: str = ""


@dataclass(frozen=True)
class EngineMark:
    text: str
    icon: str
    tone: Tone
    # The state in words, for the tooltip and for screen readers.
    state: str

    @property
    def urgency(self) -> int:
        return _URGENCY.index(self.tone)


def absence_of(board: Board) -> tuple[str, str]:
    """Returns an icon's name and a few words for a board that has no live readings."""
    if board.state != "online":
        return _ABSENCES.get(board.state, _ABSENCES["unknown"])
    if "tegrastats" not in board.status.tools:
        return "prohibit", "No readings: tegrastats is missing"
    return WAITING_ICON, "Waiting for readings"


def doing_of(bridge: Bridge, board: Board, cells: Sequence[Cell]) -> Doing:
    if board.state != "online":
        return Doing(last_seen_text(board))
    own = [build for build in reversed(bridge.active_builds) if build.board_id == board.id]
    running = next((build for build in own if build.state == "running"), None)
    if not running and (occupant := occupant_text(board, (), bridge.snapshot.lab_id)):
        return Doing(f"Building {occupant}", Tone.BUSY)
    if build := running or next(iter(own), None):
        return _build_doing(bridge, build)
    if any(cell.application is ApplicationState.DOWN for cell in cells[:1]):
        return Doing("The application is down", Tone.BAD)
    if bridge.syncs and (waiting := next(filter(bridge.is_waiting, cells), None)):
        twin = waiting.step and waiting.step.twin
        return Doing(f"Waiting for {waiting.model.name}" + (f" from {twin.name}" if twin else ""))
    return Doing("Idle")


def _build_doing(bridge: Bridge, build: Build) -> Doing:
    progress = progress_of(bridge, build)
    phase, model = progress.phase, build.model
    what = f"{model}: {lower_first(phase)}" if " " in phase else f"{phase} {model}"
    attempt = f"attempt {progress.attempt}" if progress.attempt > 1 else None
    time_left = time_left_text(progress.seconds_left)
    text = dotted(what, attempt or ("second try" if progress.repeats else None), time_left)
    tone = Tone.WARNING if progress.is_doubtful else Tone.BUSY
    short_text = dotted(model, time_left) if time_left else what
    return Doing(text, tone, build, progress.fraction, bool(progress.memory_warning), short_text)


def engine_mark(bridge: Bridge, cell: Cell) -> EngineMark:
    look = look_of(bridge, cell)
    # Until its build runs, a board still has the earlier version.
    version = cell.build.engine_version if look.is_running and cell.build else cell.installed_version
    if not (version or look.is_running or cell.keeps_unknown_engine):
        version = cell.model.number
    text = f"{cell.model.name} v{version}" if version else cell.model.name
    return EngineMark(text, look.icon, look.tone, lower_first(look.label))
