"""Stores every build. A build's row never changes after the build has ended."""

import uuid
from dataclasses import replace
from functools import cache
from typing import Any, get_type_hints

import sqlalchemy as sa

from jetfleet.app_log import log
from jetfleet.boards.board import Board
from jetfleet.builders.build_record import (
    ACTIVE_STATES,
    APPLICATION_FAILED,
    UNDONE,
    Build,
    Request,
    SubmitState,
)
from jetfleet.builders.cache_keys import companions_key, engine_key
from jetfleet.errors import InputError
from jetfleet.models.version import ModelVersion
from jetfleet.store.codec import DamagedDataError, NewerDataError, decode, encode
from jetfleet.store.db.column_types import Json
from jetfleet.store.db.database import Database
from jetfleet.store.db.row_cache import RowCache
from jetfleet.store.db.tables import builds, lab
from jetfleet.store.db.validate_names import checked_id
from jetfleet.store.records.history import is_in_lab
from jetfleet.text import did_you_mean

_NEWEST_FIRST = builds.select().order_by(builds.c.created_at.desc())
_COLUMN_NAMES = [str(column.name) for column in builds.c]
_JSON_COLUMNS = [str(column.name) for column in builds.c if isinstance(column.type, Json)]
_SHORT_ID_LENGTH = 8
# One of these numbers changes whenever any row changes.
_CHANGE_MARKER = sa.select(sa.func.count(), sa.func.count(builds.c.board_id), sa.func.sum(builds.c.revision))
_IS_ACTIVE = builds.c.state.in_(ACTIVE_STATES)
_HAS_PASSED = (builds.c.state == "ready") | (
    (builds.c.cause == APPLICATION_FAILED)
    & builds.c.engine_sha256.is_not(None)
    & builds.c.application.is_distinct_from(UNDONE)
)


