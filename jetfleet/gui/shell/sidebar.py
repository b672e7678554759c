"""The sidebar: the pages with their badges, and below them Messages, Help and the boards that are online."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QFrame, QWidget

from jetfleet.gui.shell.pages import PAGES
from jetfleet.gui.theme.colours import Colour, Surface, Tone, colour
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import (
    chip_width,
    draw_chip,
    draw_text,
    fill_rounded,
    line_height,
    text_width,
)
from jetfleet.gui.theme.spacing import CONTROL_RADIUS, GAP, ICON, NEAR, PADDING, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import STRETCH, Line, column

_LARGEST_BADGE = 99
_WIDEST_TEXT = "100 of 100 boards online"
_MIN_WIDTH = 176


class SidebarButton(QAbstractButton):
    def __init__(self, text: str, icon_name: str) -> None:
        super().__init__()
        self._icon_name, self._badge_tone = icon_name, Tone.NEUTRAL
        self.badge = 0
        self.setText(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def set_badge(self, count: int, tone: Tone, meaning: str) -> None:
        """Shows a count beside the name. `meaning` says in words what is counted."""
        if (count, tone) != (self.badge, self._badge_tone):
            self.badge, self._badge_tone = count, tone
            self.setToolTip(meaning if count else "")
            self.setAccessibleDescription(self.toolTip())
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, line_height() + 2 * NEAR + 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, is_current = QRectF(self.rect()), self.isChecked()
        ink: Colour = Tone.BUSY if is_current else Surface.TEXT
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if is_current:
                fill_rounded(painter, area, Tone.BUSY, CONTROL_RADIUS, 34)
            elif self.underMouse():
                fill_rounded(painter, area, Tone.NEUTRAL, CONTROL_RADIUS, 24)
            if self.hasFocus():
                painter.setPen(QPen(colour(Tone.BUSY), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), CONTROL_RADIUS, CONTROL_RADIUS)
            middle = area.center().y()
            draw_icon(painter, GAP, middle, self._icon_name, ink if is_current else Tone.NEUTRAL)
            style = TextStyle.STRONG if is_current else TextStyle.BODY
            draw_text(painter, area.adjusted(GAP + ICON + NEAR + 2, 0, 0, 0), self.text(), style, ink)
            if self.badge:
                text = str(self.badge) if self.badge <= _LARGEST_BADGE else f"{_LARGEST_BADGE}+"
                draw_chip(painter, area.right() - NEAR - chip_width(text), middle, text, self._badge_tone)


class Sidebar(QFrame):
    page_chosen = Signal(str)

    def __init__(self, demo_panel: QWidget | None) -> None:
        super().__init__()
        set_role(self, Role.SIDEBAR)
        self.setFixedWidth(max(_MIN_WIDTH, text_width(_WIDEST_TEXT, TextStyle.SMALL) + 2 * (GAP + NEAR)))
        self.pages = {entry.name: SidebarButton(entry.name, entry.icon) for entry in PAGES}
        for name, each in self.pages.items():
            each.setCheckable(True)
            each.setAutoExclusive(True)
            each.clicked.connect(lambda _=False, name=name: self.page_chosen.emit(name))
        self.messages_button = SidebarButton("Messages", "bell")
        self.help_button = SidebarButton("Help", "question")
        self.online = Line(style=TextStyle.SMALL, ink=Tone.NEUTRAL)
        brand, footer = column(Line("jetfleet", TextStyle.HEADLINE)), column(self.online)
        brand.setContentsMargins(GAP, TIGHT, 0, GAP)
        footer.setContentsMargins(GAP, TIGHT, 0, 0)
        layout = column(brand, *self.pages.values(), STRETCH, spacing=2)
        if demo_panel:
            layout.addWidget(demo_panel)
            layout.addSpacing(TIGHT)
        layout.addLayout(column(self.messages_button, self.help_button, footer, spacing=2))
        layout.setContentsMargins(NEAR, PADDING, NEAR, GAP)
        self.setLayout(layout)

    def mark_current(self, name: str) -> None:
        self.pages[name].setChecked(True)
