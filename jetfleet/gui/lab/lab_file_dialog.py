"""Shows what a lab file would change, and applies it."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.whole_lab import AppliedLabFile
from jetfleet.fleet.models.interface_changes import NewInterfaceError
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.lab.approval_dialog import ApprovalDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.messages.window_words import for_window
from jetfleet.text import counted


class LabFileDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, path: Path) -> None:
        super().__init__(bridge, parent, "lab_file_dialog", "Apply a lab file")
        self._parent = parent
        self._path = path
        self._shown: AppliedLabFile | None = None
        # Why the file was refused until the user accepted a model's new inputs and outputs.
        self._interface_changes: str | None = None
        self.ui.text.setText(f"What {path} changes in this lab:")
        for box in (self.ui.prune, self.ui.trust, self.ui.new_interface):
            box.hide()
            box.toggled.connect(self._preview)
        self.ui.ok_button.clicked.connect(lambda: self._preview() if self._shown is None else self._apply())
        self._preview()

    def on_failure(self, error: Exception) -> None:
        self._shown = None
        self.ui.ok_button.setText("Read again")
        self.ui.ok_button.setEnabled(True)
        self._interface_changes = error.listing if isinstance(error, NewInterfaceError) else None
        self.ui.changes.setPlainText(self._interface_changes or "")
        if self._interface_changes:
            self.ui.new_interface.show()
            self.show_message(
                "An application that expects the old ones may fail. Accept them to go on.", Tone.WARNING
            )
        else:
            self.show_error(error)

    def _apply_call(self) -> partial[AppliedLabFile]:
        prune, trust = self.ui.prune.isChecked(), self.ui.trust.isChecked()
        return partial(
            self.bridge.api.apply_lab_file,
            self._path,
            prune=prune,
            trust=trust,
            new_interface=self.ui.new_interface.isChecked(),
        )

    def _preview(self) -> None:
        self.ask(partial(self._apply_call(), dry_run=True), self._show, "Reading the file and its models…")

    def _show(self, applied: AppliedLabFile) -> None:
        ui, self._shown = self.ui, applied
        kept = [f"Not in the file, and kept: {each}" for each in applied.not_in_file]
        changes = applied.changes or ["Nothing. The lab already matches the file."]
        lost = [f"• {each}" for each in applied.losses]
        # The losses come first, or a long list of changes would hide them.
        paragraphs = [["This deletes or replaces:", *lost], ["All changes:", *changes]] if lost else [changes]
        paragraphs += [kept, [*map(for_window, applied.notes)], [*filter(None, [self._interface_changes])]]
        ui.changes.setPlainText("\n\n".join("\n".join(lines) for lines in paragraphs if lines))
        ui.prune.setVisible(bool(applied.not_in_file) or ui.prune.isChecked())
        ui.trust.setVisible(bool(applied.internal.new_keys) or ui.trust.isChecked())
        ui.ok_button.setText("Apply")
        ui.ok_button.setEnabled(bool(applied.changes))

    def _apply(self) -> None:
        self.work(partial(self._apply_call(), expected=self._shown, confirm=True), self._finish, "Applying…")

    def _finish(self, applied: AppliedLabFile) -> None:
        self.bridge.status.emit(f"{self._path.name} made {counted(len(applied.changes), 'change')}.")
        if applied.awaits_approval:
            ApprovalDialog(self.bridge, self._parent).show()
        if not applied.leftovers:
            self.accept()
            return
        # The dialog stays open, because these notes contain commands to run on the boards that were removed.
        ui = self.ui
        ui.changes.setPlainText("\n".join(applied.leftovers))
        ui.cancel_button.setText("Close")
        for widget in (ui.ok_button, ui.prune, ui.trust, ui.new_interface):
            widget.hide()
