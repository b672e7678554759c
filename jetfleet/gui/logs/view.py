"""Shows a log with its search field and filters.

The view follows new lines while it is scrolled to the end.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFrame, QHeaderView, QTableView

from jetfleet.diagnosis.logs.index import Reader
from jetfleet.diagnosis.logs.levels import Level
from jetfleet.gui.logs.delegate import LogDelegate
from jetfleet.gui.logs.header import LogHeader
from jetfleet.gui.logs.model import MARK, TEXT, TIME, LogModel, MarkedPiece
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.theme.spacing import NEAR, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import column
from jetfleet.gui.widgets.empty_state import NO_MATCH, EmptyState
from jetfleet.text import duration_text

# The window system does not allow a much larger width in pixels.
_MAX_TEXT_WIDTH = 30_000
_TYPING_PAUSE_MS = 200


class LogView(QFrame):
    line_selected = Signal(float)

    def __init__(self, has_times: bool = True) -> None:
        super().__init__()
        self.header, self.table = LogHeader(), QTableView()
        table = self.table
        set_role(self, Role.CARD)
        layout = column(self.header, table, spacing=0)
        layout.setContentsMargins(0, 0, 0, NEAR - TIGHT)
        self.setLayout(layout)
        self._key_line: int | None = None
        self._follows_end = True
        self._longest = 0
        # The line to scroll back to when the filter changes, and whether that line was selected.
        self._saved_position: tuple[int, bool] | None = None
        self.model = LogModel(
            self, lambda index, line: duration_text(line.seconds) if has_times else str(index + 1)
        )
        table.setModel(self.model)
        self._placeholder = EmptyState(table)
        set_role(table, Role.BARE)
        table.setAccessibleName("Log")
        table.setItemDelegate(LogDelegate(table))
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setMinimumHeight(3 * table.fontMetrics().height())
        table.setFont(fixed_font())
        table.setAutoScroll(False)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        table.horizontalHeader().setStretchLastSection(True)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 5)
        table.setColumnWidth(MARK, 30)
        table.setColumnWidth(TIME, table.fontMetrics().horizontalAdvance("0:00:00") + 6)
        table.selectionModel().currentRowChanged.connect(self._on_current_row)
        table.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        table.verticalScrollBar().rangeChanged.connect(self._keep_at_end)
        table.verticalScrollBar().valueChanged.connect(self._widen)
        table.doubleClicked.connect(self._show_in_context)
        table.installEventFilter(self)
        typing = QTimer(self, interval=_TYPING_PAUSE_MS, singleShot=True)
        self.header.search.textChanged.connect(lambda: typing.start())
        for signal in (typing.timeout, self.header.choice_changed):
            signal.connect(self._apply_filter)
        self.header.next_button.clicked.connect(self.next_problem)
        self.header.previous_button.clicked.connect(self.previous_problem)
        self.header.key_line_action.triggered.connect(self.show_key_line)
        self._update_controls()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Handles the Copy key, because Qt's table would copy only one cell."""
        is_copy = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
        if is_copy and event.type() == QEvent.Type.KeyPress:
            self._copy()
            return True
        return False

    @property
    def current_line(self) -> int:
        row = self.table.currentIndex().row()
        return self.model.line_at(row) if row >= 0 else -1

    def start(self, read: Reader) -> None:
        self.model.start(read)
        self._longest, self._follows_end, self._saved_position = 0, True, None
        self._update_controls()

    def append(self, pieces: Sequence[MarkedPiece]) -> None:
        self.model.append(pieces)
        self._widen()
        self._update_controls()

    def mark_root_cause(self, line_number: int | None) -> None:
        if self.model.root_cause != (root := line_number - 1 if line_number else None):
            self.model.root_cause = root
            self.table.viewport().update()

    def set_key_line(self, line_number: int | None) -> None:
        """Sets the line that the verdict rests on, which need not be a root cause."""
        self._key_line = line_number
        self.header.key_line_action.setVisible(line_number is not None)

    def show_key_line(self) -> bool:
        """Selects the line that the verdict rests on, and returns whether the log has it yet."""
        if has_line := bool(self._key_line and self._key_line <= len(self.model.lines)):
            self.select_line((self._key_line or 0) - 1)
        return has_line

    def select_line(self, line_index: int) -> None:
        """Selects a line. If a filter hides the line, clears the filters first."""
        model = self.model
        if not model.rowCount() or line_index not in model.span_of(model.row_of(line_index)):
            self._clear_filters()
        self._select_near(line_index)

    def select_moment(self, seconds: float, tolerance_s: float) -> bool:
        """Selects an error within `tolerance_s` of a time, or else the last line before that time.

        Returns whether an error was selected.
        """
        model = self.model
        errors = zip(model.indexes_by_level[Level.ERROR], model.error_seconds, strict=True)
        # Errors often come in groups, and the first one is the most useful.
        near = next((index for index, at in errors if abs(at - seconds) <= tolerance_s), None)
        if near is not None:
            self.select_line(near)
        elif model.rowCount():
            self._select_near(max(0, bisect_right(model.lines, seconds, key=lambda line: line.seconds) - 1))
        return near is not None

    def next_problem(self) -> None:
        if indexes := self._problems():
            row = self.table.currentIndex().row()
            last_selected = self.model.span_of(row)[-1] if row >= 0 else -1
            self.select_line(indexes[bisect_right(indexes, last_selected) % len(indexes)])

    def previous_problem(self) -> None:
        if indexes := self._problems():
            self.select_line(indexes[bisect_left(indexes, self.current_line) - 1])

    def _problems(self) -> list[int]:
        """Returns the indexes of the errors that match the filter. A log with no errors uses its warnings."""
        model = self.model
        indexes = model.indexes_by_level[Level.ERROR] or model.indexes_by_level[Level.WARNING]
        return model.shown_among(indexes) if model.filter.hides_lines else indexes

    def _select_near(self, line_index: int) -> None:
        index = self.model.index(self.model.row_of(line_index), MARK)
        self.table.setCurrentIndex(index)
        # Qt delays the layout of new rows, and cannot scroll to a row before that.
        self.table.updateGeometries()
        self.table.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
        self._follows_end = False

    def _update_controls(self) -> None:
        model = self.model
        self.header.show_counts(model, has_problems=bool(self._problems()))
        self._placeholder.show("" if model.rowCount() or not model.filter.hides_lines else NO_MATCH)

    def _apply_filter(self) -> None:
        model, follows_end, wanted = self.model, self._follows_end, self.header.wanted
        if wanted != model.filter:
            if self.current_line >= 0:
                self._saved_position = self.current_line, True
            elif not model.filter.hides_lines and (top := self.table.rowAt(0)) >= 0:
                self._saved_position = None if follows_end else (model.line_at(top), False)
            model.set_filter(wanted)
            self.table.updateGeometries()
            if self._saved_position and model.rowCount():
                line, is_selected = self._saved_position
                if is_selected and line in model.span_of(model.row_of(line)):
                    self._select_near(line)
                else:
                    self.table.verticalScrollBar().setValue(model.row_of(line))
            self._follows_end = follows_end
            self._keep_at_end(0, self.table.verticalScrollBar().maximum())
            self._widen()
            self._update_controls()

    def _clear_filters(self) -> None:
        self.header.clear_filters()
        self._apply_filter()

    def _show_in_context(self, index: QModelIndex) -> None:
        if len(self.model.span_of(index.row())) > 1:
            self.header.fold.setChecked(False)
        self._clear_filters()

    def _widen(self) -> None:
        """Widens the text column to fit the longest line that has been visible."""
        table, first = self.table, max(0, self.table.rowAt(0))
        rows = range(first, min(self.model.rowCount(), first + table.height() // 12 + 1))
        longest = max((len(self.model.lines[self.model.line_at(row)].text) for row in rows), default=0)
        if longest > self._longest:
            self._longest = longest
            width = table.fontMetrics().horizontalAdvance("0" * 100) * (longest + 26) // 100
            table.horizontalHeader().setStretchLastSection(width < table.viewport().width())
            table.setColumnWidth(TEXT, min(width, _MAX_TEXT_WIDTH))

    def _on_current_row(self, current: QModelIndex) -> None:
        if current.isValid():
            # Qt's automatic scrolling is off, because it also scrolls sideways to the clicked cell.
            self.table.scrollTo(current.siblingAtColumn(MARK))
            self.line_selected.emit(self.model.lines[self.model.line_at(current.row())].seconds)

    def _on_scrolled(self, position: int) -> None:
        self._follows_end = position == self.table.verticalScrollBar().maximum()

    def _keep_at_end(self, _lowest: int, highest: int) -> None:
        if self._follows_end:
            self.table.verticalScrollBar().setValue(highest)

    def _copy(self) -> None:
        selection, model = self.table.selectionModel().selection(), self.model
        spans = sorted((span.top(), span.bottom()) for span in map(selection.at, range(selection.count())))
        indexes = (index for top, end in spans for row in range(top, end + 1) for index in model.span_of(row))
        QApplication.clipboard().setText("\n".join(model.lines[index].shown for index in indexes))
