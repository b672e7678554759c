"""Says how a cell of the Engines grid is shown: its plain label, its tone and its icon."""

from typing import NamedTuple

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.figures import PARTLY_COMPARED
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.build_progress import progress_of, time_left_text
from jetfleet.gui.core.model_versions import CANARY_ICON
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import TONE_ICONS, WAITING_ICON
from jetfleet.messages.plan import reason_headline, version_mark
from jetfleet.messages.verdicts import cause_label, caveat_label, has_caveat
from jetfleet.models.option_words import precision_text
from jetfleet.models.version import VersionState
from jetfleet.planning.application import ApplicationState
from jetfleet.planning.engine_status import Action, Cell, CellState, Obstacle, Reason
from jetfleet.text import lower_first, upper_first

REBUILD_ICON, ROLLBACK_ICON = "arrows-clockwise", "clock-counter-clockwise"


class CellLook(NamedTuple):
    # The state, such as "Ready, reduced" or "Blocked".
    label: str
    tone: Tone
    icon: str
    # The engine, such as "v2 · FP16", or the reason for the state.
    detail: str = ""
    # The latency, the time left, or the version that the board has in the meantime.
    figure: str = ""
    # Whether the cell has a progress bar. Its fraction is None if that is unknown.
    is_running: bool = False
    fraction: float | None = None

    @property
    def text(self) -> str:
        """All of it in one line, for tooltips and screen readers."""
        return joined(self.label, self.detail, self.figure)


def look_of(bridge: Bridge, cell: Cell) -> CellLook:
    """Returns how every page shows the cell. It is quick enough to call while painting."""
    if cell.board.state != "online":
        # What the board held at its last scan may be gone, as it is after a reflash.
        last = _look(bridge, cell, obstacle=None)
        label = "Unknown" if cell.reason is Reason.UNCHECKED else f"Last seen: {lower_first(last.label)}"
        return CellLook(label, Tone.NEUTRAL, "question", last.detail, "" if last.is_running else last.figure)
    if bridge.is_waiting(cell) and cell.step:
        twin = cell.step.twin if cell.step.action is Action.WAIT else None
        detail = f"for {twin.name}" if twin else _wanted_engine(cell)
        return CellLook("Waiting", Tone.NEUTRAL, WAITING_ICON, detail, _meanwhile(cell))
    return _look(bridge, cell, cell.obstacle)


def joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def latency_words(build: Build | None) -> str:
    """Returns the latency with three digits, such as `8.12 ms` or `101 ms`. It is empty if there is none."""
    if not build or (latency := build.latency_ms) is None:
        return ""
    return f"{latency:.{2 if latency < 10 else 1 if latency < 100 else 0}f} ms"


def has_any_caveat(cell: Cell) -> bool:
    """Returns whether a ready engine is amber. Its build may add a caveat, such as a retry."""
    return cell.has_caveat or bool(cell.build and has_caveat(cell.build))


def build_of(cell: Cell) -> Build | None:
    """Returns the cell's build, or the build on a twin board that the cell is waiting for."""
    return (cell.step and cell.step.build) or cell.build


def installed_engine(cell: Cell, prefix: str = "v") -> str:
    """Returns the version and the precision that the board really has, or nothing if they are unknown."""
    version, installer = cell.installed_version, cell.installer or cell.hold
    if installer:
        precision = (installer.figures.precision or "").upper()
    else:
        # With a fallback, only the build knows which precision this board got.
        is_known = cell.version is not None and not cell.model.options.fp16_fallback
        precision = precision_text(cell.model) if is_known else ""
    return joined(f"{prefix}{version}" if version else None, precision)


