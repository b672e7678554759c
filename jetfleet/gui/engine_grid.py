"""The Engines grid as a table: a row for each board, and a column for each model."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QTableView

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.plan_wording import cell_text
from jetfleet.fleet.wording import ABSENT
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.record_table import NO_PARENT, Index, plain_tip
from jetfleet.gui.theme import Tone, colour, icon, state_tone
from jetfleet.models.version import ModelVersion
from jetfleet.planning.cells import Cell

_Role = Qt.ItemDataRole
_WIDEST_TEXT = "ready 000.00 ms, rolled back"


class EngineGrid(QAbstractTableModel):
    def __init__(self, view: QTableView, bridge: Bridge) -> None:
        super().__init__(view)
        self._view = view
        self._bridge = bridge
        self.boards: list[Board] = []
        self.models: list[ModelVersion] = []
        self._cells: dict[tuple[str, str], Cell] = {}
        view.setModel(self)
        view.horizontalHeader().setDefaultSectionSize(view.fontMetrics().horizontalAdvance(_WIDEST_TEXT) + 36)
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 16)
        for header in (view.horizontalHeader(), view.verticalHeader()):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_lab(self, snapshot: Snapshot) -> None:
        is_reshaped = _shape(snapshot.boards, snapshot.models) != _shape(self.boards, self.models)
        if is_reshaped:
            self.beginResetModel()
        self.boards, self.models = snapshot.boards, snapshot.models
        self._cells = {(cell.board.id, cell.model.name): cell for cell in snapshot.plan.cells}
        if is_reshaped:
            self.endResetModel()
        elif self.boards and self.models:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.boards) - 1, len(self.models) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(self.boards) - 1)

    def cell_at(self, index: Index) -> Cell | None:
        """None where the model is not assigned."""
        return self._cells.get((self.boards[index.row()].id, self.models[index.column()].name))

    def selected_cells(self) -> list[Cell]:
        return [*filter(None, map(self.cell_at, self._view.selectionModel().selectedIndexes()))]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.boards)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.models)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.ForegroundRole):
            return None
        cell = self.cell_at(index)
        is_live = cell is not None and cell.board.state == "online"
        if role == _Role.ForegroundRole:
            return None if is_live else colour(Tone.NEUTRAL)
        if cell is None:
            return ABSENT if role == _Role.DisplayRole else None
        is_waiting = self._bridge.is_waiting(cell)
        if role == _Role.DisplayRole:
            return "queued" if is_waiting else "last seen " * (not is_live) + cell_text(cell)
        return icon(state_tone("queued" if is_waiting else cell.state) if is_live else Tone.NEUTRAL)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            name = self.models[section].name
            return (
                name if role == _Role.DisplayRole else plain_tip(name) if role == _Role.ToolTipRole else None
            )
        board = self.boards[section]
        if role == _Role.DisplayRole:
            return f"{board.name} " if board.state == "online" else f"{board.name} ({board.state}) "
        return icon(state_tone(board.state)) if role == _Role.DecorationRole else None


def _shape(boards: list[Board], models: list[ModelVersion]) -> tuple[list[str], list[str]]:
    return [board.id for board in boards], [model.name for model in models]
