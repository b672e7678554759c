"""Works out the state of each assigned model on each board, which is one cell of the Engines grid.

Where the board and the database disagree, the board is believed, unless its last scan is out of date.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from jetfleet.boards.board import Board
from jetfleet.boards.status import EngineFile
from jetfleet.builders.build_record import APPLICATION_FAILED, Build, ExistingEngine
from jetfleet.builders.cache_keys import (
    companions_key,
    platform_of,
    recipe_of,
    without_power_mode,
)
from jetfleet.builders.rejection import Rejection
from jetfleet.diagnosis.figures import AGREES, NOT_COMPARED
from jetfleet.errors import conflict_error
from jetfleet.models.version import ModelVersion
from jetfleet.planning.application import ApplicationState, application_state
from jetfleet.planning.assignments import paths_by_board
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.installed import (
    has_missing_libraries,
    is_newer_than_model,
    needs_new_check,
    newer_engine_text,
)
from jetfleet.planning.lab_state import LabState, model_subject
from jetfleet.planning.setup import setup_of
from jetfleet.planning.version_choice import Choice, VersionChoices


class CellState(StrEnum):
    """The state of a cell. The values appear in JSON and in metrics."""

    READY = "ready"
    BUILDING = "building"
    QUEUED = "queued"
    FAILED = "failed"
    STALE = "stale"
    CONFLICT = "conflict"


class Reason(StrEnum):
    """The reason why a cell is stale. The values appear in JSON and in metrics."""

    UNCHECKED = "unchecked"
    NOT_BUILT = "not-built"
    NEW_VERSION = "new-version"
    CHANGED_STACK = "changed-stack"
    MISSING = "missing"
    ALTERED = "altered"
    MADE_ELSEWHERE = "made-elsewhere"
    OTHER_BOARD = "other-board"
    # With these three reasons the right engine is installed, and it only has to be checked again.
    NEW_COMPANIONS = "new-companions"
    NEW_SAMPLES = "new-samples"
    LIBRARY_MISSING = "library-missing"


class Action(StrEnum):
    """What sync does for a cell. The values appear in JSON."""

    BUILD = "build"
    # Copy the engine from the cache.
    COPY = "copy"
    # Download the engine from a twin into the cache, and then copy it.
    FETCH = "fetch"
    # Wait for a twin's build, and then copy its engine.
    WAIT = "wait"
    # Follow the cell's own build, which is queued or running.
    FOLLOW = "follow"
    # Test an engine that is on the board already: the installed one, or one that was built and not installed.
    CHECK = "check"


@dataclass(slots=True)
class PlanStep:
    """The next action for a cell, with what is needed to carry it out."""

    action: Action
    source: ExistingEngine | None = None
    twin: Board | None = None
    # For a fetch: the path of the engine on the twin.
    twin_path: str | None = None
    # For a fetch: the key under which the engine is stored in the cache.
    cache_key: str = ""
    # The build that is queued or running, on this board or on the twin.
    build: Build | None = None
    seconds: float | None = None
    warning: str | None = None
    # For a wait: `twin` tries the version with its application first. That board may be of another kind.
    awaits_application: bool = False


@dataclass(frozen=True)
class Obstacle:
    """The reason why sync does nothing for a cell."""

    text: str
    cause: str = "unknown"
    # The earlier build whose failure would recur.
    failure: Build | None = None
    # Whether the obstacle is a build that ended during the current sync.
    is_from_this_sync: bool = False
    # Whether the user's approval, or the consent to show a model's key, removes the obstacle.
    needs_consent: bool = False
    is_rejection: bool = False


@dataclass(slots=True)
class Cell:
    """One model on one board.

    The planner changes cells and their steps in place, because a large lab has tens of thousands of them.
    """

    board: Board
    # The version that belongs on this board, with the options of the board's assignment.
    model: ModelVersion
    path: str
    key: str
    # None until the board has been asked about this path.
    engine: EngineFile | None
    state: CellState = CellState.STALE
    reason: Reason | None = None
    # The build that the state refers to.
    build: Build | None = None
    # The rollback that keeps this board on an earlier engine.
    hold: Build | None = None
    step: PlanStep | None = None
    obstacle: Obstacle | None = None
    # The right engine is installed. The state is then ready, or failed if the application is down.
    is_in_place: bool = False
    application: ApplicationState | None = None
    # The reason why the installed engine is replaced only with --take-over.
    conflict: str | None = None
    # The build that installed the file that is at the path now, even if that engine is out of date.
    installer: Build | None = None
    # How `model` was chosen. None for a model that is the same on every board.
    choice: Choice | None = None

    @property
    def rejection(self) -> Rejection | None:
        """Why the board does not get the newest version, or why its own version goes to no further board."""
        return self.choice.rejection if self.choice else None

    @property
    def skipped(self) -> ModelVersion | None:
        """The version that the board would get if that were not rejected."""
        return self.choice.skipped if self.choice else None

    @property
    def keeps_unknown_engine(self) -> bool:
        return bool(self.choice and self.choice.keeps_unknown_engine)

    @property
    def is_rolled_back(self) -> bool:
        """Whether this board has gone back to an earlier engine, at the user's request or by itself."""
        return bool(self.hold or (self.skipped and self.rejection and self.rejection.is_from(self.board)))

    @property
    def cause(self) -> str | None:
        if self.is_in_place:
            return APPLICATION_FAILED if self.state == CellState.FAILED else "none"
        return self.build.cause if self.build else None

    @property
    def comparison(self) -> str | None:
        """The result of comparing the installed engine's outputs. With no record, it is `NOT_COMPARED`."""
        if not (self.is_in_place and self.engine):
            return None
        return self.engine.comparison or (self.build and self.build.figures.comparison) or NOT_COMPARED

    @property
    def is_unchecked(self) -> bool:
        """Whether the engine is ready although some or all of its outputs could not be compared."""
        return self.state == CellState.READY and self.comparison != AGREES

    @property
    def has_caveat(self) -> bool:
        """Whether the engine is ready, but is unchecked, reduced, touched by a rejection or not in use."""
        return self.state == CellState.READY and bool(
            self.is_unchecked
            or self.rejection
            or self.application is ApplicationState.RESTART_NEEDED
            or (self.build and self.build.reduced_workspace_mb)
        )

    @property
    def version(self) -> int | None:
        """The version of the model that the installed engine was built from."""
        return self.model.number if self.is_in_place and not self.keeps_unknown_engine else None

    @property
    def installed_version(self) -> int | None:
        """Is like `version`, but also knows an engine that is out of date, or is being replaced."""
        if self.is_in_place:
            return self.version
        return self.installer.engine_version if self.installer else None

    @property
    def needs_root(self) -> bool:
        return bool(self.engine and self.engine.needs_root)

    @property
    def resolved_path(self) -> str:
        """The engine path. After the board has been scanned, `~` and links in it are resolved."""
        return self.engine.target if self.engine else self.path


