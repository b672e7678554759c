"""The list of runs and their builds. It paints only the rows that are in view."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QRectF,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from jetfleet.gui.builds.list_rows import Child, ListRows, Row, RowLook
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Surface, Tone, colour
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import draw_text, fill_rounded, line_height
from jetfleet.gui.theme.spacing import CONTROL_RADIUS, ICON, NEAR, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.empty_state import NO_MATCH, EmptyState
from jetfleet.gui.widgets.record_table import NO_PARENT, Index, plain_tooltip

_INDENT, _CARET = 12, 12
_PROGRESS_EVERY_MS = 1000
_Role, _Select = Qt.ItemDataRole, QItemSelectionModel.SelectionFlag


class RunList(QTableView):
    """A table of one column, because a list view asks its model about every row at each change."""

    # The user, or `select`, has changed the selection.
    chosen = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.rows = ListRows(bridge)
        # What each row showed when it was last painted.
        self.painted: dict[int, RowLook] = {}
        self._words: Sequence[str] = ()
        self._is_arranging = False
        self._model = _Model(self.rows, self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self._placeholder = EmptyState(self)
        set_role(self, Role.BARE)
        self.setAccessibleName("Runs and builds")
        self.setAccessibleDescription("Right and Left unfold and fold a run. Select several to compare them.")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(line_height() + line_height(TextStyle.SMALL) + NEAR + 6)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.selectionModel().selectionChanged.connect(self._on_selection)
        timer = QTimer(self, interval=_PROGRESS_EVERY_MS)
        timer.timeout.connect(self._show_progress)
        timer.start()

    def selected(self) -> list[Row]:
        return [self.rows.rows[place] for place in self._selected_places()]

    def filter_by(self, text: str) -> None:
        self._words = text.casefold().split()
        self.refresh()

    def refresh(self) -> None:
        """Shows the current snapshot. The selection and the top row stay, if their rows still exist."""
        old_keys, old_rows = self.rows.keys, self.rows.rows
        places, current, top = self._selected_places(), self.currentIndex().row(), self.rowAt(0)
        self.rows.arrange(self._words)
        self._placeholder.show("" if self.rows.rows else NO_MATCH)
        if self.rows.keys != old_keys:
            new = {key: place for place, key in enumerate(self.rows.keys)}

            def now_at(place: int) -> int | None:
                # A row that has gone, because it was folded or has started, gives way to its run.
                row = old_rows[place]
                return new.get(old_keys[place], new.get(row.group.id) if isinstance(row, Child) else None)

            self._is_arranging = True
            self._model.reset()
            kept = sorted({each for each in map(now_at, places) if each is not None})
            self._select_places(kept or [0][: len(new)], now_at(current) if current >= 0 else None)
            self.updateGeometries()
            self.verticalScrollBar().setValue((now_at(top) or 0) if top > 0 else 0)
            self._is_arranging = False
            self.painted.clear()
            self.viewport().update()
        self._repaint_changed_rows()

    def select(self, subject_id: str) -> bool:
        """Selects a run or a build, and returns whether it is in the list."""
        if (key := self.rows.unfold_to(subject_id)) is None:
            return False
        self.refresh()
        if key not in self.rows.keys:
            return False
        self._select_places([place := self.rows.keys.index(key)], place)
        self.scrollTo(self.currentIndex())
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        place, key = self.currentIndex().row(), event.key()
        if place < 0 or key not in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        row = self.rows.rows[place]
        is_open = self.rows.look_of(row).is_open
        if key == Qt.Key.Key_Left and not is_open and isinstance(row, Child):
            above = (each for each in range(place, -1, -1) if _depth(self.rows.rows[each]) < row.depth)
            self.setCurrentIndex(self._model.index(next(above), 0))
        else:
            self._set_open(place, key == Qt.Key.Key_Right or (key != Qt.Key.Key_Left and not is_open))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click unfolds a row. A click on its caret, or on a row that is selected already, also folds."""
        place = self.rowAt(int(event.position().y()))
        is_plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        is_on_caret = event.position().x() > self.viewport().width() - _CARET - 2 * NEAR
        toggles = is_on_caret or self._selected_places() == [place]
        super().mousePressEvent(event)
        if place >= 0 and is_plain:
            self._set_open(place, not (toggles and self.rows.keys[place] in self.rows.open_keys))

    def _set_open(self, place: int, is_open: bool) -> None:
        if self.rows.look_of(self.rows.rows[place]).is_open not in (None, is_open):
            self.rows.open_keys ^= {self.rows.keys[place]}
            self.refresh()

    def _selected_places(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        return sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})

    def _select_places(self, places: Sequence[int], current: int | None) -> None:
        index, selection, first = self._model.index, QItemSelection(), 0
        for number, place in enumerate(places):
            if number + 1 == len(places) or places[number + 1] != place + 1:
                selection.select(index(places[first], 0), index(place, 0))
                first = number + 1
        if places:
            chosen = index(places[0] if current is None else current, 0)
            self.selectionModel().setCurrentIndex(chosen, _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def _on_selection(self) -> None:
        if not self._is_arranging:
            self.chosen.emit()

    def _show_progress(self) -> None:
        if self._bridge.active_builds and self.isVisible():
            self._repaint_changed_rows()

    def _repaint_changed_rows(self) -> None:
        last = self.rowAt(self.viewport().height())
        for place in range(max(0, self.rowAt(0)), len(self.rows.rows) if last < 0 else last + 1):
            if place in self.painted and self.rows.look_of(self.rows.rows[place]) != self.painted[place]:
                self.update(self._model.index(place, 0))


def _depth(row: Row) -> int:
    return row.depth if isinstance(row, Child) else 0


class _Model(QAbstractTableModel):
    def __init__(self, rows: ListRows, parent: RunList) -> None:
        super().__init__(parent)
        self._rows = rows

    def reset(self) -> None:
        self.beginResetModel()
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._rows.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else 1

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleDescriptionRole):
            return None
        look = self._rows.look_of(self._rows.rows[index.row()])
        if role == _Role.AccessibleDescriptionRole:
            return {True: "unfolded", False: "folded", None: ""}[look.is_open]
        text = f"{look.title}\n{look.detail}"
        return plain_tooltip(text) if role == _Role.ToolTipRole else text


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RunList) -> None:
        super().__init__(view)
        self._rows, self._painted = view.rows, view.painted

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, state, flags = QRectF(option.rect).adjusted(0, 1, 0, -1), option.state, QStyle.StateFlag
        painter.save()
        # The style sheet has already filled a selected row, with square corners.
        painter.fillRect(option.rect, colour(Surface.CARD))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if state & (flags.State_Selected | flags.State_MouseOver):
            fill = Surface.SELECTED if state & flags.State_Selected else Surface.TRACK
            fill_rounded(painter, area, fill, CONTROL_RADIUS)
        if state & flags.State_HasFocus and state & flags.State_KeyboardFocusChange:
            painter.setPen(QPen(colour(Tone.BUSY), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), CONTROL_RADIUS, CONTROL_RADIUS)
        look = self._painted[index.row()] = self._rows.look_of(self._rows.rows[index.row()])
        _draw_row(painter, area, look)
        painter.restore()


def _draw_row(painter: QPainter, area: QRectF, look: RowLook) -> None:
    left, middle = area.left() + NEAR + look.depth * _INDENT, area.center().y()
    draw_icon(painter, left, middle, look.icon, look.tone)
    left += ICON + NEAR
    top = middle - (line_height() + line_height(TextStyle.SMALL)) / 2
    title = QRectF(left, top, area.right() - TIGHT - left, line_height())
    detail = QRectF(left, title.bottom(), title.width(), line_height(TextStyle.SMALL))
    if look.is_open is not None:
        caret = "caret-down" if look.is_open else "caret-right"
        draw_icon(painter, area.right() - _CARET - NEAR, title.center().y(), caret, Tone.NEUTRAL, _CARET)
        title.setRight(title.right() - _CARET - NEAR)
    draw_text(painter, title, look.title, TextStyle.BODY if look.depth else TextStyle.STRONG)
    draw_text(painter, detail, look.detail, TextStyle.SMALL, Tone.NEUTRAL)
