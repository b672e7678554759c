"""The Build dialog, where the user chooses a model and the boards to build it on."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.models import PushResult
from jetfleet.boards.board import Board
from jetfleet.builders.build_record import Build
from jetfleet.builders.rejection import Rejection
from jetfleet.fleet.models.board_fit import findings_by_board
from jetfleet.fleet.models.key_viewers import exposures_on
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.model_versions import LiveVersions, live_versions, rejection_words
from jetfleet.gui.core.words import names_of
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.board_checklist import BoardChecklist
from jetfleet.gui.widgets.key_prompt import ask_about_keys
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.boards_and_builds import findings_texts
from jetfleet.messages.window_words import for_window
from jetfleet.models.network import FORMAT_NAMES
from jetfleet.models.option_words import precision_text
from jetfleet.planning.assignments import is_canary_on
from jetfleet.planning.build_history import BuildHistory
from jetfleet.planning.setup import setup_of

_MAX_WARNINGS = 3


class BuildDialog(SudoDialog):
    def __init__(
        self,
        bridge: Bridge,
        parent: QWidget,
        model_name: str | None = None,
        board_ids: Collection[str] | None = None,
    ) -> None:
        super().__init__(bridge, parent, "build_dialog", "Build a model")
        self._live = [live_versions(bridge.snapshot, each) for each in bridge.snapshot.models]
        self._models = [each.in_effect for each in self._live]
        self._checklist = BoardChecklist(self.ui.boards, bridge.snapshot.boards, board_ids)
        self.ui.tick_button.setMenu(self._checklist.menu)
        for row, model in enumerate(self._models):
            self.ui.model.addItem(
                f"{model.name}  (version {model.number}, "
                f"{precision_text(model) or FORMAT_NAMES[model.network.format]})"
            )
            if model.name == model_name:
                self.ui.model.setCurrentIndex(row)
        self._history = BuildHistory(bridge.snapshot.builds)
        self.ui.boards.itemChanged.connect(self._refresh)
        self.ui.model.currentIndexChanged.connect(self._refresh)
        self.ui.trial.toggled.connect(self.ui.assign.setDisabled)
        self.ui.ok_button.clicked.connect(self._confirm)
        self.ui.push_button.clicked.connect(self._push)
        self._refresh()

    def _refresh(self) -> None:
        snapshot, ticked = self.bridge.snapshot, self._checklist.ticked()
        if not snapshot.boards or not self._models:
            missing = "model" if snapshot.boards else "board"
            self.show_message(f"Add a {missing} first, from the Lab menu.")
        else:
            model = self._models[self.ui.model.currentIndex()]
            found = findings_texts(findings_by_board(model, ticked, snapshot.assignments))
            warnings = [
                *_version_warnings(self._live[self.ui.model.currentIndex()], ticked, snapshot.rejections),
                snapshot.approved_code.objection(model),
                *(text for text, _ in found),
                *(
                    self._history.memory_warning(each, model.name, setup_of(each, snapshot.setups))
                    for each in ticked
                ),
            ]
            self.show_message(
                "\n".join([*map(for_window, filter(None, warnings))][:_MAX_WARNINGS]), Tone.WARNING
            )
        for button in (self.ui.ok_button, self.ui.push_button):
            button.setEnabled(bool(self._models and ticked))

    def _confirm(self) -> None:
        model, boards = self._models[self.ui.model.currentIndex()], self._checklist.ticked()
        installs = [(None if self.ui.trial.isChecked() else model, boards)]
        proceed = partial(self.prompt_sudo_to_install, installs, self._build)
        self.ask(
            partial(exposures_on, self.bridge.lab, model, boards), partial(ask_about_keys, self, proceed)
        )

    def _build(self) -> None:
        queue = partial(
            self.bridge.api.queue_builds,
            self._models[self.ui.model.currentIndex()].name,
            self._checklist.ticked(),
            trial=self.ui.trial.isChecked(),
            assign=self.ui.assign.isChecked(),
        )
        self.work(lambda: queue().internal, self._on_queued)

    def _on_queued(self, builds: list[Build]) -> None:
        """Shows the first queued build. The watcher finds the builds in the database and runs them."""
        self.bridge.build_wanted.emit(builds[0].id)
        for build in builds:
            self.bridge.run(partial(self.bridge.api.fail_if_offline, build))
        self.accept()

    def _push(self) -> None:
        bridge, model = self.bridge, self._models[self.ui.model.currentIndex()]

        def report(results: list[PushResult]) -> None:
            for result in results:
                (bridge.notice if result.error else bridge.status).emit(result.summary)

        for board in self._checklist.ticked():
            bridge.run(partial(bridge.api.push, model.name, [board]), report)
        self.accept()


def _version_warnings(
    live: LiveVersions, boards: Sequence[Board], rejections: Sequence[Rejection]
) -> Iterator[str]:
    """Says where a build installs the canary instead, and that it overrules a rejection."""
    model, canary = live.in_effect, live.canary
    if canary and (trying := [board for board in boards if is_canary_on(canary, board)]):
        yield f"On {names_of(trying)}, this builds the canary, version {canary.number}."
    if rejection := next(
        (each for each in rejections if each.model == model.name and each.is_of(model)), None
    ):
        why = rejection_words(rejection)
        yield f"Version {model.number} is rejected ({why}). Build installs it all the same."
