"""Adds the state of each version, the options of each assignment, and the rejections."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from jetfleet.store.codec import dump_json, parse_json

revision = "3"
down_revision = "2"

_ROLLBACKS = """
SELECT id, board_id, board, model, key, request, state, created_at,
    model_version = (SELECT max(number) FROM model_versions WHERE name = builds.model) AS is_of_newest
FROM builds
WHERE board_id IS NOT NULL AND (state IN ('ready', 'queued', 'running') OR cause = 'application-failed')
    AND model IN (SELECT model FROM builds WHERE request LIKE '%"is_rollback": true%')
ORDER BY created_at
"""


def upgrade() -> None:
    op.add_column("model_versions", sa.Column("state", sa.Text, nullable=False, server_default="earlier"))
    op.add_column("model_versions", sa.Column("canary_targets", sa.Text, nullable=False, server_default="[]"))
    op.execute(
        "UPDATE model_versions SET state = 'current' WHERE number = "
        "(SELECT max(number) FROM model_versions AS other WHERE other.name = model_versions.name)"
    )
    op.add_column("assignments", sa.Column("options", sa.Text, nullable=False, server_default="{}"))
    op.create_table(
        "rejections",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
    )
    _reject_what_was_rolled_back()


def _reject_what_was_rolled_back() -> None:
    """Keeps each rolled-back board on its engine. Until now, the board's last install alone decided that."""
    connection, last_installs = op.get_bind(), {}
    for build in connection.execute(sa.text(_ROLLBACKS)).all():
        request = parse_json(build.request)
        if not (isinstance(request, dict) and request.get("destination")):
            continue
        rejection = _rejection_by(build, request)
        if build.state not in ("queued", "running"):
            last_installs[build.board_id, build.model] = rejection
        elif rejection:
            changed = {"id": build.id, "request": dump_json(request | {"rejects": [rejection]})}
            connection.execute(sa.text("UPDATE builds SET request = :request WHERE id = :id"), changed)
    for rejection in filter(None, last_installs.values()):
        row = {"id": rejection["id"], "record": dump_json(rejection)}
        connection.execute(sa.text("INSERT INTO rejections (id, record) VALUES (:id, :record)"), row)


def _rejection_by(build: Any, request: dict[str, Any]) -> dict[str, Any] | None:
    recipe, platform, *_ = f"{build.key}-".split("-")
    restored = (request.get("source") or {}).get("key") or ""
    if not (request.get("is_rollback") and build.is_of_newest) or restored.startswith(f"{recipe}-"):
        return None
    return {
        **{name: getattr(build, name) for name in ("id", "model", "created_at", "board_id", "board")},
        "grounds": "rollback",
        "version_key": recipe,
        "recipe": recipe,
        "companions_key": None,
        "platform": platform,
        "with_any_options": True,
    }
