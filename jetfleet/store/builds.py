"""The record of every build. Once one has ended, its row never changes."""

import time
import uuid
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from jetfleet.errors import InputError
from jetfleet.models.version import ModelVersion
from jetfleet.store.boards import Board
from jetfleet.store.database import Database
from jetfleet.store.tables import builds

_ACTIVE_STATES = ("queued", "running")
_IS_ACTIVE = builds.c.state.in_(_ACTIVE_STATES)


class Handover(StrEnum):
    """How far the job has got towards its board, so that any process can carry on after a crash."""

    PENDING = "pending"
    # It may have arrived: only the board can tell.
    OFFERED = "offered"
    ACCEPTED = "accepted"


@dataclass(frozen=True)
class Build:
    id: str
    board_id: str | None
    board: str
    model: str
    model_version: int
    trial: bool
    created_at: float
    stack_id: str | None = None
    origin: str = "built"
    state: str = "queued"
    handover: str = Handover.PENDING
    cancel_requested: bool = False
    command: str | None = None
    engine_path: str | None = None
    cause: str | None = None
    detail: str | None = None
    fix: str | None = None
    line: int | None = None
    latency_ms: float | None = None
    peak_ram_mb: int | None = None
    duration_s: float | None = None

    @property
    def is_active(self) -> bool:
        return self.state in _ACTIVE_STATES

    @property
    def short_id(self) -> str:
        return self.id[:8]


class Builds:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Build]:
        """Newest first."""
        return self._where()

    def active(self) -> list[Build]:
        return self._where(_IS_ACTIVE)

    def get(self, build_id: str) -> Build:
        return self._where(builds.c.id == build_id)[0]

    def by_prefix(self, prefix: str) -> Build:
        found = self._where(builds.c.id.startswith(prefix.lower(), autoescape=True)) if prefix else []
        if not found:
            raise InputError(f"No build has the id {prefix!r}; `jetfleet builds` shows the ids.")
        if len(found) > 1:
            raise InputError(f"{len(found)} builds have an id that starts with {prefix!r}; give more of it.")
        return found[0]

    def open(self, board: Board, model: ModelVersion, trial: bool) -> Build:
        """The same build if it is under way, or else a new one."""
        with self._database.writing() as connection:
            same = self._where(
                _IS_ACTIVE,
                ~builds.c.cancel_requested,
                builds.c.board_id == board.id,
                builds.c.model == model.name,
                builds.c.model_version == model.number,
                builds.c.trial == trial,
            )
            if same:
                return same[0]
            build = Build(
                str(uuid.uuid4()), board.id, board.name, model.name, model.number, trial, time.time()
            )
            connection.execute(builds.insert().values(**asdict(build)))
            return build

    def update(self, build_id: str, only_at: Handover | None = None, **values: Any) -> bool:
        """False if the build has ended, or its handover is not at `only_at`: another process was first."""
        conditions = [
            builds.c.id == build_id,
            _IS_ACTIVE,
            *([builds.c.handover == only_at] if only_at else []),
        ]
        with self._database.writing() as connection:
            return connection.execute(builds.update().where(*conditions).values(**values)).rowcount > 0

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Build]:
        query = builds.select().where(*conditions).order_by(builds.c.created_at.desc())
        with self._database.reading() as connection:
            names = query.selected_columns.keys()
            return [Build(**dict(zip(names, row, strict=True))) for row in connection.execute(query)]
