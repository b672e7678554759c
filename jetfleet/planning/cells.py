"""How each assigned model stands on each board: the Engines grid. The board's word comes first."""

from dataclasses import dataclass, replace
from enum import StrEnum

from jetfleet.boards.board import Board
from jetfleet.boards.status import EngineFile
from jetfleet.builders.build import Build, Source
from jetfleet.builders.keys import kind_of_board, platform_of, recipe, recipe_of, without_power_mode
from jetfleet.models.version import ModelVersion
from jetfleet.planning.assignments import assigned_paths
from jetfleet.planning.experience import Experience
from jetfleet.planning.lab_state import LabState


class Reason(StrEnum):
    """Why a cell is stale."""

    UNCHECKED = "unchecked"
    NOT_BUILT = "not-built"
    NEW_VERSION = "new-version"
    CHANGED_STACK = "changed-stack"
    MISSING = "missing"
    ALTERED = "altered"
    MADE_ELSEWHERE = "made-elsewhere"
    OTHER_BOARD = "other-board"


class Action(StrEnum):
    BUILD = "build"
    COPY = "copy"
    # From a twin into the cache. The copy follows.
    FETCH = "fetch"
    # For a twin's build. The copy follows.
    WAIT = "wait"
    # The cell's own build is under way.
    FOLLOW = "follow"


@dataclass(frozen=True)
class Step:
    action: Action
    source: Source | None = None
    twin: Board | None = None
    # Where on the twin, for a fetch.
    twin_path: str | None = None
    # The one that is under way, here or on the twin.
    build: Build | None = None
    seconds: float | None = None
    warning: str | None = None


@dataclass(frozen=True)
class Obstacle:
    """Why sync leaves a cell as it is."""

    text: str
    cause: str = "unknown"
    # The earlier build whose failure would recur.
    failure: Build | None = None
    is_of_this_run: bool = False


@dataclass(frozen=True)
class Cell:
    board: Board
    model: ModelVersion
    path: str
    key: str
    # None until the board has been asked about this path.
    engine: EngineFile | None
    # ready, building, queued, failed, stale or conflict.
    state: str = "stale"
    reason: Reason | None = None
    # The one that the state speaks of.
    build: Build | None = None
    # The rollback that holds here.
    hold: Build | None = None
    step: Step | None = None
    obstacle: Obstacle | None = None

    @property
    def resolved_path(self) -> str:
        """With `~` and links resolved, once the board has been asked."""
        return self.engine.target if self.engine else self.path


def read_cells(lab: LabState, experience: Experience) -> list[Cell]:
    recipes = {model.name: recipe(model) for model in lab.models}
    cells = []
    for board in lab.boards:
        paths, kind = assigned_paths(board, lab.models, lab.assignments), kind_of_board(board)
        for model in (model for model in lab.models if model.name in paths):
            path, install = paths[model.name], experience.last_install(board, model.name)
            engine = _engine(lab, board, path, install)
            cell = Cell(board, model, path, f"{recipes[model.name]}-{kind}", engine)
            cells.append(_judged(lab, experience, replace(cell, hold=_hold(cell, install)), install))
    return cells


def _engine(lab: LabState, board: Board, path: str, install: Build | None) -> EngineFile | None:
    seen = board.status.engines.get(path)
    if not (install and install.request.destination == path and install.revision > board.status.revision):
        return seen
    return EngineFile(
        seen.target if seen else install.engine_path or path,
        install.engine_sha256,
        install.engine_size or 0,
        was_installed=True,
        key=install.engine_key,
        job=install.id,
        lab=lab.lab_id,
        serial=board.hardware.serial,
    )


def _hold(cell: Cell, install: Build | None) -> Build | None:
    """Kept on this side of the link, so that a reflash does not bring back the version that was bad."""
    if install and install.request.is_rollback and install.request.destination == cell.path:
        is_same_model = (install.model_version, recipe_of(install.key)) == (
            cell.model.number,
            recipe_of(cell.key),
        )
        return install if is_same_model else None
    return None


def _judged(lab: LabState, experience: Experience, cell: Cell, install: Build | None) -> Cell:
    builds = [
        build
        for build in experience.on_board(cell.board, cell.model.name)
        if build.request.destination == cell.path
        and without_power_mode(build.key) == without_power_mode(cell.key)
    ]
    if active := next((build for build in builds if build.is_active and not build.cancel_requested), None):
        return replace(cell, state="building" if active.state == "running" else "queued", build=active)
    if cell.engine and cell.engine.lab not in (None, lab.lab_id):
        return replace(cell, state="conflict")
    reason = _why_stale(cell, install)
    if cell.engine and reason is None:
        return replace(cell, state="ready", build=experience.by_id.get(cell.engine.job or ""))
    if builds and builds[0].state in ("failed", "interrupted"):
        return replace(cell, state="failed", reason=reason, build=builds[0])
    return replace(cell, reason=reason)


def _why_stale(cell: Cell, install: Build | None) -> Reason | None:
    engine, hold = cell.engine, cell.hold
    if engine is None:
        return Reason.UNCHECKED
    # After a reflash the board knows of no install, and the lab does.
    last_key = hold.key if hold else engine.key or (install.key if install else None)
    if last_key and platform_of(last_key) != platform_of(cell.key):
        return Reason.CHANGED_STACK
    if last_key and recipe_of(last_key) != recipe_of(cell.key):
        return Reason.NEW_VERSION
    if engine.sha256 is None:
        return Reason.MISSING if engine.was_installed or install else Reason.NOT_BUILT
    if engine.job is None or (hold and engine.sha256 != hold.engine_sha256):
        return Reason.ALTERED if engine.was_installed else Reason.MADE_ELSEWHERE
    if not (hold or engine.key):
        return Reason.MADE_ELSEWHERE
    # A cloned SD card brings its records along, and nothing on it has run on this board.
    return None if engine.serial == cell.board.hardware.serial else Reason.OTHER_BOARD
