"""The fields of the model dialog. They are filled in from the model's file, config or previous version."""

import os
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit

from jetfleet.errors import InputError
from jetfleet.fleet.models.add_remove import Attachments
from jetfleet.fleet.models.model_source import ModelSource
from jetfleet.gui.models.companions_field import CompanionsField
from jetfleet.gui.models.option_fields import ShapesField, shell_words
from jetfleet.gui.models.options_form import OptionsForm
from jetfleet.models.network import CAFFE, DLR, ETLT, ONNX
from jetfleet.models.option_rules import inherited_options
from jetfleet.models.options import BuildOptions
from jetfleet.models.version import ModelVersion, Role

# Shown instead of a path when the file comes from the previous version or from the config.
_INHERITED, _OF_CONFIG = "(as in the last version)", "(from the config)"

# Fields of BuildOptions.
Entries = dict[str, Any]


class ModelForm:
    def __init__(self, ui: Any, on_change: Callable[[], None]) -> None:
        self._ui = ui
        self._source: ModelSource | None = None
        self._has_own_choices = False
        self._prefilled_arguments: set[str] = set()
        # Whether an assignment builds the model as INT8, and so needs its calibration.
        self.is_assigned_as_int8 = False
        self.companions, layout = CompanionsField(), ui.findChild(QFormLayout)
        self.companions.changed.connect(on_change)
        (title := QLabel("Companion files")).setBuddy(self.companions.names)
        layout.insertRow(layout.getWidgetPosition(ui.more_button)[0], title, self.companions)
        own_rows = {"outputs": ui.samples_row, "builder": ui.plugins_row}
        self._options = OptionsForm(layout, ui.key, ui.more_button, on_change, own_rows)
        for field in (ui.weights, ui.calibration, ui.samples, ui.plugins):
            field.textChanged.connect(on_change)

    def widget(self, option: str) -> Any:
        """Returns the widget that edits the option of this name."""
        return self._options.fields[option].widget

    @property
    def shape_fields(self) -> dict[str, QLineEdit]:
        return cast(ShapesField, self._options.fields["shapes"]).lines

    @property
    def is_filled(self) -> bool:
        return self._source is not None

    @property
    def resets_to_config(self) -> bool:
        return bool(self._source and self._source.config and self._ui.reset_to_config.isChecked())

    @property
    def is_complete(self) -> bool:
        """Whether a file was read and, for an Ultralytics export, the user has chosen how it is loaded."""
        source = self._source
        return source is not None and not (
            source.network.is_ultralytics and self.widget("ultralytics").currentIndex() < 0
        )

    def fill(
        self, source: ModelSource | None, earlier: ModelVersion | None, entered: Entries | None = None
    ) -> None:
        self._source = source
        if source is None:
            self._options.clear()
            return
        given = entered or source.calibrated(earlier).following(earlier, self.resets_to_config).options
        options = replace(inherited_options(source.network, earlier), **given)
        if source.config and source.config.engine and "engine_path" not in given:
            options = replace(options, engine_path=None)
        self._options.fill(source.network, options)
        if not (earlier or source.config or options.ultralytics):
            self.widget("ultralytics").setCurrentIndex(-1)
        self._prefilled_arguments.update(earlier.options.extra_arguments if earlier else ())
        self.fill_files(earlier)

    def fill_files(self, earlier: ModelVersion | None) -> None:
        """Fills in the file fields, except those in which the user has chosen a file."""
        source = self._source
        if source is None:
            return
        self.companions.inherit(earlier.files_as(Role.COMPANION) if earlier else ())
        self._has_own_choices = bool(source.own_choices(earlier))
        ui, own = self._ui, source.following(earlier, self.resets_to_config).attachments
        earlier = earlier if earlier and earlier.network.format == source.network.format else None
        beside = source.path.with_suffix(".caffemodel")
        fields = {
            ui.weights: (own.weights, [Role.WEIGHTS]),
            ui.calibration: (own.calibration, [Role.CALIBRATION_CACHE, Role.CALIBRATION_DATA]),
            ui.samples: (None, [Role.SAMPLES]),
            ui.plugins: (None, [Role.PLUGIN]),
        }
        for field, (of_config, roles) in fields.items():
            if field.text() in ("", _INHERITED, _OF_CONFIG):
                field.setText(_origin_text(of_config, earlier and earlier.files_as(*roles)))
        if not (ui.weights.text() or source.is_stored) and source.network.format == CAFFE and beside.exists():
            ui.weights.setText(str(beside))
        hint = _origin_text(own.key, earlier) or "The key that the model was exported with"
        ui.key.setPlaceholderText(hint)

    def choose_files(self, files: Attachments) -> None:
        """Enters these weights, this calibration and these plugins. The other fields keep their files."""
        ui, plugins = self._ui, shlex.join(map(str, files.plugins or ()))
        for field, text in (
            (ui.weights, files.weights),
            (ui.calibration, files.calibration),
            (ui.plugins, plugins),
        ):
            if text:
                field.setText(str(text))

    @property
    def _uses_int8(self) -> bool:
        return self.is_assigned_as_int8 or self._value("precision") == "int8"

    def show_rows(self, name: str) -> None:
        ui, source = self._ui, self._source
        kind, config = source.network.format if source else None, source.config if source else None
        is_built = kind not in (None, DLR)
        calibrates = is_built and self._uses_int8
        rows = {
            ui.reset_to_config: source and self._has_own_choices,
            ui.weights_row: kind == CAFFE,
            ui.key: kind == ETLT,
            ui.calibration_row: calibrates,
            ui.samples_row: kind == ONNX,
            self.companions: source,
            ui.plugins_row: is_built and ui.more_button.isChecked(),
        }
        for widget, is_shown in rows.items():
            ui.findChild(QFormLayout).setRowVisible(widget, bool(is_shown))
        hidden = []
        if not (ui.samples.text() or (calibrates and ui.calibration.text() not in ("", _OF_CONFIG))):
            hidden.append("preprocess")
        if not (config and config.engine and not config.engine.startswith("/")):
            hidden.append("config_folder")
        self._options.show_rows(hidden, pinned=["engine_path"] if config else [])
        if source:
            usual = BuildOptions(builder=self._value("builder")).engine_path_for(name, source.network.format)
            of_config = source.engine_path(self._value("config_folder") or "CONFIG FOLDER")
            self.widget("engine_path").setPlaceholderText(of_config or usual)

    def _value(self, option: str) -> Any:
        return self._options.fields[option].value()

    def entries(self) -> Entries | None:
        """Returns the options, or None if one of them cannot be parsed."""
        try:
            return self.options()
        except InputError:
            return None

    def options(self) -> Entries:
        return self._options.values()

    def attachments(self) -> Attachments:
        ui, kind = self._ui, self._source.network.format if self._source else None
        # None inherits the files of the previous version, and an empty list removes them.
        samples, plugins = None, None
        if ui.samples.text() != _INHERITED:
            sample = _path(ui.samples)
            samples = [sample] if sample and kind == ONNX else []
        if ui.plugins.text() != _INHERITED:
            words = shell_words(ui.plugins, "plugins", are_paths=True)
            plugins = [Path(os.path.expanduser(word)) for word in words]
        return Attachments(
            weights=_path(ui.weights) if kind == CAFFE else None,
            calibration=_path(ui.calibration) if self._uses_int8 else None,
            drops_calibration=not ui.calibration.text().strip(),
            samples=samples,
            plugins=plugins,
            companions=self.companions.new_files,
            stored_companions=self.companions.kept_files,
            key=(ui.key.text() or None) if kind == ETLT else None,
            prefilled_arguments=frozenset(self._prefilled_arguments),
        )


def _origin_text(from_config: object, from_earlier_version: object) -> str:
    if from_config:
        return _OF_CONFIG
    return _INHERITED if from_earlier_version else ""


def _path(field: QLineEdit) -> Path | None:
    text = field.text().strip()
    return None if text in ("", _INHERITED, _OF_CONFIG) else Path(os.path.expanduser(text))
