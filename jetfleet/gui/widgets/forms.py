"""Loads the Designer forms in `ui/`, and provides the base class of the dialogs."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QBuffer, QByteArray, QCoreApplication, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from jetfleet.errors import describe
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.shown_paths import as_on_board
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.spacing import GAP, PADDING
from jetfleet.gui.theme.style import Role, set_role, tint
from jetfleet.gui.widgets.controls import press_focused_button
from jetfleet.gui.widgets.prompts import choose_file
from jetfleet.gui.widgets.record_table import plain_tooltip

if TYPE_CHECKING:
    from PySide6.QtUiTools import QUiLoader

_MAX_MESSAGE_LINES = 6
# Wayland does not report the height of a title bar.
USUAL_FRAME = 40


@cache
def _loader() -> "QUiLoader":
    """Creates the loader without Designer's plugins, which would load Qt Quick. No form uses them."""
    from PySide6.QtUiTools import QUiLoader  # The first page has no form, and starts sooner without this.

    paths = QCoreApplication.libraryPaths()
    QCoreApplication.setLibraryPaths([])
    loader = QUiLoader()
    QCoreApplication.setLibraryPaths(paths)
    return loader


def fill_with_form(owner: QWidget, name: str) -> Any:
    """Loads a form into `owner`. The result has each widget as an attribute, with its name in Designer."""
    source = QBuffer()
    source.setData(QByteArray(files("jetfleet.ui").joinpath(f"{name}.ui").read_bytes()))
    form = _loader().load(source, owner)
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(form)
    return form


class Dialog(QDialog):
    """A non-modal dialog that is deleted when it closes. Enter presses the button that has the focus."""

    def __init__(self, parent: QWidget, title: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not press_focused_button(self, event):
            super().keyPressEvent(event)


class FormDialog(Dialog):
    """A non-modal dialog. Its form must have `ok_button`, `cancel_button` and `message`."""

    def __init__(self, bridge: Bridge, parent: QWidget, form_name: str, title: str) -> None:
        super().__init__(parent, title)
        self.bridge = bridge
        self.ui = fill_with_form(self, form_name)
        self.ui.layout().setContentsMargins(PADDING, PADDING, PADDING, PADDING)
        if isinstance(self.ui.layout(), QVBoxLayout):
            self.ui.layout().setSpacing(GAP)
        self.ui.ok_button.setDefault(True)
        set_role(self.ui.ok_button, Role.PRIMARY)
        # Otherwise a long path in the message would make the dialog wider than the screen.
        self.ui.message.setMinimumWidth(1)
        # A label gets a tone's padding only if it has a tone when it is first measured.
        tint(self.ui.message, Tone.NEUTRAL)
        self.ui.cancel_button.clicked.connect(self.reject)
        self._on_done: Callable[[Any], None] = lambda _: None
        self._disabled: list[QWidget] = []
        self._focus: QWidget | None = None

    def work(self, work: Callable[[], Any], on_done: Callable[[Any], None], message: str = "") -> None:
        """Like `ask`, for work that changes something. Cancel is disabled too, as it could not stop it."""
        self.ask(work, on_done, message)
        self.ui.cancel_button.setEnabled(False)
        self._disabled.append(self.ui.cancel_button)

    def ask(self, work: Callable[[], Any], on_done: Callable[[Any], None], message: str = "") -> None:
        """Runs `work` in a thread, then calls `on_done`. Meanwhile, only the Cancel button is enabled."""
        self._on_done, self._focus = on_done, self.focusWidget()
        self._disabled = [
            widget
            for widget in self.ui.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
            if widget.isEnabled() and widget not in (self.ui.cancel_button, self.ui.message)
        ]
        # Otherwise Qt would move the focus to Cancel, and a second Enter would press it.
        self.setFocus()
        for widget in self._disabled:
            widget.setEnabled(False)
        self.show_message(message)
        self.bridge.run(work, self._finish_work, self._fail_work)

    def reject(self) -> None:
        if self.ui.cancel_button.isEnabled():
            super().reject()

    def on_failure(self, error: Exception) -> None:
        self.show_error(error)

    def _finish_work(self, result: Any) -> None:
        self._enable_widgets()
        self._on_done(result)

    def _fail_work(self, error: Exception) -> None:
        self._enable_widgets()
        self.on_failure(error)

    def _enable_widgets(self) -> None:
        for widget in self._disabled:
            widget.setEnabled(True)
        if self._focus and isValid(self._focus):
            self._focus.setFocus()
        self.show_message("")

    def show_message(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        tint(self.ui.message, tone)
        show_abridged(self.ui.message, text)
        self.ui.message.setVisible(bool(text))
        self.grow_to_fit()

    def show_error(self, error: Exception) -> None:
        self.show_message(describe(error), Tone.BAD)

    def grow_to_fit(self) -> None:
        """Makes the dialog tall enough for wrapped text, but keeps its buttons on the screen."""
        if self.isVisible():
            self.ui.layout().activate()
            room = self.screen().availableGeometry()
            frame = max(self.frameGeometry().height() - self.height(), USUAL_FRAME)
            wanted = max(self.height(), self.ui.heightForWidth(self.width()))
            self.resize(self.width(), min(wanted, room.height() - frame))
            if (below := self.frameGeometry().bottom() - room.bottom()) > 0:
                self.move(self.x(), max(room.top(), self.y() - below))

    def browse(self, field: QLineEdit, title: str, name_filter: str = "") -> None:
        choose_file(self, title, lambda path: field.setText(str(path)), name_filter, field.text())


def offer_in_menu(view: QWidget, buttons: Sequence[QAbstractButton]) -> None:
    """Gives the view a context menu with an item for each of these buttons that is visible."""

    def pop_up(place: QPoint) -> None:
        menu = QMenu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for button in (each for each in buttons if each.isVisible()):
            menu.addAction(button.text(), button.click).setEnabled(button.isEnabled())
        menu.popup(view.mapToGlobal(place))

    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(pop_up)


def abridged(lines: Sequence[str], most: int) -> list[str]:
    """Returns at most `most` lines. If lines are left out, the last line says how many."""
    return [*lines] if len(lines) <= most else [*lines[: most - 1], f"and {len(lines) - most + 1} more"]


def show_abridged(label: QLabel, text: str, most_lines: int = _MAX_MESSAGE_LINES) -> None:
    """Shows the first lines of a text in the label, and the whole text in its tooltip."""
    label.setText("\n".join(abridged(as_on_board(text).splitlines(), most_lines)))
    label.setToolTip(plain_tooltip(text) if text else "")


def comma_separated(field: QLineEdit) -> list[str]:
    return [word.strip() for word in field.text().split(",") if word.strip()]
