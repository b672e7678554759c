"""Checks a file that was made elsewhere against a board."""

from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.compatibility.result import Answer
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.status_list import StatusList


class CheckDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board | None = None, file: str = "") -> None:
        super().__init__(bridge, parent, "check_dialog", "Check a file")
        ui = self.ui
        self.remarks = StatusList(ui.remarks)
        for each in bridge.snapshot.boards:
            ui.board.addItem(each.name, each)
        ui.board.setCurrentText(board.name if board else "")
        ui.file.setText(file)
        ui.file.textChanged.connect(self._enable)
        ui.file_button.clicked.connect(partial(self.browse, ui.file, "Choose a file to check", ""))
        ui.plugin_button.clicked.connect(partial(self.browse, ui.plugin, "Choose a plugin library", ""))
        ui.ok_button.clicked.connect(self._check)
        self.show_message("" if ui.board.count() else "Add a board first. Use the Lab menu.")
        self._enable()

    def _enable(self) -> None:
        self.ui.ok_button.setEnabled(bool(self.ui.board.count() and self.ui.file.text().strip()))

    def _check(self) -> None:
        ui, board = self.ui, self.ui.board.currentData()
        work = partial(
            self.bridge.api.check,
            ui.file.text().strip(),
            board,
            app=ui.app.text().strip() or None,
            plugins=[*filter(None, [ui.plugin.text().strip()])],
            dla_core=ui.device.currentIndex() - 1 if ui.device.currentIndex() else None,
        )
        self.remarks.fill([])
        self.ask(lambda: work().internal, partial(self._show_answer, board), "Checking…")

    def _show_answer(self, board: Board, answer: Answer) -> None:
        self.remarks.fill(answer.lines())
        tone = Tone.BAD
        if answer.compatible:
            tone = Tone.WARNING if answer.has_doubts else Tone.GOOD
        self.show_message(answer.summary(board.name), tone)
