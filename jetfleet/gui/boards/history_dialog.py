"""Lists every change to one board, newest first."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtWidgets import QTableView, QWidget

from jetfleet.gui.theme.painting import line_height, text_width
from jetfleet.gui.theme.spacing import GAP, PADDING
from jetfleet.gui.widgets.controls import STRETCH, button, column, row
from jetfleet.gui.widgets.forms import Dialog
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.store.records.history import HistoryEntry

_WIDTH_IN_DIGITS, _HEIGHT_IN_LINES = 105, 24
_COLUMNS: list[Column[HistoryEntry]] = [
    Column("When", lambda each: f"{datetime.fromtimestamp(each.at):%Y-%m-%d %H:%M}"),
    Column("Kind", lambda each: each.kind),
    Column("Change", lambda each: each.text),
]


class HistoryDialog(Dialog):
    def __init__(self, parent: QWidget, board_name: str, changes: Sequence[HistoryEntry]) -> None:
        super().__init__(parent, f"History of {board_name}")
        self.table = QTableView(wordWrap=False)
        self.table.setTabKeyNavigation(False)
        self.table.setAccessibleName("Changes")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        RecordTable(self.table, _COLUMNS, key=repr).set_records(changes)
        layout = column(self.table, row(STRETCH, button("Close", self.reject)), spacing=GAP)
        layout.setContentsMargins(PADDING, PADDING, PADDING, PADDING)
        self.setLayout(layout)
        self.resize(text_width("0" * _WIDTH_IN_DIGITS), _HEIGHT_IN_LINES * line_height())
