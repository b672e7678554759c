"""The table model of the Engines grid, with a row for each board and a column for each model."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import CellLook, joined, look_of
from jetfleet.gui.core.filters import filtered_grid
from jetfleet.gui.core.model_versions import live_versions
from jetfleet.gui.core.words import state_words
from jetfleet.gui.engines.cell_painting import NOT_ASSIGNED, Heading
from jetfleet.gui.theme.colours import state_tone
from jetfleet.gui.widgets.record_table import NO_PARENT, Index, plain_tooltip
from jetfleet.messages.boards_and_builds import module_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.model_cells import ModelCells
from jetfleet.planning.plan import Plan

_Role = Qt.ItemDataRole


class GridModel(QAbstractTableModel):
    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.boards: list[Board] = []
        self.models: list[ModelVersion] = []
        self._cells = ModelCells(Plan(), [])
        self._headings: dict[str, Heading] = {}

    def show_lab(self, snapshot: Snapshot, words: Sequence[str], only_unready: bool) -> bool:
        """Takes the lab's state, and returns whether the rows or the columns are others than before."""
        boards, models = filtered_grid(snapshot, words, only_unready)
        is_reshaped = _shape(boards, models) != _shape(self.boards, self.models)
        if is_reshaped:
            self.beginResetModel()
        self.boards, self.models, self._cells = boards, models, ModelCells(snapshot.plan, snapshot.models)
        self._headings = {}
        if is_reshaped:
            self.endResetModel()
        return is_reshaped

    def cell_at(self, row: int, column: int) -> Cell | None:
        """Returns a cell, or None if the model is not assigned to the board."""
        return self._cells.on_board(self.boards[row].id, self.models[column].name)

    def look_at(self, row: int, column: int) -> CellLook | None:
        return look_of(self._bridge, cell) if (cell := self.cell_at(row, column)) else None

    def board_heading(self, row: int) -> Heading:
        board = self.boards[row]
        if board.state == "online":
            return Heading(board.name, module_text(board), state_tone(board.state))
        return Heading(board.name, state_words(board.state), state_tone(board.state))

    def model_heading(self, column: int) -> Heading:
        # A board may have another version, so the heading says which one this is.
        model = self.models[column]
        if model.name not in self._headings:
            live = live_versions(self._bridge.snapshot, model)
            current = None if live.in_effect is live.rejected else f"Current: v{live.in_effect.number}"
            self._headings[model.name] = Heading(model.name, joined(current, *live.marks))
        return self._headings[model.name]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.boards)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.models)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        cell = self.cell_at(index.row(), index.column())
        text = look_of(self._bridge, cell).text if cell else NOT_ASSIGNED
        if role == _Role.DisplayRole:
            return text
        return plain_tooltip(f"{text}\nEngine path: {cell.resolved_path}") if cell else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_model = orientation == Qt.Orientation.Horizontal
        count = len(self.models if is_model else self.boards)
        if role not in (_Role.DisplayRole, _Role.ToolTipRole) or section not in range(count):
            return None
        heading = self.model_heading(section) if is_model else self.board_heading(section)
        text = f"{heading.title}\n{heading.detail}"
        return text if role == _Role.DisplayRole else plain_tooltip(text)


def _shape(boards: list[Board], models: list[ModelVersion]) -> tuple[list[str], list[str]]:
    return [board.id for board in boards], [model.name for model in models]
