"""Removes a board from the lab, and deletes jetfleet's key and this lab's working files from the board."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

from jetfleet.app_log import log
from jetfleet.boards.board import Board
from jetfleet.boards.facts import read_inventory
from jetfleet.errors import BoardError, InputError
from jetfleet.fleet import sudo
from jetfleet.fleet.boards.inventory import check_is_idle, remove_from_store
from jetfleet.fleet.boards.removal_report import Removal
from jetfleet.fleet.connection.link import is_different_board
from jetfleet.fleet.jobs.lingering import logged_periods
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.selftest.cleanup import clean_up_interrupted, local_folder
from jetfleet.fleet.setup.apply import apply_setup, pending_changes
from jetfleet.planning.setup_changes import (
    Action,
    Change,
    ForgetPowerMode,
    SetClocks,
    SetPowerMode,
    SetSwap,
    TakeBackFile,
    TakeBackPluginLibrary,
)
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.client import AgentClient
from jetfleet.store.files.file_access import delete_folder
from jetfleet.text import command_text

# The entry in the board's set-up ledger that each kind of action undoes.
_SETTINGS: dict[type[Action], str] = {
    SetPowerMode: "power_mode",
    ForgetPowerMode: "power_mode",
    SetClocks: "clocks",
    SetSwap: "swap",
    TakeBackPluginLibrary: "plugin_library",
}


@dataclass(frozen=True)
class RemovalPlan:
    """What the removal of a board is going to do. `carry_out` applies it."""

    board: Board
    clean: bool
    expected: Removal
    # True if the board answered and the removal will change it.
    changes_board: bool = False
    undo_changes: list[Change] = field(default_factory=list)

    @property
    def needs_root(self) -> bool:
        has_root_engine = any(
            each.needs_root and each.was_installed for each in self.board.status.engines.values()
        )
        return (self.clean and has_root_engine) or any(change.needs_root for change in self.undo_changes)


def plan_removal(
    lab: Lab, board: Board, clean: bool = False, along_with: Sequence[Board] = ()
) -> RemovalPlan:
    """Asks the board what a removal would do.

    `along_with` are the boards that are removed at the same time.
    """
    removal = Removal.of(lab.store, board)
    log.debug("%s: planning the removal (clean: %s)", board.name, clean)
    if _must_not_change(lab, board, removal, along_with):
        check_is_idle(lab.store, board)
        return RemovalPlan(board, clean, removal)
    try:
        lab.link(board.id).scan()
        board = lab.store.boards.get(board.id)
        check_is_idle(lab.store, board)
        agent = lab.link(board.id).agent()
    except BoardError as error:
        if clean:
            raise BoardError(
                f"{error} {board.name} cannot be cleaned now, so it is still in the lab. Try again later, "
                "or remove the board without cleaning it."
            ) from None
        _note_unreachable(lab, board, removal, error)
        return RemovalPlan(board, clean, removal)
    undo_changes = _plan_undo(lab, board, agent) if clean else []
    removal.note_undo_changes(undo_changes)
    _delete_own_files(lab, board, agent, removal, clean, undo_changes, dry_run=True)
    if undo_changes and (removal.has_running_jobs or board.status.occupant):
        raise InputError(
            f"A job is running on {board.name}, and change the set-up could break the job. Wait until it "
            "ends, or remove the board without cleaning it."
        )
    return RemovalPlan(board, clean, removal, True, undo_changes)


def carry_out(lab: Lab, plan: RemovalPlan) -> Removal:
    """Removes the board. If cleaning it fails, this raises and the board stays in the lab."""
    board, removal = lab.store.boards.get(plan.board.id), plan.expected
    if plan.changes_board:
        check_is_idle(lab.store, board)
        removal = Removal.of(lab.store, board)
        if plan.clean:
            _clean(lab, board, plan, removal)
        try:
            agent = lab.link(board.id).agent()
        except BoardError as error:
            _note_unreachable(lab, board, removal, error)
        else:
            clean_up_interrupted(lab, board)
            _delete_own_files(lab, board, agent, removal, plan.clean)
    # The database is changed last, so that an interrupted removal can be repeated.
    with lab.store.changing_files():
        log.debug("%s: deleting the board from the database", board.name)
        remove_from_store(lab.store, lab.store.boards.get(board.id))
    lab.disconnect(board.id)
    _forget(lab, board)
    return removal


def remove_board(lab: Lab, board: Board, clean: bool = False) -> Removal:
    """Plans and applies a removal. `clean` also deletes the lab's engines and undoes its set-up."""
    return carry_out(lab, plan_removal(lab, board, clean))


