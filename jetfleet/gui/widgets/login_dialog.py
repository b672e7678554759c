"""The base of the dialogs that log in to a board. If a secret is missing, the dialog shows a field for it."""

from pathlib import Path

from PySide6.QtWidgets import QLabel, QWidget

from jetfleet.errors import SecretNeededError
from jetfleet.fleet.connection.login import Answers
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.theme.style import tint
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.ssh.credentials import PASSWORD


class LoginDialog(FormDialog):
    """Its form has fields for a password and a key file, and the frames `question` and `host_key`."""

    def __init__(self, bridge: Bridge, parent: QWidget, form_name: str, title: str) -> None:
        super().__init__(bridge, parent, form_name, title)
        self.answers = Answers()
        self._asked_for: str | None = None
        ui = self.ui
        tint(ui.host_key, Tone.WARNING)
        tint(ui.question, Tone.BUSY)
        for name in ("fingerprint", "check_command"):
            for label in ui.findChildren(QLabel, name):
                label.setFont(fixed_font())
        ui.key_file_button.clicked.connect(self._choose_key)
        ui.key_file.textChanged.connect(self.start_over)

    def start_over(self) -> None:
        """Forgets the accepted host keys and the secrets, so that they are not used for another host."""
        self.answers = Answers()
        self._asked_for = None
        self.ui.question.hide()

    def read_answers(self) -> Answers:
        ui, answers = self.ui, self.answers
        typed = {**answers.secrets, PASSWORD: ui.password.text()}
        if self._asked_for:
            typed[self._asked_for] = ui.answer.text()
        answers.secrets = {name: secret for name, secret in typed.items() if secret}
        answers.key_file = Path(ui.key_file.text().strip()) if ui.key_file.text().strip() else None
        return answers

    def on_failure(self, error: Exception) -> None:
        ui = self.ui
        if isinstance(error, SecretNeededError) and error.secret != PASSWORD:
            was_wrong = error.secret in self.answers.secrets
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

    def _choose_key(self) -> None:
        self.browse(self.ui.key_file, "Choose a private key")
