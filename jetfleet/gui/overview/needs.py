"""Derives the entries of "Needs you" from the lab's state, so an entry goes when its cause does."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from jetfleet.gui.boards.reflash_needs import ReflashNeeds
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.overview.board_needs import SelftestOffer, board_needs
from jetfleet.gui.overview.engine_needs import engine_needs, memory_needs
from jetfleet.gui.overview.version_needs import version_needs
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Message

# Memory climbs without any change to the snapshot, so the running builds are looked at this often.
_MEMORY_EVERY_MS = 1000
_URGENCY = {Tone.BAD: 0, Tone.WARNING: 1}


class Needs(QObject):
    changed = Signal()

    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge, self._parent = bridge, parent
        self.reflashes, self._selftest = ReflashNeeds(bridge, parent), SelftestOffer(bridge, parent)
        # Each entry under a key that identifies it, the most urgent first.
        self.messages: dict[str, Message] = {}
        self._memory: dict[str, Message] = {}
        for changed in (bridge.lab_changed, self.reflashes.changed, self._selftest.changed):
            changed.connect(self._derive)
        timer = QTimer(self, interval=_MEMORY_EVERY_MS)
        timer.timeout.connect(self._look_at_memory)
        timer.start()

    def _derive(self) -> None:
        self._memory = memory_needs(self._bridge)
        others: dict[str, Message] = {}
        for derive in (board_needs, version_needs, engine_needs):
            others |= derive(self._bridge, self._parent)
        by_urgency = sorted(others.items(), key=lambda item: _URGENCY.get(item[1].tone, len(_URGENCY)))
        # A board that is not trusted comes first, because nothing else about it can be fixed before that.
        self.messages = (
            self.reflashes.messages() | self._memory | dict(by_urgency) | self._selftest.messages()
        )
        self.changed.emit()

    def _look_at_memory(self) -> None:
        if _texts(memory_needs(self._bridge)) != _texts(self._memory):
            self._derive()


def _texts(messages: dict[str, Message]) -> dict[str, str]:
    return {key: message.detail for key, message in messages.items()}