def release_board(lab: Lab, board: Board) -> Removal:
    """Finishes the removal of a board that `remove_from_store` has already deleted from the database.

    It does not raise for a problem on the board. The result lists what remains there, and how to delete it.
    """
    removal = Removal(board.name)
    lab.disconnect(board.id)
    if not _must_not_change(lab, board, removal):
        try:
            with closing(lab.authenticator.connect(board).agent) as agent:
                shown = read_inventory(agent.call(protocol.Facts())).hardware.serial
                if is_different_board(board, shown):
                    raise BoardError(
                        f"Another board (serial {shown}) answers at the address of {board.name}."
                    )
                _delete_own_files(lab, board, agent, removal, clean=False)
        except BoardError as error:
            _note_unreachable(lab, board, removal, error)
    _forget(lab, board)
    return removal


def _forget(lab: Lab, board: Board) -> None:
    log.debug("%s: deleting the saved login and the readings", board.name)
    lab.authenticator.forget(board)
    lab.store.telemetry().drop(board.id)
    delete_folder(local_folder(lab.store, board))


def _must_not_change(lab: Lab, board: Board, removal: Removal, along_with: Sequence[Board] = ()) -> bool:
    """Returns whether the machine must not be changed. If so, it adds the reason to `removal`."""
    if board.seen_at is None and not lab.store.logins.of(board.id).has_own_key:
        log.debug("%s: not changed, because this lab has never logged in to it", board.name)
        removal.stays.append("Everything on the board, because this lab has never logged in to it")
        return True
    pins, leaving = lab.store.logins.board_pins(), {board.id, *(each.id for each in along_with)}
    for other in lab.store.boards.all():
        if other.id not in leaving and other.seen_at and other.address.user == board.address.user:
            serials = (board.hardware.serial, other.hardware.serial)
            is_same_server = other.route == board.route or pins.get(other.id, "") == pins.get(board.id)
            # Boards with cloned SD cards share a host key, so compare the serial numbers if both are known.
            is_same_machine = serials[0] == serials[1] if all(serials) else is_same_server
            if is_same_machine:
                log.debug("%s: not changed, because %s is the same machine", board.name, other.name)
                removal.stays.append(
                    f"Everything on the board, because {other.name} seems to be the same machine and account"
                )
                return True
    return False


def _plan_undo(lab: Lab, board: Board, agent: AgentClient) -> list[Change]:
    """Returns the changes that undo this lab's set-up, except for items that another lab has set too."""
    others = agent.call(protocol.SetupOfOthers(lab=lab.store.lab_id))
    return [
        change
        for change in pending_changes(lab, board.id, {}, take_over=True)
        if not change.is_optional and _undone_by(change) not in (*others["settings"], *others["files"])
    ]


def _undone_by(change: Change) -> str:
    """Returns the name of the setting or the path of the file that the change undoes."""
    action = change.action
    return action.path if isinstance(action, TakeBackFile) else _SETTINGS[type(action)]


def _clean(lab: Lab, board: Board, plan: RemovalPlan, removal: Removal) -> None:
    """Undoes the set-up and deletes the engines.

    A failure raises, so the board stays in the lab for a retry.
    """
    try:
        if plan.needs_root:
            sudo.require_root(lab, board)
        log.debug("%s: change %d set-up changes", board.name, len(plan.undo_changes))
        if problems := apply_setup(lab, board.id, plan.undo_changes):
            raise BoardError(_with_nvpmodel_advice(" ".join(problems), board, plan.undo_changes))
        log.debug("%s: deleting this lab's engines", board.name)
        engines = sudo.call_asking_first(
            lab, board, protocol.RemoveEngines(lab=lab.store.lab_id, dry_run=False)
        )
    except BoardError as error:
        raise BoardError(
            f"{error} {board.name} is still in the lab. Try again, or remove the board without cleaning it."
        ) from None
    removal.note_undo_changes(plan.undo_changes)
    removal.note_engines(engines, clean=True)


