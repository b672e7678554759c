"""Reads when the versions of a model were added."""

import sqlalchemy as sa

from jetfleet.store.db.database import Database
from jetfleet.store.db.tables import model_versions


def version_times(database: Database, name: str) -> dict[int, float]:
    """Returns the time of each version by its number."""
    query = sa.select(*model_versions.c["number", "created_at"]).where(model_versions.c.name == name)
    with database.reading() as connection:
        return {row.number: row.created_at for row in connection.execute(query)}
