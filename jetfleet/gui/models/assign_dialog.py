"""Assigns a model to tags and boards, and sets its engine path and its options on each."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableWidgetItem, QWidget

from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.model_versions import stored_canary, target_names
from jetfleet.gui.models.assignment_draft import AssignmentDraft
from jetfleet.gui.models.assignment_options_dialog import AssignmentOptionsDialog
from jetfleet.gui.theme.colours import Surface, Tone, colour
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.style import set_ink
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.record_table import Index, plain_tooltip, tidy_table
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_words import options_text
from jetfleet.planning.assignments import Assignment, all_targets

_TARGET, _PATH, _OPTIONS = range(3)
# In lines of text.
_TARGET_WIDTH, _PATH_WIDTH = 19, 13
_MAX_ROWS, _MOST_WARNINGS = 9, 3


class _PathDelegate(QStyledItemDelegate):
    """Shows that an empty path can be typed in."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if not option.text:
            option.text = "Default"
            option.palette.setColor(QPalette.ColorRole.Text, colour(Surface.DISABLED))


class _OptionsDelegate(QStyledItemDelegate):
    """Shows the options as a link, because a click opens them."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = option.text or "Change…"
        option.textElideMode = Qt.TextElideMode.ElideRight
        option.palette.setColor(QPalette.ColorRole.Text, colour(Tone.BUSY))


class AssignDialog(FormDialog):
    def __init__(
        self, bridge: Bridge, parent: QWidget, model_name: str | None, wanted_ids: Collection[str]
    ) -> None:
        super().__init__(bridge, parent, "assign_dialog", "Assign a model")
        self._snapshot = bridge.snapshot
        self._wanted_ids = wanted_ids
        # The board ids and @tags, in the order of the table's rows.
        self._targets: list[str] = []
        # These two are by target. A row keeps its options while it is not ticked.
        self._stored: dict[str, Assignment] = {}
        self._options: dict[str, dict[str, Any]] = {}
        self._calibration: Path | None = None
        ui = self.ui
        tidy_table(ui.targets)
        ui.targets.setAccessibleName("Tags and boards")
        ui.targets.setColumnWidth(_TARGET, _TARGET_WIDTH * line_height())
        ui.targets.setItemDelegateForColumn(_PATH, _PathDelegate(self))
        ui.targets.setColumnWidth(_PATH, _PATH_WIDTH * line_height())
        ui.targets.setItemDelegateForColumn(_OPTIONS, _OptionsDelegate(self))
        ui.targets.cellClicked.connect(self._on_clicked)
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        table = self.ui.targets
        opens = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
        if opens and table.hasFocus() and table.currentColumn() == _OPTIONS:
            self.edit_options(table.currentRow())
        else:
            super().keyPressEvent(event)

    def edit_options(self, row: int) -> None:
        for earlier in self.findChildren(AssignmentOptionsDialog):
            earlier.reject()
        target, draft = self._targets[row], self._draft()
        draft = draft.with_options(target, self._options.get(target, {}), draft.calibration)
        dialog = AssignmentOptionsDialog(
            self.bridge, self, draft, target, *target_names(self._snapshot, [target])
        )
        dialog.chosen.connect(partial(self._take_options, row))
        dialog.show()
        # The options are for this model.
        self._keep_model()

    def _on_clicked(self, row: int, column: int) -> None:
        if column == _OPTIONS:
            self.edit_options(row)

    def _take_options(self, row: int, draft: AssignmentDraft) -> None:
        target = self._targets[row]
        self._options[target], self._calibration = draft.own_options(target), draft.calibration
        with QSignalBlocker(self.ui.targets):
            if self._options[target]:
                self.ui.targets.item(row, _TARGET).setCheckState(Qt.CheckState.Checked)
        self._name_rows()

    def _show_model(self) -> None:
        snapshot, table = self._snapshot, self.ui.targets
        model = snapshot.models[self.ui.model.currentIndex()]
        self._stored = {each.target: each for each in snapshot.assignments if each.model == model.name}
        self._options = {target: each.options for target, each in self._stored.items()}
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
                path = self._stored[target].engine_path if target in self._stored else None
                table.setItem(row, _PATH, QTableWidgetItem(path or ""))
                table.setItem(row, _OPTIONS, options := QTableWidgetItem())
                options.setFlags(Qt.ItemFlag.ItemIsEnabled)
        self._name_rows()
        self.ui.hint.setText(
            f"The default path is {model.engine_path}. A tag also covers the boards that get it later. "
            "A board’s path and options win over its tag’s, and those over the model’s. If you remove an "
            "assignment, the engines stay on the boards."
        )

    def _on_edited(self, item: QTableWidgetItem) -> None:
        if item.column() == _PATH and item.text().strip():
            self.ui.targets.item(item.row(), _TARGET).setCheckState(Qt.CheckState.Checked)
        self._keep_model()
        self._name_rows()

    def _keep_model(self) -> None:
        self.ui.model.setEnabled(False)
        self.ui.model.setToolTip("Save or cancel before you choose another model")

    def _name_rows(self) -> None:
        draft, table, names = self._draft(), self.ui.targets, {}
        for board in self._snapshot.boards:
            through = [f"@{tag}" for tag in board.tags if f"@{tag}" in draft.assignments]
            names[board.id] = f"{board.name}  (assigned through {through[0]})" if through else board.name
        with QSignalBlocker(table):
            for row, target in enumerate(self._targets):
                name, own = names.get(target, f"Every board with {target}"), draft.own_options(target)
                for column, text in ((_TARGET, name), (_OPTIONS, options_text(own) if own else "")):
                    table.item(row, column).setText(text)
                    table.item(row, column).setToolTip(plain_tooltip(text) if text else "")
        warnings = [*self._calibration_notes(draft), *draft.warnings()]
        self.show_message("\n".join(warnings[:_MOST_WARNINGS]), Tone.WARNING)

    def _calibration_notes(self, draft: AssignmentDraft) -> list[str]:
        if not (draft.calibration and draft.int8_assignments):
            return []
        if stored_canary(self._snapshot, draft.model.name):
            return ["A calibration makes a new version of the model. Promote or revert its canary first."]
        return [f"Saving {draft.calibration.name} as the calibration makes a new version of the model."]

    def _draft(self) -> AssignmentDraft:
        table, model = self.ui.targets, self._snapshot.models[self.ui.model.currentIndex()]
        ticked = {
            target: Assignment(
                model.name,
                target,
                table.item(row, _PATH).text().strip() or None,
                self._options.get(target, {}),
            )
            for row, target in enumerate(self._targets)
            if table.item(row, _TARGET).checkState() == Qt.CheckState.Checked
        }
        return AssignmentDraft(model, self._snapshot.boards, ticked, self._calibration)

    def _save(self) -> None:
        draft, api = self._draft(), self.bridge.api
        name, removed = draft.model.name, self._stored.keys() - draft.assignments.keys()
        changed = [each for target, each in draft.assignments.items() if self._stored.get(target) != each]
        int8 = next(iter(draft.int8_assignments), None) if draft.calibration else None
        places = target_names(self._snapshot, [int8.target]) if int8 else []

        def save() -> None:
            if int8:
                # `assign` would approve arguments that someone else has stored, and the form only showed.
                options = {each: value for each, value in int8.options.items() if each != "extra_arguments"}
                api.assign(
                    name, places, engine_path=int8.engine_path, calibration=draft.calibration, **options
                )
            api.change_assignments(name, changed, removed)

        self.work(save, self._on_saved, "Storing the calibration…" if int8 else "")

    def _on_saved(self, _: None) -> None:
        # The Models and Engines pages show the new assignments themselves.
        if not ((page := self.parentWidget()) and page.isVisible()):
            self.bridge.engines_wanted.emit()
        self.accept()
