"""The base of the dialogs that may need root on boards. It asks for the sudo password if that is missing."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.boards import BoardInfo
from jetfleet.boards.board import Board
from jetfleet.fleet.builds.install_checks import boards_that_need_root
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.style import tint
from jetfleet.gui.widgets.forms import fill_with_form
from jetfleet.gui.widgets.sized_dialog import SizedDialog
from jetfleet.models.version import ModelVersion
from jetfleet.text import listed


class SudoDialog(SizedDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, form_name: str, title: str) -> None:
        super().__init__(bridge, parent, form_name, title)
        self._question = QWidget(visible=False)
        self.sudo = fill_with_form(self._question, "sudo_question")
        tint(self.sudo.frame, Tone.BUSY)
        self.ui.layout().insertWidget(self.ui.layout().indexOf(self.ui.message), self._question)
        self._asked_ids: set[str] = set()
        self._when_unlocked: Callable[[], Any] | None = None

    def prompt_sudo_to_install(
        self, installs: Sequence[tuple[ModelVersion | None, Sequence[Board]]], then: Callable[[], Any]
    ) -> None:
        """Like `with_sudo_password`, for the boards whose application or engine path needs root.

        Each model is given with its boards. None stands for a trial, which installs nothing.
        """
        lab = self.bridge.lab

        def find() -> list[Board]:
            found = (each for model, boards in installs for each in boards_that_need_root(lab, boards, model))
            return [*{board.id: board for board in found}.values()]

        self.ask(find, lambda boards: self.with_sudo_password(boards, then), "Checking the boards…")

    def with_sudo_password(self, boards: Sequence[Board], then: Callable[[], Any]) -> None:
        """Calls `then` if sudo needs no new password on the boards. Otherwise it shows the password field.

        A password is sent only to the boards that the dialog named when it asked.
        """
        api, password = self.bridge.api, self.sudo.password.text()
        asked = [board for board in boards if board.id in self._asked_ids]

        def check() -> list[BoardInfo]:
            if password:
                api.give_sudo_password(asked, password)
            # An empty answer means that the user continues without root on those boards.
            required = [board for board in boards if password or board not in asked]
            return api.boards_without_sudo_password(required)

        self._when_unlocked = then
        self.ask(check, self._on_checked, "Checking sudo…" if boards else "")

    def _on_checked(self, locked: list[BoardInfo]) -> None:
        refusals = self.bridge.lab.authenticator.sudo_refusals
        reasons = [refusals[each.id] for each in locked if each.id in self._asked_ids & refusals.keys()]
        self._asked_ids = {board.id for board in locked}
        self.sudo.password.clear()
        self._question.setVisible(bool(locked))
        if locked:
            self.sudo.text.setText(
                f"This requires root on {listed([each.name for each in locked])}. Password for sudo:"
            )
            self.sudo.password.setFocus()
            self.show_message(reasons[0] if reasons else "", Tone.BAD)
        elif self._when_unlocked:
            self._when_unlocked()
