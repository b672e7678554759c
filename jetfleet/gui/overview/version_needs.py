"""The entries of "Needs you" about versions: one that a board has undone, and a canary that waits."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from jetfleet.builders.rejection import Grounds
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.versions.messages import canary_message, is_canary_cell, rejection_message
from jetfleet.gui.widgets.callout import Message
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.model_cells import ModelCells


def version_needs(bridge: Bridge, parent: QWidget) -> dict[str, Message]:
    snapshot = bridge.snapshot
    failed = [each.model for each in snapshot.rejections if each.grounds == Grounds.APPLICATION]
    if not (names := dict.fromkeys([*failed, *(each.name for each in snapshot.canaries)])):
        return {}
    cells, in_lab = ModelCells(snapshot.plan, snapshot.models), {each.name for each in snapshot.models}
    return dict(
        entry for name in names if name in in_lab for entry in _entries(bridge, parent, [*cells.of(name)])
    )


def is_undone_version(cell: Cell) -> bool:
    """Returns whether an application's failure keeps a version off the cell's board."""
    return bool(cell.skipped and cell.rejection and cell.rejection.grounds == Grounds.APPLICATION)


def _entries(bridge: Bridge, parent: QWidget, cells: list[Cell]) -> Iterator[tuple[str, Message]]:
    undone = {cell.skipped.number: cell for cell in cells if cell.skipped and is_undone_version(cell)}
    for number, cell in undone.items():
        assert cell.skipped and cell.rejection
        message = rejection_message(bridge, parent, cell.skipped.stored, cell.rejection, cells)
        yield f"undone {cell.model.name} {number}", message
    # There is nothing to decide before a board runs the canary.
    tried = next((cell for cell in cells if is_canary_cell(cell) and cell.is_in_place), None)
    if tried and tried.model.number not in undone:
        yield f"canary {tried.model.name}", canary_message(bridge, parent, tried.model.stored, cells)
