"""Loads the Designer forms in `ui/`."""

from importlib.resources import files
from typing import Any

from PySide6.QtCore import QBuffer, QByteArray, Qt
from PySide6.QtUiTools import QUiLoader
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QMessageBox, QVBoxLayout, QWidget

from jetfleet.errors import describe
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.theme import Tone, tint


def fill_with_form(owner: QWidget, name: str) -> Any:
    """The form's widgets are attributes of what is returned, under their names in Designer."""
    source = QBuffer()
    source.setData(QByteArray(files("jetfleet.ui").joinpath(f"{name}.ui").read_bytes()))
    form = QUiLoader().load(source, owner)
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(form)
    return form


class FormDialog(QDialog):
    """Its form has `ok_button`, `cancel_button` and `message`. It does not block the rest of the window."""

    def __init__(self, bridge: Bridge, parent: QWidget, form_name: str, title: str) -> None:
        super().__init__(parent)
        self.bridge = bridge
        self.ui = fill_with_form(self, form_name)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ui.ok_button.setDefault(True)
        self.ui.cancel_button.clicked.connect(self.reject)

    def show_message(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        tint(self.ui.message, tone)
        self.ui.message.setText(text)
        self.ui.message.setVisible(bool(text))
        self.grow_to_fit()

    def show_error(self, error: Exception) -> None:
        self.show_message(describe(error), Tone.BAD)

    def grow_to_fit(self) -> None:
        """Qt does not make room in a window for text that wraps."""
        self.ui.layout().activate()
        self.resize(self.width(), max(self.height(), self.ui.heightForWidth(self.width())))

    def browse(self, field: QLineEdit, title: str, name_filter: str = "") -> bool:
        path, _ = QFileDialog.getOpenFileName(self, title, field.text(), name_filter)
        if path:
            field.setText(path)
        return bool(path)


def confirm(parent: QWidget, question: str, consequence: str, verb: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, "jetfleet", f"{question}\n\n{consequence}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    yes = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Go back", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is yes
