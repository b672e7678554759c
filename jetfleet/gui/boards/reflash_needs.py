"""The entries of "Needs you" for boards that have a new host key."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import NEEDS_REVIEW, Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Message, Offer


class ReflashNeeds(QObject):
    # The entries have changed without a new snapshot.
    changed = Signal()

    def __init__(self, bridge: Bridge, window: QWidget) -> None:
        super().__init__(window)
        self._bridge, self._window = bridge, window

    def messages(self) -> dict[str, Message]:
        """Returns the entries for the current snapshot, each under a key that identifies it."""
        return {
            f"reflash {board.id}": Message(
                Tone.WARNING,
                f"{board.name} has a new host key. Was it reflashed?",
                offers=[Offer("Review and rebuild…", partial(self._review, board))],
            )
            for board in self._bridge.snapshot.boards
            if board.state in NEEDS_REVIEW
        }

    def _review(self, board: Board) -> None:
        from jetfleet.gui.boards.reflash_dialog import offer_trust

        offer_trust(self._bridge, self._window, board)
