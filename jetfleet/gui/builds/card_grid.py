"""The grid of build cards. It fits them into its area if it can, and paints only those that are in view."""

import math
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from jetfleet.builders.build_record import Build
from jetfleet.gui.builds.card_painter import paint_card
from jetfleet.gui.builds.cards import Card, Placeholder, Subject, active_card, ended_card, placeholder_card
from jetfleet.gui.builds.courses import Courses
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Surface, Tone, colour
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.record_table import NO_PARENT, Index, plain_tooltip

# The smallest card, in lines of text, and the best ratio of a card's width to its height.
_LEAST_WIDTH, _LEAST_HEIGHT, _BEST_SHAPE = 13, 7.6, 1.6
# A few cards are painted at each tick, so that no tick holds up the window.
_TICK_MS, _TICKS_FOR_ALL = 40, 12
_Role = Qt.ItemDataRole


def fitting_shape(count: int, width: int, height: int) -> tuple[int, int]:
    """Returns the number of columns and the height of a row that give `count` cards the most room."""
    least_height = round(_LEAST_HEIGHT * line_height()) + GAP
    most_columns = max(1, min(count, int((width + GAP) // (_LEAST_WIDTH * line_height() + GAP))))

    def row_height(columns: int) -> int:
        return height // math.ceil(max(1, count) / columns)

    def size(columns: int) -> tuple[float, int]:
        # Of two shapes that are about as good, the one with fewer empty places wins.
        holes = -count % columns
        return min(width / columns / _BEST_SHAPE, row_height(columns)) * (
            1 - holes / (count + holes or 1)
        ), -columns

    fitting = [each for each in range(1, most_columns + 1) if row_height(each) >= least_height]
    columns = max(fitting, key=size, default=most_columns)
    return columns, max(least_height, row_height(columns))


class CardGrid(QTableView):
    # The id of the build that the user wants to open.
    opened = Signal(str)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.subjects: Sequence[Subject] = ()
        self.columns = 1
        self._shared_span_s: float | None = None
        self._ram_mb: dict[str | None, int | None] = {}
        self._ticks = 0
        self._courses = Courses(bridge, self)
        self._courses.loaded.connect(self._repaint_build)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        set_role(self, Role.BARE)
        self.setAccessibleName("The memory of each build")
        self.setAccessibleDescription("Each chart is scaled to its board's own RAM. Enter opens the build.")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.clicked.connect(self._open)
        self.entered.connect(self._show_pointer)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._repaint_some)

    def show_subjects(self, subjects: Sequence[Subject], shares_time_axis: bool = False) -> None:
        before, self.subjects = self.subjects, subjects
        builds = [each for each in subjects if isinstance(each, Build)]
        span_s = max((each.duration_s or 0 for each in builds), default=0) if shares_time_axis else None
        is_rescaled, self._shared_span_s = span_s != self._shared_span_s, span_s
        self._ram_mb = {board.id: board.hardware.ram_mb for board in self._bridge.snapshot.boards}
        self._courses.forget_all_but({build.id for build in builds})
        if len(before) != len(subjects) or is_rescaled:
            self._fit(must_reset=True)
        else:
            for place in self._places_in_view():
                if before[place] != subjects[place]:
                    self.update(self._index(place))
        if not any(build.is_active for build in builds):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def card_at(self, place: int) -> Card:
        subject = self.subjects[place]
        if isinstance(subject, Placeholder):
            return placeholder_card(subject)
        course, ram_mb = self._courses.of(subject), self._ram_mb.get(subject.board_id)
        if subject.is_active:
            return active_card(self._bridge, subject, course, ram_mb)
        return ended_card(subject, course, ram_mb, self._shared_span_s)

    def place_of(self, index: Index) -> int | None:
        place = index.row() * self.columns + index.column()
        return place if index.isValid() and place < len(self.subjects) else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit(must_reset=False)
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _fit(self, must_reset: bool) -> None:
        # The widget's own size is used, because the viewport's changes with the scroll bar.
        columns, row_height = fitting_shape(len(self.subjects), self.width(), self.height())
        if must_reset or columns != self.columns:
            current, position = self.place_of(self.currentIndex()), self.verticalScrollBar().value()
            self._model.beginResetModel()
            self.columns = columns
            self._model.endResetModel()
            if current is not None:
                self.setCurrentIndex(self._index(current))
            self.updateGeometries()
            self.verticalScrollBar().setValue(position)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.verticalScrollBar().setSingleStep(2 * line_height())

    def _index(self, place: int) -> QModelIndex:
        return self._model.index(*divmod(place, self.columns))

    def _places_in_view(self) -> range:
        last_row = self.rowAt(self.viewport().height() - 1)
        end = len(self.subjects) if last_row < 0 else min(len(self.subjects), (last_row + 1) * self.columns)
        return range(max(0, self.rowAt(0)) * self.columns, end)

    def _repaint_some(self) -> None:
        if not self.isVisible():
            # Showing the page again shows its subjects again.
            self._timer.stop()
            return
        self._ticks += 1
        for place in self._places_in_view()[self._ticks % _TICKS_FOR_ALL :: _TICKS_FOR_ALL]:
            if isinstance(subject := self.subjects[place], Build) and subject.is_active:
                self.update(self._index(place))

    def _repaint_build(self, build_id: str) -> None:
        for place in self._places_in_view():
            if self.subjects[place].id == build_id:
                self.update(self._index(place))

    def _build_at(self, index: Index) -> Build | None:
        place = self.place_of(index)
        return subject if place is not None and isinstance(subject := self.subjects[place], Build) else None

    def _open(self, index: QModelIndex) -> None:
        if build := self._build_at(index):
            self.opened.emit(build.id)

    def _show_pointer(self, index: QModelIndex) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.PointingHandCursor if self._build_at(index) else shapes.ArrowCursor)


class _Model(QAbstractTableModel):
    def __init__(self, grid: CardGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else math.ceil(len(self._grid.subjects) / self._grid.columns)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._grid.columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if self._grid.place_of(index) is None else Qt.ItemFlag.ItemIsEnabled

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if (
            role not in (_Role.DisplayRole, _Role.ToolTipRole)
            or (place := self._grid.place_of(index)) is None
        ):
            return None
        text = self._grid.card_at(place).text
        return plain_tooltip(text) if role == _Role.ToolTipRole else text


class _Delegate(QStyledItemDelegate):
    def __init__(self, grid: CardGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.fillRect(option.rect, colour(Surface.PAGE))
        if (place := self._grid.place_of(index)) is None:
            return
        # The cells share the gaps between them, so the outer cards reach the edges of the grid.
        left, right = _margins(index.column(), self._grid.columns)
        top, bottom = _margins(index.row(), index.model().rowCount())
        state, flags = option.state, QStyle.StateFlag
        has_focus = state & flags.State_HasFocus and state & flags.State_KeyboardFocusChange
        edge = Tone.BUSY if has_focus else Surface.EDGE if state & flags.State_MouseOver else None
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_card(
            painter, QRectF(option.rect).adjusted(left, top, -right, -bottom), self._grid.card_at(place), edge
        )
        painter.restore()


def _margins(place: int, count: int) -> tuple[int, int]:
    return GAP * place // count, GAP - GAP * (place + 1) // count
