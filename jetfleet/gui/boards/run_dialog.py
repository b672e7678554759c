"""Runs the user's command on boards, and shows the output of each board."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.boards.run_and_reboot import CommandResult
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.planning.setup import shell_command
from jetfleet.text import counted, listed


class RunDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
        super().__init__(bridge, parent, "run_dialog", "Run a command")
        self._boards = boards
        self.ui.boards.setText(listed([board.name for board in boards]))
        for field in (self.ui.command, self.ui.output):
            field.setFont(fixed_font())
        self.ui.output.setAccessibleName("Output")
        self.ui.ok_button.clicked.connect(self._check_sudo)
        self.ui.command.setFocus()

    def _check_sudo(self) -> None:
        self.with_sudo_password(
            self._boards if shell_command(self.ui.command.text())["as_root"] else [], self._run
        )

    def _run(self) -> None:
        ui = self.ui
        ui.output.clear()
        work = partial(self.bridge.api.run, ui.command.text(), self._boards, timeout_s=ui.timeout.value())
        # `ask` keeps the Close button enabled. Closing the dialog does not stop the command.
        self.ask(work, self._show_results, "Running…")

    def _show_results(self, results: list[CommandResult]) -> None:
        lines = [
            f"{result.board} | {line}"
            for result in results
            for line in [*result.output.splitlines(), *filter(None, [result.failure])]
        ]
        self.ui.output.setPlainText("\n".join(lines))
        if failed := [result.board for result in results if result.failure]:
            self.show_message(f"The command failed on {listed(failed)}.", Tone.BAD)
        else:
            self.show_message(f"The command succeeded on {counted(len(results), 'board')}.", Tone.GOOD)
