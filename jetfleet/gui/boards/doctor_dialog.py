"""Checks boards, and lists the failed and the skipped checks. It can also list the checks that passed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.boards.doctor import Result
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.status_list import StatusList
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.health.outcome import summary_text
from jetfleet.text import counted, listed

_ORDER = (False, None, True)


class DoctorDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
        super().__init__(bridge, parent, "doctor_dialog", "Doctor")
        self._boards = boards
        self._results: list[Result] = []
        self.remarks = StatusList(self.ui.remarks)
        self.ui.boards.setText(listed([board.name for board in boards]))
        self.ui.every_check.toggled.connect(self._list)
        self.ui.ok_button.clicked.connect(self._check_sudo)
        self.ui.ok_button.setEnabled(bool(boards))
        if boards:
            self._examine()
        else:
            self.show_message("Add a board first. Use the Lab menu.")

    def _check_sudo(self) -> None:
        self.with_sudo_password(self._boards if self.ui.account.text().strip() else [], self._examine)

    def _examine(self) -> None:
        work = partial(self.bridge.api.doctor, self._boards, account=self.ui.account.text().strip() or None)
        # The old results must not stay visible if this check fails.
        self._results = []
        self._list()
        self.ask(lambda: [each.internal for each in work()], self._show_results, "Checking…")

    def _show_results(self, results: list[Result]) -> None:
        self._results = sorted(results, key=lambda each: _ORDER.index(each.outcome.mark))
        self._list()
        outcomes = [each.outcome for each in results]
        if failed := [*dict.fromkeys(each.board for each in results if each.outcome.fails)]:
            place, tone = listed(failed), Tone.BAD
        else:
            place = counted(len(self._boards), "board")
            tone = Tone.GOOD if all(each.ok for each in outcomes) else Tone.WARNING
        summary = summary_text(outcomes, f" on {place}")
        self.show_message(f"{summary[0].upper()}{summary[1:]}.", tone)

    def _list(self) -> None:
        shown = [each for each in self._results if each.is_worth_showing or self.ui.every_check.isChecked()]
        self.remarks.fill(
            (
                each.outcome.mark,
                f"{each.board} · {each.check}: {each.outcome.detail} {each.outcome.fix or ''}".strip(),
            )
            for each in shown
        )
