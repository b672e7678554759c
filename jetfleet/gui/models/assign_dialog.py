"""Assigns a model to tags and boards, and sets its engine path on each."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableWidgetItem, QWidget

from jetfleet.builders.base import Finding
from jetfleet.builders.registry import findings
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Surface, Tone, colour
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.style import set_ink
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.record_table import Index, plain_tooltip, tidy_table
from jetfleet.messages.boards_and_builds import findings_texts
from jetfleet.messages.window_words import for_window
from jetfleet.planning.assignments import Assignment, all_targets

_TARGET, _PATH = range(2)
# In lines of text.
_TARGET_WIDTH = 21
_MAX_ROWS, _MOST_WARNINGS = 9, 3


class _PathDelegate(QStyledItemDelegate):
    """Shows that an empty path can be typed in."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if not option.text:
            option.text = "Default"
            option.palette.setColor(QPalette.ColorRole.Text, colour(Surface.DISABLED))


class AssignDialog(FormDialog):
    def __init__(
        self, bridge: Bridge, parent: QWidget, model_name: str | None, wanted_ids: Collection[str]
    ) -> None:
        super().__init__(bridge, parent, "assign_dialog", "Assign a model")
        self._snapshot = bridge.snapshot
        self._wanted_ids = wanted_ids
        # The board ids and @tags, in the order of the table's rows.
        self._targets: list[str] = []
        # The engine path of each target that the model is assigned to.
        self._stored: dict[str, str] = {}
        # What speaks against the model on each board that has been ticked, by board id.
        self._findings: dict[str, Sequence[Finding]] = {}
        ui = self.ui
        tidy_table(ui.targets)
        ui.targets.setAccessibleName("Tags and boards")
        ui.targets.setColumnWidth(_TARGET, _TARGET_WIDTH * line_height())
        ui.targets.setItemDelegateForColumn(_PATH, _PathDelegate(self))
        set_ink(ui.hint, Tone.NEUTRAL)
        ui.targets.itemChanged.connect(self._on_edited)
        ui.model.addItems([model.name for model in self._snapshot.models])
        ui.model.setCurrentText(model_name or "")
        ui.model.currentIndexChanged.connect(self._show_model)
        ui.ok_button.clicked.connect(self._save)
        ui.ok_button.setEnabled(bool(self._snapshot.models))
        if self._snapshot.models:
            self._show_model()
        else:
            self.show_message("Add a model first. Use the Lab menu.")

    def show_message(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        super().show_message(for_window(text), tone)

    def _show_model(self) -> None:
        snapshot, table = self._snapshot, self.ui.targets
        model = snapshot.models[self.ui.model.currentIndex()]
        self._stored = {
            each.target: each.engine_path or "" for each in snapshot.assignments if each.model == model.name
        }
        self._targets = all_targets(snapshot.boards, self._stored)
        table.setRowCount(len(self._targets))
        rows = min(len(self._targets), _MAX_ROWS + 0.5) + 1.25
        table.setMinimumHeight(int(rows * table.verticalHeader().defaultSectionSize()))
        with QSignalBlocker(table):
            for row, target in enumerate(self._targets):
                item, is_ticked = QTableWidgetItem(), target in self._stored or target in self._wanted_ids
                item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable)
                item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
                table.setItem(row, _TARGET, item)
                table.setItem(row, _PATH, QTableWidgetItem(self._stored.get(target, "")))
        self._findings.clear()
        self._name_rows()
        self.ui.hint.setText(
            f"The default path is {model.engine_path}. A tag also covers the boards that get it later. "
            "If you remove an assignment, the engines stay on the boards."
        )

    def _on_edited(self, item: QTableWidgetItem) -> None:
        if item.column() == _PATH and item.text().strip():
            self.ui.targets.item(item.row(), _TARGET).setCheckState(Qt.CheckState.Checked)
        self.ui.model.setEnabled(False)
        self.ui.model.setToolTip("Save or cancel before you choose another model")
        self._name_rows()

    def _name_rows(self) -> None:
        ticked, names = self._ticked(), {}
        for board in self._snapshot.boards:
            through = [f"@{tag}" for tag in board.tags if f"@{tag}" in ticked]
            names[board.id] = f"{board.name}  (assigned through {through[0]})" if through else board.name
        with QSignalBlocker(self.ui.targets):
            for row, target in enumerate(self._targets):
                item = self.ui.targets.item(row, _TARGET)
                item.setText(names.get(target, f"Every board with {target}"))
                item.setToolTip(plain_tooltip(item.text()))
        self._warn(ticked)

    def _warn(self, ticked: Collection[str]) -> None:
        """Says what speaks against building the model on the ticked boards."""
        model, found = self._snapshot.models[self.ui.model.currentIndex()].resolve(), {}
        for board in self._snapshot.boards:
            if board.seen_at and any(
                each in ticked for each in (board.id, *(f"@{tag}" for tag in board.tags))
            ):
                if board.id not in self._findings:
                    self._findings[board.id] = findings(model, board.host)
                found[board.name] = self._findings[board.id]
        texts = [text for text, _ in findings_texts(found)]
        self.show_message("\n".join(texts[:_MOST_WARNINGS]), Tone.WARNING)

    def _ticked(self) -> dict[str, str]:
        table = self.ui.targets
        return {
            target: table.item(row, _PATH).text().strip()
            for row, target in enumerate(self._targets)
            if table.item(row, _TARGET).checkState() == Qt.CheckState.Checked
        }

    def _save(self) -> None:
        ticked = self._ticked()
        model, removed = self.ui.model.currentText(), self._stored.keys() - ticked
        options = {each.target: each.options for each in self._snapshot.assignments if each.model == model}
        changed = [
            Assignment(model, target, path, options.get(target, {}))
            for target, path in ticked.items()
            if self._stored.get(target) != path
        ]
        self.work(partial(self.bridge.api.change_assignments, model, changed, removed), self._on_saved)

    def _on_saved(self, _: None) -> None:
        # The Models and Engines pages show the new assignments themselves.
        if not ((page := self.parentWidget()) and page.isVisible()):
            self.bridge.engines_wanted.emit()
        self.accept()
