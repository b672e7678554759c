"""Keeps the connection to one board. It connects on first use, and reconnects after a drop."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import cast

from jetfleet.app_log import log, log_ignored
from jetfleet.boards.board import Board
from jetfleet.boards.facts import Inventory, read_inventory
from jetfleet.boards.replies.readings import ScanQuestions
from jetfleet.builders.registry import questions
from jetfleet.builders.rejection import Rejection
from jetfleet.errors import DifferentBoardError, HostKeyChangedError, OfflineError, UnusableBoardError
from jetfleet.fleet.connection.login import Answers, Authenticator
from jetfleet.fleet.connection.relocate import Finder
from jetfleet.planning.assignments import assigned_paths, with_assigned_variants
from jetfleet.ssh.agent import protocol
from jetfleet.ssh.agent.client import AgentClient
from jetfleet.store.store import Store
from jetfleet.text import command_text

# An idle agent uses memory that a Nano needs for its build.
_TRANSFER_LINK_KEPT_S = 10
_REREAD_EVERY_S = 24 * 3600


class _KeyOfDifferentBoardError(HostKeyChangedError):
    """A changed host key that `board trust` has already found to belong to a different board.

    It has the state of a different board, so that jetfleet does not suggest a reflash again.
    """

    state = DifferentBoardError.state


def ask_inventory(store: Store, agent: AgentClient, board: Board, rereads: bool = False) -> Inventory:
    """Scans a board and returns its inventory.

    The board hashes only the files that changed since the last scan. It hashes all files if `rereads` is
    true, and once a day.
    """
    revision, now = store.database.revision(), time.time()
    rereads = rereads or abs(now - board.status.hashed_at) > _REREAD_EVERY_S
    known, hashed_at = ({}, now) if rereads else (board.status.hashes, board.status.hashed_at)
    models, assignments = store.models.all(), store.assignments.of(board)
    paths = [*assigned_paths(board, models, assignments).values()]
    in_use = with_assigned_variants([*models, *store.models.canaries()], assignments)
    scan_questions = cast(ScanQuestions, questions(model.resolve() for model in in_use))
    request = protocol.Facts(paths, known, lab=store.lab_id, **scan_questions)
    inventory = read_inventory(agent.call(request))
    return replace(inventory, status=replace(inventory.status, revision=revision, hashed_at=hashed_at))


def rejections_in(inventory: Inventory) -> list[Rejection]:
    return [Rejection(**each) for each in inventory.rejections]


class BoardLink:
    """The connection to one board. Several threads may use it at the same time."""

    def __init__(
        self,
        board_id: str,
        store: Store,
        authenticator: Authenticator,
        finder: Finder,
        lab_closing: threading.Event,
    ) -> None:
        self._board_id = board_id
        self._store = store
        self._authenticator = authenticator
        self._finder = finder
        self._lab_closing = lab_closing
        self._connecting = threading.Lock()
        self._scanning = threading.Lock()
        self._agent: AgentClient | None = None
        self._inventory = Inventory()
        self._transferring = threading.Lock()
        self._transfer_agent: AgentClient | None = None

    @property
    def is_open(self) -> bool:
        return self._agent is not None and self._agent.is_open

    def agent(self) -> AgentClient:
        """Returns the client of the board's agent, and connects first if necessary."""
        return self._ensure_open(None)[0]

    def last_inventory(self) -> Inventory:
        """Returns the latest inventory that this connection received, never one from the database."""
        self.agent()
        return self._inventory

    def scan(self, answers: Answers | None = None) -> Inventory:
        """Scans the board, and records the result or the error. With `answers`, it logs in again."""
        agent, is_new = self._ensure_open(answers)
        if not is_new:
            try:
                self._scan_with(agent, self._board())
            except UnusableBoardError as error:
                # The connection may have died long ago, as when a laptop sleeps. Try a new one.
                log_ignored(error, f"scanning {agent.board} over an open link")
                agent.close()
                return self.scan()
        return self._inventory

    def reread_engines(self) -> None:
        """Scans the board, and reads each installed engine from its disk again."""
        self.scan()
        self._scan_with(self.agent(), self._board(), rereads=True)

    @contextmanager
    def transfer_agent(self) -> Iterator[AgentClient]:
        """Provides an agent on a second connection, so that a large file does not delay other requests."""
        with self._transferring:
            if not (self._transfer_agent and self._transfer_agent.is_open):
                self._transfer_agent = self._authenticator.connect(self._board()).agent
            try:
                yield self._transfer_agent
            except BaseException:
                # The board holds a file's lock until the agent that receives it ends.
                self._transfer_agent.close()
                raise
        idle_timer = threading.Timer(_TRANSFER_LINK_KEPT_S, self._close_idle_transfer_agent)
        idle_timer.daemon = True
        idle_timer.start()

    def close(self) -> None:
        for agent in filter(None, [self._agent, self._transfer_agent]):
            agent.close()

    def _close_idle_transfer_agent(self) -> None:
        if self._transfer_agent and self._transferring.acquire(blocking=False):
            self._transfer_agent.close()
            self._transferring.release()

    def _board(self) -> Board:
        return self._store.boards.get(self._board_id)

    def _ensure_open(self, answers: Answers | None) -> tuple[AgentClient, bool]:
        """Returns the agent, and whether the connection is new.

        A new connection has just scanned the board.
        """
        with self._connecting:
            if self._agent and self._agent.is_open and answers is None:
                return self._agent, False
            if self._lab_closing.is_set():
                raise OfflineError("jetfleet is closing.")
            board = self._board()
            log.debug("%s: %s", board.name, "reconnecting" if self._agent else "connecting")
            try:
                agent = self._connect_or_search(board, answers)
            except UnusableBoardError as error:
                log.debug("%s: could not connect: %s", board.name, error)
                # If an earlier connection is still open, a mistyped password does not make the board
                # unusable.
                if not self.is_open:
                    self._store.boards.record_problem(self._board_id, error.state, str(error))
                raise
            self.close()
            self._agent = agent
            if self._lab_closing.is_set():
                self.close()
            return agent, True

    def _connect_or_search(self, board: Board, answers: Answers | None) -> AgentClient:
        """Connects to the board. If the board is not at its address, this searches for it."""
        try:
            return self._connect(board, answers)
        except OfflineError:
            if not self._finder.find_by_name(board):
                raise
        except (HostKeyChangedError, DifferentBoardError) as mismatch:
            if not self._finder.find(board, mismatch):
                if (
                    isinstance(mismatch, HostKeyChangedError)
                    and board.state == DifferentBoardError.state
                    and self._authenticator.is_key_of_different_board(board, mismatch.shown)
                ):
                    raise _KeyOfDifferentBoardError(board.problem or str(mismatch), mismatch.shown) from None
                raise
        return self._connect(self._board(), answers)

    def _connect(self, board: Board, answers: Answers | None) -> AgentClient:
        session = self._authenticator.connect(board, answers)
        try:
            self._scan_with(session.agent, board)
            self._authenticator.remember(board, session)
        except BaseException:
            session.agent.close()
            raise
        return session.agent

    def _scan_with(self, agent: AgentClient, board: Board, rereads: bool = False) -> None:
        # Scans run one at a time, so that an older result never overwrites a newer one.
        with self._scanning:
            self._record(agent, board, ask_inventory(self._store, agent, board, rereads))

    def _record(self, agent: AgentClient, board: Board, inventory: Inventory) -> None:
        known, shown = board.hardware.serial, inventory.hardware.serial
        if is_different_board(board, shown):
            # Boards with cloned SD cards share a host key, so only the serial number tells them apart.
            agent.close()
            raise different_board_error(board, shown)
        # If the serial number cannot be read this time, keep the known one for later comparisons.
        self._inventory = replace(inventory, hardware=replace(inventory.hardware, serial=shown or known))
        # These come first, so that no plan sees an undone install without its rejection.
        self._store.rejections.add(rejections_in(inventory))
        self._store.boards.record_seen(board.id, self._inventory)


def is_different_board(board: Board, serial: str | None) -> bool:
    """Returns whether this serial number proves that a machine is not the board."""
    return bool(board.hardware.serial and serial and board.hardware.serial != serial)


def different_board_error(board: Board, serial: str | None) -> DifferentBoardError:
    adopt = command_text("board", "trust", board.name, "--adopt")
    if serial and board.hardware.serial:
        return DifferentBoardError(
            f"Another board (serial {serial}, not {board.hardware.serial}) answers at the address of "
            f"{board.name}. Check the address. If that board replaces {board.name}, run {adopt}.",
            serial,
        )
    return DifferentBoardError(
        "A serial number is missing, so jetfleet cannot confirm that the machine at this address is "
        f"{board.name}. If you know that it is, run {adopt}.",
        serial,
    )
