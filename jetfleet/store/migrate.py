"""Brings a database file up to this release's schema."""

import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from jetfleet.errors import InputError


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "jetfleet.store:migrations")
    return config


def migrate(path: Path, found_revision: str | None) -> None:
    config = alembic_config()
    if found_revision:
        if found_revision not in {
            step.revision for step in ScriptDirectory.from_config(config).walk_revisions()
        }:
            raise InputError(f"{path} was written by a newer jetfleet; upgrade jetfleet to open it.")
        backup = path.with_name(f"{path.name}.format-{found_revision}")
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(backup)) as copy:
            source.backup(copy)
    # An engine of its own, with foreign keys off: copying a table must not cascade into the others.
    engine = sa.create_engine(sa.URL.create("sqlite", database=str(path)), poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        # The driver begins no transaction for DDL, and a half-made schema could never be opened.
        connection.exec_driver_sql("BEGIN")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        connection.commit()
