"""A table of text in which rows can have a check box."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.theme.painting import line_height, text_width
from jetfleet.gui.theme.spacing import GAP, ICON, PADDING, TIGHT
from jetfleet.gui.widgets.record_table import plain_tooltip

_NARROWEST, _WIDEST = 80, 280


@dataclass(frozen=True)
class CheckboxRow:
    cells: Sequence[str]
    tone: Tone
    # None if the row has no check box.
    is_ticked: bool | None


class CheckboxTable:
    """Shows each row's tone as an icon in `tone_column`. A fingerprint in `key_column` is shown whole."""

    def __init__(self, view: QTreeWidget, tone_column: int, key_column: int | None = None) -> None:
        self._view = view
        self._tone_column, self._key_column = tone_column, key_column
        self._tickable: dict[int, QTreeWidgetItem] = {}

    def show(self, rows: Sequence[CheckboxRow]) -> None:
        with QSignalBlocker(self._view):
            self._tickable = {}
            self._view.clear()
            for number, row in enumerate(rows):
                item = QTreeWidgetItem(self._view, list(row.cells))
                item.setIcon(self._tone_column, icon(row.tone))
                item.setSizeHint(
                    self._tone_column,
                    QSize(text_width(row.cells[self._tone_column]) + 2 * ICON, line_height() + GAP),
                )
                if self._key_column is not None:
                    item.setFont(self._key_column, fixed_font())
                for column, text in enumerate(row.cells):
                    item.setToolTip(column, plain_tooltip(text) if text else "")
                if row.is_ticked is not None:
                    self._tickable[number] = item
                    item.setCheckState(0, _check_state(row.is_ticked))
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Shortens the widest of the first columns until the last one fits too."""
        view, last = self._view, self._view.columnCount() - 1
        for column in range(last + 1):
            view.resizeColumnToContents(column)
        widths = [min(view.columnWidth(column) + GAP, _WIDEST) for column in range(last)]
        needed = view.sizeHintForColumn(last)
        last_width = needed if last == self._key_column else min(needed, _WIDEST)
        dialog = view.window()
        room = max(dialog.width(), dialog.minimumSizeHint().width()) - 4 * PADDING - last_width
        while sum(widths) > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= TIGHT
        for column, width in enumerate([*widths, last_width]):
            view.setColumnWidth(column, width)

    def tick_all(self, is_ticked: bool) -> None:
        for item in self._tickable.values():
            item.setCheckState(0, _check_state(is_ticked))

    def ticked(self) -> list[int]:
        return [row for row, item in self._tickable.items() if item.checkState(0) == Qt.CheckState.Checked]


def _check_state(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
