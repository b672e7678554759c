"""Runs builds to a point on the terminal, all boards at once."""

from collections.abc import Sequence

import typer

from jetfleet.cli.output import complain, tell
from jetfleet.cli.progress import ProgressDisplay
from jetfleet.cli.questions import unlock
from jetfleet.errors import JetfleetError
from jetfleet.fleet.builds import Until, advance, refuse_if_unreachable
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import for_each
from jetfleet.store.builds import Build

# Long enough for a restart or a change of network; a script must not hang for ever on a dead board.
PATIENCE_S = 600
_INTERRUPTED = 130


def run_builds(lab: Lab, builds: Sequence[Build], until: Until, just_asked: bool) -> tuple[list[Build], bool]:
    """The builds as they stand afterwards, and whether every one got as far as `until`."""

    def run(build: Build) -> None:
        if just_asked:
            refuse_if_unreachable(lab, build)
        advance(lab, build.id, until, 0 if until is Until.CAUGHT_UP else PATIENCE_S)

    unlock(lab, {build.board_id for build in builds})
    try:
        with ProgressDisplay(
            lab, [] if until is Until.CAUGHT_UP else builds, shows_logs=until is Until.ENDED
        ):
            outcomes = for_each(builds, run)
    except KeyboardInterrupt:
        tell(
            "Builds go on without this command: `jetfleet builds --wait` finishes them, "
            "and `jetfleet cancel ID` stops one."
        )
        raise typer.Exit(_INTERRUPTED) from None
    problems = {str(outcome) for outcome in outcomes if isinstance(outcome, JetfleetError)}
    for problem in sorted(problems):
        complain(f"{problem} Then `jetfleet builds --wait` picks up its builds.")
    return [lab.store.builds.get(build.id) for build in builds], not problems
