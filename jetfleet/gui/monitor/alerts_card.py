"""The card that lists the alerts since the window was opened, the newest first."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from jetfleet.builders.build_record import Build
from jetfleet.fleet.events import Alert
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Surface, Tone, colour, state_tone
from jetfleet.gui.theme.fonts import TextStyle, font, metrics
from jetfleet.gui.theme.icons import TONE_ICONS, draw_icon
from jetfleet.gui.theme.painting import draw_text, line_height
from jetfleet.gui.theme.spacing import ICON, NEAR, PADDING, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import column, label
from jetfleet.gui.widgets.record_table import Column, Index, RecordTable
from jetfleet.messages.verdicts import has_caveat

_NO_ALERTS = (
    "No alerts since this window was opened.\n\n"
    "Full memory, throttling, lost boards and ended builds appear here."
)
_WRAPPED = Qt.TextFlag.TextWordWrap
_TEXT_LEFT = PADDING + ICON + NEAR
_MOST_LINES = 5


@dataclass(frozen=True)
class AlertRow:
    alert: Alert
    tone: Tone


def alert_tone(alert: Alert, build: Build | None) -> Tone:
    """Only a failed build is red. A board that is full, hot or silent may recover by itself."""
    if alert.is_forecast:
        return Tone.WARNING
    if build:
        return state_tone(build.state, has_caveat(build))
    if alert.is_trouble:
        return Tone.BAD if alert.build_id else Tone.WARNING
    return Tone.WARNING if alert.has_caveat else Tone.GOOD


class AlertsCard(QFrame):
    opened = Signal(object)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.list = QListView(wordWrap=True, resizeMode=QListView.ResizeMode.Adjust)
        self.list.setAccessibleName("Alerts")
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        set_role(self.list, Role.BARE)
        text: Column[AlertRow] = Column("Alert", lambda row: row.alert.text)
        self.alerts = RecordTable(self.list, [text], key=lambda row: str(id(row)), when_empty=_NO_ALERTS)
        self.list.setItemDelegate(_Entries(self.list, lambda index: self.alerts.records[index.row()]))
        self.list.activated.connect(lambda index: self.opened.emit(self.alerts.records[index.row()].alert))
        heading = label("Alerts", TextStyle.HEADING)
        heading.setContentsMargins(PADDING, TIGHT, PADDING, 0)
        layout = column(heading, self.list)
        layout.setContentsMargins(0, NEAR, 0, NEAR)
        self.setLayout(layout)
        set_role(self, Role.CARD)
        bridge.alert.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            known = {id(row.alert): row for row in self.alerts.records}
            self.alerts.set_records(
                [known.get(id(each)) or self._row_of(each) for each in self._bridge.alerts]
            )

    def _row_of(self, alert: Alert) -> AlertRow:
        builds = self._bridge.snapshot.builds if alert.build_id else ()
        return AlertRow(
            alert, alert_tone(alert, next((each for each in builds if each.id == alert.build_id), None))
        )


class _Entries(QStyledItemDelegate):
    def __init__(self, view: QListView, row_at: Callable[[Index], AlertRow]) -> None:
        super().__init__(view)
        self._view, self._row_at = view, row_at

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _entry_size(self._row_at(index).alert.text, self._view.viewport().width())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, cell, small = self._row_at(index), QRectF(option.rect), line_height(TextStyle.SMALL)
        text = cell.adjusted(_TEXT_LEFT, NEAR, -NEAR, -NEAR - small)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, colour(Surface.SELECTED))
        painter.fillRect(QRectF(cell.left(), cell.top(), cell.width(), 1), colour(Surface.BORDER))
        draw_icon(
            painter, cell.left() + PADDING, text.top() + line_height() / 2, TONE_ICONS[row.tone], row.tone
        )
        painter.setFont(font(TextStyle.BODY))
        painter.setPen(colour(Surface.TEXT))
        painter.drawText(text, _WRAPPED, row.alert.text)
        when = f"{datetime.fromtimestamp(row.alert.at):%d %b %H:%M:%S}"
        draw_text(
            painter,
            QRectF(text.left(), text.bottom(), text.width(), small),
            when,
            TextStyle.SMALL,
            Tone.NEUTRAL,
        )
        painter.restore()


@lru_cache(maxsize=512)
def _entry_size(text: str, width: int) -> QSize:
    room = QRect(0, 0, max(1, width - _TEXT_LEFT - NEAR), 0)
    height = min(
        metrics(TextStyle.BODY).boundingRect(room, _WRAPPED, text).height(), _MOST_LINES * line_height()
    )
    return QSize(width, height + line_height(TextStyle.SMALL) + 2 * NEAR + 1)
