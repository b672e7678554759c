"""Turns the lab's news into toasts, and keeps it for the Messages list, so that nothing is missed."""

import time
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QWidget

from jetfleet.fleet.events import Alert
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.shell.toasts import Toasts
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.theme.spacing import GAP, PADDING
from jetfleet.gui.widgets.callout import Offer
from jetfleet.gui.widgets.controls import STRETCH, button, column, row
from jetfleet.gui.widgets.empty_state import EmptyState
from jetfleet.gui.widgets.forms import Dialog
from jetfleet.gui.widgets.status_list import StatusList

_MAX_KEPT = 200
# Alerts that come within this time of one another share a toast, as when a network switch fails.
_GATHERING_MS = 300


@dataclass(frozen=True)
class KeptMessage:
    at: float
    text: str
    is_notice: bool


class Messages(QObject):
    changed = Signal()

    def __init__(self, bridge: Bridge, area: QWidget) -> None:
        super().__init__(area)
        self._bridge, self._area = bridge, area
        self.toasts = Toasts(area)
        # Newest first.
        self.kept: list[KeptMessage] = []
        self._unread: set[str] = set()
        self._alerts: list[Alert] = []
        bridge.status.connect(self._on_status)
        bridge.notice.connect(self._on_notice)

    @property
    def unread_count(self) -> int:
        return len(self._unread)

    def open_list(self) -> None:
        window = self._area.window()
        dialog = window.findChild(MessagesDialog) or MessagesDialog(self, window)
        dialog.show()
        dialog.activateWindow()
        self._unread.clear()
        self.changed.emit()

    def add_alert(self, alert: Alert, shows_toast: bool) -> None:
        self._keep(alert.text, is_notice=True)
        if shows_toast:
            if not self._alerts:
                QTimer.singleShot(_GATHERING_MS, self, self._show_alerts)
            self._alerts.append(alert)

    def _on_status(self, text: str) -> None:
        self.toasts.show(text, Tone.BUSY)
        self._keep(text, is_notice=False)

    def _on_notice(self, text: str) -> None:
        # A lasting fault is reported again every few seconds. The badge goes on counting it.
        if text not in self._unread:
            self.toasts.show(text, Tone.WARNING, Offer("Read", self.open_list))
            self._unread.add(text)
        self._keep(text, is_notice=True)

    def _keep(self, text: str, is_notice: bool) -> None:
        others = [each for each in self.kept if each.text != text]
        if len(others) >= _MAX_KEPT:
            # Plain news is dropped first, so that it cannot push out a notice.
            others.remove(next((each for each in reversed(others) if not each.is_notice), others[-1]))
        self.kept = [KeptMessage(time.time(), text, is_notice), *others]
        self._unread &= {each.text for each in self.kept}
        self.changed.emit()

    def _show_alerts(self) -> None:
        (first, *others), self._alerts = self._alerts, []
        text, act = first.text, partial(self._bridge.alerts_wanted.emit)
        if others:
            text += f" There {'is 1 more alert' if len(others) == 1 else f'are {len(others)} more alerts'}."
        elif first.build_id:
            act = partial(self._bridge.build_wanted.emit, first.build_id)
        self.toasts.show(text, Tone.WARNING, Offer("Show", act), None if others else first.board_id)


class MessagesDialog(Dialog):
    def __init__(self, messages: Messages, parent: QWidget) -> None:
        super().__init__(parent, "Messages")
        self._messages = messages
        view = QListWidget()
        view.setAccessibleName("Messages")
        self.list, self._when_empty = StatusList(view), EmptyState(view)
        buttons = row(button("Copy all", self.list.copy_all), STRETCH, button("Close", self.close))
        layout = column(view, buttons, spacing=GAP)
        layout.setContentsMargins(PADDING, PADDING, PADDING, PADDING)
        self.setLayout(layout)
        self.resize(680, 420)
        messages.changed.connect(self._fill)

    def _fill(self) -> None:
        kept = self._messages.kept
        self._when_empty.show("" if kept else "There have been no messages since this window was opened.")
        self.list.fill_with_tones(
            (
                Tone.WARNING if each.is_notice else Tone.NEUTRAL,
                f"{datetime.fromtimestamp(each.at):%H:%M}  {each.text}",
            )
            for each in kept
        )
