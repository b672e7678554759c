"""A build's log, with errors and warnings marked. It follows the end for as long as the user stays there."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QTableView

from jetfleet.diagnosis.marking import Level, LogLine
from jetfleet.gui.record_table import NO_PARENT, Index
from jetfleet.gui.theme import Tone, colour, fixed_font, icon
from jetfleet.text import duration_text

_MARK, _TIME, _TEXT = range(3)
_PROBLEM_TONES = {Level.ERROR: Tone.BAD, Level.WARNING: Tone.WARNING}
_TEXT_TONES = {**_PROBLEM_TONES, Level.COMMAND: Tone.BUSY, Level.NOTE: Tone.BUSY}
# The window system's limit on a width is near this.
_WIDEST_TEXT = 30_000


class LogModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lines: list[LogLine] = []
        self.rows_by_level: dict[Level, list[int]] = {level: [] for level in _PROBLEM_TONES}

    def clear(self) -> None:
        self.beginResetModel()
        self.lines = []
        self.rows_by_level = {level: [] for level in _PROBLEM_TONES}
        self.endResetModel()

    def append(self, lines: Sequence[LogLine]) -> None:
        first = len(self.lines)
        self.beginInsertRows(NO_PARENT, first, first + len(lines) - 1)
        self.lines += lines
        for level, rows in self.rows_by_level.items():
            rows += [row for row, line in enumerate(lines, first) if line.level is level]
        self.endInsertRows()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else 3

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        line, column = self.lines[index.row()], index.column()
        problem = _PROBLEM_TONES.get(line.level)
        if role == Qt.ItemDataRole.DisplayRole and column != _MARK:
            return duration_text(line.seconds) if column == _TIME else line.shown
        if role == Qt.ItemDataRole.DecorationRole and column == _MARK and problem:
            return icon(problem)
        if role == Qt.ItemDataRole.BackgroundRole and problem:
            return colour(problem, 24)
        if role == Qt.ItemDataRole.ForegroundRole:
            tone = Tone.NEUTRAL if column == _TIME else _TEXT_TONES.get(line.level)
            return tone and colour(tone)
        return None


class LogView(QObject):
    line_selected = Signal(float)

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        self._follows_end = True
        self._longest = 0
        self.model = LogModel(self)
        table.setModel(self.model)
        table.setFont(fixed_font())
        table.setAutoScroll(False)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        table.horizontalHeader().setStretchLastSection(True)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 3)
        table.setColumnWidth(_MARK, 24)
        table.setColumnWidth(_TIME, table.fontMetrics().horizontalAdvance("0:00:00") + 8)
        table.selectionModel().currentRowChanged.connect(self._on_current_row)
        table.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        table.verticalScrollBar().rangeChanged.connect(self._keep_at_end)
        table.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A table's own Copy takes one cell."""
        is_copy = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
        if is_copy and event.type() == QEvent.Type.KeyPress:
            self._copy()
            return True
        return False

    @property
    def error_seconds(self) -> list[float]:
        return [self.model.lines[row].seconds for row in self.model.rows_by_level[Level.ERROR]]

    @property
    def problem_rows(self) -> list[int]:
        """The errors, or else the warnings."""
        return self.model.rows_by_level[Level.ERROR] or self.model.rows_by_level[Level.WARNING]

    @property
    def current_row(self) -> int:
        return self._table.currentIndex().row()

    def clear(self) -> None:
        self.model.clear()
        self._longest = 0
        self._follows_end = True

    def append(self, lines: Sequence[LogLine]) -> None:
        self.model.append(lines)
        self._longest = max(self._longest, max(len(line.text) for line in lines))
        width = self._table.fontMetrics().horizontalAdvance("0" * 100) * (self._longest + 6) // 100
        self._table.horizontalHeader().setStretchLastSection(width < self._table.viewport().width())
        self._table.setColumnWidth(_TEXT, min(width, _WIDEST_TEXT))

    def select_row(self, row: int) -> None:
        index = self.model.index(row, _MARK)
        self._table.setCurrentIndex(index)
        self._table.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
        self._follows_end = False

    def select_moment(self, seconds: float, reach_s: float) -> bool:
        """An error within reach of the moment, or else the last line before it. True for an error."""
        lines = self.model.lines
        near = [
            row
            for row in self.model.rows_by_level[Level.ERROR]
            if abs(lines[row].seconds - seconds) <= reach_s
        ]
        if near:
            # Errors come in bursts, and the first of a burst is the one to read.
            self.select_row(near[0])
        elif lines:
            self.select_row(max(0, bisect_right(lines, seconds, key=lambda line: line.seconds) - 1))
        return bool(near)

    def next_problem(self) -> None:
        if rows := self.problem_rows:
            self.select_row(rows[bisect_right(rows, self.current_row) % len(rows)])

    def previous_problem(self) -> None:
        if rows := self.problem_rows:
            self.select_row(rows[bisect_left(rows, self.current_row) - 1])

    def _on_current_row(self, current: QModelIndex) -> None:
        if current.isValid():
            # Qt's own scrolling is off because it also jumps sideways, to the clicked cell.
            self._table.scrollTo(current.siblingAtColumn(_MARK))
            self.line_selected.emit(self.model.lines[current.row()].seconds)

    def _on_scrolled(self, position: int) -> None:
        self._follows_end = position == self._table.verticalScrollBar().maximum()

    def _keep_at_end(self, _lowest: int, highest: int) -> None:
        if self._follows_end:
            self._table.verticalScrollBar().setValue(highest)

    def _copy(self) -> None:
        selection = self._table.selectionModel().selection()
        spans = sorted((span.top(), span.bottom()) for span in map(selection.at, range(selection.count())))
        lines = [line for top, bottom in spans for line in self.model.lines[top : bottom + 1]]
        QApplication.clipboard().setText("\n".join(line.shown for line in lines))
