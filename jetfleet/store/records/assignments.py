"""Stores which models belong on which boards and tags."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from jetfleet.boards.board import Board
from jetfleet.models.options import BuildOptions
from jetfleet.planning.assignments import Assignment
from jetfleet.store.codec import decode
from jetfleet.store.db.database import Database
from jetfleet.store.db.tables import assignments

_ALL = assignments.select().order_by("model", "target")
_OF_TARGETS = _ALL.where(assignments.c.target.in_(sa.bindparam("targets")))


class Assignments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Assignment]:
        with self._database.reading() as connection:
            return [*map(_assignment, connection.execute(_ALL))]

    def of(self, board: Board) -> list[Assignment]:
        with self._database.reading() as connection:
            return [*map(_assignment, connection.execute(_OF_TARGETS, {"targets": board.targets}))]

    def replace(self, model: str, targets: Sequence[str], added: Sequence[Assignment] = ()) -> None:
        """Deletes the model's assignments to `targets`, and stores the assignments in `added`."""
        with self._database.writing() as connection:
            connection.execute(
                assignments.delete().where(assignments.c.model == model, assignments.c.target.in_(targets))
            )
            for each in added:
                connection.execute(assignments.insert().values(**asdict(each)))


def _assignment(row: Any) -> Assignment:
    if row.options != {}:
        # This raises for an option that a newer jetfleet wrote, and for a value of the wrong type.
        decode(row.options, BuildOptions, f"The assignment of {row.model} to {row.target}")
    return Assignment(*row)
