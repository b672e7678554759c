"""Shows passing news in the window's lower right corner. A toast expires, and never moves the page."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.icons import TONE_ICONS, named_icon
from jetfleet.gui.theme.spacing import GAP, MARGIN, NEAR
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.callout import Offer
from jetfleet.gui.widgets.controls import IconLabel, button, label, row
from jetfleet.gui.widgets.forms import abridged

_WIDTH, _MAX_TOASTS = 420, 3
_MAX_LINES, _MAX_LENGTH = 4, 320
# A toast stays for a fixed time, plus the time that it takes to read.
_SHOWN_MS, _MS_PER_CHARACTER = 4000, 45


class Toast(QFrame):
    expired = Signal(object)

    def __init__(self, parent: QWidget, text: str, tone: Tone, offer: Offer | None) -> None:
        super().__init__(parent)
        self.text, self.tone = text, tone
        self.subject: str | None = None
        shown = "\n".join(abridged([_shortened(line) for line in text.splitlines()], _MAX_LINES))
        self.label = label(_shortened(shown), wraps=True)
        icon = IconLabel("info-fill" if tone is Tone.BUSY else TONE_ICONS[tone], tone, 18)
        self.close_button = QToolButton()
        self.close_button.setIcon(named_icon("x"))
        self.close_button.setAccessibleName("Dismiss")
        self.close_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.close_button.clicked.connect(self._expire)
        layout = row(icon, self.label, spacing=NEAR + 2)
        layout.setStretch(1, 1)
        if offer:
            self.offer_button = button(offer.label, offer.act, Role.QUIET)
            self.offer_button.clicked.connect(self._expire)
            layout.addWidget(self.offer_button)
        layout.addWidget(self.close_button)
        layout.setContentsMargins(GAP, NEAR, NEAR, NEAR)
        self.setLayout(layout)
        set_role(self, Role.TOAST)
        self.setAccessibleName(text)
        self._timer = QTimer(self, interval=_SHOWN_MS + _MS_PER_CHARACTER * len(self.label.text()))
        self._timer.timeout.connect(self._expire_unless_in_use)
        self._timer.start()

    def _expire_unless_in_use(self) -> None:
        if not (self.underMouse() or self.isAncestorOf(self.window().focusWidget() or self.window())):
            self._expire()

    def _expire(self) -> None:
        self.expired.emit(self)


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_LENGTH else f"{text[:_MAX_LENGTH]}…"


class Toasts(QObject):
    def __init__(self, area: QWidget) -> None:
        super().__init__(area)
        self._area = area
        # Oldest first.
        self.shown: list[Toast] = []
        area.installEventFilter(self)

    def show(self, text: str, tone: Tone, offer: Offer | None = None, subject: str | None = None) -> None:
        """Shows a toast. It replaces one with the same text or subject. Plain news replaces plain news."""
        for toast in [*self.shown]:
            if (
                toast.text == text
                or (subject and toast.subject == subject)
                or toast.tone is tone is Tone.BUSY
            ):
                self._remove(toast)
        if len(self.shown) == _MAX_TOASTS:
            self._remove(self.shown[0])
        self.shown.append(toast := Toast(self._area, text, tone, offer))
        toast.subject = subject
        toast.expired.connect(self._remove)
        toast.ensurePolished()
        self._arrange()
        toast.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(toast, text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _remove(self, toast: Toast) -> None:
        if toast in self.shown:
            self.shown.remove(toast)
            toast.hide()
            toast.deleteLater()
            self._arrange()

    def _arrange(self) -> None:
        bottom = self._area.height() - MARGIN
        for toast in reversed(self.shown):
            height = toast.heightForWidth(_WIDTH)
            toast.setGeometry(self._area.width() - MARGIN - NEAR - _WIDTH, bottom - height, _WIDTH, height)
            bottom -= height + NEAR
