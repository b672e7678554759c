"""A list of boards with a check box for each."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from jetfleet.boards.board import Board
from jetfleet.builders.base import Finding
from jetfleet.gui.theme.colours import Tone, state_tone
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.theme.spacing import NEAR
from jetfleet.gui.widgets.record_table import plain_tooltip
from jetfleet.messages.boards_and_builds import module_text
from jetfleet.messages.window_words import for_window

_TICKABLE = Qt.ItemFlag.ItemIsUserCheckable
_ROW_MARGIN = 1


class BoardChecklist:
    def __init__(
        self, view: QListWidget, boards: Sequence[Board], ticked_ids: Collection[str] | None = None
    ) -> None:
        self._view = view
        self._boards = boards
        view.setAccessibleName(view.accessibleName() or "Boards")
        self._wanted: set[str] = set()
        self._refused: set[str] = set()
        for board in boards:
            QListWidgetItem(icon(state_tone(board.state)), _entry(board), view)
        self.tick(ticked_ids)
        view.setSpacing(_ROW_MARGIN)
        self.menu = QMenu(view)
        choices = {"All": boards, "None": []} | {
            f"Boards with @{tag}": [board for board in boards if tag in board.tags]
            for tag in sorted({tag for board in boards for tag in board.tags})
        }
        for text, chosen in choices.items():
            self.menu.addAction(text.replace("&", "&&"), partial(self.tick, {board.id for board in chosen}))
        view.addActions(self.menu.actions())
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def fit_height(self, most_rows: int) -> None:
        """Makes the list as tall as its rows. A longer list shows half of the next row, and scrolls."""
        view = self._view
        row_height = view.sizeHintForRow(0) + 2 * _ROW_MARGIN
        view.setFixedHeight(int(min(view.count(), most_rows + 0.5) * row_height) + 2 * NEAR)

    def show_findings(self, by_name: Mapping[str, Sequence[Finding]]) -> None:
        """Marks the boards that have problems. A board is unchecked while it cannot run the model."""
        wanted = {board.id for board in self.ticked()} | (self._wanted & self._refused)
        self._refused = set()
        with QSignalBlocker(self._view):
            for row, board in enumerate(self._boards):
                self._mark(self._view.item(row), board, by_name.get(board.name, ()))
        self.tick(wanted)

    def _mark(self, item: QListWidgetItem, board: Board, found: Sequence[Finding]) -> None:
        refuses = any(each.refuses and not each.only_for_building for each in found)
        remark, tone = "", state_tone(board.state)
        if refuses:
            self._refused.add(board.id)
            remark, tone = " – not compatible", Tone.BAD
        elif found:
            remark, tone = " – see below", Tone.WARNING
        item.setText(_entry(board) + remark)
        item.setIcon(icon(tone))
        item.setToolTip(plain_tooltip(for_window(" ".join(each.text for each in found))) if found else "")
        item.setFlags(item.flags() & ~_TICKABLE if refuses else item.flags() | _TICKABLE)

    def tick(self, ids: Collection[str] | None) -> None:
        """Checks these boards. None checks all boards that are online and have TensorRT."""
        can_build = (board.id for board in self._boards if board.state == "online" and board.stack.tensorrt)
        self._wanted = set(can_build if ids is None else ids)
        # Only one signal is emitted, because each listener reads all boards.
        with QSignalBlocker(self._view):
            for row, board in enumerate(self._boards):
                is_ticked = board.id in self._wanted and board.id not in self._refused
                self._view.item(row).setCheckState(
                    Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
                )
        if self._boards:
            self._view.itemChanged.emit(self._view.item(0))

    def ticked(self) -> list[Board]:
        return [
            board
            for row, board in enumerate(self._boards)
            if self._view.item(row).checkState() == Qt.CheckState.Checked
        ]


def _entry(board: Board) -> str:
    if board.seen_at is None:
        return f"{board.name}  (never connected)"
    stack = f"TensorRT {board.stack.tensorrt}" if board.stack.tensorrt else "no TensorRT"
    state = "" if board.state == "online" else f", {board.state}"
    return f"{board.name}  ({module_text(board)}, {stack}{state})"
