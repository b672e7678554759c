"""The field of the model dialog for companion files, which are installed beside the engine."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from jetfleet.gui.widgets.controls import row
from jetfleet.gui.widgets.prompts import choose_files
from jetfleet.models.version import ModelFile


class CompanionsField(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        # These are all by file name, as the files share one folder on a board.
        self._inherited: dict[str, ModelFile] = {}
        self._added: dict[str, Path] = {}
        self._removed: set[str] = set()
        self.names = QLineEdit(
            readOnly=True, placeholderText="Optional: labels, a config or a parser library"
        )
        self.names.setAccessibleName("Companion files")
        self.names.setToolTip("They are installed beside the engine, and rolled back with it")
        self.add_button = QPushButton("Add…", autoDefault=False)
        self.add_button.setAccessibleName("Add companion files")
        self.add_button.setToolTip("A file replaces the one of the same name")
        self.add_button.clicked.connect(lambda: choose_files(self, "Choose companion files", self.add))
        self.remove_button = QPushButton("Remove", autoDefault=False)
        self.remove_button.setAccessibleName("Remove a companion file")
        self.menu = QMenu(self)
        self.remove_button.setMenu(self.menu)
        self.setLayout(row(self.names, self.add_button, self.remove_button))
        self.setFocusProxy(self.add_button)
        self._show()

    @property
    def new_files(self) -> list[Path] | None:
        """The files that the user has chosen. None means that the earlier version's stay as they are."""
        is_changed = self._added or self._removed & self._inherited.keys()
        return [*self._added.values()] if is_changed else None

    @property
    def kept_files(self) -> Sequence[ModelFile]:
        """The earlier version's files that stay beside `new_files`."""
        return () if self.new_files is None else [*self._kept().values()]

    def inherit(self, files: Iterable[ModelFile]) -> None:
        """Shows the files of the version that the new one follows. The user's own changes stay."""
        self._inherited = {file.name: file for file in files}
        self._show()

    def add(self, paths: Iterable[Path]) -> None:
        self._added |= {path.name: path for path in paths}
        self._show()
        self.changed.emit()

    def _remove(self, name: str) -> None:
        self._added.pop(name, None)
        self._removed.add(name)
        self._show()
        self.changed.emit()

    def _kept(self) -> dict[str, ModelFile]:
        return {
            name: file for name, file in self._inherited.items() if name not in {*self._removed, *self._added}
        }

    def _show(self) -> None:
        names = sorted([*self._kept(), *self._added])
        is_replaced = self._added.keys() & self._inherited.keys()
        self.names.setText(", ".join(f"{name} (replaced)" if name in is_replaced else name for name in names))
        self.names.setCursorPosition(0)
        # The action that was just triggered must outlive its signal, which QMenu.clear() does not allow.
        for action in self.menu.actions():
            self.menu.removeAction(action)
            action.deleteLater()
        for name in names:
            self.menu.addAction(name.replace("&", "&&"), partial(self._remove, name))
        self.remove_button.setEnabled(bool(names))
