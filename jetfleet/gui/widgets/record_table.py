"""Shows a list of records, sorted and filtered. The selection is kept when the list changes."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QTableView

from jetfleet.gui.core.shown_paths import as_on_board
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.theme.painting import line_height, text_width
from jetfleet.gui.theme.spacing import NEAR
from jetfleet.gui.widgets.empty_state import NO_MATCH, EmptyState
from jetfleet.messages.boards_and_builds import ABSENT
from jetfleet.text import natural_order

Record = TypeVar("Record")
Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()

_MAX_LENGTH_WITHOUT_TOOLTIP = 20
_MAX_MEASURED_ROWS = 300


@dataclass(frozen=True)
class Column(Generic[Record]):
    heading: str
    value: Callable[[Record], object]
    tone: Callable[[Record], Tone] | None = None
    is_number: bool = False
    # The value to sort by, if sorting by the text would give the wrong order.
    order: Callable[[Record], float | None] | None = None
    # Whether a delegate paints the column and sets its width.
    is_painted: bool = False

    def text(self, record: Record) -> str:
        value = self.value(record)
        return self.padded(ABSENT if value is None else str(value))

    def padded(self, text: str) -> str:
        """Adds a space after a number, which is right-aligned and would touch the next column."""
        return f"{text}\N{EM SPACE}" if self.is_number else text

    def sort_key(self, record: Record) -> tuple[object, ...]:
        if self.order:
            return () if (value := self.order(record)) is None else (value,)
        return natural_order(self.text(record))


class RecordTable(QAbstractTableModel, Generic[Record]):
    def __init__(
        self,
        view: QAbstractItemView,
        columns: Sequence[Column[Record]],
        key: Callable[[Record], str],
        widest: int = 320,
        search: QLineEdit | None = None,
        when_empty: str = "",
    ) -> None:
        super().__init__(view)
        self._view = view
        self._columns = columns
        self._key = key
        self._widest = widest
        self.records: Sequence[Record] = []
        self._all: Sequence[Record] = []
        self._search = search
        self._order: tuple[Column[Record], bool] | None = None
        self._row_texts: list[tuple[str, ...]] = []
        # By key: each record, and the text that the filter searches.
        self._searched: dict[str, tuple[Record, str]] = {}
        self._when_empty = when_empty
        self._placeholder = EmptyState(view)
        self._placeholder.show(when_empty)
        view.setModel(self)
        if search:
            search.textChanged.connect(self._arrange)
        if isinstance(view, QTableView):
            tidy_table(view)
            view.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            view.horizontalHeader().setSortIndicatorClearable(True)
            view.setSortingEnabled(True)

    def set_records(self, records: Sequence[Record]) -> None:
        if records != self._all:
            self._all = records
            self._arrange()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (self._columns[column], order == Qt.SortOrder.DescendingOrder) if column >= 0 else None
        self._arrange()

    def _arrange(self) -> None:
        words, records = self._search.text().casefold().split() if self._search else [], self._all
        if words:
            self._searched = {self._key(each): self._with_text(each) for each in records}
            found = [*self._searched.values()]
            for word in words:
                found = [pair for pair in found if word in pair[1]]
            records = [record for record, _ in found]
        if self._order:
            records = sorted(records, key=self._order[0].sort_key, reverse=self._order[1])
        why_empty = NO_MATCH if self._all else self._when_empty
        self._placeholder.show("" if records else why_empty)
        row_texts = [
            (self._key(each), *(column.text(each) for column in self._columns))
            for each in records[:_MAX_MEASURED_ROWS]
        ]
        if row_texts == self._row_texts and len(records) == len(self.records) <= _MAX_MEASURED_ROWS:
            # Most changes, such as the time of a scan, are not visible, and repainting is slow.
            self.records = records
        else:
            self._row_texts = row_texts
            self._replace(records)
            self._fit_columns()

    def _with_text(self, record: Record) -> tuple[Record, str]:
        known = self._searched.get(self._key(record))
        if known and known[0] is record:
            return known
        return record, " ".join(column.text(record) for column in self._columns).casefold()

    def _replace(self, records: Sequence[Record]) -> None:
        rows = {self._key(record): row for row, record in enumerate(records)}
        selected = {self._key(each) for each in self.selected()}
        self.layoutAboutToBeChanged.emit()
        before = self.persistentIndexList()
        moved_to = [rows.get(self._key(self.records[index.row()]), -1) for index in before]
        self.records = records
        self.changePersistentIndexList(
            before, [self.index(row, index.column()) for row, index in zip(moved_to, before, strict=True)]
        )
        self.layoutChanged.emit()
        if not selected <= rows.keys():
            # Qt removes such rows from the selection without emitting this signal.
            self._view.selectionModel().selectionChanged.emit(QItemSelection(), QItemSelection())

    def _fit_columns(self) -> None:
        if not isinstance(table := self._view, QTableView):
            return
        measure = table.fontMetrics().horizontalAdvance
        for place, column in enumerate(self._columns[:-1]):
            if not column.is_painted:
                texts = sorted({each[place + 1] for each in self._row_texts}, key=len)[-3:]
                width = max(map(measure, texts), default=0) + (46 if column.tone else 22)
                table.setColumnWidth(
                    place, min(max(width, text_width(column.heading, TextStyle.STRONG) + 34), self._widest)
                )

    def selected(self) -> list[Record]:
        ranges = self._view.selectionModel().selection().toList()
        rows = {row for each in ranges if each.isValid() for row in range(each.top(), each.bottom() + 1)}
        return [self.records[row] for row in sorted(rows)]

    def select(self, key: str) -> bool:
        """Selects a record, and returns whether it exists. If the filter hides it, the filter is cleared."""
        if self._search and key not in map(self._key, self.records) and key in map(self._key, self._all):
            self._search.clear()
        row = next((row for row, record in enumerate(self.records) if self._key(record) == key), None)
        if row is not None:
            self._view.setCurrentIndex(self.index(row, 0))
        return row is not None

    def select_first(self) -> None:
        if self.records and not self.selected():
            self._view.setCurrentIndex(self.index(0, 0))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.records)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column, record = self._columns[index.column()], self.records[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return column.text(record)
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(index.data()) if len(index.data()) > _MAX_LENGTH_WITHOUT_TOOLTIP else None
        if role == Qt.ItemDataRole.DecorationRole and column.tone:
            return icon(column.tone(record))
        return _alignment(column) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column = self._columns[section]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(column)
        return column.padded(column.heading) if role == Qt.ItemDataRole.DisplayRole else None


def plain_tooltip(text: str) -> str:
    """Escapes text for a tooltip, which would otherwise interpret it as HTML."""
    return "<p>" + html.escape(as_on_board(text)).replace("\n", "<br>") + "</p>"


def tidy_table(view: QTableView) -> None:
    """Applies the style that all tables share."""
    view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(line_height() + 2 * NEAR)
    view.setShowGrid(False)
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


def _alignment(column: Column[Any]) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if column.is_number else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
