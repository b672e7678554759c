"""Shows the host keys of several boards, and logs in to the selected boards after the user accepts them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import JetfleetError, LoginError, OfflineError, SecretNeededError, UnknownHostKeyError
from jetfleet.fleet.connection.login import Answers
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.words import state_words
from jetfleet.gui.theme.colours import Tone, state_tone
from jetfleet.gui.widgets.checkbox_table import CheckboxRow, CheckboxTable
from jetfleet.gui.widgets.login_dialog import LoginDialog
from jetfleet.messages.plain_text import without_commands
from jetfleet.ssh.credentials import PASSWORD
from jetfleet.text import counted, listed


class FirstLoginDialog(LoginDialog):
    """`fallback_passwords` are the passwords from an imported file, by board id."""

    def __init__(
        self,
        bridge: Bridge,
        parent: QWidget,
        boards: Sequence[Board],
        fallback_passwords: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(bridge, parent, "first_login_dialog", "Log in to boards")
        self._boards = boards
        self._fallback_passwords = fallback_passwords
        self._failures: dict[str, JetfleetError] = {}
        # A passphrase or a jump host's password is sent only to the boards that asked for it.
        self._secrets: dict[str, dict[str, str]] = {board.id: {} for board in boards}
        self._tried: set[str] = set()
        self._question: SecretNeededError | None = None
        self._table = CheckboxTable(self.ui.rows, tone_column=2, key_column=3)
        self.ui.heading.setText(f"Log in to {listed([board.name for board in boards])}")
        self.ui.rows.itemChanged.connect(self._label_button)
        self.ui.rows.currentItemChanged.connect(self._show_detail)
        self.ui.ok_button.clicked.connect(self._log_in)
        self._table.show(
            [
                CheckboxRow((each.name, each.display_address, "Connecting…"), Tone.BUSY, None)
                for each in boards
            ]
        )
        self._try({board.id: Answers() for board in boards})

    def _try(self, answers: dict[str, Answers]) -> None:
        self._tried = set(answers)
        work = partial(self.bridge.api.try_logins, answers, self._fallback_passwords)
        self.ask(work, self._show_outcome, f"Connecting to {counted(len(answers), 'board')}…")

    def _log_in(self) -> None:
        typed, answers = self.read_answers(), {}
        for board in self._ticked():
            failure, secrets = self._failures[board.id], self._secrets[board.id]
            asked = self._question
            if asked and isinstance(failure, SecretNeededError) and failure.prompt == asked.prompt:
                secrets[asked.secret] = typed.secrets.get(asked.secret, "")
            given = secrets | {PASSWORD: typed.secrets.get(PASSWORD, "")}
            given = {name: secret for name, secret in given.items() if secret}
            accepted = {failure.fingerprint} if isinstance(failure, UnknownHostKeyError) else set()
            answers[board.id] = replace(typed, secrets=given, accepted_fingerprints=accepted)
        self._try(answers)

    def _show_outcome(self, failures: dict[str, JetfleetError]) -> None:
        ui = self.ui
        self._failures = {
            key: each for key, each in self._failures.items() if key not in self._tried
        } | failures
        if not self._failures:
            self.bridge.status.emit(f"Logged in to {counted(len(self._boards), 'board')}.")
            self.accept()
            return
        self._table.show([self._row(board) for board in self._boards])
        first = next(row for row, board in enumerate(self._boards) if board.id in self._failures)
        ui.rows.setCurrentItem(ui.rows.topLevelItem(first))
        ui.question.hide()
        asking = (each for each in failures.values() if isinstance(each, SecretNeededError))
        self._question = next((each for each in asking if each.secret != PASSWORD), None)
        ui.password.setFocus()
        if self._question:
            self.on_failure(self._question)
        self._label_button()

    def _row(self, board: Board) -> CheckboxRow:
        failure = self._failures.get(board.id)
        if isinstance(failure, UnknownHostKeyError):
            owner = "" if failure.shown.route == board.route else " (its jump host)"
            cells = (board.name, board.display_address, "New host key", failure.fingerprint + owner)
            # A board that the user unchecked stays unchecked.
            return CheckboxRow(cells, Tone.WARNING, board.id in self._tried)
        state = getattr(failure, "state", "failed") if failure else "online"
        can_retry = isinstance(failure, LoginError | OfflineError)
        is_ticked = board.id in self._tried and isinstance(failure, LoginError)
        return CheckboxRow(
            (board.name, board.display_address, state_words(state), ""),
            state_tone(state),
            is_ticked if can_retry else None,
        )

    def _ticked(self) -> list[Board]:
        return [self._boards[row] for row in self._table.ticked()]

    def _label_button(self) -> None:
        ui, failures = self.ui, [self._failures[board.id] for board in self._ticked()]
        new_keys = {
            each.fingerprint: each.check_command for each in failures if isinstance(each, UnknownHostKeyError)
        }
        ui.check_command.setText("\n".join(sorted(set(new_keys.values()))))
        ui.host_key.setVisible(bool(new_keys))
        ui.ok_button.setText(f"Trust {counted(len(new_keys), 'key')} and log in" if new_keys else "Log in")
        ui.ok_button.setEnabled(bool(failures))
        # Enter in the password field must not accept the new keys.
        ui.ok_button.setDefault(not new_keys)
        self.grow_to_fit()

    def _show_detail(self) -> None:
        failure = self._failures.get(self._boards[self.ui.rows.currentIndex().row()].id)
        text = (
            ""
            if failure is None or isinstance(failure, UnknownHostKeyError)
            else without_commands(str(failure))
        )
        later = (
            " The Boards page shows when the board is online." if isinstance(failure, OfflineError) else ""
        )
        self.ui.detail.setText(text + later)
        self.ui.detail.setVisible(bool(text))
