"""A section of a board's details: a heading above pairs of a caption and a value."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import GAP, NEAR, TIGHT
from jetfleet.gui.widgets.controls import STRETCH, column, label


class FactList(QWidget):
    def __init__(self, heading: str, when_empty: str = "") -> None:
        super().__init__()
        self.facts: list[tuple[str, str]] = []
        self._labels: list[tuple[QLabel, QLabel]] = []
        self._empty = label(when_empty, ink=Tone.NEUTRAL, wraps=True)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(GAP)
        self._grid.setVerticalSpacing(TIGHT)
        self._grid.setColumnStretch(1, 1)
        self._layout = column(
            label(heading, TextStyle.STRONG), self._grid, self._empty, STRETCH, spacing=NEAR
        )
        self.setLayout(self._layout)
        self.setAccessibleName(heading)
        # The sections share the width by their stretch alone, so they stay in place from board to board.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def add_footer(self, footer: QWidget) -> None:
        self._layout.insertWidget(self._layout.count() - 1, footer, alignment=Qt.AlignmentFlag.AlignLeft)

    def show_facts(self, facts: Sequence[tuple[str, str]]) -> None:
        self._empty.setVisible(not facts)
        if facts == self.facts:
            return
        self.facts = [*facts]
        for place in range(len(self._labels), len(facts)):
            caption, value = label(ink=Tone.NEUTRAL), label(wraps=True)
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            for side, each in enumerate((caption, value)):
                each.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._grid.addWidget(each, place, side)
            self._labels.append((caption, value))
        for place, pair in enumerate(self._labels):
            for side, each in enumerate(pair):
                each.setText(facts[place][side] if place < len(facts) else "")
                each.setVisible(place < len(facts))
