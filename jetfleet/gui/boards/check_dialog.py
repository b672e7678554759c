"""Checks a file that was made elsewhere against a board."""

from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from jetfleet.boards.board import Board
from jetfleet.compatibility.result import Answer, Problem
from jetfleet.gui.boards.finding_list import Entry, FindingList
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.callout import Callout, Message, Offer
from jetfleet.gui.widgets.sized_dialog import SizedDialog
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.plain_text import plain_detail, plain_sentences, without_backticks
from jetfleet.messages.verdicts import cause_headline
from jetfleet.text import counted, upper_first


class CheckDialog(SizedDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board | None = None, file: str = "") -> None:
        super().__init__(bridge, parent, "check_dialog", "Check a file")
        ui = self.ui
        self.headline, self.findings = Callout(fills_main_button=False), FindingList("Findings")
        self.findings.resized.connect(self.fit_height)
        ui.content.addWidget(self.headline)
        ui.content.addWidget(self.findings, 1)
        for each in bridge.snapshot.boards:
            ui.board.addItem(each.name, each)
        ui.board.setCurrentText(board.name if board else "")
        ui.file.setText(file)
        ui.file.textChanged.connect(self._enable)
        ui.file_button.clicked.connect(partial(self.browse, ui.file, "Choose a file to check", ""))
        ui.plugin_button.clicked.connect(partial(self.browse, ui.plugin, "Choose a plugin library", ""))
        ui.more_button.clicked.connect(self._show_more)
        ui.ok_button.clicked.connect(self._check)
        self.set_width(characters=105)
        self.align_labels(ui.file_label, ui.board_label, ui.device_label, ui.app_label, ui.plugin_label)
        self._clear_answer()
        self.show_message("" if ui.board.count() else "Add a board first. Use the Lab menu.")
        self._enable()

    def _enable(self) -> None:
        self.ui.ok_button.setEnabled(bool(self.ui.board.count() and self.ui.file.text().strip()))

    def _show_more(self) -> None:
        self.ui.more.show()
        self.ui.device.setFocus()
        self.ui.more_button.hide()
        self.fit_height()

    def _clear_answer(self) -> None:
        self.findings.fill([], [], "")
        self.headline.hide()
        self.findings.hide()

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
        self._clear_answer()
        self.ask(lambda: work().internal, partial(self._show_answer, board), "Checking…")
        self.fit_height()

    def _show_answer(self, board: Board, answer: Answer) -> None:
        whole = "\n".join([answer.summary(board.name), *(text for _, text in answer.lines())])
        copy = Offer("Copy", partial(QApplication.clipboard().setText, whole))
        self.headline.show_message(Message(*_headline(answer, board.name), f"This is {answer.kind}.", [copy]))
        shown = [
            *(_problem(each, Tone.BAD) for each in answer.problems),
            *(_remark(Tone.BAD, "A check did not finish", text) for text in answer.unfinished),
            *(_problem(each, Tone.WARNING) for each in answer.warnings),
            *(_remark(Tone.WARNING, "Not checked", text) for text in answer.unchecked),
        ]
        facts = [Entry(Message(Tone.NEUTRAL, text, icon="info")) for text in answer.facts]
        self.findings.fill(shown, facts, f"{counted(len(facts), 'fact')} about the file")
        self.headline.show()
        self.findings.show()


def _headline(answer: Answer, board: str) -> tuple[Tone, str]:
    if answer.problems:
        return Tone.BAD, f"It cannot work on {board}"
    if answer.unfinished:
        return Tone.BAD, f"The check on {board} did not finish"
    if answer.warnings:
        return Tone.WARNING, f"It may not work on {board}"
    if answer.unchecked:
        return Tone.WARNING, f"No problem found on {board}, but not everything could be checked"
    return Tone.GOOD, f"No problem found on {board}"


def _problem(problem: Problem, tone: Tone) -> Entry:
    detail = join_sentences(plain_detail(problem.detail), *plain_sentences(problem.fix)[:1])
    whole = join_sentences(problem.detail, problem.fix)
    title = "A problem" if problem.cause == "unknown" else cause_headline(problem.cause)
    return Entry(Message(tone, title, detail), "" if whole == detail else without_backticks(whole))


def _remark(tone: Tone, title: str, text: str) -> Entry:
    return Entry(Message(tone, title, without_backticks(f"{upper_first(text)}.")))
