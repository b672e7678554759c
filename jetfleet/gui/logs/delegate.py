"""Paints the cells of a log as plain lines of text, without the rules that other tables have."""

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
        tint = index.data(_Role.BackgroundRole)
        painter.fillRect(area, colour(Surface.SELECTED if is_selected and not tint else Surface.CARD))
        if tint:
            painter.fillRect(area, tint)
        if index.column() != MARK:
            painter.setFont(index.data(_Role.FontRole) or option.font)
            painter.setPen(index.data(_Role.ForegroundRole) or colour(Surface.TEXT))
            painter.drawText(area, LEFT | Qt.TextFlag.TextSingleLine, index.data())
            return
        if tone := index.data(MARK_ROLE):
            draw_icon(painter, area.left() + GAP, area.center().y() + 1, TONE_ICONS[tone], tone, _ICON_SIZE)
        if is_selected:
            painter.fillRect(area.left(), area.top(), 3, area.height(), colour(Surface.ACCENT))
