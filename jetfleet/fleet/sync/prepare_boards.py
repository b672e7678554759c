"""Prepares each board for a sync: catches up with its builds, scans it, and applies its set-up."""

from concurrent.futures import Future

from jetfleet.app_log import log_ignored
from jetfleet.boards.board import Board
from jetfleet.errors import BoardError, OfflineError
from jetfleet.fleet.backoff import Backoff
from jetfleet.fleet.builds.lifecycle import OFFLINE_TIMEOUT_S
from jetfleet.fleet.events import Notice, Preparing
from jetfleet.fleet.lab import Lab
from jetfleet.fleet.parallel import for_each, in_background
from jetfleet.fleet.selftest.cleanup import clean_up_interrupted
from jetfleet.fleet.setup.apply import apply_setup
from jetfleet.fleet.setup.plugin_library import must_compile
from jetfleet.fleet.sync.preview import catch_up_and_scan
from jetfleet.planning.plan import Plan
from jetfleet.planning.setup import Setup, setup_of

_LOOK_FOR_TOOLS_EVERY_S = 5
_RETRIES_AFTER_DISCONNECT = 2


class BoardPreparation:
    def __init__(self, lab: Lab, take_over: bool, run_id: str) -> None:
        self._lab = lab
        self._run_id = run_id
        self._take_over = take_over
        # The problems of each board's set-up, by board id.
        self.problems: dict[str, list[str]] = {}
        # The ids of the builds that ended while no desktop was following them.
        self.caught_up_ids: list[str] = []
        # The set-ups that compile a plugin library, by board id. Other boards do not wait for them.
        self.compiling: dict[str, Future[None]] = {}
        self._ids_awaiting_tools: set[str] = set()

    def prepare(self, board: Board) -> None:
        """Prepares one board. It retries if the connection is lost, but not if the board never answered."""
        try:
            self._prepare_with_retries(board)
        finally:
            if not self.is_compiling(board.id):
                self._announce(board, None)

    def _announce(self, board: Board, text: str | None) -> None:
        self._lab.publish(Preparing(self._run_id, board.id, text))

    def _prepare_with_retries(self, board: Board) -> None:
        for _ in range(_RETRIES_AFTER_DISCONNECT):
            try:
                return self._catch_up_and_set_up(board)
            except OfflineError as error:
                if self._lab.store.boards.get(board.id).state != "online":
                    raise
                log_ignored(error, f"preparing {board.name} for a sync")
        return self._catch_up_and_set_up(board)

    def _catch_up_and_set_up(self, board: Board) -> None:
        if not self.is_compiling(board.id):
            self._announce(board, "Checking the board")
        self.caught_up_ids += catch_up_and_scan(self._lab, board)
        clean_up_interrupted(self._lab, board)
        if self.is_compiling(board.id):
            return
        if must_compile(self._lab, self._lab.store.boards.get(board.id)):
            self._announce(board, "Compiling the plugin library")
            self.compiling[board.id] = in_background(self._set_up_with_retries, board)
            self.compiling[board.id].add_done_callback(lambda _: self._announce(board, None))
        else:
            if setup_of(board, self._lab.store.setups.all()) != Setup():
                self._announce(board, "Applying the set-up")
            self.problems[board.id] = apply_setup(self._lab, board.id, take_over=self._take_over)

    def _set_up_with_retries(self, board: Board) -> None:
        """Applies a slow set-up, and reconnects when needed.

        The board keeps compiling while it is offline.
        """
        backoff = Backoff(self._lab.closing, OFFLINE_TIMEOUT_S)
        while True:
            try:
                self._lab.link(board.id).scan()
                backoff.reset()
                self.problems[board.id] = apply_setup(self._lab, board.id, take_over=self._take_over)
                return
            except BoardError as error:
                if not (isinstance(error, OfflineError) and backoff.wait()):
                    self.problems[board.id] = [str(error)]
                    return

    def is_compiling(self, board_id: str) -> bool:
        return board_id in self.compiling and not self.compiling[board_id].done()

    def await_tools(self, plan: Plan) -> bool:
        """Waits briefly, and scans the boards that are missing a tool. Returns False if there are none."""
        waiting = {
            cell.board.id: cell
            for cell in plan.cells
            if cell.obstacle and cell.obstacle.cause == "tool-missing"
        }
        for cell in waiting.values():
            self._announce(cell.board, "Waiting for CUDA and TensorRT to be installed")
            if cell.obstacle and cell.board.id not in self._ids_awaiting_tools:
                self._ids_awaiting_tools.add(cell.board.id)
                self._lab.publish(Notice(f"{cell.obstacle.text} The rebuild then continues automatically."))
        if waiting and not self._lab.closing.wait(_LOOK_FOR_TOOLS_EVERY_S):
            for_each(waiting.values(), lambda cell: self._look_for_tools(cell.board))
        return bool(waiting)

    def _look_for_tools(self, board: Board) -> None:
        # The set-up may include a plugin library, which could not be compiled without TensorRT.
        if self._lab.link(board.id).scan().stack != board.stack:
            self.prepare(board)
