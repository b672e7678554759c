"""Shows a build's command or its whole explanation, when the user asks for one of them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QApplication, QFrame, QPlainTextEdit, QPushButton

from jetfleet.gui.core.shown_paths import as_on_board
from jetfleet.gui.theme.fonts import TextStyle, fixed_font, font
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import NEAR, TIGHT
from jetfleet.gui.theme.style import Role, set_role
from jetfleet.gui.widgets.controls import button, row

_COMMAND_LINES, _DETAILS_LINES = 3, 6


class TextPanel(QFrame):
    """It is hidden until one of its two buttons, which the page places, is pressed."""

    def __init__(self) -> None:
        super().__init__()
        self._command = self._details = ""
        self.command_button, self.details_button = button("Show command"), button("Details")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.copy_button = button("Copy", lambda: QApplication.clipboard().setText(self.text.toPlainText()))
        set_role(self, Role.CARD)
        set_role(self.text, Role.BARE)
        layout = row(self.text, self.copy_button)
        layout.setAlignment(self.copy_button, Qt.AlignmentFlag.AlignTop)
        layout.setContentsMargins(NEAR + 2, NEAR, NEAR, TIGHT)
        self.setLayout(layout)
        for each in (self.command_button, self.details_button):
            each.setCheckable(True)
            each.clicked.connect(partial(self._choose, each))
        self.hide()

    def set_texts(self, command: str, details: str) -> None:
        self._command, self._details = as_on_board(command), as_on_board(details)
        self._show()

    def _choose(self, pressed: QPushButton) -> None:
        other = self.details_button if pressed is self.command_button else self.command_button
        other.setChecked(False)
        self._show()

    def _show(self) -> None:
        is_command = self.command_button.isChecked()
        self.setVisible(is_command or self.details_button.isChecked())
        text = self._command if is_command else self._details
        self.text.setPlaceholderText("No command has been run.")
        self.copy_button.setEnabled(bool(text))
        # Setting the same text again would lose the user's selection.
        if not self.isHidden() and (text != self.text.toPlainText() or not text):
            self.text.setAccessibleName("Command" if is_command else "Details")
            self.text.setFont(fixed_font() if is_command else font(TextStyle.BODY))
            self.text.setFixedHeight(
                (_COMMAND_LINES if is_command else _DETAILS_LINES) * line_height() + NEAR
            )
            self.text.setPlainText(text)
