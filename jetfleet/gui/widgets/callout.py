"""A headline with its icon, a line of detail, and the buttons that act on it."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle, fixed_font
from jetfleet.gui.theme.icons import TONE_ICONS
from jetfleet.gui.theme.spacing import GAP, PADDING
from jetfleet.gui.theme.style import Role, set_role, tint
from jetfleet.gui.widgets.controls import IconLabel, button, column, label, row
from jetfleet.gui.widgets.forms import show_abridged
from jetfleet.gui.widgets.record_table import plain_tooltip

_ICON_SIZE, _VERTICAL_PADDING = 20, 9
_MAX_DETAIL_LINES = 4
_FINGERPRINT = re.compile(r"SHA256:[A-Za-z0-9+/]{43}")


@dataclass(frozen=True)
class Offer:
    """A button. It runs `act`, or opens a menu of `choices`. With neither, it is disabled."""

    label: str
    act: Callable[[], object] | None = None
    choices: Sequence["Offer"] = ()
    # The tooltip. A disabled button uses it to say why.
    hint: str = ""


@dataclass(frozen=True)
class Message:
    """What a callout shows. The last offer is the main one."""

    tone: Tone
    title: str
    detail: str = ""
    offers: Sequence[Offer] = ()
    # The name of an icon to show instead of the tone's own.
    icon: str = ""


class OfferButtons(QWidget):
    """A row of buttons. They are reused when the offers change, so the keyboard's focus stays in place."""

    def __init__(self, fills_main_button: bool) -> None:
        super().__init__()
        self._fills_main_button = fills_main_button
        self._offers: Sequence[Offer] = ()
        self._buttons: list[QPushButton] = []
        self._row = row()
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    @property
    def by_label(self) -> dict[str, QPushButton]:
        return {offer.label: each for offer, each in zip(self._offers, self._buttons, strict=False)}

    def show_offers(self, offers: Sequence[Offer]) -> None:
        self._offers = offers
        for place in range(len(self._buttons), len(offers)):
            self._buttons.append(button("", partial(self._press, place)))
            self._row.addWidget(self._buttons[-1])
        for each in self._buttons[len(offers) :]:
            each.hide()
        for offer, each in zip(offers, self._buttons, strict=False):
            each.setText(_button_text(offer))
            each.setEnabled(bool(offer.act or offer.choices))
            each.setToolTip(plain_tooltip(offer.hint) if offer.hint else "")
            is_main = self._fills_main_button and offer is offers[-1]
            set_role(each, Role.PRIMARY if is_main else None)
            each.show()

    def _press(self, place: int) -> None:
        offer, pressed = self._offers[place], self._buttons[place]
        if offer.act:
            offer.act()
        else:
            menu = menu_of(offer.choices, pressed)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(pressed.mapToGlobal(pressed.rect().bottomLeft()))


def menu_of(offers: Sequence[Offer], parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    for offer in offers:
        action = menu.addAction(_button_text(offer))
        action.setEnabled(bool(offer.act or offer.choices))
        if offer.choices:
            action.setMenu(menu_of(offer.choices, menu))
        elif offer.act:
            action.triggered.connect(lambda _=False, act=offer.act: act())
    return menu


def _button_text(offer: Offer) -> str:
    # Qt would read an ampersand in a board's name as the mark of a shortcut.
    return offer.label.replace("&", "&&")


class Callout(QFrame):
    """Shows a `Message`. A tinted callout leads a view, and a plain one is a row of a list."""

    def __init__(self, is_tinted: bool = True, fills_main_button: bool = True) -> None:
        super().__init__()
        self._is_tinted = is_tinted
        self.message: Message | None = None
        self._icon = IconLabel(size=_ICON_SIZE)
        self.title = label(style=TextStyle.HEADING if is_tinted else TextStyle.STRONG, wraps=True)
        self.detail = label(ink=None if is_tinted else Tone.NEUTRAL, wraps=True)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.detail.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.buttons = OfferButtons(fills_main_button)
        layout = row(self._icon, column(self.title, self.detail, spacing=2), self.buttons, spacing=GAP)
        layout.setStretch(1, 1)
        layout.setContentsMargins(PADDING, _VERTICAL_PADDING, PADDING, _VERTICAL_PADDING)
        self.setLayout(layout)

    def show_message(self, message: Message) -> None:
        self.message = message
        tint(self, message.tone if self._is_tinted else None)
        self._icon.set_icon(message.icon or TONE_ICONS[message.tone], message.tone)
        self.title.setText(message.title)
        self.detail.setTextFormat(Qt.TextFormat.PlainText)
        show_abridged(self.detail, message.detail, _MAX_DETAIL_LINES)
        _show_fingerprints_in_fixed_font(self.detail)
        self.detail.setVisible(bool(message.detail))
        self.buttons.show_offers(message.offers)
        self.setAccessibleName(message.title)
        for each in self.buttons.by_label.values():
            each.setAccessibleDescription(message.title)


def _show_fingerprints_in_fixed_font(target: QLabel) -> None:
    """In most other fonts, a capital I looks like a small L, and a fingerprint can have both."""
    if _FINGERPRINT.search(text := target.text()):
        target.setTextFormat(Qt.TextFormat.RichText)
        marked = rf"<span style='font-family: {fixed_font().family()}'>\g<0></span>"
        escaped = html.escape(text, quote=False)
        target.setText(f"<span style='white-space: pre-wrap'>{_FINGERPRINT.sub(marked, escaped)}</span>")
