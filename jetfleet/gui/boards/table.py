"""The table of boards. It never scrolls sideways: it shows as many of its view's columns as fit."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView

from jetfleet.gui.boards.cells import BoardCells, wanted_width
from jetfleet.gui.boards.rows import LOAD, MEMORY, NAME, STATE, TAGS, VIEWS, Row, columns_of
from jetfleet.gui.core.recent_readings import RecentReadings
from jetfleet.gui.theme.painting import text_width
from jetfleet.gui.widgets.record_table import RecordTable

_REFRESH_EVERY_MS = 1000
_MAIN_COLUMNS = 8
# To make room for a view's main columns, one with long texts is shortened to this many digits' width.
_SQUEEZED_DIGITS = {NAME: 19, STATE: 18, TAGS: 12, "Module": 16, "Engines": 15, "Address": 28}


def fitted_widths(
    order: Sequence[str], least: Mapping[str, int], wanted: Mapping[str, int], room: int
) -> dict[str, int]:
    """Returns the widths of the first columns of `order` that fit. They add up to `room`."""
    widths: dict[str, int] = {}
    for place, heading in enumerate(order):
        needed = least if place < _MAIN_COLUMNS else wanted
        if widths and sum(needed[each] for each in [*widths, heading]) > room:
            break
        widths[heading] = least[heading]
    for heading in widths:
        widths[heading] += min(wanted[heading] - widths[heading], room - sum(widths.values()))
    share, rest = divmod(room - sum(widths.values()), len(widths))
    return {
        heading: width + share + (rest if heading == order[0] else 0) for heading, width in widths.items()
    }


class BoardTable(QTableView):
    def __init__(self, live: RecentReadings, search: QLineEdit) -> None:
        super().__init__()
        self._columns = columns_of(live)
        self._places = {column.heading: place for place, column in enumerate(self._columns)}
        self._view = next(iter(VIEWS.values()))
        self._all: Sequence[Row] = []
        self._wanted: dict[str, int] = {}
        self.rows = RecordTable(self, self._columns, key=lambda row: row.board.id, search=search)
        self.setItemDelegate(BoardCells(self, self.rows, self._columns, live))
        self.setAccessibleName("Boards")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        # `window.ini` stores the sorted column by its number, so only the order on the screen is changed.
        for heading in (MEMORY, LOAD):
            header.moveSection(header.visualIndex(self._places[heading]), self._places[LOAD])
        self.rows.layoutChanged.connect(self._measure)
        self._timer = QTimer(self, interval=_REFRESH_EVERY_MS)
        self._timer.timeout.connect(self._repaint_readings)
        self._measure()

    @property
    def headings(self) -> list[str]:
        """The headings of the columns that are shown, from left to right."""
        places = map(self.horizontalHeader().logicalIndex, range(len(self._columns)))
        return [self._columns[place].heading for place in places if not self.isColumnHidden(place)]

    def show_rows(self, rows: Sequence[Row]) -> None:
        self._all = rows
        self.rows.set_records(rows)

    def show_view(self, name: str) -> None:
        self._view = VIEWS[name]
        self._fit()

    def height_for(self, row_count: int) -> int:
        rows = row_count * self.verticalHeader().defaultSectionSize()
        return self.horizontalHeader().sizeHint().height() + rows + 2 * self.frameWidth()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _measure(self) -> None:
        # All rows are measured, so that the columns stay in place while the user types a filter.
        wanted = {each.heading: wanted_width(each, self._all) for each in self._columns if each.heading}
        if wanted != self._wanted:
            self._wanted = wanted
            self._fit()

    def _fit(self) -> None:
        squeezed = {heading: text_width("0" * digits) for heading, digits in _SQUEEZED_DIGITS.items()}
        least = {heading: min(width, squeezed.get(heading, width)) for heading, width in self._wanted.items()}
        widths = fitted_widths(self._view, least, self._wanted, self.viewport().width())
        for heading, place in self._places.items():
            self.setColumnHidden(place, heading not in widths)
            if heading in widths:
                self.setColumnWidth(place, widths[heading])

    def _repaint_readings(self) -> None:
        for place in (self._places[MEMORY], self._places[LOAD]):
            left = self.columnViewportPosition(place)
            self.viewport().update(QRect(left, 0, self.columnWidth(place), self.height()))
