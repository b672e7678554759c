"""The buttons of the model dialog that open a file chooser."""

import shlex
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from jetfleet.gui.models.source_picker import SourcePicker
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.prompts import choose_file, choose_files, choose_folder
from jetfleet.models.formats.detect import CONFIG_SUFFIXES, MODEL_SUFFIXES

MODEL_FILTER = (
    "Models and DeepStream configs "
    f"({' '.join(f'*{each}' for each in (*MODEL_SUFFIXES, *CONFIG_SUFFIXES))});;"
    "All files (*)"
)


def connect_file_buttons(dialog: FormDialog, picker: SourcePicker) -> None:
    ui = dialog.ui

    def take_file(path: Path) -> None:
        ui.file.setText(str(path))
        picker.open()

    def model(title: str) -> None:
        choose_file(dialog, title, take_file, MODEL_FILTER, ui.file.text())

    def model_of_config(title: str) -> None:
        choose_file(dialog, title, picker.use_model_file, MODEL_FILTER, ui.model_file.text())

    def folder(field: QLineEdit, title: str) -> None:
        choose_folder(dialog, title, lambda path: field.setText(str(path)))

    def plugins(title: str) -> None:
        choose_files(dialog, title, lambda paths: ui.plugins.setText(shlex.join(map(str, paths))))

    for button, title, choose in (
        (ui.file_button, "Choose a model", model),
        (ui.model_file_button, "Choose the config’s model", model_of_config),
        (ui.weights_button, "Choose the weights", partial(dialog.browse, ui.weights)),
        (ui.calibration_button, "Choose a cache or an array", partial(dialog.browse, ui.calibration)),
        (ui.calibration_folder_button, "Choose a folder to calibrate with", partial(folder, ui.calibration)),
        (ui.samples_button, "Choose a folder of samples", partial(folder, ui.samples)),
        (ui.plugins_button, "Choose plugin libraries", plugins),
    ):
        # Several of the buttons have the same text.
        button.setAccessibleName(title)
        button.clicked.connect(lambda _=False, choose=choose, title=title: choose(title))
