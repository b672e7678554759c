"""Adds a board, or logs in to one again. Whatever the login lacks is asked for in place."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import InputError, SecretNeededError, UnknownHostKeyError
from jetfleet.fleet.boards import add_board, describe_board, log_in_again
from jetfleet.fleet.login import Answers
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.forms import FormDialog
from jetfleet.gui.theme import Tone, fixed_font, tint
from jetfleet.ssh.credentials import PASSWORD


class BoardDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, known: Board | None = None) -> None:
        super().__init__(bridge, parent, "board_dialog", "Log in to a board" if known else "Add a board")
        self._known = known
        self._answers = Answers()
        self._asked_for: str | None = None
        ui = self.ui
        tint(ui.host_key, Tone.WARNING)
        tint(ui.question, Tone.BUSY)
        for label in (ui.fingerprint, ui.check_command):
            label.setFont(fixed_font())
        ui.key_file_button.clicked.connect(self._choose_key)
        ui.ok_button.clicked.connect(self._log_in)
        ui.trust_button.clicked.connect(self._trust)
        for field in (ui.address, ui.jump, ui.key_file):
            field.textChanged.connect(self._start_over)
        if known:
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

    def _choose_key(self) -> None:
        self.browse(self.ui.key_file, "Choose a private key")

    def _start_over(self) -> None:
        """A yes or a secret given for one host must not carry over to another."""
        self._answers = Answers()
        self._asked_for = None
        self.ui.host_key.hide()
        self.ui.question.hide()
        self.ui.ok_button.setEnabled(True)

    def _trust(self) -> None:
        self._answers.accepted_fingerprints.add(self.ui.fingerprint.text())
        self.ui.host_key.hide()
        self._log_in()

    def _log_in(self) -> None:
        ui, answers, lab = self.ui, self._answers, self.bridge.lab
        typed = {**answers.secrets, PASSWORD: ui.password.text()}
        if self._asked_for:
            typed[self._asked_for] = ui.answer.text()
        answers.secrets = {name: secret for name, secret in typed.items() if secret}
        answers.key_file = Path(ui.key_file.text().strip()) if ui.key_file.text().strip() else None
        try:
            tags = [tag for tag in ui.tags.text().split(",") if tag.strip()]
            board = self._known or describe_board(
                ui.address.text(), ui.name.text() or None, ui.jump.text().strip(), tags
            )
        except InputError as error:
            self.show_error(error)
            return
        self._set_busy(True)
        self.show_message(f"Connecting to {board.address.place}…")
        work = partial(log_in_again if self._known else add_board, lab, board, answers)
        self.bridge.run(work, self._on_logged_in, self._on_refused)

    def _set_busy(self, is_busy: bool) -> None:
        self.ui.ok_button.setEnabled(not is_busy)
        for field in (self.ui.address, self.ui.jump, self.ui.key_file):
            field.setReadOnly(is_busy)

    def _on_logged_in(self, board: Board) -> None:
        self.bridge.status.emit(f"{board.name} is online.")
        self.accept()

    def _on_refused(self, error: Exception) -> None:
        ui = self.ui
        self._set_busy(False)
        if isinstance(error, UnknownHostKeyError):
            ui.host_key_text.setText(f"{error.host} is new, and nothing has been sent to it. Its host key:")
            ui.fingerprint.setText(error.fingerprint)
            ui.check_command.setText(error.check_command)
            ui.host_key.show()
            # A second press of Enter must not be taken for a yes.
            ui.ok_button.setEnabled(False)
            self.show_message("")
        elif isinstance(error, SecretNeededError) and error.secret != PASSWORD:
            was_wrong = error.secret in self._answers.secrets
            self._asked_for = error.secret
            ui.question_text.setText(error.prompt)
            ui.answer.clear()
            ui.question.show()
            ui.answer.setFocus()
            self.show_message(str(error) if was_wrong else "", Tone.BAD)
        else:
            if isinstance(error, SecretNeededError):
                ui.password.setFocus()
                ui.password.selectAll()
            self.show_error(error)
