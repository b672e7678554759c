"""Shows a log with its search field and filters.

The view follows new lines while it is scrolled to the end.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QWidget

from jetfleet.diagnosis.logs.index import Reader
from jetfleet.diagnosis.logs.levels import Level
from jetfleet.gui.logs.model import MARK, TEXT, TIME, LogFilter, LogModel, MarkedPiece
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.widgets.empty_state import NO_MATCH, EmptyState
from jetfleet.gui.widgets.forms import fill_with_form
from jetfleet.text import counted, duration_text

# The window system does not allow a much larger width in pixels.
_MAX_TEXT_WIDTH = 30_000
_LEVELS = ((), (Level.ERROR, Level.WARNING), (Level.ERROR,))
_TYPING_PAUSE_MS = 200


class LogView(QWidget):
    line_selected = Signal(float)

    def __init__(self, has_times: bool = True) -> None:
        super().__init__()
        self.ui = ui = fill_with_form(self, "log_view")
        self._table = table = ui.table
        self._follows_end = True
        self._longest = 0
        # The line to scroll back to when the filter changes, and whether that line was selected.
        self._saved_position: tuple[int, bool] | None = None
        self.model = LogModel(
            self, lambda index, line: duration_text(line.seconds) if has_times else str(index + 1)
        )
        table.setModel(self.model)
        self._placeholder = EmptyState(table)
        table.setFont(fixed_font())
        table.setAutoScroll(False)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(1)
        table.horizontalHeader().setStretchLastSection(True)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 3)
        table.setColumnWidth(MARK, 24)
        table.setColumnWidth(TIME, table.fontMetrics().horizontalAdvance("0:00:00") + 12)
        table.selectionModel().currentRowChanged.connect(self._on_current_row)
        table.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        table.verticalScrollBar().rangeChanged.connect(self._keep_at_end)
        table.verticalScrollBar().valueChanged.connect(self._widen)
        table.doubleClicked.connect(self._show_in_context)
        table.installEventFilter(self)
        typing = QTimer(self, interval=_TYPING_PAUSE_MS, singleShot=True)
        ui.search.textChanged.connect(lambda: typing.start())
        for signal in (typing.timeout, ui.fold.toggled, ui.level.currentIndexChanged):
            signal.connect(self._apply_filter)
        ui.next_button.clicked.connect(self.next_problem)
        ui.previous_button.clicked.connect(self.previous_problem)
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
        row = self._table.currentIndex().row()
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
            self._table.viewport().update()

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
            row = self._table.currentIndex().row()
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
        self._table.setCurrentIndex(index)
        # Qt delays the layout of new rows, and cannot scroll to a row before that.
        self._table.updateGeometries()
        self._table.scrollTo(index, QAbstractItemView.ScrollHint.PositionAtCenter)
        self._follows_end = False

    def _update_controls(self) -> None:
        ui, model, found = self.ui, self.model, self.model.indexes_by_level
        counts = {
            "line": len(model.lines),
            "error": len(found[Level.ERROR]),
            "warning": len(found[Level.WARNING]),
        }
        shown = f"{model.rowCount()} of " if model.filter.hides_lines else ""
        ui.counts.setText(shown + "  ·  ".join(counted(each, noun) for noun, each in counts.items()))
        self._placeholder.show("" if model.rowCount() or not model.filter.hides_lines else NO_MATCH)
        noun = "warning" if found[Level.WARNING] and not found[Level.ERROR] else "error"
        has_problems = bool(self._problems())
        for button, direction in ((ui.previous_button, "Previous"), (ui.next_button, "Next")):
            button.setText(f"{direction} {noun}")
            button.setEnabled(has_problems)

    def _apply_filter(self) -> None:
        ui, model, follows_end = self.ui, self.model, self._follows_end
        wanted = LogFilter(ui.fold.isChecked(), _LEVELS[ui.level.currentIndex()], ui.search.text())
        if wanted != model.filter:
            if self.current_line >= 0:
                self._saved_position = self.current_line, True
            elif not model.filter.hides_lines and (top := self._table.rowAt(0)) >= 0:
                self._saved_position = None if follows_end else (model.line_at(top), False)
            model.set_filter(wanted)
            self._table.updateGeometries()
            if self._saved_position and model.rowCount():
                line, is_selected = self._saved_position
                if is_selected and line in model.span_of(model.row_of(line)):
                    self._select_near(line)
                else:
                    self._table.verticalScrollBar().setValue(model.row_of(line))
            self._follows_end = follows_end
            self._keep_at_end(0, self._table.verticalScrollBar().maximum())
            self._widen()
            self._update_controls()

    def _clear_filters(self) -> None:
        self.ui.search.clear()
        self.ui.level.setCurrentIndex(0)
        self._apply_filter()

    def _show_in_context(self, index: QModelIndex) -> None:
        if len(self.model.span_of(index.row())) > 1:
            self.ui.fold.setChecked(False)
        self._clear_filters()

    def _widen(self) -> None:
        """Widens the text column to fit the longest line that has been visible."""
        table, first = self._table, max(0, self._table.rowAt(0))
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
            self._table.scrollTo(current.siblingAtColumn(MARK))
            self.line_selected.emit(self.model.lines[self.model.line_at(current.row())].seconds)

    def _on_scrolled(self, position: int) -> None:
        self._follows_end = position == self._table.verticalScrollBar().maximum()

    def _keep_at_end(self, _lowest: int, highest: int) -> None:
        if self._follows_end:
            self._table.verticalScrollBar().setValue(highest)

    def _copy(self) -> None:
        selection, model = self._table.selectionModel().selection(), self.model
        spans = sorted((span.top(), span.bottom()) for span in map(selection.at, range(selection.count())))
        indexes = (index for top, end in spans for row in range(top, end + 1) for index in model.span_of(row))
        QApplication.clipboard().setText("\n".join(model.lines[index].shown for index in indexes))
