"""Shows what the removal of boards would delete, removes them, and then lists what is left on them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.board_admin import RemovalInfo
from jetfleet.boards.board import Board
from jetfleet.errors import JetfleetError
from jetfleet.fleet.boards.removal_report import Removal
from jetfleet.fleet.parallel import partition_results
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.text import counted, listed

_Plans = tuple[list[tuple[Board, RemovalInfo]], list[tuple[Board, JetfleetError]]]
_Outcomes = tuple[list[tuple[RemovalInfo, RemovalInfo]], list[tuple[RemovalInfo, JetfleetError]]]


class RemoveDialog(SudoDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, boards: Sequence[Board]) -> None:
        super().__init__(bridge, parent, "remove_dialog", "Remove from the lab")
        self._boards = boards
        self._plans: list[RemovalInfo] = []
        # Enter must not confirm the removal.
        self.ui.ok_button.setDefault(False)
        self.ui.clean.toggled.connect(self._preview)
        self.ui.ok_button.clicked.connect(self._on_ok)
        self._preview()

    def _preview(self) -> None:
        ui, self._plans = self.ui, []
        names = listed([board.name for board in self._boards])
        ui.heading.setText(f"Remove {names} from the lab?")
        ui.details.clear()
        plan = partial(self.bridge.api.preview_removal, clean=ui.clean.isChecked(), along_with=self._boards)
        message = f"Checking {counted(len(self._boards), 'board')}…"
        self.ask(partial(partition_results, self._boards, plan), self._show_plans, message)

    def _show_plans(self, outcomes: _Plans) -> None:
        # If one board cannot be removed, none is, because several boards may be the same machine.
        planned, refused = outcomes
        self._plans = [] if refused else [plan for _, plan in planned]
        self.ui.details.setPlainText("\n\n".join(_plan_text(plan.internal) for _, plan in planned))
        self.ui.ok_button.setText("Remove" if self._plans else "Try again")
        self.show_message("\n".join(str(error) for _, error in refused), Tone.BAD)

    def _on_ok(self) -> None:
        if self._plans:
            self.with_sudo_password(
                [each.plan.board for each in self._plans if each.plan.needs_root], self._remove
            )
        else:
            self._preview()

    def _remove(self) -> None:
        work = partial(partition_results, self._plans, partial(self.bridge.api.remove_board, confirm=True))
        self.work(work, self._show_outcomes, "Removing…")

    def _show_outcomes(self, outcomes: _Outcomes) -> None:
        ui, (done, failed) = self.ui, outcomes
        removals = [removal.internal for _, removal in done]
        problems = [
            *(str(error) for _, error in failed),
            *(text for each in removals for text in each.problems),
        ]
        leftovers = "\n\n".join(filter(None, ("\n".join(each.leftovers()) for each in removals)))
        summary = f"Removed {listed([each.board for each in removals]) or 'no board'}."
        self.bridge.status.emit(summary)
        if not (problems or leftovers):
            self.accept()
            return
        self._boards, self._plans = [each.plan.board for each, _ in failed], []
        ui.heading.setText(summary)
        ui.text.setText("This is what is left behind." if leftovers else "")
        ui.details.setPlainText(leftovers)
        ui.ok_button.setText("Try again")
        ui.cancel_button.setText("Close")
        for widget in (ui.ok_button, ui.clean):
            widget.setVisible(bool(failed))
        self.show_message("\n".join(problems), Tone.BAD)


def _plan_text(expected: Removal) -> str:
    losses = [f"Removing {expected.board} deletes or undoes:", *(f"  {each}" for each in expected.goes)]
    return "\n".join([*expected.warnings, *losses, *expected.leftovers()])