def _with_nvpmodel_advice(problem: str, board: Board, undo_changes: Sequence[Change]) -> str:
    """Replaces the advice to run `board reboot` with an nvpmodel command.

    `board reboot` would keep the set-up's power mode, because the set-up applies until the board is removed.
    """
    for mode in (each.action for each in undo_changes if isinstance(each.action, SetPowerMode)):
        number = board.status.power_modes.get(mode.name)
        reboot = command_text("board", "reboot", board.name)
        problem = problem.replace(reboot, f"`sudo nvpmodel -m {number}` on the board")
    return problem


def _delete_own_files(
    lab: Lab,
    board: Board,
    agent: AgentClient,
    removal: Removal,
    clean: bool,
    undo_changes: Sequence[Change] = (),
    dry_run: bool = False,
) -> None:
    """Turns lingering off, and deletes the working files and the key. `dry_run` only asks what would happen.

    A step that fails does not stop the other steps.
    """
    lab_id, line = lab.store.lab_id, lab.authenticator.own_key_line() or ""
    periods, step = logged_periods(lab.store, board), partial(_removal_step, removal)
    log.debug("%s: clearing jetfleet's files from the board (dry run: %s)", board.name, dry_run)
    if dry_run or not clean:
        with step("list the engines"):
            removal.note_engines(agent.call(protocol.RemoveEngines(lab=lab_id, dry_run=True)), clean)
    with step("list the set-up's changes"):
        undone = {_undone_by(each) for each in undo_changes}
        removal.note_setup(agent.call(protocol.SetupState(lab=lab_id, paths=[])), undone, clean)
    # This comes before the jobs are deleted, because a job may be the only record of who turned lingering on.
    with step("check whether lingering is on", removal.leave_lingering if periods else None):
        removal.note_lingering(
            agent.call(protocol.EndLingering(lab=lab_id, logged_periods=periods, dry_run=dry_run))
        )
    with step("remove the working files", partial(removal.leave_working_files, lab_id)):
        files = agent.call(
            protocol.RemoveWorkingFiles(lab=lab_id, engines_go=clean and dry_run, dry_run=dry_run)
        )
        removal.note_working_files(files, lab_id)
    with step("remove its SSH key", partial(removal.leave_key, line)):
        removal.note_keys(agent.call(protocol.Revoke(line=line, dry_run=dry_run)))


@contextmanager
def _removal_step(
    removal: Removal, action: str, leave_to_user: Callable[[], None] | None = None
) -> Iterator[None]:
    """Runs one step of a removal. If it fails, this records the error and calls `leave_to_user`."""
    log.debug("%s: removal step: %s", removal.board, action)
    try:
        yield
    except BoardError as error:
        log.debug("%s: could not %s: %s", removal.board, action, error)
        removal.problems.append(f"jetfleet could not {action} on {removal.board}. {error}")
        if leave_to_user:
            leave_to_user()


def _note_unreachable(lab: Lab, board: Board, removal: Removal, error: BoardError) -> None:
    log.debug("%s: unreachable, so nothing is deleted from it: %s", board.name, error)
    removal.out_of_reach = str(error)
    if lab.store.logins.of(board.id).has_own_key:
        removal.leave_key(lab.authenticator.own_key_line())
    removal.leave_working_files(lab.store.lab_id)
    if logged_periods(lab.store, board):
        removal.leave_lingering()
    jump = ["--jump", str(board.jump)] if board.jump else []
    adding = command_text("board", "add", str(board.address), *jump, "--name", board.name)
    removal.stays.append(
        f"The engines and the set-up's changes. To remove them when the board is reachable, run {adding} "
        f"and then {command_text('board', 'remove', board.name, '--clean')}"
    )
