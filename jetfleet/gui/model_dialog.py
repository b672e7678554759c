"""Adds a model, filling itself in from the file, and puts it on the boards that are ticked."""

import os
import shlex
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from jetfleet.boards.board import Board
from jetfleet.errors import InputError
from jetfleet.fleet.assignments import assign_where_lacking
from jetfleet.fleet.models import AddedModel, add_model, inspect_model
from jetfleet.gui.board_checklist import BoardChecklist
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.sudo_dialog import SudoDialog
from jetfleet.gui.syncs import start_sync
from jetfleet.models.network import Network, dimensions_text
from jetfleet.models.options import PRECISIONS, BuildOptions
from jetfleet.models.shapes import default_range, fits, parse_shapes, range_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.plan import SyncOptions
from jetfleet.text import counted

ONNX_FILTER = "ONNX models (*.onnx);;All files (*)"


class ModelDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, path: Path) -> None:
        super().__init__(bridge, parent, "model_dialog", "Add a model")
        self._path: Path | None = None
        self._network: Network | None = None
        self.shape_fields: dict[str, QLineEdit] = {}
        ui = self.ui
        self._checklist = BoardChecklist(ui.boards, bridge.snapshot.boards)
        for widget in (ui.boards_label, ui.boards, ui.boards_hint, ui.ok_button):
            widget.setVisible(bool(bridge.snapshot.boards))
        ui.add_button.setDefault(not bridge.snapshot.boards)
        ui.precision.addItems(PRECISIONS)
        ui.precision.currentTextChanged.connect(self._refresh)
        ui.boards.itemChanged.connect(self._refresh)
        ui.name.textChanged.connect(self._on_renamed)
        ui.file.editingFinished.connect(self._inspect)
        ui.file_button.clicked.connect(self._choose_file)
        ui.calibration_button.clicked.connect(self._choose_calibration)
        ui.add_button.clicked.connect(self._add_only)
        ui.ok_button.clicked.connect(self._add_and_build)
        self._show_options(BuildOptions())
        ui.file.setText(str(path))
        ui.name.setText(path.stem)
        ui.name.setFocus()
        self._inspect()

    def _choose_file(self) -> None:
        if self.browse(self.ui.file, "Choose a model", ONNX_FILTER):
            self._inspect()

    def _choose_calibration(self) -> None:
        self.browse(self.ui.calibration, "Choose a calibration cache")

    def _inspect(self) -> None:
        path = Path(os.path.expanduser(self.ui.file.text()))
        if path != self._path:
            self._path, self._network = path, None
            self.ui.summary.setText("Reading the file…")
            self._refresh()
            self.bridge.run(lambda: (path, inspect_model(path)), self._on_inspected, self._on_unreadable)

    def _on_unreadable(self, error: Exception) -> None:
        self._path = None
        self.ui.summary.clear()
        self.show_error(error)

    def _on_inspected(self, inspected: tuple[Path, Network]) -> None:
        path, network = inspected
        if path != self._path:
            return
        self._network = network
        inputs = ", ".join(f"{name} {dimensions_text(sizes)}" for name, sizes in network.inputs.items())
        side_files = f", with {counted(len(network.side_files), 'data file')}" if network.side_files else ""
        self.ui.summary.setText(f"ONNX opset {network.opset}{side_files}. Inputs: {inputs}")
        rows = self.ui.shapes.layout()
        while rows.rowCount():
            rows.removeRow(0)
        self.shape_fields = {name: QLineEdit() for name in network.dynamic_inputs}
        for name, field in self.shape_fields.items():
            field.setPlaceholderText(f"{dimensions_text(network.inputs[name])}, or smallest,usual,largest")
            field.setToolTip("One shape, or the smallest, usual and largest with commas between them")
            rows.addRow(QLabel(name, textFormat=Qt.TextFormat.PlainText), field)
            if shape := default_range(network.inputs[name]):
                field.setText(range_text(shape))
        self._on_renamed()

    def _earlier(self) -> ModelVersion | None:
        name = self.ui.name.text().strip()
        return next((model for model in self.bridge.snapshot.models if model.name == name), None)

    def _on_renamed(self) -> None:
        self.ui.engine_path.setPlaceholderText(BuildOptions().engine_path_for(self.ui.name.text().strip()))
        if earlier := self._earlier():
            self._show_options(earlier.options)
            cells = self.bridge.snapshot.plan.cells
            self._checklist.tick({cell.board.id for cell in cells if cell.model.name == earlier.name} or None)
        self.show_message(
            f"This makes the next version of {earlier.name}, with its options." if earlier else ""
        )
        self._refresh()

    def _show_options(self, options: BuildOptions) -> None:
        self.ui.precision.setCurrentText(options.precision)
        self.ui.workspace.setValue(options.workspace_mb or 0)
        self.ui.engine_path.setText(options.engine_path or "")
        self.ui.arguments.setText(shlex.join(options.extra_arguments))
        for name, shape in options.shapes.items():
            if self._network and name in self.shape_fields and fits(shape, self._network.inputs[name]):
                self.shape_fields[name].setText(range_text(shape))

    def _refresh(self) -> None:
        ui = self.ui
        for widget in (ui.shapes_label, ui.shapes):
            widget.setVisible(bool(self.shape_fields))
        for widget in (ui.calibration_label, ui.calibration, ui.calibration_button):
            widget.setVisible(ui.precision.currentText() == "int8")
        ui.add_button.setEnabled(self._network is not None)
        ui.ok_button.setEnabled(self._network is not None and bool(self._checklist.ticked()))

    def _add_only(self) -> None:
        self._add([])

    def _add_and_build(self) -> None:
        boards = self._checklist.ticked()
        self.unlock_pauses(boards, partial(self._add, boards))

    def _add(self, build_on: list[Board]) -> None:
        ui = self.ui
        if self._path is None:
            return
        try:
            given = self._given_options()
        except InputError as error:
            self.show_error(error)
            return
        cache = ui.calibration.text().strip() if given["precision"] == "int8" else ""
        work = partial(
            add_model,
            self.bridge.lab.store,
            self._path,
            ui.name.text(),
            given,
            Path(os.path.expanduser(cache)) if cache else None,
        )
        self.work(work, partial(self._on_added, build_on), "Storing the model…")

    def _given_options(self) -> dict[str, Any]:
        try:
            arguments = shlex.split(self.ui.arguments.text())
        except ValueError:
            raise InputError("The extra arguments have a quote that is never closed; close it.") from None
        return {
            "precision": self.ui.precision.currentText(),
            "shapes": parse_shapes(
                f"{name}={field.text()}" for name, field in self.shape_fields.items() if field.text()
            ),
            "workspace_mb": self.ui.workspace.value() or None,
            "extra_arguments": arguments,
            "engine_path": self.ui.engine_path.text().strip() or None,
        }

    def _on_added(self, build_on: list[Board], added: AddedModel) -> None:
        self.bridge.status.emit(added.summary)
        for note in added.notes:
            self.bridge.notice.emit(note)
        self.bridge.model_added.emit()
        if build_on:
            work = partial(assign_where_lacking, self.bridge.lab.store, added.version, build_on)
            self.work(work, lambda _: self._build(added.version, build_on))
        else:
            self.accept()

    def _build(self, model: ModelVersion, build_on: list[Board]) -> None:
        self.bridge.next_build_wanted.emit(model.name)
        start_sync(self.bridge, build_on, SyncOptions(model_names=[model.name]))
        self.accept()
