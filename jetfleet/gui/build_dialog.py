"""Chooses a model and the boards to build it on."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.builders.build import Build
from jetfleet.errors import InputError
from jetfleet.fleet.builds import check_buildable, record_builds, refuse_if_unreachable
from jetfleet.fleet.push import Pushed, push_model
from jetfleet.gui.board_checklist import BoardChecklist
from jetfleet.gui.bridge import Bridge
from jetfleet.gui.forms import FormDialog
from jetfleet.models.version import ModelVersion


def start_builds(bridge: Bridge, model: ModelVersion, boards: Sequence[Board], trial: bool = False) -> None:
    """The watcher takes each build on from its record. The window turns to the first."""

    def on_recorded(builds: list[Build]) -> None:
        bridge.build_started.emit(builds[0].id)
        for build in builds:
            bridge.run(partial(refuse_if_unreachable, bridge.lab, build))

    if boards:
        bridge.run(partial(record_builds, bridge.lab, model, boards, trial), on_recorded)


class BuildDialog(FormDialog):
    def __init__(
        self,
        bridge: Bridge,
        parent: QWidget,
        model_name: str | None = None,
        board_ids: Collection[str] | None = None,
    ) -> None:
        super().__init__(bridge, parent, "build_dialog", "Build a model")
        self._models = bridge.snapshot.models
        self._checklist = BoardChecklist(self.ui.boards, bridge.snapshot.boards, board_ids)
        for row, model in enumerate(self._models):
            self.ui.model.addItem(f"{model.name}  (version {model.number}, {model.options.precision})")
            if model.name == model_name:
                self.ui.model.setCurrentIndex(row)
        self.ui.boards.itemChanged.connect(self._enable_buttons)
        self.ui.ok_button.clicked.connect(self._build)
        self.ui.push_button.clicked.connect(self._push)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        if not self.bridge.snapshot.boards or not self._models:
            self.show_message(f"Add a {'board' if self._models else 'model'} first, from the Lab menu.")
        for button in (self.ui.ok_button, self.ui.push_button):
            button.setEnabled(bool(self._models and self._checklist.ticked()))

    def _build(self) -> None:
        model, trial = self._models[self.ui.model.currentIndex()], self.ui.trial.isChecked()
        try:
            check_buildable(model, trial)
        except InputError as error:
            self.show_error(error)
        else:
            start_builds(self.bridge, model, self._checklist.ticked(), trial)
            self.accept()

    def _push(self) -> None:
        bridge, model = self.bridge, self._models[self.ui.model.currentIndex()]

        def report(pushed: Pushed) -> None:
            bridge.status.emit(pushed.summary)

        for board in self._checklist.ticked():
            bridge.run(partial(push_model, bridge.lab, model, board), report)
        self.accept()
