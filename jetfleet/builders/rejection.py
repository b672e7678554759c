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
    # Whether the version is bad on those boards with any options of an assignment, and not only with
    # `recipe`.
    with_any_options: bool = False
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
        # A later version may differ only on other boards, as it does with a calibration for some of them.
        has_engine = self.grounds != Grounds.REVERT and self.recipe == recipe(version.resolve())
        return (has_engine or self.version_key == version_key(version)) and self._has_companions_of(version)

    def applies_to(self, model: ModelVersion, board: Board, key: str) -> bool:
        """Returns whether the board must not get this version. `key` is that of its engine on the board."""
        if not (self.platform in (None, platform_of(key)) or self.is_from(board)):
            return False
        is_whole_version = self.platform is None or self.with_any_options
        return self.is_of(model) and (is_whole_version or key.startswith(f"{self.recipe}-"))

    def _has_companions_of(self, version: ModelVersion) -> bool:
        return self.companions_key in (None, companions_key(version))


def new_rejection(
    grounds: Grounds,
    bad: ModelVersion,
    now: float,
    board: Board | None = None,
    with_any_companions: bool = False,
    is_everywhere: bool = False,
    with_any_options: bool = False,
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
        with_any_options=with_any_options,
        board_id=board.id if board else None,
        board=board.name if board else None,
    )
