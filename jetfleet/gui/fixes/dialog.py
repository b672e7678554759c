"""Asks for what a fix cannot do without: the password for sudo, or consent to a change for other boards."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from jetfleet.errors import describe
from jetfleet.fleet.fixes.apply import Retry
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.fonts import TextStyle
from jetfleet.gui.widgets.controls import label
from jetfleet.gui.widgets.sudo_dialog import SudoDialog
from jetfleet.messages.plain_text import without_backticks
from jetfleet.planning.board_fixes import Fix
from jetfleet.text import listed


class FixDialog(SudoDialog):
    # It carries the `Retry`.
    applied = Signal(object)

    def __init__(self, bridge: Bridge, parent: QWidget, fix: Fix, asks_at_once: bool = True) -> None:
        super().__init__(bridge, parent, "content_dialog", fix.action)
        self.fix = fix
        self._root_boards = fix.root_boards(bridge.snapshot.boards, bridge.snapshot.setups)
        names = listed([board.name for board in fix.boards])
        title = f"{fix.action} on {names}"
        if fix.options:
            title = f"{fix.builds[0].model}: {fix.action}"
        elif not fix.needs_root:
            title = f"{fix.builds[0].model} on {names}: {fix.action}"
        self.effect = label(" ".join([fix.effect, *_reach(fix)]), wraps=True)
        self.ui.content.addWidget(label(title, TextStyle.HEADLINE, wraps=True))
        self.ui.content.addWidget(self.effect)
        self.ui.ok_button.setText(fix.label)
        self.ui.ok_button.clicked.connect(partial(self.with_sudo_password, self._root_boards, self._apply))
        if fix.needs_root:
            self.sudo.password.setPlaceholderText("")
        self.set_width(characters=75)
        if asks_at_once and not fix.other_boards:
            self.ui.ok_button.click()

    def on_failure(self, error: Exception) -> None:
        self.show_message(without_backticks(describe(error)), Tone.BAD)

    def change(self) -> tuple[Callable[[], Retry], str]:
        """Returns the work that applies the fix, and the message to show meanwhile."""
        return partial(self.bridge.api.apply_fix, self.fix), "Applying the fix…"

    def _apply(self) -> None:
        work, message = self.change()
        self.work(work, self._finish, message)

    def _finish(self, retry: Retry) -> None:
        self.applied.emit(retry)
        self.accept()


def _reach(fix: Fix) -> list[str]:
    if not fix.other_boards:
        return []
    names = listed([board.name for board in fix.other_boards])
    change = "uses these options" if fix.assignment_places else "installs the new version"
    return [f"It is also assigned to {names}. The next rebuild there {change} too."]
