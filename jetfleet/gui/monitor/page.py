"""The Monitor page: a card for each board and the latest alerts, or the history of the opened boards."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListView, QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Alert, Snapshot
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.filters import board_words
from jetfleet.gui.monitor.delegates import Cards
from jetfleet.gui.theme.colours import Tone
from jetfleet.gui.widgets.forms import fill_with_form, offer_in_menu
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.messages import boards_and_builds as wording

if TYPE_CHECKING:
    from jetfleet.gui.monitor.history_view import HistoryView


def _alert_tone(alert: Alert) -> Tone:
    if alert.is_trouble:
        return Tone.BAD
    return Tone.WARNING if alert.has_caveat else Tone.GOOD


_CARD: Column[Board] = Column("Board", board_words)
_ALERTS: list[Column[Alert]] = [
    Column(
        "When",
        lambda alert: f"{datetime.fromtimestamp(alert.at):%d %b %H:%M:%S}",
        order=lambda alert: alert.at,
    ),
    Column("Alert", lambda alert: alert.text, tone=_alert_tone),
]


class MonitorPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._remarks: dict[str, str] = {}
        self.ui = ui = fill_with_form(self, "monitor_page")
        ui.cards.setViewMode(QListView.ViewMode.IconMode)
        ui.cards.setMovement(QListView.Movement.Static)
        ui.cards.setResizeMode(QListView.ResizeMode.Adjust)
        ui.cards.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        ui.cards.viewport().setBackgroundRole(self.backgroundRole())
        self.cards = RecordTable(ui.cards, [_CARD], key=lambda board: board.id, search=ui.search)
        Cards(
            ui.cards,
            bridge.live,
            lambda row: self.cards.records[row],
            lambda board: self._remarks.get(board.id, ""),
        )
        self.alerts = RecordTable(
            ui.alerts, _ALERTS, key=repr, when_empty="No alerts since this window was opened."
        )
        ui.filled.setSizes([600, 130])
        ui.filled.setStretchFactor(0, 1)
        bridge.settings.keep_splitter("monitor", ui.filled)
        ui.open_button.clicked.connect(self._open_selected)
        ui.cards.activated.connect(self._open_selected)
        ui.cards.selectionModel().selectionChanged.connect(self._update_open_button)
        ui.alerts.activated.connect(self._open_alert)
        offer_in_menu(ui.cards, [ui.open_button])
        bridge.lab_changed.connect(self._show_boards)
        bridge.alert.connect(self._show_alerts)
        self._show_alerts()
        self._update_open_button()

    @cached_property
    def history(self) -> "HistoryView":
        from jetfleet.gui.monitor.history_view import HistoryView  # pyqtgraph is slow to import.

        view = HistoryView(self._bridge)
        view.ui.back_button.clicked.connect(self.show_cards)
        self.ui.stack.addWidget(view)
        return view

    def show_cards(self) -> None:
        self.ui.stack.setCurrentIndex(0)

    def show_readings(self, boards: Sequence[Board]) -> None:
        if boards:
            self.history.show_boards(boards)
            self.ui.stack.setCurrentWidget(self.history)

    def _open_selected(self) -> None:
        self.show_readings(self.cards.selected())

    def _open_alert(self) -> None:
        for alert in self.alerts.selected():
            if alert.build_id:
                self._bridge.build_wanted.emit(alert.build_id)
            else:
                self.show_readings(
                    [each for each in self._bridge.snapshot.boards if each.id == alert.board_id]
                )

    def _update_open_button(self) -> None:
        count = len(self.cards.selected())
        self.ui.open_button.setEnabled(count > 0)
        self.ui.open_button.setText(f"Overlay {count} boards" if count > 1 else "Show readings")

    def _show_boards(self, snapshot: Snapshot) -> None:
        active = [build for build in snapshot.builds if build.state == "running"]
        self._remarks = {
            board.id: _remark(board, wording.occupant_text(board, active, snapshot.lab_id))
            for board in snapshot.boards
        }
        self.cards.set_records(snapshot.boards)
        self.ui.content.setCurrentWidget(self.ui.filled if snapshot.boards else self.ui.empty)

    def _show_alerts(self) -> None:
        self.alerts.set_records([*self._bridge.alerts])


def _remark(board: Board, running: str) -> str:
    """Returns the last line of a board's card."""
    if board.state != "online":
        return f"Last seen {datetime.fromtimestamp(board.seen_at):%d %b %H:%M}" if board.seen_at else ""
    return running or ("Idle" if "tegrastats" in board.status.tools else "tegrastats is missing")
