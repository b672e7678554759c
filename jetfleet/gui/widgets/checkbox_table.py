"""A table of text in which rows can have a check box."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.widgets.record_table import plain_tooltip

_WIDEST = 280


@dataclass(frozen=True)
class CheckboxRow:
    cells: Sequence[str]
    tone: Tone
    # None if the row has no check box.
    is_ticked: bool | None


class CheckboxTable:
    """Shows each row's tone as an icon in `tone_column`."""

    def __init__(self, view: QTreeWidget, tone_column: int) -> None:
        self._view = view
        self._tone_column = tone_column
        self._tickable: dict[int, QTreeWidgetItem] = {}

    def show(self, rows: Sequence[CheckboxRow]) -> None:
        with QSignalBlocker(self._view):
            self._tickable = {}
            self._view.clear()
            for number, row in enumerate(rows):
                item = QTreeWidgetItem(self._view, list(row.cells))
                item.setIcon(self._tone_column, icon(row.tone))
                for column, text in enumerate(row.cells):
                    item.setToolTip(column, plain_tooltip(text) if text else "")
                if row.is_ticked is not None:
                    self._tickable[number] = item
                    item.setCheckState(0, _check_state(row.is_ticked))
        for column in range(self._view.columnCount() - 1):
            self._view.resizeColumnToContents(column)
            self._view.setColumnWidth(column, min(self._view.columnWidth(column) + 12, _WIDEST))

    def tick_all(self, is_ticked: bool) -> None:
        for item in self._tickable.values():
            item.setCheckState(0, _check_state(is_ticked))

    def ticked(self) -> list[int]:
        return [row for row, item in self._tickable.items() if item.checkState(0) == Qt.CheckState.Checked]


def _check_state(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
