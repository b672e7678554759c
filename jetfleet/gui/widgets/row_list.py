"""A list whose rows have an icon, one or two lines of text, and figures at the right."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QObject, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from jetfleet.gui.theme.colours import Colour, Surface, Tone
from jetfleet.gui.theme.fonts import TextStyle, metrics
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import (
    RIGHT,
    chip_width,
    draw_chip,
    draw_progress,
    draw_text,
    fill_rounded,
    line_height,
    text_width,
)
from jetfleet.gui.theme.spacing import CONTROL_RADIUS, GAP, ICON, NEAR, PADDING, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import Line, column, row
from jetfleet.gui.widgets.empty_state import EmptyState
from jetfleet.gui.widgets.record_table import NO_PARENT, Index, plain_tooltip

_BAR_WIDTH, _BAR_HEIGHT = 90, 5


class Row(NamedTuple):
    title: str
    # This stands at the right of the title.
    figure: str = ""
    # These two are the second line, at the left and at the right.
    detail: str = ""
    remark: str = ""
    icon: str = ""
    tone: Tone = Tone.NEUTRAL
    # A tag after the title, in the row's tone.
    chip: str = ""
    detail_ink: Colour = Tone.NEUTRAL
    # A progress bar takes the place of the remark. Its fraction is None if that is unknown.
    has_bar: bool = False
    fraction: float | None = None

    @property
    def texts(self) -> list[str]:
        return [*filter(None, (self.title, self.chip, self.figure, self.detail, self.remark))]


def draw_name(painter: QPainter, area: QRectF, name: str, style: TextStyle) -> int:
    """Is like `draw_text`, but shortens in the middle, because names often differ only at their ends."""
    shown = metrics(style).elidedText(name, Qt.TextElideMode.ElideMiddle, int(area.width()))
    return draw_text(painter, area, shown, style)


class _Rows(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.keys: list[str] = []
        self.row_of: Callable[[str], Row] = Row

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return " · ".join(self.row_of(self.keys[index.row()]).texts)
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip("\n".join(self.row_of(self.keys[index.row()]).texts))
        return None


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, rows: _Rows, has_two_lines: bool, keeps_selection: bool) -> None:
        super().__init__(rows)
        self._rows, self._has_two_lines, self._keeps_selection = rows, has_two_lines, keeps_selection
        # What each row showed when it was last painted.
        self.painted: dict[int, Row] = {}

    def row_height(self) -> int:
        second = line_height(TextStyle.SMALL) + TIGHT if self._has_two_lines else 0
        return line_height() + second + GAP

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self.row_height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shown = self.painted[index.row()] = self._rows.row_of(self._rows.keys[index.row()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        mark = QStyle.StateFlag.State_Selected if self._keeps_selection else QStyle.StateFlag.State_HasFocus
        if option.state & mark:
            fill_rounded(painter, QRectF(option.rect), Surface.SELECTED, CONTROL_RADIUS)
        area = QRectF(option.rect).adjusted(NEAR, GAP / 2, -NEAR, -GAP / 2)
        if shown.icon:
            draw_icon(painter, area.left(), area.center().y(), shown.icon, shown.tone)
            area.setLeft(area.left() + ICON + NEAR + 2)
        self._paint_first_line(painter, QRectF(area.left(), area.top(), area.width(), line_height()), shown)
        if self._has_two_lines:
            area.setTop(area.bottom() - line_height(TextStyle.SMALL))
            _paint_second_line(painter, area, shown)

    def _paint_first_line(self, painter: QPainter, line: QRectF, shown: Row) -> None:
        style = TextStyle.STRONG if self._has_two_lines else TextStyle.BODY
        chip_room = chip_width(shown.chip) + NEAR if shown.chip else 0
        if shown.figure:
            # A long title and a long figure share the line.
            kept = min(text_width(shown.title, style) + chip_room + GAP, line.width() / 2)
            taken = draw_text(painter, line.adjusted(kept, 0, 0, 0), shown.figure, side=RIGHT)
            line.setRight(line.right() - taken - NEAR)
        taken = draw_name(painter, line.adjusted(0, 0, -chip_room, 0), shown.title, style)
        if shown.chip:
            draw_chip(painter, line.left() + taken + NEAR, line.center().y(), shown.chip, shown.tone)


def _paint_second_line(painter: QPainter, line: QRectF, shown: Row) -> None:
    taken = 0
    if shown.has_bar:
        bar = QRectF(line.right() - _BAR_WIDTH, line.center().y() - _BAR_HEIGHT / 2, _BAR_WIDTH, _BAR_HEIGHT)
        draw_progress(painter, bar, shown.fraction, shown.tone)
        taken = _BAR_WIDTH + NEAR
    elif shown.remark:
        half = line.adjusted(line.width() / 2, 0, 0, 0)
        taken = draw_text(painter, half, shown.remark, TextStyle.SMALL, Tone.NEUTRAL, RIGHT) + NEAR
    draw_text(painter, line.adjusted(0, 0, -taken, 0), shown.detail, TextStyle.SMALL, shown.detail_ink)


class RowList(QListView):
    """It works out only the rows that are in view, and repaints only those that have changed."""

    # A double click or Enter gives the key of its row.
    opened = Signal(str)

    def __init__(self, name: str, has_two_lines: bool = True, keeps_selection: bool = False) -> None:
        """Without `keeps_selection`, the current row is marked only while the list has the focus."""
        super().__init__(uniformItemSizes=True)
        self._rows = _Rows(self)
        self._delegate = _RowDelegate(self._rows, has_two_lines, keeps_selection)
        self._placeholder = EmptyState(self)
        self.when_empty = ""
        self.setModel(self._rows)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        set_role(self, Role.BARE)
        self.activated.connect(lambda index: self.opened.emit(self._rows.keys[index.row()]))
        QShortcut(QKeySequence.StandardKey.Copy, self, self._copy, context=Qt.ShortcutContext.WidgetShortcut)

    @property
    def rows(self) -> list[Row]:
        return [*map(self._rows.row_of, self._rows.keys)]

    @property
    def current_key(self) -> str | None:
        return self._rows.keys[index.row()] if (index := self.currentIndex()).isValid() else None

    def show_rows(self, keys: list[str], row_of: Callable[[str], Row]) -> None:
        if keys != self._rows.keys:
            current = self.current_key
            self._rows.beginResetModel()
            self._rows.keys, self._rows.row_of, self._delegate.painted = keys, row_of, {}
            self._rows.endResetModel()
            self.select(current)
            self.updateGeometry()
        self._rows.row_of = row_of
        self._placeholder.show("" if keys else self.when_empty)
        self.refresh()

    def show_all(self, rows: Sequence[Row]) -> None:
        """Is like `show_rows`, for a short list whose rows need no keys."""
        self.show_rows([*map(str, range(len(rows)))], lambda key: rows[int(key)])

    def refresh(self) -> None:
        """Repaints the rows in view that have changed."""
        first = max(0, self.indexAt(QPoint(1, 1)).row()) if self._delegate.painted else 0
        in_view = range(first, first + self.viewport().height() // self._delegate.row_height() + 2)
        self._delegate.painted = {at: each for at, each in self._delegate.painted.items() if at in in_view}
        for place, painted in self._delegate.painted.items():
            if self._rows.row_of(self._rows.keys[place]) != painted:
                self.update(self._rows.index(place))

    def select(self, key: str | None) -> bool:
        """Selects a row, and returns whether there is one with this key."""
        if key is None or key not in self._rows.keys:
            return False
        self.setCurrentIndex(self._rows.index(self._rows.keys.index(key)))
        return True

    def sizeHint(self) -> QSize:
        return QSize(0, self._delegate.row_height() * max(1, len(self._rows.keys)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self._delegate.row_height())

    def _copy(self) -> None:
        if (key := self.current_key) is not None:
            QApplication.clipboard().setText("\t".join(self._rows.row_of(key).texts))


class RowCard(QFrame):
    """A card with a heading, a note beside it, and a `RowList`."""

    def __init__(
        self, title: str, when_empty: str = "", has_two_lines: bool = True, keeps_selection: bool = False
    ) -> None:
        super().__init__()
        self.note, self.list = Line(ink=Tone.NEUTRAL), RowList(title, has_two_lines, keeps_selection)
        self.list.when_empty = when_empty
        self.heading = heading = row(Line(title, TextStyle.HEADING), self.note)
        heading.setStretch(1, 1)
        heading.setContentsMargins(NEAR, 0, NEAR, 0)
        layout = column(heading, self.list, spacing=TIGHT)
        layout.setContentsMargins(PADDING - NEAR, GAP, PADDING - NEAR, PADDING - NEAR)
        self.setLayout(layout)
        set_role(self, Role.CARD)

    def full_height(self) -> int:
        """Returns the height at which no row is hidden."""
        return GAP + self.heading.sizeHint().height() + TIGHT + self.list.sizeHint().height() + PADDING
