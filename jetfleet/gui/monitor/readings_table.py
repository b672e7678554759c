"""The table of live readings: a row for each board, with the last two minutes of each reading as a curve."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from jetfleet.boards.board import Board
from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.boards.throttling import HOT_C
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.recent_readings import CPU, GPU, HEAT, POWER, RAM, SWAP, Gauge, RecentReadings
from jetfleet.gui.core.words import last_seen_text
from jetfleet.gui.overview.board_state import absence_of
from jetfleet.gui.theme.colours import Colour, Hue, Surface, Tone, colour, state_tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import draw_dot, draw_text, line_height, text_width
from jetfleet.gui.theme.spacing import ICON, NEAR, PADDING, TIGHT
from jetfleet.gui.widgets.empty_state import NO_MATCH
from jetfleet.gui.widgets.record_table import Column, Index, RecordTable
from jetfleet.messages.boards_and_builds import module_text, occupant_text

_GAUGES: dict[Gauge, tuple[str, Hue]] = {
    RAM: ("Memory", Hue.BLUE),
    SWAP: ("Swap", Hue.GREY),
    CPU: ("CPU", Hue.TEAL),
    GPU: ("GPU", Hue.PURPLE),
    HEAT: ("Hottest", Hue.ORANGE),
    POWER: ("Power", Hue.GREEN),
}
_BY_COLUMN = dict(enumerate(_GAUGES, 1))
# A narrow table leaves these out, in this order. A board's history has them.
_DISPENSABLE = (SWAP, CPU, POWER)
_BOARD_SHARE, _NAME_CHARACTERS = 0.18, 16
_UNREPORTED = "not reported"
# In lines of text.
_HIGHEST_ROW = 15
# Each row is repainted once a second. They take turns, so that no single repaint holds up the window.
_TURNS, _TURN_MS = 10, 100
# The first readings are stretched over the whole width, so that a curve does not start as a stub.
_SHORTEST_SPAN_S = 30


@dataclass(frozen=True)
class BoardRow:
    """What the table shows of a board, apart from its readings. Most scans do not change it."""

    id: str
    name: str
    state: str
    module: str
    jetpack: str
    # What it is building, or when it was last seen.
    remark: str
    # An icon's name and a few words, for the time in which it has no readings.
    absence: tuple[str, str]


class ReadingsTable(QTableView):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge, self._turn = bridge, 0
        self.setAccessibleName("Live readings of each board")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        name: Column[BoardRow] = Column("Board", lambda row: row.name, is_painted=True)
        columns = [name, *(_gauge_column(bridge.live, gauge) for gauge in _GAUGES)]
        self.boards = RecordTable(self, columns, key=lambda row: row.id, when_empty=NO_MATCH)
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setItemDelegate(_Cells(self, bridge.live))
        timer = QTimer(self, interval=_TURN_MS)
        timer.timeout.connect(self._repaint_some)
        timer.start()

    def show_boards(self, boards: Sequence[Board]) -> None:
        self.boards.set_records([self._row_of(board) for board in boards])
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        width = self.viewport().width()
        room = width - max(round(width * _BOARD_SHARE), _NAME_CHARACTERS * text_width("0"))
        needed = {gauge: _least_width(gauge) for gauge in _GAUGES}
        for gauge in _DISPENSABLE:
            if sum(needed.values()) > room:
                del needed[gauge]
        spare = (room - sum(needed.values())) // len(needed)
        self.setColumnWidth(0, width - sum(needed.values()) - spare * len(needed))
        for place, gauge in _BY_COLUMN.items():
            self.setColumnHidden(place, gauge not in needed)
            self.setColumnWidth(place, needed.get(gauge, 0) + spare)
        self._fit_rows()

    def _row_of(self, board: Board) -> BoardRow:
        if board.state == "online":
            job = occupant_text(board, self._bridge.active_builds, self._bridge.snapshot.lab_id)
            remark = job and f"Building {job.removesuffix(' (this lab)')}"
        else:
            remark = last_seen_text(board)
        module = module_text(board) if board.seen_at else "Never connected"
        jetpack = f"JetPack {board.stack.jetpack}" if board.stack.jetpack else ""
        return BoardRow(board.id, board.name, board.state, module, jetpack, remark, absence_of(board))

    def _fit_rows(self) -> None:
        """Lets a few rows grow to fill the table."""
        lowest, share = (
            3 * line_height() + TIGHT,
            self.viewport().height() // max(1, len(self.boards.records)),
        )
        height = min(max(share, lowest), _HIGHEST_ROW * line_height())
        # Qt would repaint every row even if the height stayed the same.
        if height != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(height)

    def _repaint_some(self) -> None:
        if self.isVisible() and self.boards.records:
            self._turn = (self._turn + 1) % _TURNS
            last, left = self.rowAt(self.viewport().height() - 1), self.columnWidth(0)
            for row in range(self.rowAt(0) + self._turn, last + 1 or len(self.boards.records), _TURNS):
                self.viewport().update(
                    QRect(left, self.rowViewportPosition(row), self.width(), self.rowHeight(row))
                )


def _gauge_column(live: RecentReadings, gauge: Gauge) -> Column[BoardRow]:
    def order(row: BoardRow) -> float | None:
        sample = live.sample(row.id)
        return gauge.fraction(sample) if sample else None

    return Column(_GAUGES[gauge][0], lambda row: live.text(row.id, gauge), order=order, is_painted=True)


def _least_width(gauge: Gauge) -> int:
    is_size = gauge in (RAM, SWAP)
    widest = (
        text_width("99.9/99.9 GB", TextStyle.STRONG) if is_size else text_width(_UNREPORTED, TextStyle.SMALL)
    )
    return widest + 2 * NEAR + 2


def _is_worrying(gauge: Gauge, sample: Sample) -> bool:
    return sample.is_ram_full if gauge is RAM else gauge is HEAT and (sample.hottest_c or 0) >= HOT_C


class _Cells(QStyledItemDelegate):
    def __init__(self, table: ReadingsTable, live: RecentReadings) -> None:
        super().__init__(table)
        self._table, self._live = table, live

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, cell = self._table.boards.records[index.row()], QRectF(option.rect)
        margin = TIGHT + 1 if cell.height() < 5 * line_height() else PADDING
        area = cell.adjusted(NEAR + 1, margin, -NEAR, -margin - 1)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, colour(Surface.SELECTED))
        painter.fillRect(QRectF(cell.left(), cell.bottom() - 1, cell.width(), 1), colour(Surface.BORDER))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.column() == 0:
            _paint_board(painter, area, row)
        elif row.state == "online" and (sample := self._live.sample(row.id)):
            self._paint_gauge(painter, area, row, _BY_COLUMN[index.column()], sample)
        else:
            # The words run across the row, so each cell paints its part of them.
            painter.setClipRect(cell)
            area.setLeft(self._table.columnWidth(0) + NEAR + 1)
            area.setRight(self._table.viewport().width())
            icon, words = row.absence
            tone = Tone.NEUTRAL if row.state == "online" else state_tone(row.state)
            draw_icon(painter, area.left(), area.center().y(), icon, tone)
            draw_text(painter, area.adjusted(ICON + NEAR, 0, 0, 0), words, ink=Tone.NEUTRAL)
        painter.restore()

    def _paint_gauge(
        self, painter: QPainter, area: QRectF, row: BoardRow, gauge: Gauge, sample: Sample
    ) -> None:
        value = QRectF(area.left(), area.top(), area.width(), line_height())
        if gauge.fraction(sample) is None:
            draw_text(painter, value, "none" if gauge is SWAP else _UNREPORTED, TextStyle.SMALL, Tone.NEUTRAL)
            return
        is_worrying = _is_worrying(gauge, sample)
        draw_text(
            painter,
            value,
            gauge.text(sample),
            TextStyle.STRONG,
            Tone.WARNING if is_worrying else Surface.TEXT,
        )
        chart = QRectF(area.adjusted(0, line_height() + 2, 0, 0))
        ink: Colour = Tone.WARNING if is_worrying else _GAUGES[gauge][1]
        painter.fillRect(chart, colour(Tone.NEUTRAL, 16))
        _paint_curve(painter, chart, self._live.history(row.id, gauge), ink)


def _paint_board(painter: QPainter, area: QRectF, row: BoardRow) -> None:
    height = line_height() + 2
    room = int(area.height() // height) - 1
    remark = row.remark, Tone.BUSY if row.state == "online" else Tone.NEUTRAL
    facts = [(row.module, Tone.NEUTRAL), (row.jetpack, Tone.NEUTRAL)]
    lines = [each for each in ([*facts, remark] if room > len(facts) else [remark, *facts]) if each[0]][:room]
    line = QRectF(area.left() + PADDING + TIGHT, area.center().y() - (len(lines) + 1) * height / 2, 0, height)
    line.setRight(area.right())
    draw_dot(painter, QPointF(area.left() + NEAR - 1, line.center().y()), state_tone(row.state))
    draw_text(painter, line, row.name, TextStyle.STRONG)
    for number, (text, ink) in enumerate(lines, 1):
        draw_text(painter, line.translated(0, number * height), text, TextStyle.SMALL, ink)


def _paint_curve(painter: QPainter, area: QRectF, runs: list[list[tuple[float, float]]], ink: Colour) -> None:
    if not runs:
        return
    newest_s = runs[-1][-1][0]
    per_second = area.width() / max(_SHORTEST_SPAN_S, runs[0][0][0] - newest_s)
    right, bottom, height = area.right() + newest_s * per_second, area.bottom() - 0.5, area.height() - 1
    for run in runs:
        points = [QPointF(right - age * per_second, bottom - share * height) for age, share in run]
        if len(points) == 1:
            points.insert(0, points[0] - QPointF(TIGHT, 0))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(ink, 48))
        # The line hides the edge of the shade, which is much faster to draw without smoothing.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPolygon([*points, QPointF(points[-1].x(), bottom), QPointF(points[0].x(), bottom)])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour(ink), 1))
        painter.drawPolyline(points)
