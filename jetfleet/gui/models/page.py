"""The table of models."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.models.add_remove import removal_losses
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.widgets.forms import fill_with_form, offer_in_menu
from jetfleet.gui.widgets.loss_list import losses_text
from jetfleet.gui.widgets.prompts import choose_file, confirm
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.messages.boards_and_builds import builder_text, inputs_text
from jetfleet.models.version import ModelVersion
from jetfleet.text import size_text

_COLUMNS: list[Column[ModelVersion]] = [
    Column("Name", lambda model: model.name),
    Column("Version", lambda model: model.number, is_number=True),
    Column("File", lambda model: model.files[0].name),
    Column("Size", lambda model: size_text(model.size), is_number=True, order=lambda model: model.size),
    Column("Precision", lambda model: model.engine_precision),
    Column("Builder", builder_text),
    Column("Inputs", inputs_text),
    Column("Workspace", lambda model: f"{size} MB" if (size := model.options.workspace_mb) else "automatic"),
    Column("Engine path", lambda model: model.engine_path),
]


class ModelsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.ui = fill_with_form(self, "models_page")
        self.table = RecordTable(self.ui.table, _COLUMNS, key=lambda model: model.name, search=self.ui.search)
        bridge.settings.keep_order("models", self.ui.table)
        offer_in_menu(self.ui.table, [self.ui.build_button, self.ui.remove_button, self.ui.add_button])
        self.ui.add_button.clicked.connect(self.choose_model)
        self.ui.empty_button.clicked.connect(self.choose_model)
        self.ui.from_board_button.clicked.connect(self.add_from_board)
        self.ui.build_button.clicked.connect(self._build)
        self.ui.table.doubleClicked.connect(self._build)
        self.ui.remove_button.clicked.connect(self._remove)
        self.ui.table.selectionModel().selectionChanged.connect(self._enable_buttons)
        bridge.lab_changed.connect(self._show_models)
        self._enable_buttons()

    def show_model(self, name: str) -> None:
        self.table.select(name)

    def choose_model(self) -> None:
        from jetfleet.gui.models.dialog import MODEL_FILTER

        choose_file(self, "Choose a model", self.add_model, MODEL_FILTER)

    def add_model(self, path: Path | str) -> None:
        from jetfleet.gui.models.dialog import ModelDialog

        ModelDialog(self._bridge, self, str(path)).show()

    def add_from_board(self) -> None:
        boards = self._bridge.snapshot.boards
        first = min(boards, key=lambda board: (board.state != "online", not board.stack.deepstream))
        self.add_model(f"{first.name}:")

    def _build(self) -> None:
        from jetfleet.gui.builds.dialog import BuildDialog

        for model in self.table.selected():
            BuildDialog(self._bridge, self, model_name=model.name).show()

    def _remove(self) -> None:
        name = self.table.selected()[0].name
        losses = partial(removal_losses, self._bridge.lab.store, name)
        self._bridge.run(losses, partial(self._confirm_removal, name))

    def _confirm_removal(self, name: str, losses: list[str]) -> None:
        def remove() -> list[str]:
            return self._bridge.api.remove_model(name, confirm=True).notes

        consequence = f"This deletes:\n{losses_text(losses)}\n\nIts past builds are kept."
        confirm(
            self,
            f"Remove {name}?",
            consequence,
            "Remove",
            partial(self._bridge.run, remove, self._show_notes),
        )

    def _show_notes(self, notes: list[str]) -> None:
        for note in notes:
            self._bridge.notice.emit(note)

    def _show_models(self, snapshot: Snapshot) -> None:
        self.table.set_records(snapshot.models)
        self.ui.content.setCurrentWidget(self.ui.filled if snapshot.models else self.ui.empty)
        self.table.select_first()
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        self.ui.from_board_button.setEnabled(bool(self._bridge.snapshot.boards))
        for button in (self.ui.build_button, self.ui.remove_button):
            button.setEnabled(bool(self.table.selected()))
