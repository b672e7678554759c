"""A list of boards to tick."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from jetfleet.boards.board import Board
from jetfleet.fleet.wording import module_text
from jetfleet.gui.theme import icon, state_tone


class BoardChecklist:
    def __init__(
        self, view: QListWidget, boards: Sequence[Board], ticked_ids: Collection[str] | None = None
    ) -> None:
        self._view = view
        self._boards = boards
        for board in boards:
            stack = f"TensorRT {board.stack.tensorrt}" if board.stack.tensorrt else "no TensorRT"
            state = "" if board.state == "online" else f", {board.state}"
            QListWidgetItem(
                icon(state_tone(board.state)), f"{board.name}  ({module_text(board)}, {stack}{state})", view
            )
        self.tick(ticked_ids)

    def tick(self, ids: Collection[str] | None) -> None:
        """With no `ids`, the boards that could build now."""
        for row, board in enumerate(self._boards):
            can_build = board.state == "online" and board.stack.tensorrt
            is_ticked = can_build if ids is None else board.id in ids
            self._view.item(row).setCheckState(
                Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
            )

    def ticked(self) -> list[Board]:
        return [
            board
            for row, board in enumerate(self._boards)
            if self._view.item(row).checkState() == Qt.CheckState.Checked
        ]
