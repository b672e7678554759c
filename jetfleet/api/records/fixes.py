"""The records of a fix and of its result."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from jetfleet.api.records.lists import BuildList, RecordList, SyncResult

if TYPE_CHECKING:
    from jetfleet.api.records.builds import BuildInfo
    from jetfleet.planning.board_fixes import Fix


@dataclass(frozen=True)
class FixInfo:
    """A fix for failed builds. `other_boards` get the new version of the model at their next sync."""

    name: str
    label: str
    effect: str
    boards: list[str]
    other_boards: list[str]
    internal: Fix = field(repr=False)

    @classmethod
    def of(cls, fix: Fix) -> Self:
        own, others = ([board.name for board in boards] for boards in (fix.boards, fix.other_boards))
        return cls(fix.name, fix.label, fix.effect, own, others, fix)


class FixResult(RecordList["BuildInfo"]):
    """The builds that followed a fix."""

    def __init__(
        self, fix: FixInfo, synced: SyncResult | None, separate: BuildList, problems: list[str]
    ) -> None:
        self.fix = fix
        # The sync of the assigned engines, and the other builds, such as trials.
        self.synced, self.separate = synced, separate
        # Why the fix could not be applied to some boards.
        self.problems = problems
        self.ok = not problems and separate.ok and (synced is None or synced.ok)

    def _make_records(self) -> list[BuildInfo]:
        return [*(self.synced or ()), *self.separate]
