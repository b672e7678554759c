"""What the window knows about its own syncs, besides their builds."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from jetfleet.builders.build_record import Run
from jetfleet.planning.engine_status import Cell


@dataclass
class OwnRun:
    """A sync that was started in this process. It is listed even if it has no build."""

    run: Run
    started_at: float = field(default_factory=time.time)
    # The board id and model name of each cell that it still works on. None until it has made a plan.
    planned: Collection[tuple[str, str]] | None = None
    # What it is doing on a board before any build, by board id.
    preparing: dict[str, str] = field(default_factory=dict)
    is_cancelled: bool = False
    # These two are known when it has ended: what went wrong apart from builds, and the cells that got none.
    problems: Sequence[str] = ()
    skipped: Sequence[Cell] = ()

    def will_start(self, cell: Cell) -> bool:
        """Returns False for a cell that the sync covers, but has given up."""
        is_planned = self.planned is None or (cell.board.id, cell.model.name) in self.planned
        return not self.is_cancelled and (is_planned or cell.board.id in self.preparing)
