"""Changes a board's name, address, tags and notes."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from jetfleet.api.consent import ConfirmationNeededError
from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.forms import FormDialog, comma_separated
from jetfleet.gui.widgets.loss_list import losses_text
from jetfleet.gui.widgets.prompts import confirm


class EditDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board) -> None:
        super().__init__(bridge, parent, "edit_dialog", f"Edit {board.name}")
        self._board = board
        self._edited: dict[str, Any] = {}
        self.ui.heading.setText(self.windowTitle())
        self.ui.name.setText(board.name)
        self.ui.address.setText(str(board.address))
        self.ui.tags.setText(", ".join(board.tags))
        self.ui.notes.setPlainText(board.notes)
        self._initial_texts = self._texts()
        self.ui.ok_button.clicked.connect(self._check)

    def _texts(self) -> dict[str, str]:
        ui = self.ui
        return {
            "name": ui.name.text(),
            "address": ui.address.text(),
            "tags": ui.tags.text(),
            "notes": ui.notes.toPlainText(),
        }

    def _check(self) -> None:
        """Saves only the edited fields, so that changes made elsewhere in the meantime are kept."""
        edited: dict[str, Any] = dict(self._texts().items() - self._initial_texts.items())
        if "tags" in edited:
            edited["tags"] = comma_separated(self.ui.tags)
        self._edited = edited
        self._save(is_confirmed=False)

    def _save(self, is_confirmed: bool) -> None:
        edit = partial(self.bridge.api.edit_board, self._board, **self._edited, confirm=is_confirmed)
        self.work(edit, lambda _: self.accept())

    def on_failure(self, error: Exception) -> None:
        if isinstance(error, ConfirmationNeededError):
            question = f"Change the tags of {self._board.name}?"
            consequence = f"The board will lose:\n{losses_text(error.losses)}"
            confirm(self, question, consequence, "Change tags", partial(self._save, True))
        else:
            super().on_failure(error)
