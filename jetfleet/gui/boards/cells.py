"""Paints the cells of the table of boards, and says how wide each column has to be."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QObject, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QPixmapCache
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from jetfleet.boards.telemetry.tegrastats import Sample
from jetfleet.gui.boards.rows import ENGINES, LOAD, MEMORY, NAME, STATE, TAGS, Row
from jetfleet.gui.core.recent_readings import RecentReadings
from jetfleet.gui.core.words import memory_text
from jetfleet.gui.theme.colours import Hue, Surface, Tone, colour, is_dark
from jetfleet.gui.theme.fonts import TextStyle, metrics
from jetfleet.gui.theme.icons import TONE_ICONS, draw_icon
from jetfleet.gui.theme.painting import (
    LEFT,
    RIGHT,
    chip_width,
    draw_chip,
    draw_progress,
    draw_text,
    text_width,
)
from jetfleet.gui.theme.spacing import ICON, NEAR, TIGHT
from jetfleet.gui.widgets.record_table import Column, Index, RecordTable
from jetfleet.messages.boards_and_builds import ABSENT

# This is the padding of the headings too.
_INSET = NEAR + 1
_BAR_HEIGHT, _SHORTEST_BAR = 6, 40
_AFTER_ICON = ICON + TIGHT + 2
_WIDEST_MEMORY, _WIDEST_GPU, _WIDEST_HEAT = "30.3 of 30.3 GB", "100%", "100 °C"
# The width of the state is fixed, so that the columns stay in place when a build starts.
_USUAL_STATE = "Building peoplenet-v2"
_MEASURED_TEXTS = 3
_SELECTED = QStyle.StateFlag.State_Selected


def wanted_width(column: Column[Row], rows: Sequence[Row]) -> int:
    """Returns the width at which the column's heading and cells are not shortened."""
    heading = column.heading
    if heading == MEMORY:
        content = _SHORTEST_BAR + NEAR + text_width(_WIDEST_MEMORY)
    elif heading == LOAD:
        content = text_width(_WIDEST_GPU + _WIDEST_HEAT) + NEAR
    elif heading == STATE:
        content = _AFTER_ICON + text_width(_USUAL_STATE)
    else:
        longest = sorted({column.text(row) for row in rows}, key=len)[-_MEASURED_TEXTS:]
        content = max((_width_of(heading, text) for text in longest), default=0)
    # A heading also needs room for the arrow that shows the order.
    return max(content, text_width(heading, TextStyle.STRONG) + ICON) + 2 * _INSET + 1


def _width_of(heading: str, text: str) -> int:
    if heading == TAGS:
        return sum(chip_width(tag) + TIGHT for tag in text.split())
    if heading == ENGINES:
        return _AFTER_ICON + text_width(text)
    return text_width(text, TextStyle.STRONG if heading == NAME else TextStyle.BODY)


