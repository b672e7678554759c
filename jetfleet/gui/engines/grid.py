"""The table model of the Engines grid, with a row for each board and a column for each model."""

from collections.abc import Iterator, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QTableView

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.filters import filtered_grid
from jetfleet.gui.theme.colours import Tone, colour, state_tone
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.widgets.record_table import NO_PARENT, Index, plain_tooltip
from jetfleet.messages.boards_and_builds import ABSENT
from jetfleet.messages.plan import cell_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.application import ApplicationState
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.plan import Plan

_Role = Qt.ItemDataRole
_WIDEST_TEXT = "ready 000.00 ms, restart needed"
_WIDEST_UNCHECKED_TEXT = "ready 000.00 ms, some outputs not checked"


class EngineGrid(QAbstractTableModel):
    def __init__(self, view: QTableView, bridge: Bridge) -> None:
        super().__init__(view)
        self._view = view
        self._bridge = bridge
        self.boards: list[Board] = []
        self.models: list[ModelVersion] = []
        self._plan = Plan()
        # The cells by board ID and model name. A row is added when it is first needed.
        self._rows: dict[str, dict[str, Cell]] = {}
        view.setModel(self)
        view.horizontalHeader().setDefaultSectionSize(self._width_of(_WIDEST_TEXT))
        view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 16)
        for header in (view.horizontalHeader(), view.verticalHeader()):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_lab(self, snapshot: Snapshot, words: Sequence[str] = (), only_unready: bool = False) -> None:
        boards, models = filtered_grid(snapshot, words, only_unready)
        is_reshaped = _shape(boards, models) != _shape(self.boards, self.models)
        if is_reshaped:
            self.beginResetModel()
        self.boards, self.models, self._plan, self._rows = boards, models, snapshot.plan, {}
        if is_reshaped:
            self.endResetModel()
        elif self.boards and self.models:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.boards) - 1, len(self.models) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, len(self.boards) - 1)
        if self._plan.unchecked_by_model:
            self._widen_unchecked_columns()

    def _widen_unchecked_columns(self) -> None:
        wide = self._width_of(_WIDEST_UNCHECKED_TEXT)
        for column, model in enumerate(self.models):
            if model.name in self._plan.unchecked_by_model and self._view.columnWidth(column) < wide:
                self._view.setColumnWidth(column, wide)

    def _width_of(self, text: str) -> int:
        """Returns the width of a cell that shows this text and an icon."""
        return self._view.fontMetrics().horizontalAdvance(text) + 36

    def cell_at(self, index: Index) -> Cell | None:
        """Returns the cell at an index, or None if the model is not assigned to the board."""
        return self._row(index.row()).get(self.models[index.column()].name)

    def selected_cells(self) -> list[Cell]:
        return [cell for _, _, cell in self.selected_positions() if cell]

    def selected_positions(self) -> Iterator[tuple[Board, ModelVersion, Cell | None]]:
        """Yields the board, the model and the cell of each selected position."""
        # Ranges are much faster than selectedIndexes(), which can create tens of thousands of objects.
        for area in self._view.selectionModel().selection().toList():
            models = self.models[area.left() : area.right() + 1]
            for row in range(area.top(), area.bottom() + 1):
                board, cells = self.boards[row], self._row(row)
                for model in models:
                    yield board, model, cells.get(model.name)

    def _row(self, row: int) -> dict[str, Cell]:
        board_id = self.boards[row].id
        if board_id not in self._rows:
            self._rows[board_id] = {cell.model.name: cell for cell in self._plan.rows.get(board_id, ())}
        return self._rows[board_id]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.boards)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.models)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.ForegroundRole):
            return None
        cell = self.cell_at(index)
        is_online = cell is not None and cell.board.state == "online"
        if role == _Role.ForegroundRole:
            return None if is_online else colour(Tone.NEUTRAL)
        if cell is None:
            return ABSENT if role == _Role.DisplayRole else None
        is_waiting = self._bridge.is_waiting(cell)
        if role == _Role.DisplayRole:
            if is_waiting:
                return "queued"
            return cell_text(cell) if is_online else f"last seen {cell_text(cell)}"
        if not is_online:
            return icon(Tone.NEUTRAL)
        has_caveat = cell.is_unchecked or cell.application is ApplicationState.RESTART_NEEDED
        return icon(state_tone("queued" if is_waiting else cell.state, has_caveat))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            name = self.models[section].name
            if role == _Role.ToolTipRole:
                return plain_tooltip(name)
            return name if role == _Role.DisplayRole else None
        board = self.boards[section]
        if role == _Role.DisplayRole:
            return f"{board.name} " if board.state == "online" else f"{board.name} ({board.state}) "
        return icon(state_tone(board.state)) if role == _Role.DecorationRole else None


def _shape(boards: list[Board], models: list[ModelVersion]) -> tuple[list[str], list[str]]:
    return [board.id for board in boards], [model.name for model in models]
