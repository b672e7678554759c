"""Draws live readings in a column of the Boards table, and on the cards of the Monitor page."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from jetfleet.boards.board import Board
from jetfleet.gui.core.recent_readings import GAUGES, RecentReadings
from jetfleet.gui.theme.colours import Surface, Tone, colour, state_tone
from jetfleet.gui.theme.icons import icon
from jetfleet.gui.widgets.record_table import Index
from jetfleet.messages import boards_and_builds as wording

_REFRESH_EVERY_MS = 1000
_LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_SPARK_WIDTH = 44


class LiveColumn(QStyledItemDelegate):
    def __init__(
        self, table: QTableView, column: int, live: RecentReadings, board_at: Callable[[int], Board]
    ) -> None:
        super().__init__(table)
        self._table, self._column, self._live, self._board_at = table, column, live, board_at
        samples = ("99.9/99.9 GB", "100%", "100 °C")
        self._widths = [table.fontMetrics().horizontalAdvance(text) + 8 for text in samples]
        table.setItemDelegateForColumn(column, self)
        table.setColumnWidth(column, sum(self._widths) + 2 * _SPARK_WIDTH + 4)
        timer = QTimer(self, interval=_REFRESH_EVERY_MS)
        timer.timeout.connect(self._refresh)
        timer.start()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        board_id, area = self._board_at(index.row()).id, QRectF(option.rect).adjusted(4, 5, 0, -5)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected:
            painter.fillRect(option.rect, option.palette.highlight())
        for gauge, width in zip(GAUGES, self._widths, strict=True):
            if gauge is not GAUGES[-1]:
                spark = QRectF(area.left(), area.top(), _SPARK_WIDTH, area.height())
                painter.fillRect(spark, option.palette.base())
                self._live.draw(painter, spark, board_id, gauge)
                area.setLeft(spark.right())
            painter.setPen(
                (option.palette.highlightedText() if is_selected else option.palette.text()).color()
            )
            painter.drawText(
                QRectF(area.left(), area.top(), width - 6, area.height()),
                _RIGHT,
                self._live.text(board_id, gauge),
            )
            area.setLeft(area.left() + width)
        painter.restore()

    def _refresh(self) -> None:
        """Repaints only this column. The other columns have not changed, and are much slower to paint."""
        table, column = self._table, self._column
        table.viewport().update(
            QRect(table.columnViewportPosition(column), 0, table.columnWidth(column), table.height())
        )


class Cards(QStyledItemDelegate):
    def __init__(
        self,
        view: QListView,
        live: RecentReadings,
        board_at: Callable[[int], Board],
        remark: Callable[[Board], str],
    ) -> None:
        super().__init__(view)
        self._live, self._board_at, self._remark = live, board_at, remark
        self._row_height = view.fontMetrics().height() + 6
        self._value_width = view.fontMetrics().horizontalAdvance("99.9/99.9 GB") + 6
        view.setItemDelegate(self)
        timer = QTimer(self, interval=_REFRESH_EVERY_MS)
        timer.timeout.connect(view.viewport().update)
        timer.start()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(self._value_width * 3 + 20, 6 * self._row_height + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        board, height, muted = self._board_at(index.row()), self._row_height, colour(Tone.NEUTRAL)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        text_colour = colour(Surface.TEXT)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QPen(option.palette.highlight(), 2) if is_selected else QPen(colour(Tone.NEUTRAL, 90), 1)
        )
        painter.setBrush(option.palette.base())
        painter.drawRoundedRect(QRectF(option.rect).adjusted(1, 1, -1, -1), 6, 6)
        area = option.rect.adjusted(10, 7, -10, 0)
        rows = [QRect(area.left(), area.top() + number * height, area.width(), height) for number in range(6)]

        def write(place: QRect, words: str, side: Qt.AlignmentFlag = _LEFT) -> None:
            painter.drawText(
                place,
                side,
                painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, place.width()),
            )

        icon(state_tone(board.state)).paint(painter, QRect(rows[0].left(), rows[0].center().y() - 7, 16, 16))
        painter.setPen(muted)
        write(rows[0], board.state, _RIGHT)
        write(
            rows[1],
            f"{wording.module_text(board)} · JetPack {wording.jetpack_text(board)}"
            if board.seen_at
            else "Never connected",
        )
        write(rows[5], self._remark(board))
        for gauge, row in zip(GAUGES, rows[2:], strict=False):
            painter.setPen(muted)
            write(row, gauge.name)
            self._live.draw(
                painter, QRectF(row.adjusted(2 * height, 2, -self._value_width, -2)), board.id, gauge
            )
            painter.setPen(text_colour)
            write(row, self._live.text(board.id, gauge), _RIGHT)
        (font := painter.font()).setBold(True)
        state_width = painter.fontMetrics().horizontalAdvance(board.state) + 8
        painter.setFont(font)
        write(rows[0].adjusted(22, 0, -state_width, 0), board.name)
        painter.restore()