class BoardCells(QStyledItemDelegate):
    def __init__(
        self, parent: QObject, table: RecordTable[Row], columns: Sequence[Column[Row]], live: RecentReadings
    ) -> None:
        super().__init__(parent)
        self._table, self._columns, self._live = table, columns, live

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, column, cell = self._table.records[index.row()], self._columns[index.column()], option.rect
        is_selected = bool(option.state & _SELECTED)
        if column.heading in (MEMORY, LOAD):
            painter.save()
            self._paint_cell(painter, cell, row, column, is_selected)
            painter.restore()
            return
        # Any change in the lab repaints the whole table, so the cells that do not move are kept as images.
        scale, size = painter.device().devicePixelRatioF(), cell.size()
        tone = row.engines_tone if column.heading == ENGINES else row.tone
        look = is_dark(), is_selected, row.board.state, tone.name, size.toTuple(), scale
        key, image = f"board {column.heading} {look} {column.text(row)}", QPixmap()
        if not QPixmapCache.find(key, image):
            image = QPixmap(math.ceil(size.width() * scale), math.ceil(size.height() * scale))
            image.setDevicePixelRatio(scale)
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as on_image:
                self._paint_cell(on_image, QRect(QPoint(), size), row, column, is_selected)
            QPixmapCache.insert(key, image)
        painter.drawPixmap(cell.topLeft(), image)

    def _paint_cell(
        self, painter: QPainter, cell: QRect, row: Row, column: Column[Row], is_selected: bool
    ) -> None:
        area, heading = QRectF(cell).adjusted(_INSET, 0, -_INSET, -1), column.heading
        is_online = row.board.state == "online"
        if is_selected:
            painter.fillRect(cell, colour(Surface.SELECTED))
        painter.fillRect(cell.left(), cell.bottom(), cell.width(), 1, colour(Surface.BORDER))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if heading in (MEMORY, LOAD):
            if sample := self._live.sample(row.board.id) if is_online else None:
                (_paint_memory if heading == MEMORY else _paint_load)(painter, area, sample)
            else:
                draw_text(painter, area, ABSENT, ink=Tone.NEUTRAL)
        elif heading == NAME:
            # Long names often differ only at their end.
            name = metrics(TextStyle.STRONG).elidedText(
                row.board.name, Qt.TextElideMode.ElideMiddle, int(area.width())
            )
            draw_text(painter, area, name, TextStyle.STRONG)
        elif heading == STATE:
            _paint_marked(painter, area, row.state, row.tone)
        elif heading == ENGINES and row.engines:
            _paint_marked(painter, area, row.engines, row.engines_tone)
        elif heading == TAGS:
            _paint_tags(painter, area, row.board.tags)
        else:
            # The facts of a board that is not online are from its last scan.
            text, side = column.text(row), RIGHT if column.is_number else LEFT
            ink = Surface.TEXT if is_online and text != ABSENT else Tone.NEUTRAL
            draw_text(painter, area, text, ink=ink, side=side)


def _paint_marked(painter: QPainter, area: QRectF, text: str, tone: Tone) -> None:
    draw_icon(painter, area.left(), area.center().y(), TONE_ICONS[tone], tone)
    ink = Tone.NEUTRAL if tone is Tone.NEUTRAL else Surface.TEXT
    draw_text(painter, area.adjusted(_AFTER_ICON, 0, 0, 0), text, ink=ink)


def _paint_memory(painter: QPainter, area: QRectF, sample: Sample) -> None:
    length = area.width() - text_width(_WIDEST_MEMORY) - NEAR
    bar = QRectF(area.left(), round(area.center().y()) - _BAR_HEIGHT / 2, length, _BAR_HEIGHT)
    share = sample.ram_used_mb / (sample.ram_total_mb or 1)
    draw_progress(painter, bar, share, Tone.WARNING if sample.is_ram_full else Hue.BLUE)
    ink = Tone.WARNING if sample.is_ram_full else Surface.TEXT
    draw_text(painter, area.adjusted(length + NEAR, 0, 0, 0), memory_text(sample), ink=ink)


def _paint_load(painter: QPainter, area: QRectF, sample: Sample) -> None:
    gpu = QRectF(area.left(), area.top(), text_width(_WIDEST_GPU), area.height())
    heat = QRectF(gpu.right() + NEAR, area.top(), text_width(_WIDEST_HEAT), area.height())
    draw_text(painter, gpu, ABSENT if sample.gpu_percent is None else f"{sample.gpu_percent}%", side=RIGHT)
    draw_text(painter, heat, ABSENT if sample.hottest_c is None else f"{sample.hottest_c:.0f} °C", side=RIGHT)


def _paint_tags(painter: QPainter, area: QRectF, tags: Sequence[str]) -> None:
    x = area.left()
    for place, tag in enumerate(tags):
        rest = len(tags) - place
        kept_free = text_width(f"+{rest}", TextStyle.SMALL) + TIGHT if rest > 1 else 0
        if x + chip_width(f"@{tag}") + kept_free > area.right():
            text = f"+{rest}" if place else " ".join(f"@{each}" for each in tags)
            draw_text(
                painter,
                QRectF(QPointF(x, area.top()), area.bottomRight()),
                text,
                TextStyle.SMALL,
                Tone.NEUTRAL,
            )
            return
        x += draw_chip(painter, x, area.center().y(), f"@{tag}", Tone.NEUTRAL) + TIGHT
