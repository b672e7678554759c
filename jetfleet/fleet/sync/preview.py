"""Finds out the state of the boards' engines, and what a sync would do. It starts no build."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from jetfleet.boards.board import Board
from jetfleet.errors import JetfleetError, SudoPasswordError, UnusableBoardError
from jetfleet.fleet.builds.install_checks import require_root_to_install
from jetfleet.fleet.builds.lifecycle import Until, advance
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import partition_results
from jetfleet.fleet.setup.apply import pending_changes
from jetfleet.models.network import ETLT
from jetfleet.planning.assignments import paths_by_board
from jetfleet.planning.engine_status import Action, Cell
from jetfleet.planning.key_exposure import KeyExposure
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import Plan, SyncOptions, make_plan
from jetfleet.planning.setup import Setup, boards_with_root_hooks, setup_of
from jetfleet.planning.setup_changes import Change


@dataclass(frozen=True)
class Preview:
    """What a sync would do."""

    plan: Plan
    changes: list[tuple[Board, Change]]
    # The boards on which something would run as root.
    root_boards: list[Board]
    # The errors of the boards whose set-up could not be checked.
    problems: list[str] = field(default_factory=list)

    @property
    def is_complete(self) -> bool:
        """Whether the sync could complete every assignment and set-up."""
        is_blocked = any(change.is_blocking for _, change in self.changes)
        return not (is_blocked or self.problems or any(cell.obstacle for cell in self.plan.cells))


def survey_engines(lab: Lab, boards: Sequence[Board]) -> list[Cell]:
    """Scans the boards, finishes the builds that have ended, and returns the cells of the Engines grid."""
    boards = boards_to_contact(lab, boards)
    _, errors = partition_results(boards, lambda board: catch_up_and_scan(lab, board))
    return make_plan(
        _with_errors(lab.store.state(), errors), SyncOptions({board.id for board in boards})
    ).cells


def preview_sync(lab: Lab, boards: Sequence[Board], options: SyncOptions) -> Preview:
    """Scans the boards and plans a sync. It changes nothing on the boards."""

    def scan(board: Board) -> list[Change]:
        lab.link(board.id).scan()
        return pending_changes(lab, board.id, take_over=options.take_over)

    boards = boards_to_contact(lab, boards)
    answers, errors = partition_results(boards, scan)
    changes = [(board, change) for board, of_board in answers for change in of_board]
    state = _with_errors(lab.store.state(), errors)
    plan = make_plan(state, replace(options, board_ids={board.id for board in boards}))
    as_root = {board.id for board, change in changes if change.needs_root and not change.obstacle}
    working = {cell.board.id: cell.board for cell in plan.doing(*Action)}
    working |= {board.id: board for board in plan.restarts}
    as_root |= {board.id for board in boards_with_root_hooks(working.values(), state.setups)}
    root_paths = {cell.board.id: cell for cell in plan.doing(*Action) if cell.needs_root}
    as_root |= root_paths.keys()
    _, refusals = partition_results(
        [*root_paths.values()], lambda cell: require_root_to_install(lab, cell.board, cell.resolved_path)
    )
    # A sync asks for a password that is missing.
    problems = [str(error) for _, error in refusals if not isinstance(error, SudoPasswordError)]
    problems += [
        str(error)
        for board, error in errors
        if setup_of(board, state.setups) != Setup() or not isinstance(error, UnusableBoardError)
    ]
    return Preview(plan, changes, [board for board in boards if board.id in as_root], problems)


def might_need_root(lab: Lab, boards: Sequence[Board]) -> bool:
    """Returns whether a sync may need root, as far as that is known without asking the boards."""
    if lab.store.setups.all() or any(board.power_mode_to_restore for board in boards):
        return True
    paths = paths_by_board(boards, lab.store.models.all(), lab.store.assignments.all())

    def may_be_roots(board: Board, path: str) -> bool:
        engine = board.status.engines.get(path)
        return engine.needs_root if engine else not path.startswith("~/")

    return any(may_be_roots(board, path) for board in boards for path in paths[board.id].values())


def sync_exposures(lab: Lab, boards: Sequence[Board], options: SyncOptions) -> list[KeyExposure]:
    """Returns the builds that would show a TAO model's key to an account that the user has not accepted."""
    names = {model.name for model in lab.store.models.all() if model.network.format == ETLT}
    if options.model_names is not None:
        names.intersection_update(options.model_names)
    return preview_sync(lab, boards, options).plan.key_exposures if names else []


def _with_errors(state: LabState, errors: Sequence[tuple[Board, JetfleetError]]) -> LabState:
    """Marks the boards that gave an error as offline, so that their old state is not shown as current."""
    problems = {board.id: str(error) for board, error in errors}
    boards = [
        replace(board, state="offline", problem=problems[board.id])
        if board.id in problems and board.state == "online"
        else board
        for board in state.boards
    ]
    return replace(state, boards=boards)


def catch_up_and_scan(lab: Lab, board: Board) -> list[str]:
    """Finishes the board's builds that have ended, and scans the board. Returns those builds' ids."""
    link = lab.link(board.id)
    link.scan()
    active = lab.store.builds.active_on(board.id)
    ended = [
        build.id for build in reversed(active) if not advance(lab, build.id, Until.CAUGHT_UP, 0).is_active
    ]
    if ended:
        link.scan()
    return ended


def boards_to_contact(lab: Lab, boards: Sequence[Board]) -> list[Board]:
    """Returns the boards to connect to. It skips an offline board that has no assignment and no set-up."""
    paths = paths_by_board(boards, lab.store.models.all(), lab.store.assignments.all())
    setups = lab.store.setups.all()
    return [
        board
        for board in boards
        if board.state == "online" or paths[board.id] or setup_of(board, setups) != Setup()
    ]
