"""Edits the set-up of a board or a tag. Its button first shows the changes, and then makes them."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.builders.tensorrt.tao_converter import CONVERTER_PATH
from jetfleet.errors import InputError, describe
from jetfleet.fleet.setup.edit import BoardPreview, SetupEdit, check_possible
from jetfleet.gui.boards.setup_form import SetupForm
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.fixes.runner import FixRunner
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.prompts import choose_file, choose_files
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.plain_text import without_backticks
from jetfleet.messages.window_words import for_window
from jetfleet.planning.assignments import all_targets
from jetfleet.planning.board_fixes import PLUGIN_LIBRARY, Fix, board_fix
from jetfleet.planning.plugin_library import is_needed
from jetfleet.planning.setup import Setup
from jetfleet.text import listed

_CHANGE_LINES = 6


class SetupDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board) -> None:
        super().__init__(bridge, parent, "setup_dialog", "Set-up")
        self._shown: tuple[SetupEdit, list[BoardPreview]] | None = None
        ui, snapshot = self.ui, bridge.snapshot
        self.form = SetupForm(ui, self._clear_preview)
        names = {each.id: each.name for each in snapshot.boards}
        for target in all_targets(snapshot.boards, snapshot.setups):
            ui.target.addItem(names.get(target, target), target)
        ui.target.setCurrentIndex(ui.target.findData(board.id))
        ui.target.currentIndexChanged.connect(self._load)
        ui.clear_button.clicked.connect(lambda: self._fill(Setup()))
        ui.add_file_button.clicked.connect(self._choose_files)
        ui.converter_button.clicked.connect(self._choose_converter)
        ui.oss_plugins_button.clicked.connect(
            partial(self.browse, ui.oss_plugins, "Choose TensorRT’s sources", "")
        )
        ui.cmake_button.clicked.connect(partial(self.browse, ui.cmake, "Choose a CMake archive", ""))
        ui.download_button.clicked.connect(self._guide_to_sources)
        FixRunner.of(bridge).applied.connect(self._on_fix_applied)
        ui.ok_button.clicked.connect(self._on_ok)
        ui.changes.setFixedHeight(_CHANGE_LINES * self.fontMetrics().height())
        self.set_width(characters=88)
        self._load()
        self.fit_height()

    def _load(self) -> None:
        self._loaded = self.bridge.snapshot.setups.get(self.ui.target.currentData(), Setup())
        self._fill(self._loaded)

    def _target_name(self) -> str:
        """Returns the current name of the board or tag. A board may be renamed while this dialog is open."""
        target = self.ui.target.currentData()
        return str(next((board.name for board in self.bridge.snapshot.boards if board.id == target), target))

    def _fill(self, setup: Setup) -> None:
        snapshot, target = self.bridge.snapshot, self.ui.target.currentData()
        boards = self._target_boards()
        self.form.fill(setup, boards)
        if target.startswith("@"):
            names = listed([board.name for board in boards]) or "none"
            text = f"Boards with this tag: {names}. A board’s own set-up overrides the tag’s set-up."
        else:
            tags = [
                tag for board in boards for tag in board.targets if tag != target and tag in snapshot.setups
            ]
            text = (
                f"Settings that are not set here come from {listed(tags)}."
                if tags
                else "jetfleet does not change settings that are not set."
            )
        self.ui.inherited.setText(text)
        self.ui.plugin_note.setText(
            "Some models need NVIDIA’s open-source plugins, which a board compiles from these files."
            if any(map(is_needed, boards))
            else "Only a board with a TensorRT before 8.4.1 needs the open-source plugins."
        )
        self.ui.download_button.setVisible(self._library_fix() is not None)
        self._clear_preview()

    def _target_boards(self) -> list[Board]:
        return [
            board for board in self.bridge.snapshot.boards if self.ui.target.currentData() in board.targets
        ]

    def _library_fix(self) -> Fix | None:
        return board_fix(PLUGIN_LIBRARY, self._target_boards(), self.bridge.snapshot.setups)

    def _guide_to_sources(self) -> None:
        if fix := self._library_fix():
            FixRunner.of(self.bridge).start(fix, self)

    def _on_fix_applied(self, fix: Fix) -> None:
        if fix.name == PLUGIN_LIBRARY and {each.id for each in fix.boards} & {
            each.id for each in self._target_boards()
        }:
            self.ui.download_button.hide()
            self.ui.plugin_note.setText("The sources are saved, and the library is being compiled.")

    def show_error(self, error: Exception) -> None:
        self.show_message(for_window(without_backticks(describe(error))), Tone.BAD)

    def _choose_files(self) -> None:
        choose_files(self, "Choose files for the board", lambda paths: [*map(self.form.add_file, paths)])

    def _choose_converter(self) -> None:
        choose_file(
            self,
            "Choose tao-converter or tlt-converter",
            lambda path: self.form.add_file(path, CONVERTER_PATH),
        )

    def _clear_preview(self) -> None:
        self._shown = None
        self.ui.changes.clear()
        if not self.ui.changes.isHidden():
            self.ui.changes.hide()
            self.fit_height()
        self.ui.ok_button.setText("Show changes")

    def _on_ok(self) -> None:
        if self._shown:
            edit, previews = self._shown
            self.with_sudo_password(
                [each.board for each in previews if each.needs_root], partial(self._apply, edit, previews)
            )
            return
        try:
            edit = self.form.read(self._target_name(), self._loaded)
        except InputError as error:
            self.show_error(error)
        else:
            work = partial(self.bridge.api.preview_setup_edit, edit)
            self.ask(work, partial(self._show_changes, edit), "Checking the boards…")

    def _show_changes(self, edit: SetupEdit, previews: list[BoardPreview]) -> None:
        boards_by_line: dict[str, list[str]] = {}
        for each in previews:
            for line in each.lines:
                boards_by_line.setdefault(line, []).append(each.board.name)
        lines = [f"{listed(names)}: {line}" for line, names in boards_by_line.items()]
        self.ui.changes.setPlainText("\n".join(lines) or "No board has this tag.")
        self.ui.changes.show()
        self.fit_height()
        try:
            check_possible(previews)
        except InputError as error:
            self.show_error(error)
        else:
            self._shown = edit, previews
            self.ui.ok_button.setText("Apply")

    def _apply(self, edit: SetupEdit, previews: list[BoardPreview]) -> None:
        edit = replace(edit, names=[self._target_name()])
        api, target = self.bridge.api, self.ui.target.currentData()
        self.work(
            lambda: (api.apply_setup_edit(edit, previews), api.store.setups.all().get(target, Setup())),
            lambda outcome: self._report(*outcome),
            "Applying the changes…",
        )

    def _report(self, problems: dict[str, list[str]], stored: Setup) -> None:
        if texts := [text for of_board in problems.values() for text in of_board]:
            self._loaded = stored
            self._fill(stored)
            advice = "The set-up is saved. Use Rebuild to try again."
            self.show_message(without_backticks("\n".join([*texts, advice])), Tone.BAD)
            self.ui.cancel_button.setText("Close")
        else:
            self.bridge.status.emit(f"The set-up of {self.ui.target.currentText()} was applied.")
            self.accept()
