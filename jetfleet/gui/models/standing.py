"""Sums up the engines of one model, for the Models page."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jetfleet.gui.core.cell_look import REBUILD_ICON, has_any_caveat
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import TONE_ICONS
from jetfleet.planning.engine_status import Cell, CellState


class Standing(NamedTuple):
    # Such as "3 of 4 ready".
    text: str
    tone: Tone
    icon: str


def standing_of(cells: Sequence[Cell]) -> Standing:
    if not cells:
        return Standing("not assigned", Tone.NEUTRAL, "circle-dashed")
    # The engines of a board that cannot be reached may be gone, so they do not count as ready.
    states = Counter([cell.state for cell in cells if cell.board.state == "online"])
    text = f"{states[CellState.READY]} of {len(cells)} ready"
    if behind := sum(cell.skipped is not None and cell.is_in_place for cell in cells):
        text += f", {behind} on an earlier version"
    if states[CellState.FAILED]:
        tone = Tone.BAD
    elif states[CellState.BUILDING] or states[CellState.QUEUED]:
        tone = Tone.BUSY
    elif states[CellState.READY] < len(cells):
        return Standing(text, Tone.WARNING, REBUILD_ICON)
    else:
        tone = Tone.WARNING if any(map(has_any_caveat, cells)) else Tone.GOOD
    return Standing(text, tone, TONE_ICONS[tone])
