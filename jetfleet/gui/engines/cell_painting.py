"""Paints the Engines grid: its tinted cells, and its headings of two lines."""

from collections.abc import Callable
from functools import cache, lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap
from PySide6.QtWidgets import QHeaderView, QWidget

from jetfleet.gui.core.cell_look import CellLook
from jetfleet.gui.theme.colours import TINT, Surface, Tone, colour, is_dark
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import (
    CENTRE,
    RIGHT,
    draw_dot,
    draw_text,
    fill_rounded,
    line_height,
)
from jetfleet.gui.theme.spacing import CONTROL_RADIUS, ICON, NEAR, TIGHT
from jetfleet.gui.widgets.row_list import draw_name

NOT_ASSIGNED = "Not assigned"
# Between a cell's tint and the edge of its area.
CELL_MARGIN = 3
_BAR_HEIGHT = 3
DOT_ROOM = ICON


class Heading(NamedTuple):
    title: str
    detail: str
    # The colour of a dot before the title.
    dot: Tone | None = None


@cache
def two_lines_height() -> int:
    return line_height(TextStyle.STRONG) + line_height(TextStyle.SMALL) + TIGHT // 2


def paint_cell(painter: QPainter, rect: QRect, look: CellLook | None, is_selected: bool) -> None:
    """Paints a cell. It has no look if the model is not assigned to the board."""
    scale, tone = painter.device().devicePixelRatioF(), look.tone if look else None
    painter.drawPixmap(
        rect.topLeft(), _background(rect.width(), rect.height(), scale, tone, is_selected, is_dark())
    )
    if look:
        _paint_look(painter, _without_margin(QRectF(rect)), look)


@lru_cache(maxsize=24)
def _background(
    width: int, height: int, scale: float, tone: Tone | None, is_selected: bool, _is_dark: bool
) -> QPixmap:
    """Rounded shapes are slow to draw, and most cells have the same one. Each theme has its own."""
    image, area = (
        QPixmap(ceil(width * scale), ceil(height * scale)),
        _without_margin(QRectF(0, 0, width, height)),
    )
    image.setDevicePixelRatio(scale)
    # This also covers the colour that the style puts behind a selected cell, which would change the tint.
    image.fill(colour(Surface.CARD))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if tone:
            fill_rounded(painter, area, tone, CONTROL_RADIUS, TINT)
        else:
            _outline(painter, area, QPen(colour(Surface.BORDER), 1))
            draw_text(painter, area, NOT_ASSIGNED, TextStyle.SMALL, Tone.NEUTRAL, CENTRE)
        if is_selected:
            _outline(painter, area, QPen(colour(Tone.BUSY), 2))
    return image


def _without_margin(area: QRectF) -> QRectF:
    return area.adjusted(CELL_MARGIN, CELL_MARGIN, -CELL_MARGIN, -CELL_MARGIN)


def _paint_look(painter: QPainter, area: QRectF, look: CellLook) -> None:
    # The bar gets a gap above it if the row is tall enough.
    bar_gap = min(TIGHT, (area.height() - two_lines_height()) / 4 - 2)
    inner = area.adjusted(NEAR, 0, -NEAR, -_BAR_HEIGHT - bar_gap - 1 if look.is_running else 0)
    first, second = _two_lines(inner)
    draw_icon(painter, first.left(), first.center().y(), look.icon, look.tone)
    draw_text(painter, first.adjusted(ICON + TIGHT + 1, 0, 0, 0), look.label, TextStyle.STRONG, look.tone)
    if look.figure:
        taken = draw_text(painter, second, look.figure, TextStyle.SMALL_STRONG, side=RIGHT)
        second.setRight(second.right() - taken - NEAR)
    draw_text(painter, second, look.detail, TextStyle.SMALL)
    if look.is_running:
        bar = QRectF(inner.left(), second.bottom() + bar_gap, inner.width(), _BAR_HEIGHT)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The usual grey track would not show on the tint.
        fill_rounded(painter, bar, look.tone, _BAR_HEIGHT / 2, 2 * TINT)
        if look.fraction is not None:
            bar.setWidth(max(_BAR_HEIGHT, bar.width() * look.fraction))
            fill_rounded(painter, bar, look.tone, _BAR_HEIGHT / 2)


def _outline(painter: QPainter, area: QRectF, pen: QPen) -> None:
    inset = pen.widthF() / 2
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), CONTROL_RADIUS, CONTROL_RADIUS)


def _two_lines(area: QRectF) -> tuple[QRectF, QRectF]:
    top, small = area.center().y() - two_lines_height() / 2, line_height(TextStyle.SMALL)
    return (
        QRectF(area.left(), top, area.width(), line_height(TextStyle.STRONG)),
        QRectF(area.left(), top + two_lines_height() - small, area.width(), small),
    )


class GridHeader(QHeaderView):
    """The headings of the models or of the boards. A click selects a column or a row."""

    def __init__(
        self, orientation: Qt.Orientation, heading_at: Callable[[int], Heading], parent: QWidget
    ) -> None:
        super().__init__(orientation, parent)
        self._heading_at = heading_at
        self._thickness = two_lines_height() + 2 * TIGHT
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def set_thickness(self, thickness: int) -> None:
        if thickness != self._thickness:
            self._thickness = thickness
            self.geometriesChanged.emit()

    def sizeHint(self) -> QSize:
        return QSize(self._thickness, self._thickness)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        heading, area = self._heading_at(section), QRectF(rect).adjusted(NEAR + CELL_MARGIN, 0, -NEAR, 0)
        if heading.dot:
            area.setLeft(rect.left() + TIGHT + DOT_ROOM)
        first, second = _two_lines(area)
        if heading.dot:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_dot(painter, first.adjusted(-DOT_ROOM, 0, -first.width() - TIGHT, 0).center(), heading.dot)
        draw_name(painter, first, heading.title, TextStyle.STRONG)
        draw_text(painter, second, heading.detail, TextStyle.SMALL, Tone.NEUTRAL)
