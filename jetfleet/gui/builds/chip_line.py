"""A heading and a line of chips. The chips that do not fit are counted, and listed in the tooltip."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import chip_width, draw_chip, draw_text, line_height, text_width
from jetfleet.gui.theme.spacing import GAP, NEAR, TIGHT
from jetfleet.gui.widgets.forms import abridged
from jetfleet.gui.widgets.record_table import plain_tooltip

Chip = tuple[str, Tone]

_WIDEST_HEADING = "Skipped"
_MOST_IN_TOOLTIP = 20


class ChipLine(QWidget):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self.chips: Sequence[Chip] = ()
        self.setAccessibleName(heading)
        self.setFixedHeight(line_height() + TIGHT + 2)
        self.hide()

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if chips != self.chips:
            self.chips = chips
            text = "\n".join(abridged([text for text, _ in chips], _MOST_IN_TOOLTIP))
            self.setAccessibleDescription(text)
            self.setToolTip(plain_tooltip(text))
            self.setVisible(bool(chips))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        x, middle = text_width(_WIDEST_HEADING, TextStyle.STRONG) + GAP, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_text(painter, QRectF(self.rect()), self._heading, TextStyle.STRONG)
            for place, (text, tone) in enumerate(self.chips):
                rest = len(self.chips) - place
                room = self.width() - x - (chip_width(f"{rest} more") + NEAR if rest > 1 else 0)
                if chip_width(text) <= room:
                    x += draw_chip(painter, x, middle, text, tone) + NEAR - 2
                    continue
                shown = text if rest == 1 or not place else f"{rest} more"
                area = QRectF(x + TIGHT, 0, self.width() - x - TIGHT, self.height())
                draw_text(painter, area, shown, TextStyle.SMALL, tone if shown == text else Tone.NEUTRAL)
                break
