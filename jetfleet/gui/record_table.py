"""Shows a list of records, keeping the selection while the list changes under it."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from jetfleet.fleet.wording import ABSENT
from jetfleet.gui.theme import Tone, icon

Record = TypeVar("Record")
Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()

_ALWAYS_FITS = 20


@dataclass(frozen=True)
class Column(Generic[Record]):
    heading: str
    value: Callable[[Record], object]
    tone: Callable[[Record], Tone] | None = None
    is_number: bool = False


class RecordTable(QAbstractTableModel, Generic[Record]):
    def __init__(
        self,
        view: QAbstractItemView,
        columns: Sequence[Column[Record]],
        key: Callable[[Record], str],
        widest: int = 320,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._columns = columns
        self._key = key
        self._widest = widest
        self.records: Sequence[Record] = []
        view.setModel(self)
        if isinstance(view, QTableView):
            tidy_table(view)

    def set_records(self, records: Sequence[Record]) -> None:
        if records == self.records:
            return
        rows = {self._key(record): row for row, record in enumerate(records)}
        self.layoutAboutToBeChanged.emit()
        before = self.persistentIndexList()
        moved_to = [rows.get(self._key(self.records[index.row()]), -1) for index in before]
        self.records = records
        self.changePersistentIndexList(
            before, [self.index(row, index.column()) for row, index in zip(moved_to, before, strict=True)]
        )
        self.layoutChanged.emit()
        if isinstance(self._view, QTableView):
            for column in range(len(self._columns) - 1):
                self._view.resizeColumnToContents(column)
                self._view.setColumnWidth(column, min(self._view.columnWidth(column) + 10, self._widest))

    def selected(self) -> list[Record]:
        rows = {index.row() for index in self._view.selectionModel().selectedIndexes()}
        return [self.records[row] for row in sorted(rows)]

    def select(self, key: str) -> bool:
        row = next((row for row, record in enumerate(self.records) if self._key(record) == key), None)
        if row is not None:
            self._view.setCurrentIndex(self.index(row, 0))
        return row is not None

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.records)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column, record = self._columns[index.column()], self.records[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            value = column.value(record)
            return _padded(column, ABSENT if value is None else str(value))
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(index.data()) if len(index.data()) > _ALWAYS_FITS else None
        if role == Qt.ItemDataRole.DecorationRole and column.tone:
            return icon(column.tone(record))
        return _alignment(column) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self._columns[section])
        column = self._columns[section]
        return _padded(column, column.heading) if role == Qt.ItemDataRole.DisplayRole else None


def plain_tip(text: str) -> str:
    """A tool tip takes whatever looks like markup for it."""
    return f"<p>{html.escape(text)}</p>"


def tidy_table(view: QTableView) -> None:
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.verticalHeader().hide()
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


def _padded(column: Column[Any], text: str) -> str:
    """A number, set to the right, would otherwise touch the next column."""
    return f"{text}\N{EM SPACE}" if column.is_number else text


def _alignment(column: Column[Any]) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column.is_number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
