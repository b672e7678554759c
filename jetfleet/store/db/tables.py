"""The database schema. It contains no secret and no path on this computer.

Times are seconds since 1970, UTC.
"""

import sqlalchemy as sa

from jetfleet.store.db.column_types import Json, Text

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

lab = sa.Table(
    "lab",
    metadata,
    sa.Column("id", sa.String(36), primary_key=True),
    sa.Column("revision", sa.BigInteger, nullable=False),
)

boards = sa.Table(
    "boards",
    metadata,
    sa.Column("id", sa.String(36), primary_key=True),
    sa.Column("name", Text, nullable=False, unique=True),
    sa.Column("address", Text, nullable=False),
    sa.Column("jump", Text),
    sa.Column("tags", Json, nullable=False),
    sa.Column("seen_at", sa.Double),
    sa.Column("hardware", Json, nullable=False),
    sa.Column("status", Json, nullable=False),
    sa.Column("notes", Text, nullable=False),
    sa.Column("former_addresses", Json, nullable=False),
    sa.Column("power_mode_to_restore", Text),
    sa.Column("stack_id", sa.ForeignKey("stacks.id")),
)

# The result of each computer's last connection to each board. In a team, the members have different logins
# and networks.
reach = sa.Table(
    "reach",
    metadata,
    sa.Column("board_id", sa.ForeignKey("boards.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("desktop", Text, primary_key=True),
    sa.Column("state", Text, nullable=False),
    sa.Column("problem", Text),
)

# The id is a hash of the content, so a row never changes, and boards with the same stack share a row.
stacks = sa.Table(
    "stacks",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("versions", Json, nullable=False),
)

model_versions = sa.Table(
    "model_versions",
    metadata,
    sa.Column("name", Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("files", Json, nullable=False),
    sa.Column("network", Json, nullable=False),
    sa.Column("options", Json, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    # Each model has one current version, and at most one canary.
    sa.Column("state", sa.Text, nullable=False, server_default="earlier"),
    sa.Column("canary_targets", Json, nullable=False, server_default="[]"),
)

# A build also stores the names of its board and model, because it is kept after they are removed.
builds = sa.Table(
    "builds",
    metadata,
    sa.Column("id", sa.String(36), primary_key=True),
    sa.Column("board_id", sa.ForeignKey("boards.id", ondelete="SET NULL"), index=True),
    sa.Column("board", Text, nullable=False),
    sa.Column("stack_id", sa.ForeignKey("stacks.id")),
    sa.Column("model", Text, nullable=False),
    sa.Column("model_version", sa.Integer, nullable=False),
    sa.Column("module", Text),
    sa.Column("key", Text, nullable=False),
    sa.Column("request", Json, nullable=False),
    sa.Column("state", Text, nullable=False, index=True),
    sa.Column("handover", Text, nullable=False),
    sa.Column("cancel_requested", sa.Boolean, nullable=False),
    sa.Column("created_at", sa.Double, nullable=False, index=True),
    sa.Column("command", Text),
    sa.Column("engine_path", Text),
    sa.Column("cause", Text),
    sa.Column("detail", Text),
    sa.Column("fix", Text),
    sa.Column("line", sa.Integer),
    sa.Column("latency_ms", sa.Double),
    sa.Column("peak_ram_mb", sa.Integer),
    sa.Column("duration_s", sa.Double),
    sa.Column("started_at", sa.Double),
    sa.Column("room_mb", sa.Integer),
    sa.Column("revision", sa.BigInteger, nullable=False),
    sa.Column("recurs", Text, nullable=False),
    sa.Column("remedies", Json, nullable=False),
    sa.Column("ram_needed_mb", sa.Integer),
    sa.Column("attempts", Json, nullable=False),
    sa.Column("reduced_workspace_mb", sa.Integer),
    sa.Column("engine_sha256", sa.String(64)),
    sa.Column("engine_size", sa.BigInteger),
    sa.Column("restart_needed", sa.Boolean, nullable=False),
    sa.Column("figures", Json, nullable=False),
    sa.Column("folders", Json, nullable=False),
    sa.Column("application", Text),
)

# A target is a board's id or an @tag.
assignments = sa.Table(
    "assignments",
    metadata,
    sa.Column("model", Text, primary_key=True),
    sa.Column("target", Text, primary_key=True, index=True),
    sa.Column("engine_path", Text),
    sa.Column("options", Json, nullable=False, server_default="{}"),
)

rejections = sa.Table(
    "rejections",
    metadata,
    sa.Column("id", Text, primary_key=True),
    sa.Column("record", Json, nullable=False),
)

setups = sa.Table(
    "setups",
    metadata,
    sa.Column("target", Text, primary_key=True),
    sa.Column("wanted", Json, nullable=False),
)

edit_times = sa.Table(
    "edit_times",
    metadata,
    sa.Column("subject", Text, primary_key=True),
    sa.Column("edited_at", sa.Double, nullable=False),
)

cache = sa.Table(
    "cache",
    metadata,
    sa.Column("key", Text, primary_key=True),
    sa.Column("sha256", sa.String(64), nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("built_on", Text),
    sa.Column("reduced_workspace_mb", sa.Integer),
    sa.Column("used_at", sa.Double, nullable=False),
)

history = sa.Table(
    "history",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column(
        "board_id", sa.String(36), sa.ForeignKey("boards.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("kind", Text, nullable=False),
    sa.Column("text", Text, nullable=False),
)
