"""The Models page: the list of models, and the selected model's boards, versions, tensors and options."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from jetfleet.fleet.events import Snapshot
from jetfleet.fleet.models.add_remove import removal_losses
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.cell_look import joined
from jetfleet.gui.core.model_versions import LiveVersions, live_versions
from jetfleet.gui.models.details import ModelDetails, model_facts
from jetfleet.gui.models.standing import standing_of
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.theme.painting import line_height
from jetfleet.gui.theme.spacing import GAP, NEAR, PADDING
from jetfleet.gui.theme.style import Role
from jetfleet.gui.versions.messages import canary_message, rejection_message
from jetfleet.gui.widgets.callout import Callout, Message
from jetfleet.gui.widgets.controls import Line, button, card, column, filter_field, row
from jetfleet.gui.widgets.empty_state import NO_MATCH
from jetfleet.gui.widgets.forms import offer_in_menu
from jetfleet.gui.widgets.loss_list import losses_text
from jetfleet.gui.widgets.page import Page, dotted
from jetfleet.gui.widgets.prompts import choose_file, confirm
from jetfleet.gui.widgets.row_list import Row, RowList
from jetfleet.messages.window_words import for_window
from jetfleet.models.option_words import precision_text
from jetfleet.models.version import ModelVersion
from jetfleet.planning.engine_status import Cell
from jetfleet.planning.model_cells import ModelCells
from jetfleet.text import counted, size_text

_PROGRESS_EVERY_MS = 500
# The list takes this share of the page's width, within these widths in lines of text.
_LIST_SHARE, _LIST_WIDTHS = 0.23, (13, 22)


class ModelsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge,
            "Models",
            "No models yet",
            "Drop an ONNX, Caffe, UFF or TAO model, a Neo archive or a DeepStream config on this window.",
        )
        self._models: dict[str, ModelVersion] = {}
        self._cells = ModelCells(bridge.snapshot.plan, bridge.snapshot.models)
        # A model that was just added is selected as soon as a snapshot has it.
        self._awaited: str | None = None
        self._add_controls()
        self.list = RowList("Models", keeps_selection=True)
        self.list.when_empty = NO_MATCH
        self.name, self.facts = Line(style=TextStyle.HEADLINE), Line(ink=Tone.NEUTRAL)
        self.details = ModelDetails(bridge)
        self.callout = Callout(fills_main_button=False)
        self.callout.hide()
        self._list_card, self._right = card(column(self.list), PADDING - NEAR), QWidget()
        self._right.setLayout(column(self._heading_card(), self.callout, self.details, spacing=GAP))
        content = row(self._list_card, self._right, spacing=GAP)
        content.setStretch(1, 1)
        content.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.set_content(content)
        self.setFocusProxy(self.list)
        offer_in_menu(
            self.list, [self.edit_button, self.build_button, self.assign_button, self.remove_button]
        )
        self.list.selectionModel().currentChanged.connect(self._show_selected)
        self.list.opened.connect(self._edit)
        self.search.textChanged.connect(self._show_list)
        timer = QTimer(self, interval=_PROGRESS_EVERY_MS)
        timer.timeout.connect(self._show_progress)
        timer.start()

    def _add_controls(self) -> None:
        self.search = filter_field("Filter the models")
        self.from_board_button = button("Add from a board…", self.add_from_board)
        self.from_board_button.setToolTip("Read a DeepStream config on a board, and download its model")
        self.add_button = button("Add model…", self.choose_model, Role.PRIMARY)
        self.add_button.setToolTip("You can also drop a model or a DeepStream config on this window")
        self.set_controls(self.search, self.from_board_button, self.add_button)

    def _heading_card(self) -> QWidget:
        self.remove_button = button("Remove…", self._remove, Role.QUIET)
        self.remove_button.setToolTip("Delete this model from the lab")
        self.assign_button = button("Assign…", self._assign)
        self.assign_button.setToolTip("Choose the boards and tags that this model belongs on")
        self.build_button = button("Build…", self._build)
        self.build_button.setToolTip("Build this model, or only upload it to boards")
        self.edit_button = button("Edit…", self._edit)
        self.edit_button.setToolTip("Change its options, its samples or its file")
        buttons = (self.remove_button, self.assign_button, self.build_button, self.edit_button)
        heading = row(column(self.name, self.facts, spacing=2), *buttons)
        heading.setStretch(0, 1)
        return card(heading)

    @property
    def selected(self) -> ModelVersion | None:
        return self._models.get(self.list.current_key or "")

    def show_lab(self, snapshot: Snapshot) -> None:
        self.set_empty(not snapshot.models)
        self._models = {model.name: model for model in snapshot.models}
        self._cells = ModelCells(snapshot.plan, snapshot.models)
        for each in (self.from_board_button, self.assign_button):
            each.setEnabled(bool(snapshot.boards))
        self.summary.setText(_summary(snapshot))
        self._show_list()
        if self._awaited in self._models:
            self.show_model(self._awaited)

    def set_empty(self, is_empty: bool) -> None:
        """Keeps "Add from a board…" in view, because the first steps do not offer it."""
        super().set_empty(is_empty)
        for each in (self.search, self.add_button):
            each.setVisible(not is_empty)
        if self.bridge.snapshot.boards and (controls := self.from_board_button.parentWidget()):
            controls.show()

    def show_model(self, name: str) -> None:
        self._awaited = None if name in self._models else name
        if name in self._models and not self.list.select(name):
            self.search.clear()
            self.list.select(name)

    def choose_model(self) -> None:
        from jetfleet.gui.models.file_buttons import MODEL_FILTER

        choose_file(self, "Choose a model", self.add_model, MODEL_FILTER)

    def add_model(self, path: Path | str) -> None:
        from jetfleet.gui.models.dialog import ModelDialog

        ModelDialog(self.bridge, self, str(path)).show()

    def add_from_board(self) -> None:
        boards = self.bridge.snapshot.boards
        first = min(boards, key=lambda board: (board.state != "online", not board.stack.deepstream))
        self.add_model(f"{first.name}:")

    def resizeEvent(self, event: QResizeEvent) -> None:
        least, most = (lines * line_height() for lines in _LIST_WIDTHS)
        self._list_card.setFixedWidth(min(max(least, round(self.width() * _LIST_SHARE)), most))

    def _show_list(self) -> None:
        names = [*self._models]
        for word in self.search.text().casefold().split():
            names = [name for name in names if word in _words(self._models[name])]
        self.list.show_rows(names, cache(partial(_list_row, self.bridge.snapshot, self._models, self._cells)))
        if names and self.list.current_key is None:
            self.list.select(names[0])
        self._show_selected()

    def _show_selected(self) -> None:
        self._right.setVisible(self.selected is not None)
        if model := self.selected:
            live, cells = live_versions(self.bridge.snapshot, model), self._cells.of(model.name)
            self.name.setText(model.name)
            self.facts.setText(dotted(*model_facts(live.in_effect)))
            if message := self._version_message(live, cells):
                self.callout.show_message(message)
            self.callout.setVisible(message is not None)
            self.details.show_model(live.in_effect, cells)

    def _version_message(self, live: LiveVersions, cells: Sequence[Cell]) -> Message | None:
        if live.canary:
            return canary_message(self.bridge, self, live.canary, cells)
        if live.rejected and live.rejection:
            return rejection_message(self.bridge, self, live.rejected, live.rejection, cells)
        return None

    def _show_progress(self) -> None:
        if self.isVisible() and self.bridge.active_builds:
            self.details.boards.list.refresh()

    def _edit(self) -> None:
        from jetfleet.gui.models.edit_dialog import EditModelDialog

        if model := self.selected:
            EditModelDialog(self.bridge, self, model).show()

    def _assign(self) -> None:
        from jetfleet.gui.models.assign_dialog import AssignDialog

        AssignDialog(self.bridge, self, self.list.current_key, ()).show()

    def _build(self) -> None:
        from jetfleet.gui.builds.dialog import BuildDialog

        BuildDialog(self.bridge, self, model_name=self.list.current_key).show()

    def _remove(self) -> None:
        if name := self.list.current_key:
            losses = partial(removal_losses, self.bridge.lab.store, name)
            self.bridge.run(losses, partial(self._confirm_removal, name))

    def _confirm_removal(self, name: str, losses: list[str]) -> None:
        def remove() -> list[str]:
            return self.bridge.api.remove_model(name, confirm=True).notes

        consequence = f"This deletes:\n{losses_text(losses)}\n\nIts past builds are kept."
        run = partial(self.bridge.run, remove, self._show_notes)
        confirm(self, f"Remove {name}?", consequence, "Remove", run)

    def _show_notes(self, notes: list[str]) -> None:
        for note in notes:
            self.bridge.notice.emit(for_window(note))


def _list_row(snapshot: Snapshot, models: dict[str, ModelVersion], cells: ModelCells, name: str) -> Row:
    live, standing = live_versions(snapshot, models[name]), standing_of(cells.of(name))
    number = None if live.in_effect is live.rejected else f"v{live.in_effect.number}"
    detail = joined(number, *(live.marks or [precision_text(live.in_effect)]), standing.text)
    return Row(name, detail=detail, icon=standing.icon, tone=standing.tone)


def _words(model: ModelVersion) -> str:
    """Returns the text of a model that the filter searches."""
    return " ".join([model.name, model.engine_path, *model_facts(model)]).casefold()


def _summary(snapshot: Snapshot) -> str:
    unassigned = len(
        {model.name for model in snapshot.models} - {each.model for each in snapshot.assignments}
    )
    return dotted(
        counted(len(snapshot.models), "model"),
        size_text(sum(model.size for model in snapshot.models)),
        f"{unassigned} not assigned" if unassigned else None,
    )
