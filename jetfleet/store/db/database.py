"""The lab's database. The window and any number of commands can use it at the same time."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

import sqlalchemy as sa

from jetfleet.errors import JetfleetError
from jetfleet.store.db import tables
from jetfleet.store.db.validate_names import checked_id

# Alembic is slow to import, so it is not imported while the database has this revision.
SCHEMA_REVISION = "3"


class _OpenTransaction(threading.local):
    connection: sa.Connection | None = None


class Database(ABC):
    # The id of this computer in a team.
    desktop = ""
    # Each call of `revision` updates this.
    lab_id = ""

    def __init__(self, engine: sa.Engine, writing_engine: sa.Engine) -> None:
        self._engine = engine
        self._writing_engine = writing_engine
        # Threads wait here for their turn to write. In SQLite a second writer would sleep and poll, and in
        # PostgreSQL each waiting writer would use a connection.
        self._writer = threading.Lock()
        self._open = _OpenTransaction()
        # Raises an error if writing is not allowed.
        self.check: Callable[[], None] = lambda: None

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        own = self._open.connection
        with self.explaining_errors(), nullcontext(own) if own else self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Opens a transaction. No other writer can change the database until the block ends.

        The transaction first increases the lab's revision. That makes other writers wait, and tells open
        windows about the change. All reads and writes of this thread inside the block belong to the
        transaction, so several changes can succeed or fail together.
        """
        if self._open.connection:
            with self.reading() as connection, connection.begin_nested():
                yield connection
            return
        with self._writer, self.explaining_errors(), self._writing_engine.begin() as connection:
            if not connection.execute(
                tables.lab.update().values(revision=tables.lab.c.revision + 1)
            ).rowcount:
                raise self._no_lab_error()
            self.check()
            self._open.connection = connection
            try:
                yield connection
            finally:
                self._open.connection = None

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turns the database driver's errors into messages for the user."""
        try:
            yield
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            raise self._access_error(str(getattr(error, "orig", error))) from error

    def revision(self) -> int:
        """Returns the number of writes so far.

        Also updates `lab_id`, which a lab file can set in an empty lab.
        """
        with self.reading() as connection:
            row = connection.execute(tables.lab.select()).one_or_none()
        if row is None:
            raise self._no_lab_error()
        lab_id, revision = row
        if not self._open.connection:
            self.lab_id = checked_id(lab_id)
        return int(revision)

    def change_lab_id(self, lab_id: str) -> None:
        with self.writing() as connection:
            connection.execute(tables.lab.update().values(id=lab_id))

    def now(self) -> float:
        """Returns the time on the clock that all users of this database share."""
        return time.time()

    def close(self) -> None:
        # A worker thread that is stopping may still use the database. Its connection must not stay open in
        # the pool.
        sa.event.listen(self._engine, "checkin", lambda _, entry: entry.close())
        self._engine.dispose()

    def _is_up_to_date(self) -> bool:
        with self.reading() as connection:
            return schema_revision(connection) == SCHEMA_REVISION

    @abstractmethod
    def _access_error(self, reason: str) -> JetfleetError:
        """Returns the error for a statement or connection that failed."""

    @abstractmethod
    def _no_lab_error(self) -> JetfleetError:
        """Returns the error for a database whose tables exist but contain no lab."""


def schema_revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(sa.text("SELECT version_num FROM alembic_version")).scalar()
