"""Confirmation boxes and file dialogs. They are not modal, so each passes its result to a callback."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QToolButton, QWidget

from jetfleet.gui.theme.colours import Surface
from jetfleet.gui.theme.icons import named_icon

_Mode = QFileDialog.FileMode
_CHOOSER_SIZE = QSize(820, 500)
_CHOOSER_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "squares-four",
    "detailModeButton": "list",
}


def confirm(
    parent: QWidget,
    question: str,
    consequence: str,
    verb: str,
    act: Callable[[], object],
    alternative: tuple[str, Callable[[], object]] | None = None,
) -> None:
    """Asks a question, and calls `act` if the user clicks `verb`. `alternative` adds a third button."""
    for earlier in parent.findChildren(QMessageBox, question):
        earlier.reject()
    box = QMessageBox(QMessageBox.Icon.Question, "jetfleet", f"{question}\n\n{consequence}", parent=parent)
    box.setObjectName(question)
    box.setTextFormat(Qt.TextFormat.PlainText)
    yes = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Go back", QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(lambda: box.clickedButton() is yes and act())
    if alternative:
        other = box.addButton(alternative[0], QMessageBox.ButtonRole.ActionRole)
        box.finished.connect(lambda: box.clickedButton() is other and alternative[1]())
    _show(box)


def choose_file(
    parent: QWidget, title: str, take: Callable[[Path], object], name_filter: str = "", start: str = ""
) -> None:
    _show(_chooser(parent, title, _Mode.ExistingFile, lambda paths: take(paths[0]), name_filter, start))


def choose_files(parent: QWidget, title: str, take: Callable[[list[Path]], object]) -> None:
    _show(_chooser(parent, title, _Mode.ExistingFiles, take))


def choose_folder(parent: QWidget, title: str, take: Callable[[Path], object]) -> None:
    _show(_chooser(parent, title, _Mode.Directory, lambda paths: take(paths[0])))


def choose_where_to_save(parent: QWidget, title: str, name: str, take: Callable[[Path], object]) -> None:
    suffix = Path(name).suffix
    chooser = _chooser(parent, title, _Mode.AnyFile, lambda paths: take(paths[0]), f"*{suffix}")
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.setDefaultSuffix(suffix)
    chooser.selectFile(name)
    _show(chooser)


def _chooser(
    parent: QWidget,
    title: str,
    mode: _Mode,
    take: Callable[[list[Path]], object],
    name_filter: str = "",
    start: str = "",
) -> QFileDialog:
    chooser = QFileDialog(parent, title, start, name_filter, fileMode=mode)
    chooser.accepted.connect(lambda: take([Path(name) for name in chooser.selectedFiles()]))
    _recolour_icons(chooser)
    chooser.resize(_CHOOSER_SIZE)
    return chooser


def _recolour_icons(chooser: QFileDialog) -> None:
    """Replaces the icons of Qt's own file dialog, which are black in both themes. A native one has none."""
    for name, icon_name in _CHOOSER_ICONS.items():
        if tool := chooser.findChild(QToolButton, name):
            tool.setIcon(named_icon(icon_name, Surface.TEXT))


def _show(dialog: QDialog) -> None:
    dialog.setModal(False)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
