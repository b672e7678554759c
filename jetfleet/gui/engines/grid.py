"""The Engines grid. It fits its cells to the window, and repaints only those that have changed."""

from collections.abc import Iterator, Sequence
from itertools import product

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import CellLook
from jetfleet.gui.engines.cell_painting import (
    CELL_MARGIN,
    DOT_ROOM,
    GridHeader,
    Heading,
    paint_cell,
    two_lines_height,
)
from jetfleet.gui.engines.grid_model import GridModel
from jetfleet.gui.theme.colours import Surface, colour
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import line_height, text_width
from jetfleet.gui.theme.spacing import GAP, ICON, NEAR, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.empty_state import EmptyState
from jetfleet.gui.widgets.record_table import Index
from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell

_WIDEST_LABEL = "Ready, restart needed"
# Columns shrink to this share of their usual width if the grid then needs no sideways scrolling.
_NARROWEST = 0.75
# These are in lines of text.
_MAX_COLUMN_WIDTH, _BOARD_WIDTHS = 50, (6, 10)
# A lab with up to this many boards has room for taller rows.
_MOST_ROOMY_ROWS = 6


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, model: GridModel) -> None:
        super().__init__(model)
        self._model = model
        # What each cell showed when it was last painted, by row and column.
        self.painted: dict[tuple[int, int], CellLook | None] = {}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        place = index.row(), index.column()
        look = self.painted[place] = self._model.look_at(*place)
        paint_cell(painter, option.rect, look, bool(option.state & QStyle.StateFlag.State_Selected))


class EngineGrid(QTableView):
    # The selection or the current cell has changed.
    chosen = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(showGrid=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.cells = GridModel(bridge, self)
        self._delegate = _CellDelegate(self.cells)
        self._placeholder = EmptyState(self)
        self._board_header = GridHeader(Qt.Orientation.Vertical, self.cells.board_heading, self)
        self._headings: list[Heading] = []
        self.setHorizontalHeader(GridHeader(Qt.Orientation.Horizontal, self.cells.model_heading, self))
        self.setVerticalHeader(self._board_header)
        self.setModel(self.cells)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName("Engines, by board and model")
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        set_role(self, Role.BARE)
        # Scrolling then moves the pixels, and paints only the cells that come into view.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        if corner := self.findChild(QAbstractButton):
            # Qt always shows this button between the two headers, and the style would underline it.
            corner.setMaximumSize(0, 0)
        self.selectionModel().selectionChanged.connect(self.chosen)
        self.selectionModel().currentChanged.connect(self.chosen)

    def show_lab(self, snapshot: Snapshot, words: Sequence[str] = (), only_unready: bool = False) -> None:
        current = self.current_position()
        if self.cells.show_lab(snapshot, words, only_unready):
            self._delegate.painted.clear()
            self._fit_boards()
            self._fit_columns()
            self._select_again(current)
        why_empty = (
            "Every engine is ready." if only_unready and not words else "No engine matches the filter."
        )
        self._placeholder.show("" if self.cells.boards and self.cells.models else why_empty)
        self.refresh()

    def refresh(self) -> None:
        """Repaints the cells and the headings in view that have changed."""
        rows = _in_view(self.rowAt(0), self.rowAt(self.viewport().height()), len(self.cells.boards))
        columns = _in_view(self.columnAt(0), self.columnAt(self.viewport().width()), len(self.cells.models))
        painted = self._delegate.painted
        self._delegate.painted = {
            place: painted[place] for place in product(rows, columns) if place in painted
        }
        for place, look in self._delegate.painted.items():
            if self.cells.look_at(*place) != look:
                self.update(self.cells.index(*place))
        headings = [*map(self.cells.board_heading, rows), *map(self.cells.model_heading, columns)]
        if headings != self._headings:
            self._headings = headings
            self.horizontalHeader().viewport().update()
            self.verticalHeader().viewport().update()

    def current_position(self) -> tuple[Board, ModelVersion, Cell | None] | None:
        """Returns the board, the model and the cell that the keyboard is on."""
        index = self.currentIndex()
        return self._position(index.row(), index.column()) if index.isValid() else None

    def selected_count(self) -> int:
        return sum(area.width() * area.height() for area in self.selectionModel().selection().toList())

    def selected_cells(self) -> list[Cell]:
        return [cell for _, _, cell in self.selected_positions() if cell]

    def selected_positions(self) -> Iterator[tuple[Board, ModelVersion, Cell | None]]:
        # Ranges are much faster than selectedIndexes(), which can create tens of thousands of objects.
        for area in self.selectionModel().selection().toList():
            for place in product(range(area.top(), area.bottom() + 1), range(area.left(), area.right() + 1)):
                yield self._position(*place)

    def sizeHint(self) -> QSize:
        """Asks for the height of all rows, so that a small lab leaves room for what is below the grid."""
        rows = self.verticalHeader().defaultSectionSize() * max(2, len(self.cells.boards))
        scroll_bar = self.horizontalScrollBar()
        below = scroll_bar.sizeHint().height() if scroll_bar.maximum() else 0
        return QSize(_usual_column_width(), self.horizontalHeader().sizeHint().height() + rows + below)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colour(Surface.CARD))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        super().resizeEvent(event)
        self.updateGeometry()

    def _position(self, row: int, column: int) -> tuple[Board, ModelVersion, Cell | None]:
        return self.cells.boards[row], self.cells.models[column], self.cells.cell_at(row, column)

    def _select_again(self, before: tuple[Board, ModelVersion, Cell | None] | None) -> None:
        """Goes back to the board and the model of `before`, as far as they are still in the grid."""
        board_id, name = (before[0].id, before[1].name) if before else (None, None)
        row = next((row for row, each in enumerate(self.cells.boards) if each.id == board_id), 0)
        column = next((column for column, each in enumerate(self.cells.models) if each.name == name), 0)
        self.setCurrentIndex(self.cells.index(row, column))

    def _fit_boards(self) -> None:
        headings = [*map(self.cells.board_heading, range(len(self.cells.boards)))]
        widths = [
            *(text_width(each.title, TextStyle.STRONG) for each in headings),
            *(text_width(detail, TextStyle.SMALL) for detail in {each.detail for each in headings}),
        ]
        least, most = (lines * line_height() for lines in _BOARD_WIDTHS)
        self._board_header.set_thickness(min(max([least, *widths]), most) + DOT_ROOM + GAP + TIGHT + 1)
        padding = GAP if len(headings) <= _MOST_ROOMY_ROWS else NEAR - 2
        self._board_header.setDefaultSectionSize(two_lines_height() + 2 * (padding + CELL_MARGIN))
        self.updateGeometry()

    def _fit_columns(self) -> None:
        share = self.viewport().width() // max(1, len(self.cells.models))
        fits = share >= _NARROWEST * _usual_column_width()
        width = min(share, _MAX_COLUMN_WIDTH * line_height()) if fits else _usual_column_width()
        if width != self.horizontalHeader().defaultSectionSize():
            self.horizontalHeader().setDefaultSectionSize(width)


def _usual_column_width() -> int:
    return text_width(_WIDEST_LABEL, TextStyle.STRONG) + ICON + TIGHT + 2 * (NEAR + CELL_MARGIN + 1)


def _in_view(first: int, last: int, count: int) -> range:
    """Qt gives -1 for a position beyond the last row or column."""
    return range(max(0, first), count if last < 0 else min(count, last + 1))
