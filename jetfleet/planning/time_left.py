"""Estimates how long builds take, from the last similar build that passed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from jetfleet.builders.build_record import Build
from jetfleet.diagnosis.verdict import BUILDING_STEPS
from jetfleet.planning.engine_status import Action, Cell


class UsualTimes:
    def __init__(self, builds: Sequence[Build]) -> None:
        """`builds` must be sorted newest first."""
        self._last: dict[tuple[str, str | None, bool], Build] = {}
        for build in builds:
            if build.duration_s and build.has_passed:
                self._last.setdefault((build.model, build.module, build.is_native), build)

    def seconds(self, model: str, module: str | None, is_native: bool) -> float | None:
        """Returns the time that one attempt and the tests take, or None if no such build has passed."""
        if (last := self._last.get((model, module, is_native))) is None:
            return None
        tries = [each["seconds"] for each in last.attempts if each["step"] in BUILDING_STEPS]
        return max(0.1, float((last.duration_s or 0) - sum(tries[:-1])))


def seconds_until_done(
    active: Iterable[tuple[Build, float | None]], planned: Sequence[Cell], usual: UsualTimes
) -> float | None:
    """Returns the time until the last board is done, or None if a build's time is unknown.

    `active` has the time left for each active build, including its wait in the queue. `planned` are the cells
    that a sync has yet to start. A copy with no earlier timing counts as no time, because it takes seconds.
    """
    free_at: dict[str | None, float] = defaultdict(float)
    built_at: dict[str, float] = {}
    for build, seconds in active:
        if seconds is None and build.is_native:
            return None
        free_at[build.board_id] = max(free_at[build.board_id], seconds or 0)
        if build.is_native:
            built_at[build.key] = seconds or 0
    waiting = [cell for cell in planned if cell.step and cell.step.action is Action.WAIT]
    starting = [cell for cell in planned if cell.step and cell.step.action is not Action.WAIT]
    for cell in [*starting, *waiting]:
        is_native = bool(cell.step and cell.step.action is Action.BUILD)
        seconds = usual.seconds(cell.model.name, cell.board.hardware.module, is_native)
        if seconds is None and is_native:
            return None
        start_s = max(free_at[cell.board.id], 0 if is_native else built_at.get(cell.key, 0))
        free_at[cell.board.id] = start_s + (seconds or 0)
        if is_native:
            built_at.setdefault(cell.key, free_at[cell.board.id])
    return max(free_at.values(), default=0) or None
