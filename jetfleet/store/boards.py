"""The lab's boards, as last seen."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from jetfleet.boards.address import Address, route_name
from jetfleet.boards.inventory import Hardware, Inventory
from jetfleet.boards.stack import Stack, version_key
from jetfleet.errors import InputError
from jetfleet.models.version import digest
from jetfleet.store.database import Database
from jetfleet.store.tables import boards, stacks

_WITH_STACKS = sa.select(boards, stacks.c.versions).select_from(boards.outerjoin(stacks))


@dataclass(frozen=True)
class Board:
    id: str
    name: str
    address: Address
    jump: Address | None = None
    tags: tuple[str, ...] = ()
    state: str = "unknown"
    problem: str | None = None
    seen_at: float | None = None
    hardware: Hardware = Hardware()  # noqa: RUF009
    stack: Stack = Stack()  # noqa: RUF009
    stack_id: str | None = None

    @property
    def route(self) -> str:
        return route_name(self.address, self.jump)

    @property
    def routes(self) -> set[str]:
        """Every SSH server on the way to it."""
        return {self.route, route_name(self.jump, None)} if self.jump else {self.route}


class Boards:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Board]:
        with self._database.reading() as connection:
            found = [_board(row) for row in connection.execute(_WITH_STACKS)]
        # nano-2 comes before nano-10.
        return sorted(found, key=lambda board: (board.name.rstrip("0123456789"), version_key(board.name)))

    def get(self, board_id: str | None) -> Board:
        with self._database.reading() as connection:
            row = connection.execute(_WITH_STACKS.where(boards.c.id == board_id)).first()
        if row is None:
            raise InputError("That board has been removed from the lab; add it again to use it.")
        return _board(row)

    def named(self, name: str) -> Board:
        return _named(self.all(), name)

    def select(self, names: Sequence[str]) -> list[Board]:
        """Names and `@tag`s, each board once. None means all."""
        everyone = self.all()
        chosen: dict[str, Board] = {}
        for name in names:
            matches = _tagged(everyone, name[1:]) if name.startswith("@") else [_named(everyone, name)]
            chosen.update((board.id, board) for board in matches)
        return list(chosen.values()) if names else everyone

    def check_is_new(self, board: Board, serial: str | None = None) -> None:
        for other in self.all():
            if other.name == board.name:
                raise InputError(f"The lab already has a board named {board.name}; choose another name.")
            if (other.route, other.address.user) == (board.route, board.address.user):
                raise InputError(f"{board.address} is already in the lab as {other.name}; use that name.")
            if serial and other.hardware.serial == serial:
                raise InputError(
                    f"{board.address} has the serial number of {other.name}, so it is the same board; "
                    f"if its address has changed, remove {other.name} first."
                )

    def add(self, board: Board, inventory: Inventory) -> None:
        with self._database.writing() as connection:
            self.check_is_new(board, inventory.hardware.serial)
            connection.execute(
                boards.insert().values(
                    id=board.id,
                    name=board.name,
                    address=str(board.address),
                    jump=board.jump and str(board.jump),
                    tags=list(board.tags),
                    **_sighting(connection, inventory),
                )
            )

    def record_seen(self, board_id: str, inventory: Inventory) -> None:
        with self._database.writing() as connection:
            values = _sighting(connection, inventory)
            connection.execute(boards.update().where(boards.c.id == board_id).values(**values))

    def record_problem(self, board_id: str, state: str, problem: str) -> None:
        with self._database.writing() as connection:
            connection.execute(
                boards.update().where(boards.c.id == board_id).values(state=state, problem=problem)
            )

    def remove(self, board_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(boards.delete().where(boards.c.id == board_id))


def _named(everyone: list[Board], name: str) -> Board:
    for board in everyone:
        if board.name == name:
            return board
    raise InputError(f"The lab has no board named {name!r}; `jetfleet board list` shows its boards.")


def _tagged(everyone: list[Board], tag: str) -> list[Board]:
    if tagged := [board for board in everyone if tag in board.tags]:
        return tagged
    raise InputError(f"No board has the tag {tag!r}; `jetfleet board list` shows the tags.")


def _sighting(connection: sa.Connection, inventory: Inventory) -> dict[str, Any]:
    versions = asdict(inventory.stack)
    stack_id = digest(versions)
    if not connection.execute(sa.select(stacks.c.id).where(stacks.c.id == stack_id)).first():
        connection.execute(stacks.insert().values(id=stack_id, versions=versions))
    hardware = asdict(inventory.hardware)
    return {
        "state": "online",
        "problem": None,
        "seen_at": time.time(),
        "hardware": hardware,
        "stack_id": stack_id,
    }


def _board(row: Any) -> Board:
    return Board(
        id=row.id,
        name=row.name,
        address=Address.parse(row.address),
        jump=Address.parse(row.jump) if row.jump else None,
        tags=tuple(row.tags),
        state=row.state,
        problem=row.problem,
        seen_at=row.seen_at,
        hardware=Hardware(**row.hardware),
        stack=Stack(**(row.versions or {})),
        stack_id=row.stack_id,
    )
