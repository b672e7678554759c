"""Edits a model. The dialog starts from the current version, so it needs no file."""

from PySide6.QtWidgets import QFormLayout, QWidget

from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.models.dialog import ModelDialog
from jetfleet.models.version import ModelVersion


class EditModelDialog(ModelDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, model: ModelVersion) -> None:
        super().__init__(bridge, parent, "", stored=model)
        ui = self.ui
        self.setWindowTitle(f"Edit {model.name}")
        ui.findChild(QFormLayout).setRowVisible(ui.name, False)
        ui.file.setPlaceholderText(f"{model.files[0].name}, which jetfleet has stored")
        ui.file.setToolTip("Leave this empty to keep the stored file")
        ui.file_button.setText("Replace…")
        ui.boards_label.setText("Rebuild &on")
        ui.add_button.setText("Save only" if bridge.snapshot.boards else "Save")
        ui.ok_button.setText("Save and rebuild")
        ui.ok_button.setToolTip("Save the next version, and install its engine on the ticked boards")
        self.form.widget("precision").setFocus()

    def can_save(self) -> bool:
        return super().can_save() and not self.preview.is_unchanged
