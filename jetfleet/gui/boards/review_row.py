"""One board in the review of new host keys: its key, where its login goes, and what stands in the way."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import DifferentBoardError, JetfleetError
from jetfleet.fleet.boards.reflash import Review
from jetfleet.gui.boards.reflash_texts import destination_text
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle, fixed_font
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING, TIGHT
from jetfleet.gui.theme.style import set_ink
from jetfleet.gui.widgets.controls import Line, button, column, label, row
from jetfleet.messages.plain_text import without_commands


class ReviewRow(QWidget):
    def __init__(self, board: Board) -> None:
        super().__init__()
        self.board = board
        self.review: Review | None = None
        self.failure: JetfleetError | None = None
        self.tick = QCheckBox()
        self.tick.setChecked(True)
        self.tick.setAccessibleName(f"Trust {board.name}")
        self.fingerprint = label()
        self.fingerprint.setProperty("textStyle", None)
        self.fingerprint.setFont(fixed_font(TextStyle.BODY))
        self.destination = label(ink=Tone.NEUTRAL, wraps=True)
        self.remark = label(wraps=True)
        for each in (self.fingerprint, self.remark):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.adopt_button = button("Adopt and rebuild")
        self.adopt_button.setAccessibleDescription(board.name)
        heading = row(Line(board.name, TextStyle.STRONG), self.fingerprint, spacing=GAP)
        heading.setStretch(0, 1)
        outcome = row(self.remark, self.adopt_button, spacing=GAP)
        outcome.setStretch(0, 1)
        layout = row(self.tick, column(heading, self.destination, outcome, spacing=TIGHT))
        layout.setAlignment(self.tick, Qt.AlignmentFlag.AlignTop)
        layout.setContentsMargins(PADDING, NEAR + 2, PADDING, NEAR + 2)
        self.setLayout(layout)
        self.destination.setText(board.display_address)
        self._remark("")
        self.adopt_button.hide()

    @property
    def can_be_trusted(self) -> bool:
        """Whether the main button may log in. A different board has its own button."""
        return bool(
            self.review and not self.review.error and not isinstance(self.failure, DifferentBoardError)
        )

    @property
    def is_ticked(self) -> bool:
        return self.can_be_trusted and self.tick.isChecked()

    def show_review(self, review: Review) -> None:
        before, shown = self.review and self.review.shown, review.shown
        if review.error or not self.can_be_trusted:
            self.tick.setChecked(not review.error)
        self.review, self.board, self.failure = review, review.board, None
        self.fingerprint.setText(shown.fingerprint if shown else "")
        self.destination.setText(review.board.display_address if review.error else destination_text(review))
        self.tick.setAccessibleDescription(f"{self.fingerprint.text()}. {self.destination.text()}")
        self.adopt_button.hide()
        if review.error:
            self._remark(without_commands(str(review.error)), Tone.BAD)
        elif not shown:
            self._remark(without_commands(review.warning))
        elif before and before != shown and before.route == shown.route:
            self._remark(
                "This is yet another new host key, so nothing was sent. Check it again.", Tone.WARNING
            )
        else:
            self._remark("")

    def show_failure(self, failure: JetfleetError, lab_boards: Sequence[Board]) -> None:
        self.failure = failure
        self.destination.setText(self.board.display_address)
        if not isinstance(failure, DifferentBoardError):
            self._remark(without_commands(str(failure)), Tone.BAD)
            return
        self.tick.setChecked(False)
        name, known, serial = self.board.name, self.board.hardware.serial, failure.serial
        others = (each for each in lab_boards if each.id != self.board.id)
        owner = next((each for each in others if serial and each.hardware.serial == serial), None)
        if owner:
            text = (
                f"This is {owner.name}, not {name}. Correct the addresses of both boards with Board ▸ Edit…."
            )
        elif known and serial:
            text = (
                f"This is a different board. Its serial number is {serial}, but {name} has {known}. "
                f"Its host key was not saved, and no model was uploaded. Adopt it only if it replaces {name}."
            )
        else:
            text = f"A serial number is missing. Adopt this board only if you are sure that it is {name}."
        self._remark(text, Tone.BAD)
        self.adopt_button.setVisible(owner is None)

    def _remark(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        self.remark.setText(text)
        self.remark.setVisible(bool(text))
        set_ink(self.remark, tone)
        # The dialog measures its rows before Qt would have noticed the change.
        self.updateGeometry()
