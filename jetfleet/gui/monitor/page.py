"""The Monitor page: every reading of every board, the history of the opened boards, and the alerts."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from jetfleet.boards.board import Board
from jetfleet.fleet.events import Alert, Snapshot
from jetfleet.gui.charts.bar_card import BarCard
from jetfleet.gui.charts.bar_chart import Bar, BarChart, BarGroup
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.core.filters import board_words
from jetfleet.gui.core.recent_readings import HEAT, RAM
from jetfleet.gui.monitor.alerts_card import AlertsCard
from jetfleet.gui.monitor.readings_table import ReadingsTable
from jetfleet.gui.theme.colours import Hue
from jetfleet.gui.theme.spacing import GAP
from jetfleet.gui.theme.style import Role
from jetfleet.gui.widgets.controls import button, column, filter_field, row
from jetfleet.gui.widgets.forms import offer_in_menu
from jetfleet.gui.widgets.page import Page, dotted
from jetfleet.messages.boards_and_builds import module_text
from jetfleet.text import counted, listed

if TYPE_CHECKING:
    from jetfleet.gui.monitor.history_view import HistoryView

_TITLE = "Monitor"
_REFRESH_EVERY_MS = 1000
# The splitter keeps the ratio of these widths.
_MAIN_WIDTH, _SIDE_WIDTH = 7700, 2300
_RESIDENT = "Resident memory. It may not include what the process has allocated on the GPU."


class MonitorPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(
            bridge,
            _TITLE,
            "Nothing to monitor yet",
            "Each board's memory, load, temperature and power are shown and recorded here. "
            "You can also drop a saved tegrastats capture on this window.",
        )
        self.search = filter_field("Filter the boards by name, module, state or @tag")
        self.open_button = button("Show history", self._open_selected, Role.PRIMARY)
        self.open_button.setToolTip("Select several boards with Ctrl or Shift to overlay their readings")
        self._list_controls, self._all_controls = QWidget(), QWidget()
        self._list_controls.setLayout(row(self.search, self.open_button))
        self._control_row = row(self._list_controls)
        self._all_controls.setLayout(self._control_row)
        self.set_controls(self._all_controls)
        self.table, self.processes, self.alerts = ReadingsTable(bridge), BarCard(bridge), AlertsCard(bridge)
        self._views = QStackedWidget()
        self._views.addWidget(self.table)
        self.set_content(column(self._with_side(self._views)))
        self.processes.hide()
        self.search.textChanged.connect(self._list_boards)
        self.table.activated.connect(self._open_selected)
        self.table.selectionModel().selectionChanged.connect(self._update_open_button)
        offer_in_menu(self.table, [self.open_button])
        self.alerts.opened.connect(self._open_alert)
        timer = QTimer(self, interval=_REFRESH_EVERY_MS)
        timer.timeout.connect(self._show_figures)
        timer.start()

    @cached_property
    def history(self) -> "HistoryView":
        from jetfleet.gui.monitor.history_view import HistoryView  # pyqtgraph is slow to import.

        view = HistoryView(self.bridge)
        view.closed.connect(self.show_cards)
        view.period_changed.connect(self._show_figures)
        self._views.addWidget(view)
        self._control_row.addWidget(view.controls)
        view.controls.hide()
        return view

    def show_lab(self, snapshot: Snapshot) -> None:
        self.set_empty(not snapshot.boards)
        self._list_boards()
        if opened := self._opened_boards():
            known = {board.id: board for board in snapshot.boards}
            kept = [known[board.id] for board in opened if board.id in known]
            if not kept:
                self.show_cards()
            elif [board.name for board in kept] != [board.name for board in opened]:
                self.show_readings(kept)
        self._show_figures()

    def selected_board_ids(self) -> set[str | None]:
        return {board.id for board in self._opened_boards() or self.table.boards.selected()}

    def show_cards(self) -> None:
        """Shows the live readings of all boards."""
        if self._opened_boards():
            self._switch_to(self.table)
            self.table.setFocus()

    def show_readings(self, boards: Sequence[Board]) -> None:
        if boards:
            self.history.show_boards(boards)
            self._switch_to(self.history)

    def _with_side(self, main: QWidget) -> QSplitter:
        side, splitter = QWidget(), QSplitter()
        layout = column(self.processes, self.alerts, spacing=GAP)
        layout.setStretch(1, 1)
        side.setLayout(layout)
        for part in (main, side):
            splitter.addWidget(part)
        splitter.setChildrenCollapsible(False)
        splitter.setSizes([_MAIN_WIDTH, _SIDE_WIDTH])
        self.bridge.settings.keep_splitter("readings", splitter)
        return splitter

    def _switch_to(self, view: QWidget) -> None:
        is_list = view is self.table
        self._views.setCurrentWidget(view)
        self._list_controls.setVisible(is_list)
        self.history.controls.setVisible(not is_list)
        self._show_figures()

    def _opened_boards(self) -> Sequence[Board]:
        return () if self._views.currentWidget() is self.table else self.history.boards

    def _list_boards(self) -> None:
        boards = self.bridge.snapshot.boards
        for word in self.search.text().casefold().split():
            boards = [board for board in boards if word in board_words(board).casefold()]
        self.table.show_boards(boards)
        self.table.boards.select_first()
        self._update_open_button()

    def _show_figures(self) -> None:
        if not self.isVisible():
            return
        opened = self._opened_boards()
        self.title.setText(listed([board.name for board in opened]) or _TITLE)
        self.processes.setVisible(len(opened) == 1)
        if len(opened) == 1:
            [board] = opened
            jetpack = board.stack.jetpack and f"JetPack {board.stack.jetpack}"
            self.summary.setText(
                dotted(module_text(board) if board.seen_at else None, jetpack, self.history.period)
            )
            self._show_processes(board)
        elif opened:
            self.summary.setText(dotted("Memory is a share of each board's own RAM", self.history.period))
        else:
            self.summary.setText(self._lab_figures())

    def _lab_figures(self) -> str:
        boards, live = self.bridge.snapshot.boards, self.bridge.live
        samples = {
            each.name: sample
            for each in boards
            if each.state == "online" and (sample := live.sample(each.id))
        }
        figures = [f"{len(samples)} of {counted(len(boards), 'board')} reporting"]
        if len(samples) > 1:
            fullest = max(samples, key=lambda name: RAM.fraction(samples[name]) or 0)
            hottest = max(samples, key=lambda name: samples[name].hottest_c or 0)
            figures.append(f"{fullest} is fullest, at {RAM.fraction(samples[fullest]):.0%}")
            if samples[hottest].hottest_c is not None:
                figures.append(f"{hottest} is hottest, at {HEAT.text(samples[hottest])}")
        return dotted(*figures)

    def _show_processes(self, board: Board) -> None:
        bars = [
            Bar(name, megabytes, str(megabytes), Hue.BLUE, tooltip=f"{name}, process {number}\n{_RESIDENT}")
            for name, number, megabytes in self.bridge.live.largest_processes.get(board.id, ())
        ]
        groups = [BarGroup(bars)] if bars else []
        self.processes.show_chart(
            BarChart("Most memory now, MB", groups, when_empty="No large processes."), board.name
        )
        self.processes.setFixedHeight(min(sum(self.processes.heights()) // 2, self._views.height() // 2))

    def _open_selected(self) -> None:
        chosen = {each.id for each in self.table.boards.selected()}
        self.show_readings([board for board in self.bridge.snapshot.boards if board.id in chosen])

    def _open_alert(self, alert: Alert) -> None:
        if alert.build_id:
            self.bridge.build_wanted.emit(alert.build_id)
        else:
            self.show_readings([each for each in self.bridge.snapshot.boards if each.id == alert.board_id])

    def _update_open_button(self) -> None:
        count = len(self.table.boards.selected())
        self.open_button.setEnabled(count > 0)
        self.open_button.setText(f"Overlay {count} boards" if count > 1 else "Show history")
