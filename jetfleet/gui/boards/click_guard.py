"""Keeps a click that was meant for something else from accepting a host key."""

from PySide6.QtCore import QObject, QTimer, Signal

# Longer than a double click, and than the time that a person needs to stop a click.
_PAUSE_MS = 1200


class ClickGuard(QObject):
    """Closes for a moment whenever a key appears that was not on show before."""

    opened = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._shown: set[tuple[str, str]] = set()
        self._timer = QTimer(self, interval=_PAUSE_MS, singleShot=True)
        self._timer.timeout.connect(self.opened)

    @property
    def is_open(self) -> bool:
        return not self._timer.isActive()

    def show(self, keys: set[tuple[str, str]]) -> None:
        """Takes the fingerprint and the destination of each key that the button would accept."""
        if not keys <= self._shown:
            self._timer.start()
        self._shown = keys
