"""Asks for sudo's password on reflashed boards whose power mode or set-up cannot be restored without it."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.text import listed


class RestoreSudoDialog(SudoDialog):
    def __init__(
        self, bridge: Bridge, parent: QWidget, boards: Sequence[Board], rebuild: Callable[[], None]
    ) -> None:
        super().__init__(bridge, parent, "restore_sudo_dialog", "Restore after a reflash")
        self._boards, self._rebuild = boards, rebuild
        self.ui.heading.setText(f"sudo needs a password on {listed([board.name for board in boards])}")
        self.ui.ok_button.clicked.connect(self._unlock)
        self._unlock()

    def _unlock(self) -> None:
        self.with_sudo_password(self._boards, self._on_unlocked)

    def _on_unlocked(self) -> None:
        self._rebuild()
        self.accept()
