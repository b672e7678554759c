"""Adds a board, or logs in to one again."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.boards import BoardInfo
from jetfleet.boards.board import Board
from jetfleet.errors import UnknownHostKeyError
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.forms import comma_separated
from jetfleet.gui.widgets.login_dialog import LoginDialog


class BoardDialog(LoginDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, known: Board | None = None) -> None:
        super().__init__(bridge, parent, "board_dialog", "Log in to a board" if known else "Add a board")
        self._known = known
        ui = self.ui
        ui.ok_button.clicked.connect(self._log_in)
        ui.trust_button.clicked.connect(self._trust)
        for field in (ui.address, ui.jump):
            field.textChanged.connect(self.start_over)
        if known:
            ui.heading.setText(f"Log in to {known.name}")
            ui.about.setText("Give its password or a key file. jetfleet remembers the login that works.")
            ui.ok_button.setText("Log in")
            shown = {
                ui.address: known.address,
                ui.name: known.name,
                ui.tags: ", ".join(known.tags),
                ui.jump: known.jump,
            }
            for field, value in shown.items():
                field.setText(str(value or ""))
                field.setEnabled(False)
        (ui.password if known else ui.address).setFocus()

    def propose(self, place: str) -> None:
        """Fills in the host and port, and puts the cursor where the user name goes."""
        self.ui.address.setText(f"@{place}")
        self.ui.address.setCursorPosition(0)

    def start_over(self) -> None:
        super().start_over()
        self.ui.host_key.hide()
        self.ui.ok_button.setEnabled(True)

    def on_failure(self, error: Exception) -> None:
        ui = self.ui
        if isinstance(error, UnknownHostKeyError):
            ui.host_key_text.setText(f"{error.host} is a new host. Check its host key before you log in:")
            ui.fingerprint.setText(error.fingerprint)
            ui.check_command.setText(error.check_command)
            ui.host_key.show()
            # A second press of Enter must not accept the key.
            ui.ok_button.setEnabled(False)
            self.grow_to_fit()
        else:
            super().on_failure(error)

    def _trust(self) -> None:
        self.answers.accepted_fingerprints.add(self.ui.fingerprint.text())
        self.ui.host_key.hide()
        self.ui.ok_button.setEnabled(True)
        self._log_in()

    def _log_in(self) -> None:
        ui, answers = self.ui, self.read_answers()
        work: Callable[[], Board | BoardInfo]
        if self._known:
            work = partial(self.bridge.api.log_in_or_raise, self._known.id, answers)
        else:
            work = partial(
                self.bridge.api.add_board,
                ui.address.text(),
                name=ui.name.text() or None,
                jump=ui.jump.text().strip(),
                tags=comma_separated(ui.tags),
                login=answers,
            )
        self.work(work, self._on_logged_in, "Connecting…")

    def _on_logged_in(self, board: Board | BoardInfo) -> None:
        self.bridge.status.emit(f"{board.name} is online.")
        self.accept()
