"""Logs in to a reflashed board and rebuilds it. No login is tried before the user accepts the host key."""

from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.board_admin import HostKeyReview, TrustedBoard
from jetfleet.boards.board import Board
from jetfleet.errors import DifferentBoardError, HostKeyChangedError
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.sync_runner import start_sync
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import tint
from jetfleet.gui.widgets.login_dialog import LoginDialog
from jetfleet.planning.assignments import assigned_paths
from jetfleet.planning.plan import SyncOptions
from jetfleet.planning.setup import Setup, setup_of
from jetfleet.text import listed


def offer_trust(bridge: Bridge, parent: QWidget, board: Board) -> None:
    """Opens the dialog for this board, or activates it if it is already open."""
    dialog = parent.window().findChild(TrustDialog, board.id) or TrustDialog(bridge, parent.window(), board)
    dialog.show()
    dialog.activateWindow()


class TrustDialog(LoginDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board) -> None:
        super().__init__(bridge, parent, "trust_dialog", f"Restore {board.name} after a reflash")
        self.setObjectName(board.id)
        self._board = board
        self._review: HostKeyReview | None = None
        ui = self.ui
        tint(ui.adoption, Tone.BAD)
        ui.host_key.hide()
        ui.user.setText(board.address.user)
        ui.sequel.setText(self._next_steps_text())
        ui.ok_button.clicked.connect(lambda: self._trust(adopt=False))
        ui.adopt_button.clicked.connect(lambda: self._trust(adopt=True))
        self._fetch_host_key()

    def on_failure(self, error: Exception) -> None:
        if self._review and isinstance(error, DifferentBoardError):
            self._offer_adoption(error.serial)
        elif self._review and isinstance(error, HostKeyChangedError):
            # The host key changed again after the user accepted it.
            self._fetch_host_key()
        else:
            if self._review is None:
                self.ui.ok_button.setText("Try again")
            super().on_failure(error)

    def _fetch_host_key(self) -> None:
        self._review = None
        self.ui.ok_button.setEnabled(True)
        self.ui.adoption.hide()
        work = partial(self.bridge.api.review_host_key, self._board)
        self.ask(work, self._on_reviewed, f"Looking for {self._board.name} at the lab’s addresses…")

    def _on_reviewed(self, review: HostKeyReview) -> None:
        ui, shown = self.ui, review.internal.shown
        self._review = review
        ui.ok_button.setText("Rebuild" if review.internal.board.state == "online" else "Trust and rebuild")
        # Enter in the password field must not accept a new key.
        ui.ok_button.setDefault(shown is None)
        ui.warning.setText(review.warning)
        ui.fingerprint.setText(shown.fingerprint if shown else "")
        ui.check_command.setText(shown.check_command if shown else "")
        for label in (ui.fingerprint, ui.check_text, ui.check_command):
            label.setVisible(shown is not None)
        ui.host_key.show()
        ui.password.setText(ui.password.text() or review.internal.password or "")
        ui.password.setFocus()
        self.grow_to_fit()

    def _next_steps_text(self) -> str:
        board, snapshot = self._board, self.bridge.snapshot
        models = [*assigned_paths(board, snapshot.models, snapshot.assignments)]
        parts = [
            f"its power mode ({mode})" if (mode := board.hardware.power_mode) else "",
            "its set-up" if setup_of(board, snapshot.setups) != Setup() else "",
            f"the engines of {listed(models)}" if models else "",
        ]
        restores = f" Then it restores {listed([*filter(None, parts)])}." if any(parts) else ""
        return f"jetfleet logs in, checks the serial number and installs its SSH key.{restores}"

    def _trust(self, adopt: bool) -> None:
        if self._review:
            user = self.ui.user.text().strip() or None
            work = partial(
                self.bridge.api.trust_board,
                self._review,
                fingerprint=self._review.fingerprint,
                user=user,
                adopt=adopt,
                login=self.read_answers(),
                # The sync that follows applies the set-up, and shows the progress.
                apply_setup=False,
            )
            self.work(work, self._on_trusted, f"Logging in to {self._board.address.place}…")
        else:
            self._fetch_host_key()

    def _offer_adoption(self, serial: str | None) -> None:
        name, known = self._board.name, self._board.hardware.serial
        owner = next(
            (each for each in self.bridge.snapshot.boards if serial and each.hardware.serial == serial), None
        )
        is_in_lab = owner is not None and owner.id != self._board.id
        if owner and is_in_lab:
            text = (
                f"This is {owner.name}, not {name}. Correct the addresses of both boards with Board ▸ Edit…."
            )
        elif known and serial:
            text = (
                f"This is a different board. Its serial number is {serial}, but {name} has {known}. "
                "Its host key was not saved, and no model was uploaded. "
                f"Adopt this board only if it replaces {name}."
            )
        else:
            text = f"A serial number is missing. Adopt this board only if you are sure that it is {name}."
        self.ui.adoption_text.setText(text)
        self.ui.adopt_button.setVisible(not is_in_lab)
        self.ui.adoption.show()
        self.ui.ok_button.setEnabled(False)
        self.grow_to_fit()

    def _on_trusted(self, board: TrustedBoard) -> None:
        start_sync(self.bridge, [board.internal], SyncOptions(), waits_for_tools=True)
        self.bridge.engines_wanted.emit()
        self.accept()
