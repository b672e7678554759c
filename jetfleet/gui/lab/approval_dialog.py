"""Shows the set-ups and code that need approval, and approves exactly what it showed."""

import shlex
from functools import partial

from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QWidget

from jetfleet.api.records.whole_lab import Approval
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.fonts import fixed_font
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.models.version import ModelVersion


class ApprovalDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, version: ModelVersion | None = None) -> None:
        """With `version`, it shows only the code in that version of a model."""
        super().__init__(bridge, parent, "approval_dialog", "Read and approve")
        self._shown: Approval | None = None
        self.ui.lines.setFont(fixed_font())
        # Long lines wrap, so that no part of a command is hidden.
        self.ui.lines.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        # A press of Enter that was meant for the previous dialog must not approve anything.
        self.ui.ok_button.setDefault(False)
        self.ui.ok_button.clicked.connect(self._approve)
        which = (version.name, version.number) if version else ()
        self.ask(lambda: bridge.api.pending_approval(*which), self._show)

    def _show(self, shown: Approval) -> None:
        self._shown = shown
        self.ui.lines.setPlainText("\n".join(shown.lines) or "Nothing needs approval.")
        self.ui.code.setText(f"For a CI job: jetfleet {shlex.join(shown.internal.command)}")
        self.ui.ok_button.setEnabled(bool(shown.lines))

    def _approve(self) -> None:
        if shown := self._shown:
            self.work(partial(self.bridge.api.approve, shown.code, pending=shown), self._finish)

    def _finish(self, _: Approval) -> None:
        self.bridge.status.emit("Approved. Use Rebuild to apply the changes.")
        self.accept()
