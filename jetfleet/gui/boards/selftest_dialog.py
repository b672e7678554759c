"""Runs the self-test of one board, lists its checks as they end, and saves its report."""

import re
import threading
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from jetfleet.api.records.selftest import SelftestCheck, SelftestResult, saved_report_text
from jetfleet.boards.board import Board
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.forms import FormDialog
from jetfleet.gui.widgets.prompts import choose_where_to_save
from jetfleet.gui.widgets.status_list import StatusList


class SelftestDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget, board: Board) -> None:
        super().__init__(bridge, parent, "selftest_dialog", f"Self-test of {board.name}")
        self._board = board
        self._checks: list[SelftestCheck] = []
        self._result: SelftestResult | None = None
        # This is None unless the self-test is running.
        self._cancel: threading.Event | None = None
        self.ui.heading.setText(self.windowTitle())
        self.checks = StatusList(self.ui.checks)
        self.ui.ok_button.clicked.connect(self._start)
        self.ui.save_button.clicked.connect(self._choose_report)
        self._start()

    def reject(self) -> None:
        """Cancels a running self-test. The dialog stays open until the board has been cleaned."""
        if self._cancel:
            self._cancel.set()
            self.ui.cancel_button.setEnabled(False)
            self.show_message("Cancelling, and cleaning up.", Tone.BUSY)
        else:
            super().reject()

    def _start(self) -> None:
        self._checks, self._result, self._cancel = [], None, threading.Event()
        self.checks.fill([])
        self._enable_buttons()
        work = partial(
            self.bridge.api.selftest,
            self._board,
            on_check=partial(self.bridge.post, self._show_check),
            on_progress=partial(self.bridge.post, self._show_progress),
            cancel=self._cancel,
        )
        self.bridge.run(work, self._show_result, self._show_failure)

    def _enable_buttons(self) -> None:
        ui, is_running = self.ui, self._cancel is not None
        ui.progress.setVisible(is_running)
        ui.cancel_button.setText("Cancel" if is_running else "Close")
        ui.cancel_button.setEnabled(True)
        ui.ok_button.setEnabled(not is_running)
        ui.save_button.setEnabled(self._result is not None)

    def _show_check(self, check: SelftestCheck) -> None:
        self._checks.append(check)
        self.checks.fill((each.ok, _check_text(each)) for each in self._checks)
        self.ui.checks.scrollToBottom()

    def _show_progress(self, text: str) -> None:
        if self._cancel and not self._cancel.is_set():
            self.show_message(text, Tone.BUSY)

    def _show_result(self, result: SelftestResult) -> None:
        self._result, self._cancel = result, None
        self._enable_buttons()
        if result.was_cancelled:
            self.show_message("The self-test was cancelled.", Tone.WARNING)
        elif result.ok:
            self.show_message(f"{result.summary}.", Tone.GOOD)
        else:
            self.show_message(f"{result.summary}. Save the report, and attach it to a bug report.", Tone.BAD)
            first_failure = [each.ok for each in result].index(False)
            self.ui.checks.scrollToItem(self.ui.checks.item(first_failure))

    def _show_failure(self, error: Exception) -> None:
        self._cancel = None
        self._enable_buttons()
        self.show_error(error)

    def _choose_report(self) -> None:
        choose_where_to_save(self, "Save the report", "jetfleet-selftest.zip", self._save_report)

    def _save_report(self, path: Path) -> None:
        if self._result is not None:
            saved = partial(self._show_saved, self._result, path)
            self.bridge.run(partial(self._result.save_report, path), saved, self.show_error)

    def _show_saved(self, result: SelftestResult, path: Path, _: None) -> None:
        tone = Tone.GOOD if result.ok else Tone.WARNING if result.was_cancelled else Tone.BAD
        self.show_message(f"{result.summary}. {saved_report_text(path)}", tone)


def _check_text(check: SelftestCheck) -> str:
    """Returns a check without the cause's id and the backticks. The saved report keeps both."""
    detail = re.sub(r" Cause: [\w-]+\.|`", "", check.detail)
    return f"{check.check.replace('-', ' ').capitalize()}: {detail}"
