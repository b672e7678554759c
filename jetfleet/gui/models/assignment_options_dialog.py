"""Edits the build options of one assignment. The Assign dialog saves them."""

import os
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from jetfleet.errors import InputError
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.models.assignment_draft import AssignmentDraft
from jetfleet.gui.models.options_form import OptionsForm
from jetfleet.gui.models.scrolling_dialog import ScrollingDialog
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import Role, set_ink, set_role
from jetfleet.gui.widgets.prompts import choose_folder
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_words import options_text
from jetfleet.models.options import ASSIGNABLE_OPTIONS, OPTIONS
from jetfleet.models.version import Role as FileRole

_MOST_WARNINGS = 3


class AssignmentOptionsDialog(ScrollingDialog):
    # It carries the `AssignmentDraft` with the new options.
    chosen = Signal(object)

    def __init__(
        self, bridge: Bridge, parent: QWidget, draft: AssignmentDraft, target: str, place: str
    ) -> None:
        """`target` is a board's id or an @tag, and `place` is its name."""
        super().__init__(
            bridge, parent, "assignment_options_dialog", f"Options of {draft.model.name} on {place}"
        )
        self._draft, self._target, self._place = draft, target, place
        # The options that the form was last filled from. None while it is being filled.
        self._own: dict[str, object] | None = None
        ui = self.ui
        self.form = OptionsForm(
            ui.fields.layout(), ui.summary, ui.more_button, self._refresh, {"precision": ui.calibration_note}
        )
        for note in (ui.summary, ui.calibration_note):
            set_ink(note, Tone.NEUTRAL)
        set_role(ui.reset_button, Role.QUIET)
        ui.calibration.setText(str(draft.calibration or ""))
        if draft.model.has_calibration:
            ui.calibration.setPlaceholderText("The model’s own calibration")
        ui.calibration.textChanged.connect(self._refresh)
        ui.calibration_button.clicked.connect(
            lambda: self.browse(ui.calibration, "Choose a cache or an array")
        )
        ui.calibration_folder_button.clicked.connect(self._choose_folder)
        ui.more_button.toggled.connect(self.fit_again)
        ui.reset_button.clicked.connect(lambda: self._fill({}))
        ui.ok_button.clicked.connect(self._finish)
        self._fill(draft.own_options(target))

    def show_message(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        super().show_message(for_window(text), tone)
        # The room that the message takes from the fields is known only after Qt has laid it out.
        QTimer.singleShot(0, self, self.grow_to_fit)

    def _choose_folder(self) -> None:
        choose_folder(
            self, "Choose a folder to calibrate with", lambda path: self.ui.calibration.setText(str(path))
        )

    def _fill(self, own: dict[str, object]) -> None:
        self._own = None
        self.form.fill(self._draft.model.network, self._draft.version_on(self._target, own).options)
        self._own = own
        self._refresh()

    @property
    def _calibrates(self) -> bool:
        return self.form.fields["precision"].value() == "int8" and not self._draft.model.network.quantized

    def _edited(self) -> AssignmentDraft:
        """Raises InputError if a field cannot be parsed."""
        draft, text = self._draft, self.ui.calibration.text().strip()
        options = draft.options_from_form(self._target, self._own or {}, self.form.values())
        typed = Path(os.path.expanduser(text)) if text else None
        return draft.with_options(self._target, options, typed if self._calibrates else draft.calibration)

    def _refresh(self) -> None:
        if self._own is None:
            return
        ui, model = self.ui, self._draft.model
        ui.fields.layout().setRowVisible(ui.calibration_row, self._calibrates)
        ui.fields.layout().setRowVisible(
            ui.calibration_note, self._calibrates and bool(ui.calibration.text())
        )
        has_images = self._calibrates or model.file_as(FileRole.SAMPLES)
        self.form.show_rows(
            [*(OPTIONS.keys() - ASSIGNABLE_OPTIONS.keys()), *([] if has_images else ["preprocess"])]
        )
        try:
            edited = self._edited()
        except InputError as error:
            ui.ok_button.setEnabled(False)
            self.show_error(error)
            return
        own, inherited = edited.own_options(self._target), edited.inherited_options(self._target)
        base = "its tags and the model" if inherited else "the model"
        ui.summary.setText(
            f"Only on {self._place}: {options_text(own)}. The other options follow {base}."
            if own
            else f"Change what is to be different on {self._place}. The other options follow {base}."
        )
        ui.reset_button.setEnabled(bool(own))
        ui.ok_button.setEnabled(True)
        self.show_message("\n".join(edited.warnings(self._target)[:_MOST_WARNINGS]), Tone.WARNING)

    def _finish(self) -> None:
        self.chosen.emit(self._edited())
        self.accept()
