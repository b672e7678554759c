"""Stores the lab's boards, with the results of their last scans."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from jetfleet.boards.address import Address, route_name
from jetfleet.boards.board import Board
from jetfleet.boards.facts import Hardware, Inventory
from jetfleet.boards.stack import Stack
from jetfleet.boards.status import Status
from jetfleet.errors import DifferentBoardError, InputError
from jetfleet.models.version import digest
from jetfleet.store.codec import decode, dump_json, encode
from jetfleet.store.db.database import Database
from jetfleet.store.db.row_cache import RowCache
from jetfleet.store.db.tables import assignments, boards, model_versions, reach, setups, stacks
from jetfleet.store.db.validate_names import checked_id
from jetfleet.store.records.board_status import check_can_replace, decode_status, encode_status
from jetfleet.store.records.edit_times import EditTimes
from jetfleet.store.records.history import is_in_lab, note
from jetfleet.text import command_text, did_you_mean, natural_order

_SCAN_COLUMNS = ("hardware", "status", "versions")
_MOST_FORMER_ADDRESSES = 4
# Every scan runs these statements. They are created once, because creating one takes longer than running it.
_IS_THE_BOARD = boards.c.id == sa.bindparam("wanted_id")
_UPDATE = boards.update().where(_IS_THE_BOARD)


class Boards:
    def __init__(self, database: Database) -> None:
        self._database = database
        is_ours = (reach.c.board_id == boards.c.id) & (reach.c.desktop == database.desktop)
        self._rows = sa.select(boards, stacks.c.versions, reach.c.state, reach.c.problem).select_from(
            boards.outerjoin(stacks).outerjoin(reach, is_ours)
        )
        self._one = self._rows.where(_IS_THE_BOARD)
        # The large columns change only when `seen_at` changes.
        stamp = [each for each in self._rows.selected_columns if each.name not in _SCAN_COLUMNS]
        self._all = RowCache(database, self._rows, stamp, _board)

    def all(self) -> list[Board]:
        """Returns the boards in the natural order of their names."""
        return sorted(self._all.all(), key=lambda board: natural_order(board.name))

    def get(self, board_id: str | None) -> Board:
        """Returns the board with this id. Raises InputError if the board was removed."""
        with self._database.reading() as connection:
            row = connection.execute(self._one, {"wanted_id": board_id}).first()
        if row is None:
            raise InputError("That board has been removed from the lab. Add it again to use it.")
        return _board(row)

    def ids_on_route(self, route: str) -> list[str]:
        """Returns the ids of the boards at this host and port.

        One machine may be in the lab with several accounts.
        """
        query, place = sa.select(boards.c.id, boards.c.address, boards.c.jump), route.partition(" ")[0]
        # SQLite ignores case only in ASCII letters.
        if place.isascii():
            query = query.where(boards.c.address.iendswith(f"@{place}", autoescape=True))
        with self._database.reading() as connection:
            rows = connection.execute(query).all()
        return [
            board_id
            for board_id, address, jump in rows
            if route_name(Address.parse(address), jump and Address.parse(jump)) == route
        ]

    def stack(self, stack_id: str | None) -> Stack:
        """Returns the stack that a build used. It is empty for a build that never reached its board."""
        with self._database.reading() as connection:
            versions = connection.scalar(sa.select(stacks.c.versions).where(stacks.c.id == stack_id))
        return decode(versions or {}, Stack, f"The record of the stack {stack_id}")

    def named(self, name: str) -> Board:
        return self._named(self.all(), name)

    def _named(self, all_boards: list[Board], name: str) -> Board:
        for board in all_boards:
            if board.name == name:
                return board
        if any(name in board.tags for board in all_boards):
            raise InputError(f"{name} is a tag, not a board. Did you mean {'@' + name!r}?")
        with self._database.reading() as connection:
            is_model = connection.scalar(
                sa.select(model_versions.c.name).where(model_versions.c.name == name)
            )
        hint = f" {name} is a model." if is_model else did_you_mean(name, [each.name for each in all_boards])
        raise InputError(
            f"The lab has no board named {name!r}.{hint} `jetfleet board list` shows the boards."
        )

    def select(self, names: Sequence[str]) -> list[Board]:
        """Returns the boards with these names and `@tag`s, each once. An empty list selects all boards."""
        all_boards = self.all()
        chosen: dict[str, Board] = {}
        for name in names:
            matches = (
                _tagged(all_boards, name[1:]) if name.startswith("@") else [self._named(all_boards, name)]
            )
            chosen.update((board.id, board) for board in matches)
        return list(chosen.values()) if names else all_boards

    def check_is_new(self, board: Board, serial: str | None = None, is_moving: bool = True) -> None:
        """Raises InputError if another board has the same name, login or serial number."""
        _check_is_new(self.all(), board, serial, is_moving)

    def add(self, board: Board, inventory: Inventory) -> None:
        with self._database.writing() as connection:
            self.check_is_new(board, inventory.hardware.serial)
            connection.execute(boards.insert().values(_new_row(board) | _scan_columns(connection, inventory)))
            self._record_state(connection, board.id, "online", None)
            EditTimes(self._database).note([board.id])

    def add_unreached(self, new_boards: Sequence[Board]) -> None:
        """Adds boards without connecting to them. If one board cannot be added, none is added.

        Each board is `unknown` until its host key is accepted and a login works.
        """
        with self._database.writing() as connection:
            all_boards = self.all()
            for board in new_boards:
                _check_is_new(all_boards, board)
                all_boards.append(board)
                connection.execute(boards.insert().values(_new_row(board)))
            EditTimes(self._database).note(board.id for board in new_boards)

    def edit(self, board: Board) -> None:
        """Stores the fields that the user can change."""
        with self._database.writing() as connection:
            before = self.get(board.id)
            self.check_is_new(board, is_moving=(board.address, board.jump) != (before.address, before.jump))
            connection.execute(
                boards.update().where(boards.c.id == board.id).values(_editable_columns(board))
            )
            self._move(connection, board.id, board.address)

    def move(self, board_id: str, address: Address) -> None:
        """Changes a board's address. Another board may still have that address, as when two boards swap."""
        with self._database.writing() as connection:
            self._move(connection, board_id, address)

    def record_seen(self, board_id: str, inventory: Inventory, lost_power_mode: str | None = None) -> None:
        """Stores the result of a scan. `lost_power_mode` is the mode that the board had before a reflash."""
        with self._database.writing() as connection:
            before = self.get(board_id)
            is_outdated = 0 < inventory.status.revision < before.status.revision
            if is_outdated and before.state == "online" and not lost_power_mode:
                # The result of a later scan is already stored.
                return
            check_can_replace(before.status)
            values = _scan_columns(connection, inventory, before.stack_id)
            if before.seen_at is None:
                self._check_serial_is_new(connection, before.name, inventory.hardware.serial)
                # The first scan has nothing to compare with, so it adds no change to the history.
                before = replace(before, stack=inventory.stack, hardware=inventory.hardware)
            if changes := inventory.stack.changes_from(before.stack):
                note(connection, board_id, "stack", "; ".join(changes))
            old_mode, new_mode = before.hardware.power_mode, inventory.hardware.power_mode
            if old_mode != new_mode:
                note(connection, board_id, "power mode", f"{old_mode or 'unknown'} → {new_mode or 'unknown'}")
                # Somebody has chosen a power mode since the reflash, so the old mode is not restored.
                values["power_mode_to_restore"] = None
            if lost_power_mode:
                values["power_mode_to_restore"] = lost_power_mode
            connection.execute(_UPDATE, values | {"wanted_id": board_id})
            if before.state != "online":
                self._record_state(connection, board_id, "online", None)

    def forget_power_mode_to_restore(self, board_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(
                boards.update().where(boards.c.id == board_id).values(power_mode_to_restore=None)
            )

    def record_problem(self, board_id: str, state: str, problem: str) -> None:
        """Stores why this computer cannot use the board."""
        with self._database.reading() as connection:
            last = sa.select(reach.c.state, reach.c.problem).where(self._is_ours(board_id))
            # Write nothing if the problem is the same. Otherwise each retry of a board that is switched off
            # would make every open window recompute its plan.
            if connection.execute(last).first() == (state, problem):
                return
        with self._database.writing() as connection:
            self._record_state(connection, board_id, state, problem)

    def remove(self, board_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(boards.delete().where(boards.c.id == board_id))
            for table in (assignments, setups):
                connection.execute(table.delete().where(table.c.target == board_id))

    def _check_serial_is_new(self, connection: sa.Connection, name: str, serial: str | None) -> None:
        if not serial:
            return
        # The database filters the rows, because each of a thousand imported boards calls this at its first
        # login.
        contains_serial = sa.cast(boards.c.hardware, sa.Text).contains(dump_json(serial), autoescape=True)
        rows = connection.execute(self._rows.where(contains_serial)).all()
        if same_board := _with_serial([*map(_board, rows)], serial):
            raise DifferentBoardError(
                f"{name} has the serial number of {same_board.name}, so they are the same board. "
                f"Remove one of them with {command_text('board', 'remove', name)}.",
                serial,
            )

    def _is_ours(self, board_id: str) -> sa.ColumnElement[bool]:
        return (reach.c.board_id == board_id) & (reach.c.desktop == self._database.desktop)

    def _record_state(
        self, connection: sa.Connection, board_id: str, state: str, problem: str | None
    ) -> None:
        """Stores the board's state for this computer. Does nothing if the board was removed."""
        values = {"state": state, "problem": problem}
        is_new = not connection.execute(reach.update().where(self._is_ours(board_id)).values(values)).rowcount
        if is_new and is_in_lab(connection, board_id):
            connection.execute(
                reach.insert().values(board_id=board_id, desktop=self._database.desktop, **values)
            )

    def _move(self, connection: sa.Connection, board_id: str, address: Address) -> None:
        before = self.get(board_id)
        if address != before.address:
            former = [
                str(each)
                for each in (before.address, *before.former_addresses)
                if each.place != address.place
            ]
            values = {"address": str(address), "former_addresses": former[:_MOST_FORMER_ADDRESSES]}
            connection.execute(boards.update().where(boards.c.id == board_id).values(**values))
            note(connection, board_id, "address", f"{before.address} → {address}")


def _check_is_new(
    all_boards: list[Board], board: Board, serial: str | None = None, is_moving: bool = True
) -> None:
    others = [other for other in all_boards if other.id != board.id]
    for other in others:
        if other.name == board.name:
            raise InputError(f"The lab already has a board named {board.name}. Choose another name.")
        if is_moving and other.login == board.login:
            raise InputError(f"{board.address} is already in the lab as {other.name}. Use that name.")
    if same_board := _with_serial(others, serial):
        raise InputError(
            f"{board.address} has the serial number of {same_board.name}, so it is the same board. "
            f"If the address of {same_board.name} has changed, set the new one with `jetfleet board edit`."
        )


def _with_serial(all_boards: list[Board], serial: str | None) -> Board | None:
    return next((board for board in all_boards if serial and board.hardware.serial == serial), None)


def _editable_columns(board: Board) -> dict[str, Any]:
    return {
        "name": board.name,
        "jump": board.jump and str(board.jump),
        "tags": list(board.tags),
        "notes": board.notes,
    }


def _new_row(board: Board) -> dict[str, Any]:
    return _editable_columns(board) | {
        "id": board.id,
        "address": str(board.address),
        "former_addresses": [],
        "hardware": Hardware(),
        "status": encode_status(Status()),
    }


def _tagged(all_boards: list[Board], tag: str) -> list[Board]:
    if tagged := [board for board in all_boards if tag in board.tags]:
        return tagged
    suggestion = did_you_mean(f"@{tag}", {f"@{each}" for board in all_boards for each in board.tags})
    raise InputError(f"No board has the tag {tag!r}.{suggestion} `jetfleet board list` shows the tags.")


def _scan_columns(
    connection: sa.Connection, inventory: Inventory, known_stack_id: str | None = None
) -> dict[str, Any]:
    """Returns the columns that a scan changes, and stores the board's stack if it is new."""
    versions = encode(inventory.stack, Stack)
    stack_id = digest(versions)
    if stack_id != known_stack_id and not connection.scalar(
        sa.select(stacks.c.id).where(stacks.c.id == stack_id)
    ):
        connection.execute(stacks.insert().values(id=stack_id, versions=versions))
    return {
        "seen_at": time.time(),
        "hardware": encode(inventory.hardware, Hardware),
        "stack_id": stack_id,
        "status": encode_status(inventory.status),
    }


def _board(row: Any) -> Board:
    subject = f"The record of the board {row.name}"
    values = {
        "id": checked_id(row.id),
        "name": row.name,
        "address": Address.parse(row.address),
        "jump": Address.parse(row.jump) if row.jump else None,
        "tags": row.tags,
        "state": row.state or "unknown",
        "problem": row.problem,
        "seen_at": row.seen_at,
        "hardware": row.hardware,
        "stack": row.versions or {},
        "stack_id": row.stack_id,
        "status": decode_status(row.status, row.name),
        "notes": row.notes,
        "former_addresses": [*map(Address.parse, decode(row.former_addresses, list[str], subject))],
        "power_mode_to_restore": row.power_mode_to_restore,
    }
    return decode(values, Board, subject)
