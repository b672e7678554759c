"""The link to one board: made when it is needed, made again after it drops."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from jetfleet.boards.inventory import Inventory, read_inventory
from jetfleet.errors import DifferentBoardError, OfflineError, UnusableBoardError
from jetfleet.fleet.login import Answers, Doorman
from jetfleet.ssh.agent_client import AgentClient
from jetfleet.store.boards import Board, Boards


class BoardLink:
    def __init__(self, board_id: str, boards: Boards, doorman: Doorman, lab_closing: threading.Event) -> None:
        self._board_id = board_id
        self._boards = boards
        self._doorman = doorman
        self._lab_closing = lab_closing
        self._connecting = threading.Lock()
        self._agent: AgentClient | None = None
        self._transfer_agents: list[AgentClient] = []

    @property
    def is_open(self) -> bool:
        return self._agent is not None and self._agent.is_open

    def agent(self) -> AgentClient:
        return self._ensure_open(None)[0]

    def scan(self, answers: Answers | None = None) -> Inventory:
        """Asks the board, and records its answer or its failure. With `answers`, it logs in afresh."""
        agent, inventory = self._ensure_open(answers)
        if inventory is None:
            try:
                return self._take_inventory(agent, self._boards.get(self._board_id))
            except UnusableBoardError:
                # The link is closed now. It may have been dead for long, as after a laptop's sleep.
                return self.scan()
        return inventory

    @contextmanager
    def transfer_agent(self) -> Iterator[AgentClient]:
        """On a connection of its own, so that a large file holds up neither logs nor telemetry."""
        with closing(self._doorman.enter(self._boards.get(self._board_id)).agent) as agent:
            self._transfer_agents.append(agent)
            try:
                yield agent
            finally:
                self._transfer_agents.remove(agent)

    def close(self) -> None:
        for agent in filter(None, [self._agent, *self._transfer_agents]):
            agent.close()

    def _ensure_open(self, answers: Answers | None) -> tuple[AgentClient, Inventory | None]:
        """Also gives the inventory that a new connection takes to recognise the board."""
        with self._connecting:
            if self._agent and self._agent.is_open and answers is None:
                return self._agent, None
            if self._lab_closing.is_set():
                raise OfflineError("jetfleet is closing.")
            board = self._boards.get(self._board_id)
            visit = None
            try:
                visit = self._doorman.enter(board, answers)
                inventory = self._take_inventory(visit.agent, board)
                self._doorman.remember(board, visit)
            except BaseException as error:
                if visit:
                    visit.agent.close()
                # A mistyped password says nothing about a board that is connected all the while.
                if isinstance(error, UnusableBoardError) and not self.is_open:
                    self._boards.record_problem(board.id, error.state, str(error))
                raise
            if self._agent:
                self._agent.close()
            self._agent = visit.agent
            if self._lab_closing.is_set():
                self.close()
            return visit.agent, inventory

    def _take_inventory(self, agent: AgentClient, board: Board) -> Inventory:
        inventory = read_inventory(agent.call("facts"))
        known, shown = board.hardware.serial, inventory.hardware.serial
        if known and shown and known != shown:
            # Cloned SD cards share a host key, so the key alone cannot tell.
            agent.close()
            raise DifferentBoardError(
                f"Another board (serial {shown}, not {known}) answers at the address of {board.name}; "
                f"check the address, or remove {board.name} and add the new board."
            )
        # A serial that cannot be read today is still the one to compare with tomorrow.
        inventory = replace(inventory, hardware=replace(inventory.hardware, serial=shown or known))
        self._boards.record_seen(board.id, inventory)
        return inventory
