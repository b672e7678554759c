"""Says what a sync would bring back to reflashed boards, before jetfleet has logged in to them."""

import sys
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

from jetfleet.boards.board import Board
from jetfleet.boards.status import EngineFile
from jetfleet.planning.assignments import assigned_paths
from jetfleet.planning.engine_status import Action
from jetfleet.planning.lab_state import LabState
from jetfleet.planning.plan import SyncOptions, make_plan
from jetfleet.planning.setup import Setup, setup_of
from jetfleet.text import counted, listed


@dataclass(frozen=True)
class Forecast:
    """What comes back if the new image has the same stack as the old one."""

    from_cache: int = 0
    from_twins: int = 0
    built: int = 0
    blocked: int = 0
    power_modes: frozenset[str] = frozenset()
    has_setup: bool = False

    def __add__(self, other: "Forecast") -> "Forecast":
        return Forecast(
            self.from_cache + other.from_cache,
            self.from_twins + other.from_twins,
            self.built + other.built,
            self.blocked + other.blocked,
            self.power_modes | other.power_modes,
            self.has_setup or other.has_setup,
        )

    @property
    def text(self) -> str:
        """Such as `With the same JetPack, 2 engines come from the cache. jetfleet restores the set-up.`"""
        mode = (
            "the power modes"
            if len(self.power_modes) > 1
            else f"power mode {min(self.power_modes, default='')}"
        )
        settings = [
            part for part, applies in ((mode, self.power_modes), ("the set-up", self.has_setup)) if applies
        ]
        engines: list[str] = []
        for count, for_one, for_many in (
            (self.from_cache, "comes from the cache", "come from the cache"),
            (self.from_twins, "comes from a twin", "come from twins"),
            (self.built, "is built", "are built"),
            (self.blocked, "stays blocked", "stay blocked"),
        ):
            if count:
                subject = str(count) if engines else counted(count, "engine")
                engines.append(f"{subject} {for_one if count == 1 else for_many}")
        sentences = [f"With the same JetPack, {listed(engines)}."] if engines else []
        if settings:
            sentences.append(f"jetfleet restores {listed(settings)}.")
        return " ".join(sentences)


def forecasts(state: LabState, board_ids: Collection[str]) -> dict[str, Forecast]:
    """Plans one sync of these boards as if each had been wiped, and returns each board's part by its id."""
    boards = [_wiped(state, each) if each.id in board_ids else each for each in state.boards]
    # The jobs on a wiped board are gone too.
    builds = [each for each in state.builds if not (each.is_active and each.board_id in board_ids)]
    plan = make_plan(replace(state, boards=boards, builds=builds), SyncOptions(board_ids))
    found = {}
    for board in (each for each in boards if each.id in board_ids):
        actions = Counter(cell.step and cell.step.action for cell in plan.rows.get(board.id, ()))
        setup = setup_of(board, state.setups)
        mode = setup.power_mode or board.power_mode_to_restore or board.hardware.power_mode
        found[board.id] = Forecast(
            actions[Action.COPY],
            actions[Action.FETCH] + actions[Action.WAIT],
            actions[Action.BUILD],
            actions[None],
            frozenset([mode] if mode else []),
            replace(setup, power_mode=None) != Setup(),
        )
    return found


def _wiped(state: LabState, board: Board) -> Board:
    engines = {
        path: EngineFile(path) for path in assigned_paths(board, state.models, state.assignments).values()
    }
    # With the highest revision, this counts as newer than every install in the database.
    status = replace(board.status, revision=sys.maxsize, engines=engines, application=None, occupant=None)
    return replace(board, state="online", problem=None, status=status)