def read_cells(state: LabState, history: BuildHistory, boards: Sequence[Board] | None = None) -> list[Cell]:
    """Returns the cells of the given boards, or by default of all boards. They have no steps yet."""
    boards = state.boards if boards is None else boards
    choices = VersionChoices(state, history)
    defaults = [(choices.fit(model, {}), choices.is_same_everywhere(model.name)) for model in state.models]
    paths_of, cells = paths_by_board(boards, state.models, state.assignments), []
    for board in boards:
        paths, environment = paths_of[board.id], choices.environment_of(board)
        application = board.status.application and application_state(board, setup_of(board, state.setups))
        for default, is_same_everywhere in defaults:
            model = default.model
            if path := paths.get(model.name):
                engine = board.status.engines.get(path)
                cell = Cell(board, model, path, f"{default.recipe}-{environment}", engine)
                cell.application = application or None
                if install := history.last_install(board, model.name):
                    cell.engine = _current_engine(state, cell, install)
                if not is_same_everywhere or (engine and engine.canary_of):
                    _choose_version(choices, cell, environment, install)
                _set_state(state, history, cell, install)
                cells.append(cell)
    return cells


def _choose_version(choices: VersionChoices, cell: Cell, environment: str, install: Build | None) -> None:
    here = install if install and install.request.destination == cell.path else None
    cell.choice = choice = choices.choose(cell.model.stored, cell.board, cell.engine, here)
    cell.model, cell.key = choice.model, f"{choice.recipe}-{environment}"
    # This is read from the database and not from the board, so that a reflash does not undo the rollback.
    if choice.skipped and here and here.request.is_rollback:
        is_replaced = cell.engine and cell.engine.job not in (None, here.id)
        cell.hold = None if is_replaced else here


def _current_engine(state: LabState, cell: Cell, install: Build) -> EngineFile | None:
    """Returns the engine at the cell's path, allowing for an install that came after the last scan."""
    scanned, board, path = cell.engine, cell.board, cell.path
    if not (install.request.destination == path and install.revision > board.status.revision):
        return scanned
    if scanned and scanned.job == install.id:
        return scanned
    return EngineFile(
        scanned.target if scanned else install.engine_path or path,
        install.engine_sha256,
        install.engine_size or 0,
        was_installed=True,
        key=install.engine_key,
        job=install.id,
        lab=state.lab_id,
        serial=board.hardware.serial,
        companions_key=install.request.companions_key,
        needs_root=bool(scanned and scanned.needs_root),
    )


