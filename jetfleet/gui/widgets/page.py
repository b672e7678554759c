"""The frame that every page has: a title, a line of figures, buttons, and the content below them."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from jetfleet.fleet.events import Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.spacing import GAP, MARGIN, PADDING
from jetfleet.gui.widgets.controls import Line, column, row
from jetfleet.gui.widgets.first_steps import FirstSteps


def dotted(*parts: str | None) -> str:
    """Joins figures with dots, and skips those that are empty or None."""
    return "  ·  ".join(filter(None, parts))


class Page(QWidget):
    """A subclass calls `set_controls` and `set_content`, and overrides `show_lab`.

    A page that is not on show gets no snapshots. It gets the latest one when it is shown.
    """

    def __init__(self, bridge: Bridge, title: str, empty_title: str, empty_text: str) -> None:
        super().__init__()
        self.bridge = bridge
        self._empty_texts = empty_title, empty_text
        self.title = Line(title, TextStyle.TITLE)
        self.summary = Line(ink=Tone.NEUTRAL)
        self.first_steps: FirstSteps | None = None
        self._controls, self._content = QWidget(), QWidget()
        heading = row(column(self.title, self.summary, spacing=2), self._controls, spacing=GAP)
        heading.setStretch(0, 1)
        heading.setAlignment(self._controls, Qt.AlignmentFlag.AlignVCenter)
        self._layout = column(heading, spacing=GAP)
        self._layout.addWidget(self._content, 1)
        self._layout.setContentsMargins(MARGIN, PADDING, MARGIN, PADDING)
        self.setLayout(self._layout)
        bridge.lab_changed.connect(self._show_lab_if_visible)

    def set_controls(self, *controls: QWidget) -> None:
        """Puts a filter and buttons beside the title. Only one button is filled, and it comes last."""
        self._controls.setLayout(row(*controls))

    def set_content(self, content: QLayout) -> None:
        self._content.setLayout(content)

    def set_empty(self, is_empty: bool) -> None:
        """Shows the first steps instead of the content and the controls."""
        if is_empty and not self.first_steps:
            self.first_steps = FirstSteps(self.bridge, *self._empty_texts)
            self._layout.addWidget(self.first_steps, 1)
        if self.first_steps:
            self.first_steps.setVisible(is_empty)
        for part in (self._controls, self._content, self.summary):
            part.setVisible(not is_empty)

    def show_lab(self, snapshot: Snapshot) -> None:
        """Shows the lab's current state."""
        raise NotImplementedError

    def selected_board_ids(self) -> Collection[str | None]:
        """Returns the boards that are selected on this page. The Board menu acts on them."""
        return ()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_lab_if_visible(self.bridge.snapshot)

    def _show_lab_if_visible(self, snapshot: Snapshot) -> None:
        # The snapshot that the window starts with has no lab id. It is empty because nothing was read yet.
        if self.isVisible() and snapshot.lab_id:
            self.show_lab(snapshot)
