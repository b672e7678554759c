"""The table model of a log. It marks errors and warnings, and folds harmless and repeated lines."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from jetfleet.diagnosis.logs.index import LazyLog, Piece, Reader
from jetfleet.diagnosis.logs.levels import Level, LogLine
from jetfleet.gui.core.shown_paths import as_on_board
from jetfleet.gui.theme.colours import TINT, Tone, colour
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.widgets.record_table import NO_PARENT, Index

MARK, TIME, TEXT = range(3)
# A piece of a log, and the offset and content of each line in it whose level is not INFO.
MarkedPiece = tuple[Piece, list[tuple[int, LogLine]]]

_Role = Qt.ItemDataRole
# The tone of the icon that marks an error or a warning.
MARK_ROLE = _Role.UserRole
_PROBLEM_TONES = {Level.ERROR: Tone.BAD, Level.WARNING: Tone.WARNING}
_TEXT_TONES = {Level.NOISE: Tone.NEUTRAL, Level.COMMAND: Tone.BUSY, Level.NOTE: Tone.NEUTRAL}
_TIMESTAMP = re.compile(r"^\[[\d/:. -]+\]")


@dataclass(frozen=True)
class LogFilter:
    folds: bool = True
    # The levels to show. If this is empty, all lines are shown.
    levels: Collection[Level] = ()
    text: str = ""

    @property
    def hides_lines(self) -> bool:
        return bool(self.text or self.levels)


class LogModel(QAbstractTableModel):
    def __init__(self, parent: QObject, position_text: Callable[[int, LogLine], str]) -> None:
        super().__init__(parent)
        self._position_text = position_text
        self.filter = LogFilter()
        # The index of the line that shows the root cause.
        self.root_cause: int | None = None
        self.start(lambda raw: LogLine(0, Level.INFO, ""))

    def start(self, read: Reader) -> None:
        """Clears the model for a new log, whose lines `read` parses."""
        self.beginResetModel()
        self.lines = LazyLog(read)
        self.indexes_by_level: dict[Level, list[int]] = {level: [] for level in Level}
        self.error_seconds: list[float] = []
        # Maps the index of each folded line to the index of the first line of its group.
        self.folded: dict[int, int] = {}
        # Maps the first line of each group to the number of lines in the group.
        self._group_sizes: dict[int, int] = {}
        self._last_marked = (-1, "")
        self._rows: NDArray[np.int32] = np.zeros(0, np.int32)
        self._row_count = 0
        self.endResetModel()

    def set_filter(self, wanted: LogFilter) -> None:
        self.beginResetModel()
        self.filter = wanted
        self._rows = self._shown_from(0, self.folded, self.indexes_by_level)
        self._row_count = len(self._rows)
        self.endResetModel()

    def append(self, pieces: Sequence[MarkedPiece]) -> None:
        first, folded = len(self.lines), {}
        by_level: dict[Level, list[int]] = {level: [] for level in Level}
        for piece, marked in pieces:
            start = len(self.lines)
            self.lines.add(piece)
            for offset, line in marked:
                by_level[line.level].append(index := start + offset)
                if line.level is Level.ERROR:
                    self.error_seconds.append(line.seconds)
                kind = "" if line.level is Level.NOISE else _TIMESTAMP.sub("", line.text) + line.level
                if index and self._last_marked == (index - 1, kind):
                    folded[index] = self.folded[index] = head = self.folded.get(index - 1, index - 1)
                    self._group_sizes[head] = index - head + 1
                self._last_marked = (index, kind)
        for level, indexes in by_level.items():
            self.indexes_by_level[level] += indexes
        self._add_rows(self._shown_from(first, folded, by_level))

    def line_at(self, row: int) -> int:
        """Returns the index of the first line that a row shows."""
        return int(self._rows[row])

    def row_of(self, index: int) -> int:
        """Returns the row of the last visible line at or before the line with this index."""
        return max(0, int(np.searchsorted(self._rows[: self._row_count], index, "right")) - 1)

    def shown_among(self, indexes: Sequence[int]) -> list[int]:
        """Returns the line indexes in `indexes` that are visible."""
        return [*map(int, np.intersect1d(indexes, self._rows[: self._row_count], assume_unique=True))]

    def span_of(self, row: int) -> range:
        """Returns the indexes of a row's lines. A folded row has more than one."""
        index = self.line_at(row)
        return range(index, index + (self._group_sizes.get(index, 1) if self._folds else 1))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._row_count

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else 3

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.CheckStateRole, _Role.TextAlignmentRole):
            return None
        span, column = self.span_of(index.row()), index.column()
        line, is_cause = self.lines[span.start], self.root_cause in span
        if role == _Role.DisplayRole:
            return self._text(span, line, column)
        problem = Tone.BAD if is_cause else _PROBLEM_TONES.get(line.level)
        # Errors after the root cause are only its consequences, so they are not highlighted.
        is_consequence = (
            line.level is Level.ERROR and self.root_cause is not None and span.start > self.root_cause
        )
        if problem and not is_consequence:
            if role == MARK_ROLE and column == MARK:
                return problem
            if role == _Role.BackgroundRole and problem is Tone.BAD:
                return colour(problem, 2 * TINT if is_cause else TINT)
        if role == _Role.ForegroundRole:
            tone = Tone.NEUTRAL if column == TIME else problem or _TEXT_TONES.get(line.level)
            return tone and colour(tone)
        if role == _Role.FontRole and is_cause:
            (font := fixed_font()).setBold(True)
            return font
        return _tooltip(line, is_cause, is_consequence) if role == _Role.ToolTipRole else None

    def _text(self, span: range, line: LogLine, column: int) -> str | None:
        if column == MARK:
            return None
        if column == TIME:
            return self._position_text(span.start, line)
        if len(span) == 1:
            return as_on_board(line.shown)
        unit = "harmless lines" if line.level is Level.NOISE else "times"
        return f"[{len(span)} {unit}] {as_on_board(line.shown)}"

    @property
    def _folds(self) -> bool:
        """Whether lines are folded. Folding is off during a search, so that every match is visible."""
        return self.filter.folds and not self.filter.text

    def _shown_from(
        self, first: int, folded: Collection[int], by_level: dict[Level, list[int]]
    ) -> NDArray[np.int32]:
        """Returns the indexes of the lines that match the filter, starting at the line `first`."""

        def mask_of(indexes: Any) -> NDArray[np.bool_]:
            mask = np.zeros(len(self.lines) - first, bool)
            mask[np.fromiter(indexes, np.intp) - first] = True
            return mask

        is_shown, wanted = ~mask_of(folded if self._folds else ()), self.filter
        if wanted.levels:
            is_shown &= mask_of(index for level in wanted.levels for index in by_level[level])
        if wanted.text:
            is_shown &= mask_of(self.lines.containing(wanted.text, first))
        return (np.flatnonzero(is_shown) + first).astype(np.int32)

    def _add_rows(self, rows: NDArray[np.int32]) -> None:
        count = self._row_count
        if count:
            # The last row's group of folded lines may have grown.
            self.dataChanged.emit(self.index(count - 1, TEXT), self.index(count - 1, TEXT))
        if len(rows):
            self.beginInsertRows(NO_PARENT, count, count + len(rows) - 1)
            if count + len(rows) > len(self._rows):
                self._rows = np.concatenate([self._rows[:count], np.zeros(count + len(rows), np.int32)])
            self._rows[count : count + len(rows)] = rows
            self._row_count += len(rows)
            self.endInsertRows()


def _tooltip(line: LogLine, is_cause: bool, is_consequence: bool) -> str | None:
    if is_cause:
        return "This line shows the root cause"
    if is_consequence:
        return "This error is a result of the root cause"
    return "This line is harmless, unless the run fails after it" if line.level is Level.NOISE else None
