"""Runs builds to a point on the terminal, all boards at once."""

from collections.abc import Callable, Sequence

import typer

from jetfleet.cli.output import complain, tell
from jetfleet.cli.progress import ProgressDisplay
from jetfleet.cli.questions import unlock
from jetfleet.errors import JetfleetError
from jetfleet.fleet.builds import Until, advance, check_buildable, start_build
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import Item, for_each
from jetfleet.models.version import ModelVersion
from jetfleet.store.boards import Board
from jetfleet.store.builds import Build

# Long enough for a restart or a change of network; a script must not hang for ever on a dead board.
PATIENCE_S = 600
_INTERRUPTED = 130


def run_builds(
    lab: Lab, model: ModelVersion, boards: Sequence[Board], trial: bool, until: Until
) -> tuple[list[Build], bool]:
    """The builds as they stand, and whether every one got as far as `until`."""
    check_buildable(model, trial)
    unlock(lab, boards)
    started: dict[str, str] = {}

    def run(board: Board) -> Build:
        build = start_build(lab, model, board, trial)
        started[board.id] = build.id
        display.watch([build])
        return advance(lab, build.id, until, PATIENCE_S)

    display = ProgressDisplay(lab)
    all_arrived = _all_at_once(display, boards, run)
    return [lab.store.builds.get(started[board.id]) for board in boards if board.id in started], all_arrived


def resume_builds(lab: Lab, builds: Sequence[Build], until: Until) -> bool:
    """Whether every one got as far as `until`."""
    unlock(
        lab,
        [board for board in lab.store.boards.all() if any(build.board_id == board.id for build in builds)],
    )
    display = ProgressDisplay(lab)
    patience_s = PATIENCE_S if until is Until.ENDED else 0
    if until is Until.ENDED:
        display.watch(builds)
    return _all_at_once(display, builds, lambda build: advance(lab, build.id, until, patience_s))


def _all_at_once(display: ProgressDisplay, items: Sequence[Item], work: Callable[[Item], Build]) -> bool:
    try:
        with display:
            outcomes = for_each(items, work)
    except KeyboardInterrupt:
        tell(
            "Builds go on without this command: `jetfleet builds --wait` finishes them, "
            "and `jetfleet cancel ID` stops one."
        )
        raise typer.Exit(_INTERRUPTED) from None
    problems = {str(outcome) for outcome in outcomes if isinstance(outcome, JetfleetError)}
    for problem in sorted(problems):
        complain(f"{problem} Then `jetfleet builds --wait` picks up its builds.")
    return not problems
