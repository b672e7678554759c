"""A chart's legend. It shows as many entries as fit, and the number of the other entries."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QGraphicsItem, QSizePolicy

from jetfleet.gui.theme.colours import Surface, Tone, colour
from jetfleet.gui.theme.fonts import TextStyle, font

_SWATCH, _GAP = 8, 4
_MAX_TOOLTIP_ROWS = 32


@dataclass(frozen=True)
class Entry:
    name: str
    reading: str
    # None if the reading has no curve.
    colour: QColor | None = None


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self.entries: Sequence[Entry] = []
        self._font, self._bold = font(TextStyle.SMALL), font(TextStyle.SMALL_STRONG)
        self._metrics, self._bold_metrics = QFontMetricsF(self._font), QFontMetricsF(self._bold)
        self._cell_width = 1.0
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        # The legend can be cached, because panning and zooming do not change it.
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        is_same_curves = [each.name for each in entries] == [each.name for each in self.entries]
        widths = (self._metrics.horizontalAdvance(each.name) + self._reading_width(each) for each in entries)
        # The width only grows, so that the charts do not jump when the numbers change.
        self._cell_width = max(
            self._cell_width if is_same_curves else 1, max(widths, default=0) + _SWATCH + 4 * _GAP
        )
        self.entries = entries
        self.setToolTip(_tooltip(entries) if entries else "")
        self.update()

    @property
    def wanted_width(self) -> float:
        return math.ceil(math.ceil((len(self.entries) + 1) / self._rows) * self._cell_width)

    @property
    def shown(self) -> Sequence[Entry]:
        """The entries that fit. The title uses one cell, and "and N more" uses another."""
        cell_count = self._rows * max(1, int(self.width() // self._cell_width)) - 1
        return self.entries if len(self.entries) <= cell_count else self.entries[: cell_count - 1]

    def paint(self, painter: QPainter, *_: object) -> None:
        shown = self.shown
        for cell_index, entry in enumerate(shown, 1):
            self._paint_entry(painter, self._cell(cell_index), entry)
        painter.setFont(self._font)
        painter.setPen(colour(Tone.NEUTRAL))
        painter.drawText(self._cell(0).adjusted(0, 0, self.width(), 0), self._title)
        if rest := len(self.entries) - len(shown):
            painter.drawText(self._cell(len(shown) + 1), f"and {rest} more")

    @property
    def _rows(self) -> int:
        return max(2, int(self.height() // self._metrics.height()))

    def _cell(self, cell_index: int) -> QRectF:
        column, row = divmod(cell_index, self._rows)
        width, height = min(self._cell_width, self.width()), self._metrics.height()
        return QRectF(column * width + _GAP, row * height, width - _GAP, height)

    def _reading_width(self, entry: Entry) -> float:
        return (self._bold_metrics if entry.colour else self._metrics).horizontalAdvance(entry.reading)

    def _paint_entry(self, painter: QPainter, cell: QRectF, entry: Entry) -> None:
        if entry.colour:
            swatch = QRectF(cell.left(), cell.center().y() - _SWATCH / 2, _SWATCH, _SWATCH)
            painter.fillRect(swatch, entry.colour)
        cell.setLeft(cell.left() + _SWATCH + _GAP)
        name_width = cell.width() - self._reading_width(entry) - _GAP
        name = self._metrics.elidedText(entry.name, Qt.TextElideMode.ElideMiddle, name_width)
        painter.setPen(colour(Surface.TEXT) if entry.colour else colour(Tone.NEUTRAL))
        painter.setFont(self._font)
        painter.drawText(cell, Qt.TextFlag.TextSingleLine, name)
        cell.setLeft(cell.left() + self._metrics.horizontalAdvance(name) + _GAP)
        painter.setFont(self._bold if entry.colour else self._font)
        painter.drawText(cell, Qt.TextFlag.TextSingleLine, entry.reading)


def _tooltip(entries: Sequence[Entry]) -> str:
    cells = [
        f'<td style="white-space:pre"><font color="{(each.colour or colour(Tone.NEUTRAL)).name()}">■</font> '
        f"{html.escape(each.name)} <b>{each.reading}</b> </td>"
        for each in entries
    ]
    rows = (cells[row::_MAX_TOOLTIP_ROWS] for row in range(min(len(cells), _MAX_TOOLTIP_ROWS)))
    return f"<table>{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows)}</table>"
