"""Restarts applications during a sync, on boards where no build does so."""

from collections.abc import Mapping, Sequence

from jetfleet.boards.board import Board
from jetfleet.builders.build_record import UNDONE, Build
from jetfleet.errors import BoardError
from jetfleet.fleet.builds.restart_app import restart_application
from jetfleet.fleet.events import SetupChanged
from jetfleet.fleet.lab import Lab
from jetfleet.planning.application import ApplicationState, down_fix, down_problem, failure_text, is_down
from jetfleet.planning.setup import Setup


class Restarts:
    """The restarts of one sync. An application that has failed once is not started again."""

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._tried_ids: set[str | None] = set()
        # By board id.
        self._problems: dict[str, str] = {}

    def note(self, build: Build) -> None:
        """Remembers that the application did not start after this build."""
        if build.application in (ApplicationState.DOWN, UNDONE) and build.state != "interrupted":
            self._tried_ids.add(build.board_id)

    def claim(self, board: Board) -> bool:
        """Returns whether the board's application may be restarted, and marks it as tried."""
        is_untried = board.id not in self._tried_ids
        self._tried_ids.add(board.id)
        return is_untried

    def restart(self, board: Board) -> None:
        known = {each.id for each in self._lab.store.rejections.all()}
        try:
            outcome = restart_application(self._lab, board.id)
        except BoardError as error:
            self._problems[board.id] = str(error)
            return
        # The restart may have tried an engine that an earlier command installed, and undone that install.
        undone = [
            f"The application on {board.name} failed with the new engine of {each.model}: "
            f"{failure_text(each.failure)}. The engine that it had before is back, and the new version is "
            "rejected."
            for each in self._lab.store.rejections.in_force()
            if each.id not in known and each.failure and each.is_from(board)
        ]
        if outcome.problem or undone:
            down = [outcome.problem, down_fix(board.name)] if outcome.problem else []
            self._problems[board.id] = " ".join([*undone, *down])
        elif outcome.state is ApplicationState.STARTED:
            self._lab.publish(SetupChanged(board.name, "Restart the application"))

    def problems(self, boards: Sequence[Board], setups: Mapping[str, Setup]) -> list[str]:
        """Returns a message for each of these boards whose application is down or could not be restarted."""
        down = {board.id: down_problem(board) for board in boards if is_down(board, setups)}
        return [*(down | self._problems).values()]