def _look(bridge: Bridge, cell: Cell, obstacle: Obstacle | None) -> CellLook:
    if cell.state == CellState.READY:
        return _ready(cell)
    if cell.build and cell.build.is_active and not cell.is_in_place:
        return _active(bridge, cell, cell.build)
    if cell.is_in_place:
        return _with_icon("Application down", Tone.BAD, installed_engine(cell), latency_words(cell.build))
    if cell.state == CellState.FAILED and cell.build:
        if cell.build.state == "interrupted":
            return _with_icon("Interrupted", Tone.WARNING, _wanted_engine(cell), _meanwhile(cell))
        why = cause_label(cell.build.cause)
        return _with_icon("Failed", Tone.BAD, upper_first(why), _version(cell))
    if cell.conflict:
        return _with_icon("Conflict", Tone.WARNING, "Someone else’s engine", _version(cell))
    if obstacle:
        return CellLook("Blocked", Tone.WARNING, "prohibit", _why_blocked(cell, obstacle), _version(cell))
    label = reason_headline(cell.reason or Reason.NOT_BUILT)
    if cell.reason is Reason.UNCHECKED:
        return CellLook(label, Tone.NEUTRAL, "question", f"needs {_wanted_engine(cell)}")
    if cell.reason in (Reason.NEW_SAMPLES, Reason.LIBRARY_MISSING):
        return CellLook(label, Tone.WARNING, REBUILD_ICON, installed_engine(cell))
    return CellLook(label, Tone.WARNING, REBUILD_ICON, f"needs {_wanted_engine(cell)}", _meanwhile(cell))


def _with_icon(label: str, tone: Tone, detail: str, figure: str) -> CellLook:
    return CellLook(label, tone, TONE_ICONS[tone], detail, figure)


def _ready(cell: Cell) -> CellLook:
    engine = installed_engine(cell) or "An engine made elsewhere"
    mark, latency = version_mark(cell), latency_words(cell.build)
    if not has_any_caveat(cell):
        if mark:
            return CellLook(f"Ready, {mark}", Tone.GOOD, CANARY_ICON, engine, latency)
        return _with_icon("Ready", Tone.GOOD, engine, latency)
    caveats = {
        "partly checked" if cell.comparison == PARTLY_COMPARED else "not checked": cell.is_unchecked,
        "restart needed": cell.application is ApplicationState.RESTART_NEEDED,
        "reduced": cell.build and cell.build.reduced_workspace_mb,
    }
    words = [*filter(caveats.get, caveats)] or [(cell.build and caveat_label(cell.build)) or ""]
    icon = ROLLBACK_ICON if cell.is_rolled_back else TONE_ICONS[Tone.WARNING]
    return CellLook(", ".join(filter(None, ["Ready", mark, *words])), Tone.WARNING, icon, engine, latency)


def _active(bridge: Bridge, cell: Cell, build: Build) -> CellLook:
    progress, old, new = progress_of(bridge, build), cell.installed_version, build.engine_version
    versions = " → ".join(f"v{each}" for each in dict.fromkeys((old, new)) if each and new)
    # A rollback, and a build of a rejected version, are for another version than the cell's.
    is_cells = new == cell.model.number and not build.request.is_rollback
    planned, mark = (precision_text(cell.model), _canary_mark(cell)) if is_cells else ("", "")
    detail = joined(versions + mark, (build.figures.precision or planned).upper())
    if build.state != "running" and progress.phase.startswith("Waiting"):
        return CellLook("Queued", Tone.NEUTRAL, WAITING_ICON, detail)
    label = progress.phase + (f", attempt {progress.attempt}" if progress.attempt > 1 else "")
    tone = Tone.WARNING if progress.is_doubtful else Tone.BUSY
    figure = "low memory" if progress.memory_warning else time_left_text(progress.seconds_left)
    # Smaller steps would not show in the bar, and would only cause repaints.
    fraction = None if progress.fraction is None else round(progress.fraction, 2)
    return CellLook(label, tone, TONE_ICONS[Tone.BUSY], detail, figure, True, fraction)


def _why_blocked(cell: Cell, obstacle: Obstacle) -> str:
    if obstacle.needs_consent:
        return "Needs your consent"
    if obstacle.is_rejection:
        return "The version is rejected"
    if obstacle.cause != "unknown":
        return upper_first(cause_label(obstacle.cause))
    return "Earlier engine is gone" if cell.hold else "Engine path is taken"


def _wanted_engine(cell: Cell) -> str:
    if cell.keeps_unknown_engine:
        return "the earlier engine" if cell.is_rolled_back else "the engine that it had"
    return joined(f"v{cell.model.number}{_canary_mark(cell)}", precision_text(cell.model))


def _canary_mark(cell: Cell) -> str:
    return " canary" if cell.model.state == VersionState.CANARY else ""


def _version(cell: Cell) -> str:
    """Returns the version that the board has, or else the one that it is to get."""
    return _meanwhile(cell) or ("" if cell.keeps_unknown_engine else f"needs v{cell.model.number}")


def _meanwhile(cell: Cell) -> str:
    return f"has v{version}" if (version := cell.installed_version) else ""
