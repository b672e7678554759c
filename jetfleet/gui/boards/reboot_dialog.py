"""Reboots boards."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.board_admin import RebootResult
from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.text import listed


class RebootDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
        super().__init__(bridge, parent, "reboot_dialog", "Reboot")
        self._boards = boards
        self._show_question()
        self.ui.ok_button.clicked.connect(lambda: self.with_sudo_password(self._boards, self._reboot))

    def _show_question(self) -> None:
        names = listed([board.name for board in self._boards])
        self.ui.heading.setText(f"Reboot {names}?")

    def _reboot(self) -> None:
        work = partial(self.bridge.api.reboot, self._boards, force=self.ui.force.isChecked())
        self.work(work, self._report, "Rebooting…")

    def _report(self, results: list[RebootResult]) -> None:
        errors = [result.error for result in results]
        # A second click must reboot only the boards that failed.
        self._boards = [board for board, error in zip(self._boards, errors, strict=True) if error]
        if self._boards:
            self._show_question()
            self.show_message("\n".join(filter(None, errors)), Tone.BAD)
        else:
            self.accept()
