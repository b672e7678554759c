"""Offers the fixes for a failed build as buttons."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.builders.build_record import Build
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.callout import Offer


def fix_offers(bridge: Bridge, parent: QWidget, builds: Sequence[Build]) -> list[Offer]:
    """Returns the buttons for builds of one model that failed with the same cause, the best fix last."""
    boards = [board for board in bridge.snapshot.boards if board.id in {each.board_id for each in builds}]
    return [Offer("Retry…", partial(bridge.rebuild_wanted.emit, boards))] if boards else []
