"""The table of boards, above the details of the selected one."""

from dataclasses import dataclass

from PySide6.QtWidgets import QMenu, QWidget

from jetfleet.boards.board import NEEDS_REVIEW, Board
from jetfleet.fleet.boards.bulk_login import awaits_first_login
from jetfleet.fleet.events import Snapshot
from jetfleet.gui.boards.actions import BoardActions, log_in
from jetfleet.gui.boards.details import BoardDetails
from jetfleet.gui.boards.lab_actions import scan_boards
from jetfleet.gui.core.bridge import Bridge
from jetfleet.gui.monitor.delegates import LiveColumn
from jetfleet.gui.theme.colours import Tone, state_tone
from jetfleet.gui.theme.style import tint
from jetfleet.gui.widgets.forms import fill_with_form
from jetfleet.gui.widgets.record_table import Column, RecordTable
from jetfleet.messages import boards_and_builds as wording
from jetfleet.planning.plan import Plan
from jetfleet.text import listed


@dataclass(frozen=True)
class _Row:
    board: Board
    engines: str | None
    running: str


_COLUMNS: list[Column[_Row]] = [
    Column("Name", lambda row: row.board.name),
    Column("State", lambda row: row.board.state, tone=lambda row: state_tone(row.board.state)),
    Column("RAM, GPU and heat", lambda row: "", is_painted=True),
    Column("Module", lambda row: wording.module_text(row.board)),
    Column("JetPack", lambda row: wording.jetpack_text(row.board)),
    Column("L4T", lambda row: row.board.stack.l4t),
    Column("CUDA", lambda row: row.board.stack.cuda),
    Column("cuDNN", lambda row: row.board.stack.cudnn),
    Column("TensorRT", lambda row: row.board.stack.tensorrt),
    Column("Engines", lambda row: row.engines),
    Column("Running", lambda row: row.running or None),
    Column("Power mode", lambda row: row.board.hardware.power_mode),
    Column(
        "Free disk",
        lambda row: wording.megabytes_text(row.board.hardware.disk_free_mb),
        is_number=True,
        order=lambda row: row.board.hardware.disk_free_mb,
    ),
    Column("Tags", lambda row: " ".join(f"@{tag}" for tag in row.board.tags)),
    Column("Address", lambda row: row.board.address),
]


class BoardsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.ui = ui = fill_with_form(self, "boards_page")
        self._table = RecordTable(ui.table, _COLUMNS, key=lambda row: row.board.id, search=ui.search)
        LiveColumn(ui.table, 2, bridge.live, lambda row: self._table.records[row].board)
        bridge.settings.keep_order("boards", ui.table)
        ui.table.activated.connect(lambda: bridge.readings_wanted.emit(self._selected()))
        ui.demo_button.hide()
        self.details = BoardDetails(bridge)
        ui.details_holder.layout().addWidget(self.details)
        self.board_actions = BoardActions(bridge, self, self._selected)
        self.menu = QMenu("&Board", self)
        self.menu.addActions(self.board_actions.all)
        ui.table.addActions(self.board_actions.all)
        ui.more_button.setMenu(self.menu)
        ui.add_button.clicked.connect(bridge.add_board_wanted)
        ui.empty_button.clicked.connect(bridge.add_board_wanted)
        ui.import_button.clicked.connect(bridge.import_boards_wanted)
        ui.find_button.clicked.connect(bridge.find_boards_wanted)
        tint(ui.waiting, Tone.WARNING)
        ui.waiting_button.clicked.connect(lambda: log_in(bridge, self, self._waiting(), together=True))
        ui.scan_button.clicked.connect(lambda: scan_boards(bridge))
        ui.build_button.clicked.connect(self.board_actions.build.trigger)
        ui.rebuild_button.clicked.connect(self.board_actions.rebuild.trigger)
        self.details.ui.selftest_button.clicked.connect(self.board_actions.selftest.trigger)
        ui.table.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.lab_changed.connect(self._show_boards)
        self._show_selection()

    def show_board(self, board_id: str) -> None:
        self._table.select(board_id)

    def _selected(self) -> list[Board]:
        return [row.board for row in self._table.selected()]

    def _waiting(self) -> list[Board]:
        return [board for board in self._bridge.snapshot.boards if awaits_first_login(board)]

    def _show_boards(self, snapshot: Snapshot) -> None:
        waiting = [board.name for board in self._waiting()]
        self.ui.waiting.setVisible(bool(waiting))
        self.ui.waiting_text.setText(
            f"These boards need a first login from this computer: {listed(waiting)}."
        )
        self._table.set_records(_rows(snapshot))
        self.ui.content.setCurrentWidget(self.ui.filled if snapshot.boards else self.ui.empty)
        self._table.select_first()
        self._show_selection()

    def _show_selection(self) -> None:
        ui, selected = self.ui, self._selected()
        self.board_actions.enable()
        self._bridge.selected_board_ids = {board.id for board in selected}
        ui.scan_button.setEnabled(bool(self._bridge.snapshot.boards))
        for button in (ui.build_button, ui.rebuild_button, ui.more_button):
            button.setEnabled(bool(selected))
        self.details.ui.selftest_button.setEnabled(self.board_actions.selftest.isEnabled())
        ui.details_holder.setVisible(bool(selected))
        ui.problem.setVisible(bool(selected and selected[0].problem))
        if selected:
            board = selected[0]
            tint(
                ui.problem, Tone.WARNING if board.state in ("offline", "unknown", "key-changed") else Tone.BAD
            )
            ui.problem.setText(board.problem or "")
            self.details.show_board(board)


def _engines_text(board: Board, plan: Plan) -> str | None:
    # After a reflash, the stored states of the board's engines are out of date.
    if board.id not in plan.rows or board.state in NEEDS_REVIEW:
        return None
    unchecked = plan.unchecked_by_board[board.id]
    ready = f"{plan.ready_by_board[board.id]}/{len(plan.rows[board.id])} ready"
    return f"{ready}, {unchecked} not checked" if unchecked else ready


def _rows(snapshot: Snapshot) -> list[_Row]:
    running = [build for build in snapshot.builds if build.state == "running"]
    return [
        _Row(
            board,
            _engines_text(board, snapshot.plan),
            wording.occupant_text(board, running, snapshot.lab_id),
        )
        for board in snapshot.boards
    ]
