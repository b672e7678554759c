"""A scrolling list of findings. Each has more detail on request, and those that passed are folded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.callout import Callout, Message, Offer
from jetfleet.gui.widgets.controls import STRETCH, button, card, column, label, row, rule

# The detail starts under the callout's text, which is to the right of its icon.
_INDENT = PADDING + 20 + GAP
# A longer list scrolls, even on a large screen.
_MOST_LINES = 30


@dataclass(frozen=True)
class Entry:
    message: Message
    # The whole text, which may have commands and paths.
    more: str = ""


class FindingRow(QWidget):
    resized = Signal()

    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self._entry = entry
        self.callout = Callout(is_tinted=False, fills_main_button=False)
        self.more = label(entry.more, wraps=True)
        self.more.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.more.setContentsMargins(_INDENT, 0, PADDING, GAP)
        self.setLayout(column(self.callout, self.more, spacing=0))
        self._show_more(False)

    def _show_more(self, is_shown: bool) -> None:
        message = self._entry.message
        toggle = Offer("Less" if is_shown else "Details", lambda: self._show_more(not is_shown))
        self.callout.show_message(
            replace(message, offers=[*([toggle] if self._entry.more else ()), *message.offers])
        )
        self.more.setVisible(is_shown)
        self.resized.emit()


class FindingList(QScrollArea):
    # Its content has another height, which is its size hint.
    resized = Signal()

    def __init__(self, accessible_name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(accessible_name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fill([], [], "")

    def fill(self, shown: Sequence[Entry], folded: Sequence[Entry], folded_name: str) -> None:
        """`folded_name` says what the folded entries are, such as "14 checks that passed"."""
        self.rows = [*map(self._row, shown)]
        self.folded_rows: list[FindingRow] = []
        self._folded, self._folded_name = folded, folded_name
        self._folded_card: QWidget | None = None
        self.fold_button = button(f"Show {folded_name}", self._toggle, Role.LINK)
        self._column = column(
            *([_card_of(self.rows)] if shown else ()), row(self.fold_button, STRETCH), STRETCH
        )
        self._column.setSpacing(NEAR)
        content = QWidget()
        content.setLayout(self._column)
        self.fold_button.setVisible(bool(folded))
        # One of the old buttons may be in the middle of its click.
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(content)
        content.setAutoFillBackground(False)
        self._note_new_height()

    def sizeHint(self) -> QSize:
        width = max(self.window().width(), self.window().minimumWidth()) - 3 * PADDING
        height = max(self._column.totalHeightForWidth(width), self._column.totalMinimumSize().height())
        return QSize(0, min(height, _MOST_LINES * self.fontMetrics().height()))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def _row(self, entry: Entry) -> FindingRow:
        made = FindingRow(entry)
        made.resized.connect(self._note_new_height)
        return made

    def _note_new_height(self) -> None:
        # New widgets are shown, and so have a size, only after the current event.
        QTimer.singleShot(0, self, self._announce_height)

    def _announce_height(self) -> None:
        self.updateGeometry()
        self.resized.emit()

    def _toggle(self) -> None:
        if self._folded_card is None:
            self.folded_rows = [*map(self._row, self._folded)]
            self._folded_card = _card_of(self.folded_rows)
            self._column.insertWidget(self._column.count() - 1, self._folded_card)
            self._folded_card.hide()
        self._folded_card.setVisible(is_shown := self._folded_card.isHidden())
        self.fold_button.setText(f"{'Hide' if is_shown else 'Show'} {self._folded_name}")
        self._note_new_height()


def _card_of(rows: Sequence[FindingRow]) -> QWidget:
    ruled = [widget for each in rows for widget in (rule(), each)][1:]
    return card(column(*ruled, spacing=0), padding=0)


def tone_of(mark: bool | None) -> Tone:
    """Returns the tone of a check that passed, failed or was not made."""
    return {True: Tone.GOOD, False: Tone.BAD, None: Tone.WARNING}[mark]
