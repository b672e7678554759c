"""Stores which engines and versions the lab has rejected."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from jetfleet.builders.rejection import Rejection
from jetfleet.store.codec import decode, encode
from jetfleet.store.db.database import Database
from jetfleet.store.db.tables import rejections


class Rejections:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Rejection]:
        """Returns them newest first, with those that have been lifted."""
        with self._database.reading() as connection:
            rows = connection.execute(rejections.select())
            found = [decode(row.record, Rejection, f"The rejection {row.id}") for row in rows]
        return sorted(found, key=lambda each: -each.created_at)

    def in_force(self, model: str | None = None) -> list[Rejection]:
        return [each for each in self.all() if not each.is_lifted and model in (None, each.model)]

    def add(self, added: Iterable[Rejection]) -> None:
        """Stores those that are new. One that has been lifted stays lifted, whoever reports it later."""
        # Every scan calls this, and must not write if it brings nothing new.
        if not self._news(added := [*added]):
            return
        with self._database.writing() as connection:
            for each in self._news(added):
                connection.execute(rejections.delete().where(rejections.c.id == each.id))
                connection.execute(rejections.insert().values(id=each.id, record=encode(each, Rejection)))

    def lift(self, model: str, is_meant: Callable[[Rejection], bool]) -> list[Rejection]:
        """Lifts the model's rejections that `is_meant` selects, and returns them."""
        lifted = [replace(each, is_lifted=True) for each in self.in_force(model) if is_meant(each)]
        self.add(lifted)
        return lifted

    def _news(self, added: list[Rejection]) -> list[Rejection]:
        return missing_from(self.all(), added) if added else []


def missing_from(known: Iterable[Rejection], offered: Iterable[Rejection]) -> list[Rejection]:
    """Returns those of `offered` that `known` lacks, or does not have as lifted yet."""
    is_lifted = {each.id: each.is_lifted for each in known}
    return [each for each in offered if each.id not in is_lifted or each.is_lifted > is_lifted[each.id]]
