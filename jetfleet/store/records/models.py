"""Stores the lab's models. A version's files and options never change after it is written."""

import time
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from jetfleet.builders.build_record import Build
from jetfleet.errors import InputError
from jetfleet.models.assigned import with_options
from jetfleet.models.options import BuildOptions
from jetfleet.models.version import ModelVersion, Role, VersionState
from jetfleet.planning.lab_state import model_subject, options_subject
from jetfleet.store.codec import decode, encode, without_defaults
from jetfleet.store.db.database import Database
from jetfleet.store.db.row_cache import RowCache
from jetfleet.store.db.tables import assignments, model_versions
from jetfleet.store.db.validate_names import check_file_name, checked_id
from jetfleet.store.records.edit_times import EditTimes
from jetfleet.text import did_you_mean, natural_order

_CURRENT = model_versions.select().where(model_versions.c.state == VersionState.CURRENT.value)
_CANARIES = model_versions.select().where(model_versions.c.state == VersionState.CANARY.value)


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database
        stamp = model_versions.c["name", "number", "created_at"]
        self._current = RowCache(database, _CURRENT, [*stamp], _version)

    def all(self) -> list[ModelVersion]:
        """Returns the current version of each model, in the natural order of their names."""
        return sorted(self._current.all(), key=lambda model: natural_order(model.name))

    def canaries(self) -> list[ModelVersion]:
        with self._database.reading() as connection:
            return [*map(_version, connection.execute(_CANARIES.order_by("name")))]

    def find(self, name: str, state: VersionState = VersionState.CURRENT) -> ModelVersion | None:
        """Returns the model's current version, or its canary."""
        is_wanted = (model_versions.c.name == name) & (model_versions.c.state == state.value)
        return next(reversed(self._versions(is_wanted)), None)

    def of_build(self, build: Build, number: int | None = None) -> ModelVersion:
        """Returns the build's version, or another one, with the options that the build's board had."""
        return with_options(self.named(build.model, number or build.model_version), build.request.options)

    def next_number(self, name: str) -> int:
        query = sa.select(sa.func.max(model_versions.c.number)).where(model_versions.c.name == name)
        with self._database.reading() as connection:
            return (connection.scalar(query) or 0) + 1

    def named(self, name: str, number: int | None = None) -> ModelVersion:
        """Returns a version of the model, by default the current one. Raises InputError if there is none."""
        versions = self.versions(name)
        for version in reversed(versions):
            if version.state == VersionState.CURRENT if number is None else number == version.number:
                return version
        if versions:
            raise InputError(f"{name} has no version {number}. Its newest version is {versions[-1].number}.")
        suggestion = did_you_mean(name, [model.name for model in self.all()])
        raise InputError(
            f"The lab has no model named {name!r}.{suggestion} `jetfleet model list` shows the models."
        )

    def versions(self, name: str) -> list[ModelVersion]:
        return self._versions(model_versions.c.name == name)

    def versions_by_name(self, names: Collection[str]) -> dict[str, list[ModelVersion]]:
        versions = self._versions(model_versions.c.name.in_(names)) if names else []
        return {name: [*of_model] for name, of_model in groupby(versions, lambda version: version.name)}

    def every_version(self) -> list[ModelVersion]:
        return self._versions()

    def hashes_in_use(self) -> set[str]:
        return {file.sha256 for version in self._versions() for file in version.files}

    def add(self, version: ModelVersion) -> None:
        """Adds a current version or a canary. It takes the place of the one before."""
        with self._database.writing() as connection:
            earlier = self.find(version.name)
            roles = Role.MODEL, Role.WEIGHTS
            has_new_files = not earlier or earlier.files_as(*roles) != version.files_as(*roles)
            self._make_room(version.name, version.state)
            connection.execute(model_versions.insert().values(**_columns(version), created_at=time.time()))
            subject = model_subject(version.name) if has_new_files else options_subject(version.name)
            EditTimes(self._database).note([subject])

    def set_state(self, version: ModelVersion, state: VersionState, targets: Sequence[str] = ()) -> None:
        """Makes a version the current one, or the canary for `targets`."""
        row = (model_versions.c.name == version.name) & (model_versions.c.number == version.number)
        with self._database.writing() as connection:
            self._make_room(version.name, state)
            changed = model_versions.update().where(row).values(state=state.value, canary_targets=[*targets])
            connection.execute(changed)
            EditTimes(self._database).note([model_subject(version.name)])

    def end_canary(self, name: str) -> None:
        with self._database.writing():
            self._make_room(name, VersionState.CANARY)
            EditTimes(self._database).note([model_subject(name)])

    def _make_room(self, name: str, state: str) -> None:
        """Retires the version that has this state. A new current version also ends the canary."""
        states = {str(state), VersionState.CANARY.value}
        rows = (model_versions.c.name == name) & model_versions.c.state.in_(states)
        with self._database.writing() as connection:
            connection.execute(model_versions.update().where(rows).values(state=VersionState.EARLIER.value))

    def remember_config(self, version: ModelVersion, config_values: dict[str, Any]) -> None:
        """Stores the current values of a version's DeepStream config. Its options and files do not change."""
        version = replace(version, options=replace(version.options, config_values=config_values))
        options = _columns(version)["options"]
        row = (model_versions.c.name == version.name) & (model_versions.c.number == version.number)
        # Change the time slightly, because open windows read a row again only if its time differs.
        changed = {"options": options, "created_at": model_versions.c.created_at + 1e-3}
        with self._database.writing() as connection:
            connection.execute(model_versions.update().where(row).values(changed))

    def remove(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute(model_versions.delete().where(model_versions.c.name == name))
            connection.execute(assignments.delete().where(assignments.c.model == name))

    def _versions(self, *conditions: sa.ColumnElement[bool]) -> list[ModelVersion]:
        query = model_versions.select().where(*conditions).order_by("name", "number")
        with self._database.reading() as connection:
            return [_version(row) for row in connection.execute(query)]


def _columns(version: ModelVersion) -> dict[str, Any]:
    data = encode(version, ModelVersion)
    return {**data, "options": without_defaults(data["options"], BuildOptions)}


def _version(row: Any) -> ModelVersion:
    values = {field.name: getattr(row, field.name) for field in fields(ModelVersion)}
    subject = f"Version {row.number} of the model {row.name}"
    version = decode(values, ModelVersion, subject)
    # A file with an unknown role would be left out of the build.
    decode([file.role for file in version.files], list[Role], subject)
    decode(version.state, VersionState, subject)
    for file in version.files:
        checked_id(file.sha256)
        check_file_name(file.name)
    return version
