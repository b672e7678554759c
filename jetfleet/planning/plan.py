"""Plans a sync. Each cell that needs an engine gets the cheapest step, or the reason why it is blocked."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.builders.cache_keys import kept_key, without_power_mode
from jetfleet.builders.registry import Refusals
from jetfleet.diagnosis.figures import NOT_COMPARED_CAUSE
from jetfleet.models.version import ModelVersion, timing_only_text
from jetfleet.planning.application import is_restart_due
from jetfleet.planning.build_history import BuildHistory, cached_earlier_engine, room_mb
from jetfleet.planning.consent import Consent
from jetfleet.planning.engine_status import Action, Cell, CellState, Obstacle, PlanStep, Reason, read_cells
from jetfleet.planning.existing_engines import ExistingEngines, was_rejected
from jetfleet.planning.key_exposure import KeyExposure
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.rollout import hold_back
from jetfleet.planning.schedule import Estimate, Schedule
from jetfleet.planning.setup import setup_of
from jetfleet.planning.version_texts import misfit_text, promote_text, rejected_text

_ENDINGS = {"failed": "failed", "cancelled": "was cancelled", "interrupted": "was interrupted"}


@dataclass
class SyncOptions:
    """Selects the boards and models that a sync covers, and how it gets their engines."""

    # None means every board.
    board_ids: Collection[str] | None = None
    # Build on every board, instead of copying engines between twins.
    native: bool = False
    # Replace engines that are in conflict.
    take_over: bool = False
    # None means every model.
    model_names: Collection[str] | None = None
    # Accounts that may see a TAO model's key. A dry run uses this, because it saves no consent.
    key_viewers: Collection[str] = ()

    def covers(self, cell: Cell) -> bool:
        return self.covers_board(cell.board) and (
            self.model_names is None or cell.model.name in self.model_names
        )

    def covers_board(self, board: Board) -> bool:
        return self.board_ids is None or board.id in self.board_ids


@dataclass
class SyncAttempts:
    """What one run of sync has already tried, so that it does not try the same thing again."""

    build_ids: set[str] = field(default_factory=set)
    # Each entry is a twin's id and the hash of its engine.
    failed_fetches: set[tuple[str, str]] = field(default_factory=set)
    # Boards that have stopped answering. The sync does not wait for their builds.
    absent_ids: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Plan:
    """The cells that a sync covers, with their steps and obstacles."""

    cells: list[Cell] = field(default_factory=list)
    estimate: Estimate = field(default_factory=Estimate)
    # The same cells by board id, and their totals, so that a view does not have to read every cell.
    rows: dict[str, list[Cell]] = field(default_factory=dict)
    ready_by_board: Counter[str] = field(default_factory=Counter)
    actions: Counter[Action] = field(default_factory=Counter)
    blocked: int = 0
    # The boards whose application is down or has to load new engines, and where no job will restart it.
    restarts: list[Board] = field(default_factory=list)
    # How many of the ready engines have outputs that were not checked, by board id and by model name.
    unchecked_by_board: Counter[str] = field(default_factory=Counter)
    unchecked_by_model: Counter[str] = field(default_factory=Counter)
    # The builds that would start if the user agreed to show a TAO model's key.
    key_exposures: list[KeyExposure] = field(default_factory=list)
    # The earlier versions whose code has to be approved before a rollback to them can be restored.
    waiting_versions: list[ModelVersion] = field(default_factory=list)

    def doing(self, *actions: Action) -> list[Cell]:
        """Returns the cells whose step is one of these actions."""
        return [cell for cell in self.cells if cell.step and cell.step.action in actions]


def make_plan(state: LabState, options: SyncOptions | None = None, tried: SyncAttempts | None = None) -> Plan:
    """Returns what a sync would do now. This changes nothing and contacts no board."""
    return _Planner(state, options or SyncOptions(), tried or SyncAttempts()).plan()


class _Planner:
    def __init__(self, state: LabState, options: SyncOptions, tried: SyncAttempts) -> None:
        self._state = state
        self._options = options
        self._tried = tried
        self._history = BuildHistory(state.builds)
        self._boards = {board.id: board for board in state.boards}
        self._covered = covered = [*filter(options.covers_board, state.boards)]
        self._cells = read_cells(state, self._history, covered)
        self._setups = {board.id: setup_of(board, state.setups) for board in covered}
        self._unapproved_commands = {
            board.id: self._setups[board.id].why_hooks_may_not_run(board.name) for board in covered
        }
        self._refusals = Refusals()
        self._consent = Consent(state, options.key_viewers)
        self._existing = ExistingEngines(
            state, self._history, self._consent, tried.failed_fetches, self._every_cell
        )
        # The newest queued or running build of each engine, by key.
        self._active_builds: dict[str, Build] = {}
        # The builds of this run that no twin should start again, by key without the power mode.
        self._given_up: dict[str, Build] = {}
        for build in reversed(state.builds):
            if build.is_native and not build.trial:
                is_present = build.board_id in self._boards and build.board_id not in tried.absent_ids
                if build.is_active and is_present and not build.cancel_requested:
                    self._active_builds[build.key] = build
                elif build.id in tried.build_ids and _applies_to_twins(build) and not options.native:
                    self._given_up[without_power_mode(build.key)] = build

    def plan(self) -> Plan:
        by_board = groupby(self._cells, key=lambda cell: cell.board.id)
        rows = {board_id: self._decide_row([*row]) for board_id, row in by_board}
        cells = [cell for row in rows.values() for cell in row]
        working = [cell for cell in cells if cell.step]
        unchecked = [cell for cell in cells if cell.is_unchecked]
        schedule = Schedule(self._state, self._history, self._setups)
        schedule.spread(working, may_wait=self._may_share, risk=self._consent.key_risk)
        if key_exposures := self._consent.stop_exposing_builds(working):
            working = [cell for cell in working if cell.step]
        hold_back(cells, self._setups, self._history, self._tried.absent_ids)
        for cell in working:
            self._add_warnings(cell)
        return Plan(
            cells,
            schedule.estimate(working),
            rows,
            Counter(cell.board.id for cell in cells if cell.state == CellState.READY),
            Counter(cell.step.action for cell in working if cell.step),
            sum(1 for cell in cells if cell.obstacle),
            self._restarts({cell.board.id for cell in working}),
            Counter(cell.board.id for cell in unchecked),
            Counter(cell.model.name for cell in unchecked),
            key_exposures,
            self._consent.waiting_versions,
        )

    def _add_warnings(self, cell: Cell) -> None:
        """Adds to a planned step the warnings that it would give when it starts."""
        if not (step := cell.step) or step.action is Action.FOLLOW:
            return
        is_built = step.action is Action.BUILD
        warnings = self._refusals.warnings(cell.model.resolve(), cell.board.host) if is_built else []
        if cell.needs_root:
            warnings.append(
                f"Only root may write to {cell.resolved_path} on {cell.board.name}, so the install uses sudo."
            )
        if warnings:
            step.warning = " ".join(filter(None, [*warnings, step.warning]))

    def _restarts(self, working_ids: Collection[str]) -> list[Board]:
        """Returns the boards that need a restart of their application and have no job, which would do it."""
        return [
            board
            for board in self._covered
            if board.state == "online"
            and board.id not in working_ids
            and is_restart_due(board, self._setups[board.id])
        ]

    def _decide_row(self, row: list[Cell]) -> list[Cell]:
        """Plans one board's cells, and returns those that the sync covers."""
        uses_of_path, offline = Counter(cell.resolved_path for cell in row), _offline_obstacle(row[0].board)
        covered = row if self._options.model_names is None else [*filter(self._options.covers, row)]
        for cell in covered:
            if cell.is_in_place:
                cell.obstacle = offline
            elif cell.state in (CellState.BUILDING, CellState.QUEUED):
                cell.step = PlanStep(Action.FOLLOW, build=cell.build)
            else:
                self._decide(cell, offline, shares_path=uses_of_path[cell.resolved_path] > 1)
        return covered

    def _every_cell(self) -> list[Cell]:
        """Returns the cells that can provide an engine, including those of boards outside this sync."""
        others = [board for board in self._state.boards if not self._options.covers_board(board)]
        online = [board for board in others if board.state == "online"]
        return [*self._cells, *read_cells(self._state, self._history, online)]

    def _decide(self, cell: Cell, offline: Obstacle | None, shares_path: bool) -> None:
        decision = offline or self._obstacle(cell, shares_path) or self._choose_step(cell)
        if isinstance(decision, PlanStep):
            cell.step = decision
            return
        cell.obstacle = decision
        if shares_path and cell.reason == Reason.NEW_VERSION:
            # The installed engine belongs to the other model.
            cell.reason = Reason.NOT_BUILT
        if decision.failure and cell.state == CellState.STALE:
            cell.state, cell.build = CellState.FAILED, decision.failure

    def _obstacle(self, cell: Cell, shares_path: bool) -> Obstacle | None:
        """Returns an obstacle that blocks both building and copying the engine, if there is one."""
        board = cell.board
        if cell.conflict and not self._options.take_over:
            return Obstacle(cell.conflict)
        if cell.choice and cell.choice.problem:
            return Obstacle(misfit_text(cell.model, board.name, cell.choice.problem), "bad-option")
        if cell.choice and cell.choice.is_refused and cell.rejection:
            text = (
                f"{rejected_text(cell.model, cell.rejection)} There is no earlier version to install instead."
            )
            return Obstacle(f"{text} {promote_text(cell.model)}", is_rejection=True)
        if objection := self._unapproved_commands[board.id]:
            return Obstacle(objection, needs_consent=True)
        if unapproved := self._consent.code_obstacle(cell):
            return unapproved
        if shares_path:
            return Obstacle(
                f"Another model also uses the engine path {cell.path} on {board.name}. "
                "Give one of the models a different path."
            )
        if cell.model.timing_only and not cell.keeps_unknown_engine:
            cause = "model-corrupt" if cell.model.lacks_weights else "int8-calibration"
            return Obstacle(timing_only_text(cell.model), cause)
        found = self._refusals.first(cell.model.resolve(), board.host, is_building=False)
        # The errors of a version do not apply to an engine that was not made from it.
        if found and (found.cause == "tool-missing" or not cell.keeps_unknown_engine):
            return Obstacle(found.text + self._rollback_hint(cell), found.cause)
        return None

    def _choose_step(self, cell: Cell) -> PlanStep | Obstacle:
        """Returns the cheapest step that gives the cell its engine, or the reason why there is none."""
        tried = [build for build in self._builds_of(cell) if build.id in self._tried.build_ids]
        # If a copy failed because of the board, for example on a full disk, a build would fail too.
        for build in tried:
            was_installed = build.has_passed or build.is_undone
            if was_installed or build.state == "cancelled" or not (build.is_native or was_rejected(build)):
                return _already_tried(build)
        if cell.hold and cell.keeps_unknown_engine:
            return self._restore_rollback(cell, cell.hold, tried)
        return self._plan_reuse(cell, tried) or self._plan_build(cell, tried)

    def _plan_reuse(self, cell: Cell, tried: Sequence[Build]) -> PlanStep | Obstacle | None:
        """Plans to use an engine that exists or is being built. Returns None if there is no such engine."""
        is_installed = cell.reason in (Reason.NEW_COMPANIONS, Reason.NEW_SAMPLES, Reason.LIBRARY_MISSING)
        if is_installed and (decision := self._existing.recheck(cell)):
            return decision
        if candidate := self._existing.candidate(cell):
            for build in tried:
                if build.engine_sha256 == candidate.sha256:
                    # Whatever stopped the install probably still applies, so leave it to the next sync.
                    return _already_tried(build)
            return PlanStep(Action.CHECK, candidate)
        if not self._may_share(cell):
            return None
        return self._existing.copy(cell) or self._wait_for_twin(cell) or self._existing.unchecked_copy(cell)

    def _plan_build(self, cell: Cell, tried: Sequence[Build]) -> PlanStep | Obstacle:
        """Plans a build, unless it would be refused or would repeat a failure."""
        if given_up := self._given_up.get(without_power_mode(cell.key)):
            return replace(_already_tried(given_up), failure=given_up if given_up.state == "failed" else None)
        if found := self._refusals.first(cell.model.resolve(), cell.board.host, is_building=True):
            return Obstacle(found.text, found.cause)
        room = room_mb(cell.board, self._setups[cell.board.id])
        if failure := self._history.recurring_failure(cell.key, cell.model.number, room):
            text = (
                f"Build {failure.short_id} on {failure.board} failed, and another build would fail the same "
                f"way. Change the model, or start a build to try anyway.{self._rollback_hint(cell)}"
            )
            return Obstacle(text, failure.cause or "unknown", failure)
        return next((_already_tried(build) for build in tried if build.is_native), PlanStep(Action.BUILD))

    def _rollback_hint(self, cell: Cell) -> str:
        """Returns a sentence that suggests a rollback, if the board has no engine and one is cached."""
        install = self._history.last_install(cell.board, cell.model.name)
        if not (install and cell.engine and cell.engine.sha256 is None):
            return ""
        if earlier := cached_earlier_engine(self._state.cache, install, cell.key):
            return f" The board has no engine now. A rollback restores version {earlier.model_version}."
        return ""

    def _restore_rollback(self, cell: Cell, hold: Build, tried: Sequence[Build]) -> PlanStep | Obstacle:
        """Plans to install the engine that the board was rolled back to, for example after a reflash."""
        cached = self._state.cache.get(kept_key(hold.engine_sha256 or ""))
        source, can_run = hold.request.source, cell.reason != Reason.CHANGED_STACK and not tried
        if cached and source and can_run and self._consent.may_copy(cell, source.sha256):
            return PlanStep(Action.COPY, replace(source, kept_path=None))
        return Obstacle(
            f"{cell.model.name} was rolled back on {cell.board.name}, but that engine cannot be restored. "
            "Add a new version of the model, or start a build of the current version."
        )

    def _may_share(self, cell: Cell) -> bool:
        """Says whether the cell may use a twin's engine. It may not after a copy was rejected here."""
        since_install = takewhile(lambda build: not build.has_passed, self._builds_of(cell))
        return not self._options.native and not any(map(was_rejected, since_install))

    def _wait_for_twin(self, cell: Cell) -> PlanStep | None:
        build = self._active_builds.get(cell.key)
        return PlanStep(Action.WAIT, twin=self._boards[build.board_id or ""], build=build) if build else None

    def _builds_of(self, cell: Cell) -> list[Build]:
        return [
            build for build in self._history.on_board(cell.board, cell.model.name) if build.key == cell.key
        ]


def _offline_obstacle(board: Board) -> Obstacle | None:
    if board.state == "online":
        return None
    return Obstacle(board.problem or f"{board.name} has not been reached.")


def _applies_to_twins(build: Build) -> bool:
    """Says whether a twin's build would end the same way: cancelled, or refused on this computer."""
    return build.state == "cancelled" or (build.cause == NOT_COMPARED_CAUSE and build.command is None)


def _already_tried(build: Build) -> Obstacle:
    """Returns the obstacle for a cell that this sync has already tried with `build`."""
    if build.has_passed:
        ending = "passed, but its install was undone on the board"
    else:
        ending = _ENDINGS.get(build.state, f"is {build.state}")
    return Obstacle(
        f"Build {build.short_id} on {build.board} {ending}.", build.cause or "unknown", is_from_this_sync=True
    )
