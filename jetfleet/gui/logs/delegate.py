"""Paints the cells of a log as plain lines of text, without the rules that other tables have."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from jetfleet.gui.logs.model import MARK, MARK_ROLE
from jetfleet.gui.theme.colours import Surface, colour
from jetfleet.gui.theme.icons import TONE_ICONS, draw_icon
from jetfleet.gui.theme.painting import LEFT
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.widgets.record_table import Index

_ICON_SIZE = 13
_Role = Qt.ItemDataRole


class LogDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area, is_selected = option.rect, option.state & QStyle.StateFlag.State_Selected
        # `index.data` would go through Qt and back, which takes several times as long.
        data = partial(index.model().data, index)
        tint = data(_Role.BackgroundRole)
        painter.fillRect(area, colour(Surface.SELECTED if is_selected and not tint else Surface.CARD))
        if tint:
            painter.fillRect(area, tint)
        if index.column() != MARK:
            painter.setFont(data(_Role.FontRole) or option.font)
            painter.setPen(data(_Role.ForegroundRole) or colour(Surface.TEXT))
            painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, data(_Role.DisplayRole))
            return
        if tone := data(MARK_ROLE):
            draw_icon(painter, area.left() + GAP, area.center().y() + 1, TONE_ICONS[tone], tone, _ICON_SIZE)
        if is_selected:
            painter.fillRect(area.left(), area.top(), 3, area.height(), colour(Surface.ACCENT))
