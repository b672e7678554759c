"""Applies a fix, and prepares the retry of its builds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build, Run
from jetfleet.errors import JetfleetError
from jetfleet.fleet import sudo
from jetfleet.fleet.boards.run_and_reboot import run_on_boards
from jetfleet.fleet.builds.lifecycle import record_builds
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.models.add_remove import add_model
from jetfleet.fleet.models.assignments import assign
from jetfleet.fleet.models.new_version import Release
from jetfleet.fleet.parallel import partition_results
from jetfleet.fleet.setup.edit import SetupEdit, apply_edit, check_possible, preview_edit, save_edit
from jetfleet.models.version import VersionState
from jetfleet.planning.board_fixes import PLUGIN_LIBRARY, Fix
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.fixes import FixFinder
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import SyncOptions, make_plan

_COMMAND_TIMEOUT_S = 60


@dataclass(frozen=True)
class Retry:
    """What is left to do after a fix: a sync of these boards and models, and the builds that are queued."""

    run: Run
    boards: list[Board]
    # None means every model.
    model_names: list[str] | None
    # The builds that the sync would have held back. It follows them.
    forced_builds: list[Build]
    # The builds that no sync follows: trials, rollbacks, and builds of a model that is not assigned.
    separate_builds: list[Build]
    # Why the fix could not be applied to some of its boards. Their builds are not tried again.
    problems: list[str]


def apply_fix(lab: Lab, fix: Fix, archives: Mapping[str, Path]) -> Retry:
    """Makes the fix's change, and queues the builds that a sync would not start by itself.

    `archives` are the plugin library's sources. Raises if the change could be made on no board.
    """
    problems: dict[str, str] = {}
    # This is asked first, because after the change nothing shows any more which twins shared the failure.
    waiting = _held_back(lab.store.state(), fix.builds)
    if fix.options and fix.assignment_places:
        assign(lab.store, fix.builds[0].model, fix.assignment_places, options=fix.options)
    elif fix.options:
        failed = lab.store.models.named(fix.builds[0].model, fix.builds[0].model_version)
        release = Release(failed.canary_targets if failed.state == VersionState.CANARY else ())
        add_model(lab.store, None, failed.name, fix.options, keys=lab.model_keys, release=release)
    elif fix.needs_root:
        _, errors = partition_results(fix.boards, lambda board: _change_board(lab, fix, board, archives))
        problems = {board.id: str(error) for board, error in errors}
        if len(problems) == len(fix.boards):
            raise JetfleetError("\n".join(dict.fromkeys(problems.values())))
    keys = {build.key for build in fix.builds}
    return _prepare_retry(lab, fix, problems, {cell.board.id for cell in waiting if cell.key in keys})


def _change_board(lab: Lab, fix: Fix, board: Board, archives: Mapping[str, Path]) -> None:
    # Nothing is saved for a board that does not answer, or on which the change is impossible.
    sudo.require_root(lab, board)
    if command := fix.board_commands.get(board.id):
        [result] = run_on_boards(lab, [board], command, _COMMAND_TIMEOUT_S)
        if result.failure:
            raise JetfleetError(" ".join([result.failure, *result.output.splitlines()[-1:]]))
        return
    edit = SetupEdit([board.name], fix.settings.get(board.id, {}), archives=archives)
    check_possible(preview_edit(lab, edit))
    if archives and all(map(FixFinder(lab.store.state()).is_assigned, fix.builds)):
        # The sync compiles the library, and waits for a board that goes offline meanwhile.
        save_edit(lab, edit)
    elif errors := apply_edit(lab, edit)[board.name]:
        raise JetfleetError(" ".join(errors))


def _prepare_retry(lab: Lab, fix: Fix, problems: Mapping[str, str], twin_ids: set[str]) -> Retry:
    run, finder = Run(fix.label), FixFinder(lab.store.state())
    builds = [build for build in fix.builds if build.board_id not in problems]
    assigned = [build for build in builds if finder.is_assigned(build) or build.has_passed]
    separate = [_repeat(lab, build, run) for build in builds if build not in assigned]
    synced_ids = {*(build.board_id for build in assigned), *(twin_ids if assigned else ())}
    if fix.name == PLUGIN_LIBRARY and not fix.builds:
        synced_ids = {board.id for board in fix.boards}
    boards = [board for board in finder.state.boards if board.id in synced_ids and board.id not in problems]
    # A new plugin library gives the engine a new key, which has not failed yet.
    forced = _force(lab, finder.state, [build for build in assigned if not finder.awaits_library(build)], run)
    return Retry(run, boards, [builds[0].model] if builds else None, forced, separate, [*problems.values()])


def _held_back(state: LabState, builds: Sequence[Build]) -> list[Cell]:
    """Returns the cells of the builds' model that a sync would skip because of an earlier failure."""
    cells = make_plan(state, SyncOptions(model_names=[builds[0].model])).cells if builds else []
    return [cell for cell in cells if cell.obstacle and cell.obstacle.failure]


def _force(lab: Lab, state: LabState, builds: Sequence[Build], run: Run) -> list[Build]:
    """Queues one build of each engine that a sync would skip on the builds' boards. Its twins copy it."""
    board_ids = {build.board_id for build in builds}
    by_key = {cell.key: cell for cell in reversed(_held_back(state, builds)) if cell.board.id in board_ids}
    return [record_builds(lab, cell.model, [cell.board], False, run=run)[0] for cell in by_key.values()]


def _repeat(lab: Lab, build: Build, run: Run) -> Build:
    board = lab.store.boards.get(build.board_id)
    if build.request.is_rollback:
        model = lab.store.models.of_build(build)
        return lab.store.builds.open(board, model, replace(build.request, run=run, stops_run=False))
    return record_builds(
        lab, lab.store.models.named(build.model), [board], build.trial, build.request.take_over, run
    )[0]
