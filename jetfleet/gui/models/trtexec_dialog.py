"""Reads a pasted trtexec command, for the model dialog to fill its fields from."""

from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.fleet.models.from_trtexec import with_trtexec_command
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.widgets.controls import label
from jetfleet.gui.widgets.sized_dialog import SizedDialog
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_words import options_text
from jetfleet.models.options import OPTIONS

_EXAMPLE = "trtexec --onnx=model.onnx --fp16 --workspace=1024"


class Pasted(NamedTuple):
    # The model that the command names, if the dialog had no file of the user's and this computer has it.
    file: str | None
    options: dict[str, Any]
    attachments: Attachments
    notes: list[str]

    @property
    def summary(self) -> str:
        """Says what was taken from the command, and on further lines what was not."""
        taken = {name: value for name, value in self.options.items() if value != OPTIONS[name].default}
        words = options_text(taken | {"precision": self.options["precision"]})
        return "\n".join([f"From the command: {words}.", *map(for_window, self.notes)])


class TrtexecDialog(SizedDialog):
    # It carries the `Pasted`.
    read = Signal(object)

    def __init__(self, bridge: Bridge, parent: QWidget, file: Path | None, stored_name: str | None) -> None:
        """`file` is the model that the user has chosen. `stored_name` is that of the lab's file."""
        super().__init__(bridge, parent, "content_dialog", "From a trtexec command")
        self._file, self._stored_name = file, stored_name
        self.command = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        self.command.setAccessibleName("The trtexec command")
        self.command.setFont(fixed_font())
        text = "Paste the command that builds your engine today. Its options replace those in the form."
        self.ui.content.addWidget(label(text, wraps=True))
        self.ui.content.addWidget(self.command)
        self.ui.ok_button.setText("Fill in the form")
        self.ui.ok_button.clicked.connect(self._read)
        self.set_width(characters=85)
        self.command.setFocus()

    def show_message(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        super().show_message(for_window(text), tone)

    def _read(self) -> None:
        text, chosen, stored_name = self.command.toPlainText(), self._file, self._stored_name

        def read() -> Pasted:
            file, options, attachments, notes = with_trtexec_command(
                text, chosen, {}, Attachments(), stored_name
            )
            return Pasted(str(file) if file and not chosen else None, options, attachments, notes)

        self.ask(read, self._finish)

    def _finish(self, pasted: Pasted) -> None:
        self.read.emit(pasted)
        self.accept()