def _set_state(state: LabState, history: BuildHistory, cell: Cell, install: Build | None) -> None:
    """Sets the cell's state, and the reason and the build that explain that state."""
    latest = None
    if builds := history.on_board(cell.board, cell.model.name):
        cell.installer = _installer(builds, cell.engine)
        wanted = without_power_mode(cell.key)
        for build in builds:
            if build.request.destination != cell.path:
                continue
            is_wanted = without_power_mode(build.key) == wanted
            # These two may be for another version than the one that a sync would install.
            is_asked_for = build.request.is_rollback or (build.request.is_forced and cell.skipped)
            if build.is_active and not build.cancel_requested and (is_wanted or is_asked_for):
                cell.state = CellState.BUILDING if build.state == "running" else CellState.QUEUED
                cell.build = build
                return
            if is_wanted:
                latest = latest or build
    if cell.engine and (conflict := _conflict(state, history, cell, cell.engine, install)):
        cell.state, cell.conflict = CellState.CONFLICT, conflict
        return
    installer = history.by_id.get(cell.engine.job or "") if cell.engine else None
    cell.reason = _why_stale(cell, install) or _why_check_again(cell, installer)
    if cell.reason is None:
        cell.is_in_place, cell.build = True, installer
        cell.state = CellState.FAILED if cell.application is ApplicationState.DOWN else CellState.READY
    elif latest and latest.state in ("failed", "interrupted"):
        cell.state, cell.build = CellState.FAILED, latest


def _installer(builds: Sequence[Build], engine: EngineFile | None) -> Build | None:
    """Returns the one of a cell's builds that installed the engine, unless the file has changed since."""
    if engine and engine.sha256:
        for build in builds:
            if build.id == engine.job and build.engine_sha256 == engine.sha256:
                return build
    return None


def _conflict(
    state: LabState, history: BuildHistory, cell: Cell, engine: EngineFile, install: Build | None
) -> str | None:
    """Returns the reason why the engine must not be replaced without --take-over, if there is one."""
    if engine.lab not in (None, state.lab_id):
        return str(conflict_error(cell.board.name, cell.path, engine.owner))
    if engine.job and engine.job not in history.by_id and not cell.keeps_unknown_engine:
        edited_at = state.edit_times.get(model_subject(cell.model.name), 0)
        if is_newer_than_model(engine, cell.model, edited_at, install):
            return newer_engine_text(cell.board.name, cell.path, engine.owner)
    return None


def _why_check_again(cell: Cell, installer: Build | None) -> Reason | None:
    if cell.engine is None:
        return None
    if cell.keeps_unknown_engine:
        # Nothing is known about its samples. Only the rollback that installed it can restore its libraries.
        return Reason.LIBRARY_MISSING if cell.hold and cell.engine.has_lost_library else None
    if (cell.engine.companions_key or "") != companions_key(cell.model):
        return Reason.NEW_COMPANIONS
    # An earlier version that stands in for a rejected one cannot have got new samples.
    if not cell.skipped and needs_new_check(cell.model, cell.engine, installer):
        return Reason.NEW_SAMPLES
    return Reason.LIBRARY_MISSING if has_missing_libraries(cell.model, cell.engine) else None


def _why_stale(cell: Cell, install: Build | None) -> Reason | None:
    engine, hold = cell.engine, cell.hold if cell.keeps_unknown_engine else None
    if engine is None:
        return Reason.UNCHECKED
    if cell.keeps_unknown_engine and not hold and engine.job:
        return None
    # After a reflash the board has no record of the install, but the database still has one.
    last_key = hold.key if hold else engine.key or (install.key if install else None)
    if last_key and last_key != cell.key:
        if platform_of(last_key) != platform_of(cell.key):
            return Reason.CHANGED_STACK
        if recipe_of(last_key) != recipe_of(cell.key) and not hold:
            return Reason.NEW_VERSION
    if engine.sha256 is None:
        return Reason.MISSING if engine.was_installed or install else Reason.NOT_BUILT
    if engine.job is None or (hold and engine.sha256 != hold.engine_sha256):
        return Reason.ALTERED if engine.was_installed else Reason.MADE_ELSEWHERE
    if not (hold or engine.key):
        return Reason.MADE_ELSEWHERE
    # A cloned SD card contains the records of another board. Its engines have never run on this board.
    return None if engine.serial == cell.board.hardware.serial else Reason.OTHER_BOARD
