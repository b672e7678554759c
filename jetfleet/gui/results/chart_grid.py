"""Arranges the four charts of the Results page: in two rows if there is room, or else in three columns."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from jetfleet.gui.charts.bar_card import BarCard
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import GAP

# In lines of text.
_LOWEST_SECOND_ROW, _LOWEST_GRID = 9, 11
_MOST_SHARE_OF_CHANGES = 0.6


class ChartGrid(QWidget):
    def __init__(self, bridge: Bridge, details_button: QWidget) -> None:
        super().__init__()
        self.latency, self.energy, self.changes = BarCard(bridge), BarCard(bridge), BarCard(bridge)
        self.layers = BarCard(bridge, details_button)
        self.cards = (self.latency, self.energy, self.changes, self.layers)
        for card in self.cards:
            card.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, _LOWEST_GRID * line_height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        has_changes = bool(self.changes.chart.groups)
        self.changes.setVisible(has_changes)
        others = [self.changes, self.layers] if has_changes else [self.layers]
        width, height, (least, most) = self.width(), self.height(), self.latency.heights()
        spare = height - GAP - least - _LOWEST_SECOND_ROW * line_height()
        if spare >= 0:
            has_bars_below = any(card.chart.groups for card in others)
            top = min(most, least + (spare // 3 if has_bars_below else spare))
            _place_in_row([self.latency, self.energy], 0, width, top)
            _place_in_row(others, top + GAP, width, height - top - GAP)
            return
        left = round((width + GAP) * 2 / 3)
        _place_in_row([self.latency, self.energy], 0, left - GAP, height)
        top = self.changes.height_within(round(height * _MOST_SHARE_OF_CHANGES)) + GAP if has_changes else 0
        self.changes.setGeometry(left, 0, width - left, max(0, top - GAP))
        self.layers.setGeometry(left, top, width - left, height - top)


def _place_in_row(cards: list[BarCard], top: int, width: int, height: int) -> None:
    step = (width + GAP) / len(cards)
    for place, card in enumerate(cards):
        left = round(place * step)
        card.setGeometry(left, top, round((place + 1) * step) - GAP - left, height)
