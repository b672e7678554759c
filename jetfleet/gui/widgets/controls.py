"""Creates the window's labels, buttons, cards and rows in code. Every label shows its text as plain text."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from jetfleet.gui.theme.colours import Colour, Surface, Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.icons import draw_icon
from jetfleet.gui.theme.painting import draw_text, line_height, text_width
from jetfleet.gui.theme.spacing import ICON, NEAR, PADDING
from jetfleet.gui.theme.style import Role, set_ink, set_role, set_text_style, tint
from jetfleet.gui.widgets.record_table import plain_tooltip

# In a row or a column, this takes up the spare room.
STRETCH = None
_FILTER_WIDTHS = (120, 200)

_Item = QWidget | QLayout | None


def label(
    text: str = "", style: TextStyle = TextStyle.BODY, ink: Tone | None = None, wraps: bool = False
) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    set_text_style(result, style)
    set_ink(result, ink)
    if wraps:
        # Otherwise a long path would widen the window.
        result.setMinimumWidth(1)
    return result


def chip(text: str = "", tone: Tone = Tone.NEUTRAL) -> QLabel:
    """Returns a small rounded tag. `show_chip` changes it."""
    result = label(style=TextStyle.SMALL_STRONG)
    set_role(result, Role.CHIP)
    result.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    show_chip(result, text, tone)
    return result


def show_chip(target: QLabel, text: str, tone: Tone) -> None:
    target.setText(text)
    tint(target, tone)
    set_ink(target, tone)


def button(text: str, act: Callable[[], object] | None = None, role: Role | None = None) -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    set_role(result, role)
    # A button that keeps the focus after a click would show a focus ring to someone who uses the mouse.
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if act:
        result.clicked.connect(lambda: act())
    return result


def filter_field(accessible_name: str) -> QLineEdit:
    """Returns a page's filter. Ctrl+F finds it by its object name."""
    field = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
    field.setObjectName("search")
    field.setAccessibleName(accessible_name)
    field.setMinimumWidth(_FILTER_WIDTHS[0])
    field.setMaximumWidth(_FILTER_WIDTHS[1])
    return field


def card(content: QLayout, padding: int = PADDING) -> QFrame:
    frame = QFrame()
    set_role(frame, Role.CARD)
    content.setContentsMargins(padding, padding, padding, padding)
    frame.setLayout(content)
    return frame


def rule() -> QFrame:
    """Returns a thin horizontal line."""
    line = QFrame()
    set_role(line, Role.RULE)
    line.setFixedHeight(1)
    return line


def row(*items: _Item, spacing: int = NEAR) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: _Item, spacing: int = NEAR) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def _filled(layout: QBoxLayout, items: tuple[_Item, ...], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def press_focused_button(window: QWidget, event: QKeyEvent) -> bool:
    """Clicks the focused button if the key is Enter, and returns whether it did. Qt uses only Space."""
    focused = window.focusWidget()
    is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
    if is_enter and isinstance(focused, QPushButton | QToolButton):
        if not event.isAutoRepeat():
            focused.click()
        return True
    return False


class Line(QLabel):
    """One line of text that is shortened when it does not fit. Its tooltip then has the whole text."""

    def __init__(self, text: str = "", style: TextStyle = TextStyle.BODY, ink: Colour = Surface.TEXT) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self._style, self._ink = style, ink
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(text_width(self.text(), self._style) + 1, line_height(self._style))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, line_height(self._style))

    def paintEvent(self, event: QPaintEvent) -> None:
        self.setToolTip(plain_tooltip(self.text()) if self.sizeHint().width() > self.width() else "")
        with QPainter(self) as painter:
            draw_text(painter, QRectF(self.rect()), self.text(), self._style, self._ink)


class IconLabel(QWidget):
    """An icon that follows the theme."""

    def __init__(self, name: str = "", ink: Colour = Tone.NEUTRAL, size: int = ICON) -> None:
        super().__init__()
        self._name, self._ink = name, ink
        self.setFixedSize(size, size)

    def set_icon(self, name: str, ink: Colour) -> None:
        if (name, ink) != (self._name, self._ink):
            self._name, self._ink = name, ink
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._name:
            with QPainter(self) as painter:
                draw_icon(painter, 0, self.height() / 2, self._name, self._ink, self.width())
