"""Which models belong on which boards and tags."""

from collections.abc import Sequence
from dataclasses import asdict

from jetfleet.planning.assignments import Assignment
from jetfleet.store.database import Database
from jetfleet.store.tables import assignments


class Assignments:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Assignment]:
        with self._database.reading() as connection:
            rows = connection.execute(assignments.select().order_by("model", "target"))
            return [Assignment(**row._asdict()) for row in rows]

    def replace(self, model: str, targets: Sequence[str], added: Sequence[Assignment] = ()) -> None:
        with self._database.writing() as connection:
            connection.execute(
                assignments.delete().where(assignments.c.model == model, assignments.c.target.in_(targets))
            )
            for each in added:
                connection.execute(assignments.insert().values(**asdict(each)))
