"""Changes a board's name, address, tags and notes."""

from functools import partial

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
        self.ui.ok_button.clicked.connect(self._save)

    def _save(self) -> None:
        ui, board = self.ui, self._board
        tags = board.tags if ui.tags.text() == ", ".join(board.tags) else comma_separated(ui.tags)
        fields = (ui.name.text(), ui.address.text(), tags, ui.notes.toPlainText())
        self.work(partial(edit_board, self.bridge.lab, board, *fields), lambda _: self.accept())
