"""Changes a board's name, address, tags and notes."""

from typing import Any

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.boards import edit_board
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.forms import FormDialog, comma_separated


class EditDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board) -> None:
        super().__init__(bridge, parent, "edit_dialog", f"Edit {board.name}")
        self._board = board
        self.ui.name.setText(board.name)
        self.ui.address.setText(str(board.address))
        self.ui.tags.setText(", ".join(board.tags))
        self.ui.notes.setPlainText(board.notes)
        self._at_first = self._texts()
        self.ui.ok_button.clicked.connect(self._save)

    def _texts(self) -> dict[str, str]:
        ui = self.ui
        return {
            "name": ui.name.text(),
            "address": ui.address.text(),
            "tags": ui.tags.text(),
            "notes": ui.notes.toPlainText(),
        }

    def _save(self) -> None:
        """Only what was edited here: the board may have moved, or been edited elsewhere, meanwhile."""
        lab, board_id = self.bridge.lab, self._board.id
        edited: dict[str, Any] = dict(self._texts().items() - self._at_first.items())
        if "tags" in edited:
            edited["tags"] = comma_separated(self.ui.tags)
        self.work(lambda: edit_board(lab, lab.store.boards.get(board_id), **edited), lambda _: self.accept())
