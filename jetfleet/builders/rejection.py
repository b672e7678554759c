"""The record that an engine or a version is bad. The database and every board of the lab keep a copy."""

import uuid
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from jetfleet.boards.board import Board
from jetfleet.builders.cache_keys import companions_key, engine_key, platform_of, recipe, version_key
from jetfleet.models.version import ModelVersion

# A board keeps this many of the newest rejections.
MOST_SHARED = 500


class Grounds(StrEnum):
    """Why something was rejected. The values are stored."""

    ROLLBACK = "rollback"
    APPLICATION = "application"
    REVERT = "revert"


@dataclass(frozen=True)
class Rejection:
    """It names what is bad by content, because two data folders may number the same version differently."""

    id: str
    model: str
    grounds: str
    created_at: float
    version_key: str
    # The first part of the engine's key, which includes the options of the board's assignment.
    recipe: str
    # None if the engine is bad with any companion files.
    companions_key: str | None
    # It applies to the boards with this module and stack. None means the whole version, on every board.
    platform: str | None
    board_id: str | None = None
    board: str | None = None
    # The application's command that failed.
    failure: dict[str, Any] | None = None
    # The user has asked for it again.
    is_lifted: bool = False

    def is_from(self, board: Board) -> bool:
        return self.board_id == board.id or self.board == board.name

    def is_of(self, version: ModelVersion) -> bool:
        """Returns whether it is about this version, on whichever boards."""
        return self.version_key == version_key(version) and self._has_companions_of(version)

    def applies_to(self, model: ModelVersion, board: Board, key: str) -> bool:
        """Returns whether the board must not get this version. `key` is that of its engine on the board."""
        if self.platform is None:
            return self.is_of(model)
        is_in_scope = self.platform == platform_of(key) or self.is_from(board)
        return is_in_scope and key.startswith(f"{self.recipe}-") and self._has_companions_of(model)

    def _has_companions_of(self, version: ModelVersion) -> bool:
        return self.companions_key in (None, companions_key(version))


def new_rejection(
    grounds: Grounds,
    bad: ModelVersion,
    now: float,
    board: Board | None = None,
    with_any_companions: bool = False,
    is_everywhere: bool = False,
) -> Rejection:
    return Rejection(
        id=str(uuid.uuid4()),
        model=bad.name,
        grounds=grounds,
        created_at=now,
        version_key=version_key(bad),
        recipe=recipe(bad.resolve()),
        companions_key=None if with_any_companions else companions_key(bad),
        platform=None if is_everywhere or not board else platform_of(engine_key(bad.resolve(), board.host)),
        board_id=board.id if board else None,
        board=board.name if board else None,
    )
