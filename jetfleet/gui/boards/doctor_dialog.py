"""Checks boards, and lists each finding once, with its boards and its fix."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.boards.doctor_findings import (
    SET_UP,
    SYNC,
    Finding,
    findings_of,
    findings_summary,
    report_lines,
)
from jetfleet.gui.boards.finding_list import Entry, FindingList, tone_of
from jetfleet.gui.boards.setup_dialog import SetupDialog
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.fixes.runner import FixRunner
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.callout import Callout, Message, Offer
from jetfleet.gui.widgets.controls import button, label, row
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.boards_and_builds import join_sentences
from jetfleet.messages.plain_text import plain_detail, plain_sentences, without_backticks
from jetfleet.planning.board_fixes import PLUGIN_LIBRARY, Fix, board_fix
from jetfleet.text import counted, listed, upper_first


class DoctorDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
        super().__init__(bridge, parent, "content_dialog", "Doctor")
        self._boards = boards
        self._findings: list[Finding] = []
        self.headline, self.findings = Callout(), FindingList("Findings")
        self.account = QLineEdit(placeholderText="Such as ggc_user")
        self._account_row = self._make_account_row()
        self.account_button = button("Check another account…", self._show_account, Role.QUIET)
        self.copy_button = button("Copy", self._copy, Role.QUIET)
        self.findings.resized.connect(self.fit_height)
        ui = self.ui
        ui.content.addWidget(self.headline)
        ui.content.addWidget(self.findings, 1)
        ui.content.addWidget(self._account_row)
        ui.buttons.insertWidget(0, self.copy_button)
        ui.buttons.insertWidget(1, self.account_button)
        ui.cancel_button.setText("Close")
        ui.ok_button.setText("Check again")
        ui.ok_button.clicked.connect(self._check_sudo)
        self.set_width(characters=110)
        FixRunner.of(bridge).applied.connect(self._on_fix_applied)
        for widget in (self.headline, self.copy_button, self.account_button, self.findings):
            widget.setVisible(bool(boards))
        ui.ok_button.setEnabled(bool(boards))
        if boards:
            self._examine()
        else:
            self.show_message("Add a board first. Use the Lab menu.")

    def on_failure(self, error: Exception) -> None:
        self.headline.hide()
        super().on_failure(error)

    def _make_account_row(self) -> QWidget:
        holder, name = QWidget(visible=False), label("Also check the GPU access of the &account")
        name.setBuddy(self.account)
        holder.setLayout(row(name, self.account))
        return holder

    def _show_account(self) -> None:
        self._account_row.show()
        self.account.setFocus()
        self.account_button.hide()
        self.fit_height()

    def _check_sudo(self) -> None:
        self.with_sudo_password(self._boards if self.account.text().strip() else [], self._examine)

    def _on_fix_applied(self, fix: Fix) -> None:
        # The plugin library is still being compiled.
        if fix.name != PLUGIN_LIBRARY and self.ui.ok_button.isEnabled():
            self._examine()

    def _examine(self) -> None:
        work = partial(self.bridge.api.doctor, self._boards, account=self.account.text().strip() or None)
        # The old results must not stay visible if this check fails.
        self._findings = []
        self.findings.fill([], [], "")
        names = listed([board.name for board in self._boards])
        self.headline.show_message(Message(Tone.BUSY, f"Checking {names}…", "This changes nothing."))
        self.headline.show()
        self.ask(lambda: findings_of([each.internal for each in work()]), self._show_findings)
        self.headline.setEnabled(True)

    def _show_findings(self, findings: list[Finding]) -> None:
        self._findings = findings
        shown = [each for each in findings if each.is_worth_showing]
        passed = [each for each in findings if not each.is_worth_showing]
        summary, failing = findings_summary(findings, names_the_place=True), _failing_boards(findings)
        tone = (
            Tone.BAD if failing else Tone.GOOD if all(each.outcome.ok for each in findings) else Tone.WARNING
        )
        detail = "Every check passed." if tone is Tone.GOOD else ""
        if failing and (others := len(self._boards) - len(failing)):
            detail = f"No findings on the other {'board' if others == 1 else counted(others, 'board')}."
        self.headline.show_message(Message(tone, upper_first(summary), detail))
        name = f"{counted(len(passed), 'check')} that passed"
        self.findings.fill([*map(self._entry, shown)], [*map(self._entry, passed)], name)

    def _entry(self, finding: Finding) -> Entry:
        details, offers = finding.details, self._offers(finding)
        text, boards = details[0]
        first = plain_detail(text.removeprefix("Not checked: "))
        first = upper_first(first) if text.startswith("Not checked: ") else first
        advice = "" if offers else join_sentences(*plain_sentences(finding.fix)[:1])
        lines = [join_sentences(f"{boards[0]}:" if len(details) > 1 else "", first, advice)]
        if len(self._boards) > 1:
            is_everywhere = len(finding.boards) == len(self._boards)
            lines.insert(0, f"All {len(self._boards)} boards" if is_everywhere else listed(finding.boards))
        whole = report_lines(finding, names_boards=len(finding.boards) < len(self._boards))
        is_complete = join_sentences(*whole).removeprefix("Not checked: ").lower() == lines[-1].lower()
        more = "" if is_complete else "\n".join(whole)
        message = Message(
            tone_of(finding.outcome.mark), finding.title, "\n".join(filter(None, lines)), offers
        )
        return Entry(message, without_backticks(more))

    def _offers(self, finding: Finding) -> list[Offer]:
        bridge, remedy = self.bridge, finding.remedy
        ids = {board.id for board in self._boards if board.name in finding.boards}
        boards = [board for board in bridge.snapshot.boards if board.id in ids]
        if not (remedy and boards):
            return []
        if remedy == SYNC:
            verb = "Restart…" if finding.check == "application" else "Rebuild…"
            return [Offer(verb, partial(bridge.rebuild_wanted.emit, boards))]
        if remedy == SET_UP:
            each_board = [Offer(each.name, partial(self._open_setup, each)) for each in boards]
            only = each_board[0].act if len(boards) == 1 else None
            return [Offer("Choose a mode…", only, () if only else each_board)]
        fix = board_fix(remedy, boards, bridge.snapshot.setups)
        return [FixRunner.of(bridge).offer(fix, self)] if fix else []

    def _open_setup(self, board: Board) -> None:
        SetupDialog(self.bridge, self, board).show()

    def _copy(self) -> None:
        lines = [self.headline.title.text()]
        for finding in self._findings:
            lines += ["", f"{finding.title} ({listed(finding.boards)})", *report_lines(finding)]
        QApplication.clipboard().setText("\n".join(lines))
        self.bridge.status.emit("The findings were copied.")


def _failing_boards(findings: Sequence[Finding]) -> set[str]:
    return {name for each in findings if each.outcome.fails for name in each.boards}
