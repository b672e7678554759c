"""Lets one board of each kind try a new version with its application, before the other boards get it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from jetfleet.builders.cache_keys import companions_key, without_power_mode
from jetfleet.planning.application import ApplicationState
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.engine_status import Action, Cell, PlanStep, Reason
from jetfleet.planning.setup import Setup

# With these reasons, an install replaces files that an application may be running with.
_REPLACING = (Reason.NEW_VERSION, Reason.NEW_COMPANIONS, Reason.MADE_ELSEWHERE)
_NOT_TRIED_YET = (ApplicationState.RESTART_NEEDED, ApplicationState.RESTARTING)


def hold_back(
    cells: Sequence[Cell], setups: Mapping[str, Setup], history: BuildHistory, absent_ids: Collection[str]
) -> None:
    """Makes the cells wait whose version is not known to work with an application on each kind of board."""
    with_application = {
        each for each, setup in setups.items() if setup.start_command and each not in absent_ids
    }
    if not with_application:
        return
    by_model: dict[tuple[str, int], dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        is_present = cell.board.id in with_application and cell.board.state == "online"
        if is_present and (cell.step or cell.is_in_place):
            by_model[cell.model.name, cell.model.number][without_power_mode(cell.key)].append(cell)
    for kinds in by_model.values():
        exposed = [cell for twins in kinds.values() for cell in twins if _is_exposed(cell)]
        if not exposed:
            continue
        firsts = [first for twins in kinds.values() if (first := _first_to_try(twins, history))]
        for cell in exposed:
            if firsts and all(cell is not first for first in firsts):
                _wait(cell, next((first for first in firsts if first.key == cell.key), firsts[0]))


def _is_exposed(cell: Cell) -> bool:
    """Returns whether the cell's next step would put the version into an application that works now."""
    has_engine = bool(cell.engine and cell.engine.sha256)
    is_due = bool(cell.step and cell.step.action is not Action.FOLLOW)
    return is_due and has_engine and cell.reason in _REPLACING


def _first_to_try(twins: Sequence[Cell], history: BuildHistory) -> Cell | None:
    """Returns the twin that tries the version. Returns None if one has succeeded with it already."""
    model, key = twins[0].model, twins[0].key
    is_running = any(cell.is_in_place and cell.application is ApplicationState.STARTED for cell in twins)
    if is_running or history.was_healthy(model.name, key, companions_key(model)):
        return None
    able = [cell for cell in twins if cell.step or cell.application in _NOT_TRIED_YET]
    return min(able, key=_lateness, default=None)


def _lateness(cell: Cell) -> int:
    """Returns a sort key that puts the twin first that will have the version soonest."""
    if cell.step is None or cell.step.action is Action.FOLLOW:
        return 0
    return 2 if cell.step.action is Action.WAIT else 1


def _wait(cell: Cell, first: Cell) -> None:
    seconds = cell.step.seconds if cell.step else None
    cell.step = PlanStep(Action.WAIT, twin=first.board, seconds=seconds, awaits_application=True)