class Builds:
    def __init__(self, database: Database) -> None:
        self._database = database
        stamp = builds.c["id", "board_id", "revision", "state"]
        self._all = RowCache(database, _NEWEST_FIRST, [*stamp], self._build)
        self._cached_list: tuple[object, list[Build]] = None, []

    def all(self) -> list[Build]:
        """Returns all builds, newest first."""
        with self._database.reading() as connection:
            marker = connection.execute(_CHANGE_MARKER).one()
        cached = self._cached_list
        if marker != cached[0]:
            cached = self._cached_list = marker, self._all.all()
        return [*cached[1]]

    def active(self) -> list[Build]:
        return self._where(_IS_ACTIVE)

    def active_on(self, board_id: str | None) -> list[Build]:
        return self._where(_IS_ACTIVE, builds.c.board_id == board_id)

    def get(self, build_id: str) -> Build:
        return self._where(builds.c.id == build_id)[0]

    def by_prefix(self, prefix: str) -> Build:
        found = self._where(builds.c.id.startswith(prefix.lower(), autoescape=True)) if prefix else []
        if not found:
            with self._database.reading() as connection:
                ids = connection.scalars(sa.select(builds.c.id)).all()
            suggestion = did_you_mean(prefix, [each[: max(len(prefix), _SHORT_ID_LENGTH)] for each in ids])
            raise InputError(f"No build has the id {prefix!r}.{suggestion} `jetfleet builds` shows the ids.")
        if len(found) > 1:
            raise InputError(
                f"{len(found)} builds have an id that starts with {prefix!r}. Type more of the id."
            )
        return found[0]

    def passed(self, model: str) -> list[Build]:
        return self._where(builds.c.model == model, _HAS_PASSED)

    def find_by_engine(self, engine_sha256: str) -> Build | None:
        """Returns the newest build that made this engine, whether or not it installed it."""
        return next(
            (each for each in self._where(builds.c.engine_sha256 == engine_sha256) if each.is_native), None
        )

    def has(self, build_id: str) -> bool:
        return bool(self._where(builds.c.id == build_id))

    def installs(self, board_id: str | None, model: str) -> list[Build]:
        """Returns the builds that installed the model on the board, newest first."""
        passed = self._where(builds.c.board_id == board_id, builds.c.model == model, _HAS_PASSED)
        return [build for build in passed if not build.trial]

    def open(self, board: Board, model: ModelVersion, request: Request) -> Build:
        """Records and returns a new build. If the same build is already active, returns that build."""
        request = replace(request, options={**model.own_options}, companions_key=companions_key(model))
        with self._database.writing() as connection:
            for build in self._where(
                _IS_ACTIVE,
                ~builds.c.cancel_requested,
                builds.c.board_id == board.id,
                builds.c.model == model.name,
                builds.c.model_version == model.number,
            ):
                if _purpose(build.request) == _purpose(request):
                    return build
            if not is_in_lab(connection, board.id):
                raise InputError(f"{board.name} has been removed from the lab. Add it again to use it.")
            board_and_model = (board.id, board.name, board.hardware.module, model.name, model.number)
            request = replace(request, desktop=self._database.desktop)
            # Keep the builds in order even if a clock is wrong, because the order decides which install is
            # the last.
            newest = connection.scalar(sa.select(sa.func.max(builds.c.created_at))) or 0
            created_at = max(self._database.now(), newest + 1e-6)
            build = Build(
                str(uuid.uuid4()),
                *board_and_model,
                engine_key(model.resolve(), board.host),
                request,
                created_at,
            )
            connection.execute(builds.insert().values(encode(build, Build)))
            return build

    def update(self, build_id: str, only_at: SubmitState | None = None, **values: Any) -> bool:
        """Sets fields of an active build. A record may be given as its dataclass or as a dict.

        Returns False if another process came first: the build has ended, or its submit state is not
        `only_at`. Raises TypeError if `Build` has no such field, or a value does not fit its field.
        """
        types = _field_types()
        if unknown := values.keys() - types.keys():
            raise TypeError(f"A build has no field {min(unknown)!r}")
        values = {name: encode(value, types[name]) for name, value in values.items()}
        values["revision"] = sa.select(lab.c.revision).scalar_subquery()
        conditions = [builds.c.id == build_id, _IS_ACTIVE]
        if only_at:
            conditions.append(builds.c.handover == only_at)
        with self._database.writing() as connection:
            # Reading the row first raises an error if a newer jetfleet wrote it.
            if not self._where(*conditions):
                return False
            connection.execute(builds.update().where(*conditions).values(values))
            return True

    def _where(self, *conditions: sa.ColumnElement[bool]) -> list[Build]:
        query = _NEWEST_FIRST.where(*conditions)
        with self._database.reading() as connection:
            return [*map(self._build, connection.execute(query))]

    def _build(self, row: Any) -> Build:
        values = dict(zip(_COLUMN_NAMES, row, strict=True))
        subject = f"The record of build {checked_id(values['id'])[:_SHORT_ID_LENGTH]}"
        try:
            return decode(values, Build, subject)
        except (DamagedDataError, NewerDataError):
            if values["state"] in ACTIVE_STATES:
                raise
        return self._readable_part(values, subject)

    def _readable_part(self, values: dict[str, Any], subject: str) -> Build:
        """Returns an ended build without the data that cannot be read, so that the lab stays usable.

        The row is never written again, so nothing is lost. Only the request decides anything, so a request
        from a newer jetfleet is an error. A damaged request is an error if its engine may still be installed.
        """
        damaged = []
        for name in _JSON_COLUMNS:
            is_request = name == "request"
            try:
                values[name] = decode(
                    values[name], _field_types()[name], subject, ignores_new_fields=not is_request
                )
            except DamagedDataError as error:
                if is_request and self._is_last_install(values):
                    raise
                log.warning("%s", error)
                damaged.append(name)
                del values[name]
        build = decode({"request": Request(None)} | values, Build, subject)
        if not damaged:
            return build
        remark = f"{subject} is damaged, so these parts are missing: {', '.join(damaged)}."
        return replace(build, detail=f"{build.detail} {remark}" if build.detail else remark)

    def _is_last_install(self, values: dict[str, Any]) -> bool:
        if not (values["board_id"] and values["engine_path"]):
            return False
        same_place = [builds.c[name] == values[name] for name in ("board_id", "engine_path")]
        installs = _NEWEST_FIRST.with_only_columns(builds.c.id).where(_HAS_PASSED, *same_place)
        with self._database.reading() as connection:
            return bool(connection.scalar(installs.limit(1)) == values["id"])


def _purpose(request: Request) -> tuple[object, ...]:
    return request.destination, request.source, request.options, request.is_rollback


@cache
def _field_types() -> dict[str, Any]:
    return get_type_hints(Build)
